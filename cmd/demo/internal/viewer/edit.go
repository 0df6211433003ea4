package viewer

import (
	"cmp"
	"errors"
	"slices"

	"github.com/vkpick/vkpick/interact"
	"github.com/vkpick/vkpick/scene"
)

// pathsOf returns the objects and groups that are in a set or have an element in it, less those that are within
// another.
func pathsOf(set *scene.Set) (paths []scene.Path) {
	objects := new(scene.Set)
	for first, count := range set.Runs() {
		if first.Kind != scene.KindObject {
			count = 1
		}
		objects.AddRun(scene.Item{Path: first.Path}, count)
	}
	for item := range objects.All() {
		if parent, _ := item.Path.Parent(); !objects.Covers(scene.Item{Path: parent}) {
			paths = append(paths, item.Path)
		}
	}
	return paths
}

// check shows an error, if there is one.
func (v *Viewer) check(err error) {
	if err != nil {
		v.Fail(err)
	}
}

// hide hides the selected points of clouds, and the whole of any other object that the selection is in.
func (v *Viewer) hide() {
	clouds, others := map[scene.Path]bool{}, new(scene.Set)
	for first, count := range v.Selection.Runs() {
		if hidesAlone(first) {
			clouds[first.Path] = true
		} else {
			others.AddRun(first, count)
		}
	}
	var undos []func() error
	for path := range clouds {
		undo, err := hidePoints(path, &v.Selection.Set)
		v.check(err)
		undos = append(undos, undo)
	}
	for _, path := range pathsOf(others) {
		v.check(path.SetHidden(true))
		undos = append(undos, func() error { return path.SetHidden(false) })
	}
	if undos == nil {
		return
	}
	v.undos = append(v.undos, func() (err error) {
		for _, undo := range slices.Backward(undos) {
			err = cmp.Or(err, undo())
		}
		return err
	})
	v.take(nil, interact.Replace)
}

// isolate shows only the selection, or all again.
func (v *Viewer) isolate() {
	v.Isolated = !v.Isolated
	var only *scene.Set
	if v.Isolated {
		only = &v.Selection.Set
	}
	v.check(v.Model.Scene.Isolate(only))
}

// undo takes back the last move or hiding.
func (v *Viewer) undo() {
	last := len(v.undos) - 1
	if last < 0 {
		v.Fail(errors.New("there is nothing to undo"))
		return
	}
	v.check(v.undos[last]())
	v.undos = v.undos[:last]
}
