package scenes_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/dev/scenes"
	"github.com/vkpick/vkpick/renderer"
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

func TestHarbourBeamIsPickedAndLightsTheWaterAndBoats(t *testing.T) {
	h, err := scenes.NewHarbour()
	if err != nil {
		t.Fatal(err)
	}
	view, err := h.Camera.View(scene.Viewport{Width: 1280, Height: 720})
	r, openErr := renderer.New(h.Scene, renderer.Options{Host: new(renderer.Host(gputest.Open(t).Host()))})
	if err != nil || openErr != nil {
		t.Fatal(err, openErr)
	}
	defer func() { _ = r.Close() }()
	all := ""
	for seconds := range 16 {
		_, light := harbourAt(t, h, float64(seconds))
		if at, _ := view.Project(light.Position.Add(light.Direction.Mul(15))); seconds == 0 {
			if hit, _, err := r.Pick(view, renderer.At(at[0], at[1])); hit.Path != h.Beam {
				t.Error(hit.Path, err)
			}
		}
		from, q, err := renderer.LightQuery(h.Beam, 64)
		result, selectErr := r.Select(from, q)
		if err != nil || selectErr != nil {
			t.Fatal(err, selectErr)
		}
		lit := ""
		for hit := range result.Hits() {
			lit += hit.Path.String() + " "
		}
		if all += lit; !strings.Contains(lit, "/harbour/water") || strings.Contains(lit, "/lighthouse/") {
			t.Errorf("at %d s the light falls on %s", seconds, lit)
		}
	}
	if !strings.Contains(all, "/boat") || !strings.Contains(all, "/trawler") {
		t.Errorf("the light falls only on %s", all)
	}
}
