package viewer

import (
	"cmp"
	"errors"

	"github.com/vkpick/vkpick/interact"
	"github.com/vkpick/vkpick/scene"
)

// selectedPaths returns the objects and groups that are selected or have a selected element, less those
// that are within another.
func (v *Viewer) selectedPaths() (paths []scene.Path) {
	objects := new(scene.Set)
	for first, count := range v.Selection.Runs() {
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

func (v *Viewer) hide() {
	paths := v.selectedPaths()
	if len(paths) == 0 {
		return
	}
	setHidden := func(hidden bool) (err error) {
		for _, path := range paths {
			err = cmp.Or(err, path.SetHidden(hidden))
		}
		return err
	}
	v.check(setHidden(true))
	v.undos = append(v.undos, func() error { return setHidden(false) })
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
