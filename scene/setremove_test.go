package scene_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

func holds(t *testing.T, set *scene.Set, want string) {
	t.Helper()
	items := slices.Collect(set.All())
	if got := fmt.Sprint(items); got != want || set.Len() != len(items) {
		t.Errorf("the set is %s with a Len of %d, want %s", got, set.Len(), want)
	}
}

func object(s *scene.Scene, path string) scene.Item { return scene.Item{Path: must(s.Lookup(path))} }

func element(s *scene.Scene, path string, kind scene.Kind, index int) scene.Item {
	return scene.Item{Path: must(s.Lookup(path)), Kind: kind, Index: index}
}

// door has a mesh of its own, two leaves and three screws.
func door() *scene.Scene {
	s := scene.New()
	frame := must(s.Add(scene.Spec{Name: "door", Mesh: square}))
	for _, name := range []string{"left", "right"} {
		must(frame.Add(scene.Spec{Name: name, Mesh: square, Transform: mgl64.Translate3D(5, 0, 0)}))
	}
	must(frame.Add(scene.Spec{Name: "screws", Mesh: square, Instances: make([]mgl64.Mat4, 3)}))
	return s
}

func TestRemovingFromASubtreeLeavesTheRest(t *testing.T) {
	s := door()
	for want, item := range map[string]scene.Item{
		"[/door alone /door/right /door/screws]":                             object(s, "/door/left"),
		"[/door alone /door/left /door/right /door/screws#0 /door/screws#2]": object(s, "/door/screws#1"),
		"[/door/left /door/right /door/screws]":                              {Path: must(s.Lookup("/door")), Alone: true},
		"[/door alone /door/right /door/screws /door/left face 0]":           element(s, "/door/left", scene.KindFace, 1),
		"[/door/left /door/right /door/screws /door vertex 1 /door vertex 2 " +
			"/door vertex 3]": element(s, "/door", scene.KindVertex, 0),
		"[/door]": element(s, "/door/left", scene.KindFace, 2),
		"[]":      object(s, "/"),
	} {
		removed, toggled := scene.SetOf(object(s, "/door")), scene.SetOf(object(s, "/door"))
		removed.Remove(item)
		holds(t, removed, want)
		if toggled.Covers(item) {
			toggled.ToggleAll(scene.SetOf(item))
			holds(t, toggled, want)
		}
	}
}

func TestANodeAloneLeavesOutItsChildren(t *testing.T) {
	s := door()
	set := scene.SetOf(scene.Item{Path: must(s.Lookup("/door")), Alone: true})
	if box := must(set.Bounds()); box != (scene.Box{Max: mgl64.Vec3{1, 1, 0}}) {
		t.Errorf("the bounds are %v", box)
	}
	succeeds(t, s.Isolate(set))
	shows(t, s, "/door")
}

func TestRemovingAFeatureIDFromItsObjectLeavesTheRest(t *testing.T) {
	s, parts := scene.New(), []scene.Part{squarePart(), squarePart()}
	parts[0].FeatureIDs = []scene.FeatureIDSet{{IDs: []uint32{4, 4, 4, 9}}}
	must(s.Add(scene.Spec{Name: "tile", Mesh: must(scene.NewMesh(parts...))}))
	set := scene.SetOf(object(s, "/tile"))
	set.Remove(element(s, "/tile", scene.KindFeatureID, 4))
	holds(t, set, "[/tile feature ID 9 /tile face 0 of part 1 /tile face 1 of part 1]")
}

// The model is the faces that the set covers.
func TestEditsOfASetCoverWhatTheyShould(t *testing.T) {
	s, random := door(), rand.New(rand.NewPCG(3, 4))
	var faces []scene.Item
	for _, o := range must(s.AppendObjects(nil)) {
		faces = append(faces, scene.Item{Path: o.Path, Kind: scene.KindFace}, scene.Item{Path: o.Path, Kind: scene.KindFace, Index: 1})
	}
	items := slices.Clone(faces)
	for _, path := range []string{"/", "/door", "/door/left", "/door/right", "/door/screws", "/door/screws#0", "/door/screws#2"} {
		items = append(items, object(s, path), object(s, path))
	}
	set, covered := new(scene.Set), map[scene.Item]bool{}
	for range 2000 {
		item, how := items[random.IntN(len(items))], random.IntN(3)
		adds := how == 0 || how == 2 && !set.Covers(item)
		[]func(*scene.Set){set.AddAll, set.RemoveAll, set.ToggleAll}[how](scene.SetOf(item))
		for _, face := range faces {
			if face == item || item.Kind == scene.KindObject && item.Path.Contains(face.Path) {
				covered[face] = adds
			}
			if set.Covers(face) != covered[face] {
				t.Fatalf("after edit %d with %v, Covers(%v) is %t", how, item, face, !covered[face])
			}
		}
		if all := slices.Collect(set.All()); set.Len() != len(all) {
			t.Fatalf("Len is %d for %v", set.Len(), all)
		}
	}
}

func TestLenFollowsTheSceneInEveryGoroutine(t *testing.T) {
	s := door()
	left, screws := must(s.Lookup("/door/left")).Node(), must(s.Lookup("/door/screws")).Node()
	set := scene.SetOf(object(s, "/door/left"), element(s, "/door/screws#2", scene.KindFace, 100))
	set.AddRun(object(s, "/door/screws#0"), 100)
	for i, step := range []struct {
		edit func() error
		want int
	}{
		{s.Update, 5},
		{left.Withdraw, 4},
		{left.Restore, 5},
		{func() error { return screws.MoveInstances(make([]mgl64.Mat4, 2)) }, 3},
		{func() error { return screws.SetInstances(make([]mgl64.Mat4, 200)) }, 102},
		{screws.Remove, 1},
	} {
		var readers sync.WaitGroup
		readers.Go(func() { set.Len() })
		succeeds(t, step.edit())
		if got := set.Len(); got != step.want {
			t.Errorf("after edit %d Len is %d, want %d", i, got, step.want)
		}
		readers.Wait()
	}
}
