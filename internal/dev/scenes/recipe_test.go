package scenes_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/scenes"
	"github.com/vkpick/vkpick/scene"
)

func builtFrom(t *testing.T, b *scenes.Blueprint) (*scene.Scene, scenes.Census) {
	t.Helper()
	s := scene.New()
	if err := b.Build(s); err != nil {
		t.Fatal(err)
	}
	census, err := scenes.TakeCensus(s)
	if err != nil {
		t.Fatal(err)
	}
	return s, census
}

func TestRecipesHaveExactlyTheirSize(t *testing.T) {
	for suffix, size := range map[string]int{"1": 1, "109": 109, "2.5K": 2500} {
		for _, family := range []string{"scan", "plant", "forest", "cloud", "balls", "splats"} {
			recipe, err := scenes.ParseRecipe(family + "-" + suffix)
			if err != nil {
				t.Fatal(err)
			}
			b := recipe.Blueprint()
			_, c := builtFrom(t, b)
			got := map[string]int{"scan": c.Shown.Triangles, "plant": c.Objects, "forest": c.Objects, "cloud": c.Shown.Points, "balls": c.Shown.Points, "splats": c.Shown.Points}[family]
			if got != size {
				t.Errorf("%v has size %d", recipe, got)
			}
			if _, err := b.Camera.View(scene.Viewport{Width: 16, Height: 9}); err != nil {
				t.Errorf("%v: %v", recipe, err)
			}
			if !reflect.DeepEqual(b, recipe.Blueprint()) {
				t.Errorf("%v differs from one run to the next", recipe)
			}
		}
	}
}

func TestBadRecipesAreNamed(t *testing.T) {
	for _, name := range []string{"", "city-4m", "scan", "scan-0", "scan--4", "scan-1.5", "scan-4g", "scan-nan", "scan-9000m"} {
		if _, err := scenes.ParseRecipe(name); err == nil || !strings.Contains(err.Error(), `"`+name+`"`) {
			t.Errorf("%q: got %v", name, err)
		}
	}
}

func TestBlueprintOfKeepsSharedSubtreesAndMeshes(t *testing.T) {
	s, _ := builtFrom(t, scenes.Recipe{Family: "plant", Size: 30}.Blueprint())
	annex, err := s.Add(scene.Spec{Name: "annex", Transform: mgl64.Translate3D(50, 0, 0)})
	if err != nil {
		t.Fatal(err)
	}
	if err := annex.Attach(s.Root().Children()[0]); err != nil {
		t.Fatal(err)
	}
	again, got := builtFrom(t, scenes.BlueprintOf(s))
	if want, _ := scenes.TakeCensus(s); got != want || got.Objects != 60 {
		t.Fatalf("got %+v, want %+v", got, want)
	}
	before, _ := s.AppendObjects(nil)
	after, _ := again.AppendObjects(nil)
	for i, o := range after {
		if o.Path.String() != before[i].Path.String() || o.Transform != before[i].Transform || o.Mesh == before[i].Mesh {
			t.Errorf("%v is not a fresh copy of %v", o.Path, before[i].Path)
		}
	}
	if after[0].Path.Node() != after[30].Path.Node() {
		t.Error("the shared subtree was copied")
	}
}
