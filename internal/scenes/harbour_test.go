package scenes_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/vkpick/vkpick/internal/scenes"
	"github.com/vkpick/vkpick/scene"
)

func harbourAt(t *testing.T, h *scenes.Harbour, seconds float64) ([]scene.Object, scene.Light) {
	t.Helper()
	if err := h.SetTime(seconds); err != nil {
		t.Fatal(err)
	}
	objects, err := h.Scene.AppendObjects(nil)
	light, lightErr := h.Beam.Light()
	if err != nil || lightErr != nil {
		t.Fatal(err, lightErr)
	}
	return objects, light
}

func TestHarbourMovesWithoutNewMeshesOrPaths(t *testing.T) {
	h, err := scenes.NewHarbour()
	if err != nil {
		t.Fatal(err)
	}
	before, first := harbourAt(t, h, 0)
	after, second := harbourAt(t, h, 8)
	if !slices.EqualFunc(before, after, func(a, b scene.Object) bool { return a.Path == b.Path && a.Mesh == b.Mesh }) || slices.Equal(before, after) {
		t.Error("time changed paths or meshes, or moved nothing")
	}
	if first.Direction[0]*second.Direction[0] >= 0 || second.Position[1]+second.Reach*second.Direction[1] > 0 {
		t.Errorf("the beam goes from %+v to %+v", first, second)
	}
	for _, o := range after {
		if slices.ContainsFunc(o.Mesh.Parts(), func(p scene.Part) bool { return p.Material.Color.A == 0 }) {
			t.Errorf("%s has no colour", o.Path)
		}
	}
	mast, err := h.Scene.Lookup("/harbour/boat[2]/mast")
	if rows := fmt.Sprint(h.Display.Rows(mast)); err != nil || rows != "[(1,20,11) (8,1,1)]" {
		t.Error(rows, err)
	}
}
