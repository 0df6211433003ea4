package overlay

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/cmd/demo/internal/draw"
	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// hovering returns a viewer of the harbour with the cursor on a side of a door.
func hovering(viewport scene.Viewport) *viewer.Viewer {
	v := must(viewer.New(must(viewer.Harbour()), viewport, io.Discard))
	door := must(v.Model.Scene.Lookup("/harbour/lighthouse/door"))
	v.Hover = &renderer.Hit{Path: door, Mesh: door.Node().Spec().Mesh, Kind: scene.KindFace, Position: mgl64.Vec3{1, 2.5, -3}, Distance: 50}
	return v
}

func TestTheCardGivesRowsAndPosition(t *testing.T) {
	v := hovering(scene.Viewport{Width: 800, Height: 600})
	got := map[string]string{}
	for _, f := range factsOf(v, v.Hover) {
		got[f.name] = f.value
	}
	if got["rows"] != "(1,10,6) (2,0,2)" || got["position"] != "1.00, 2.50, -3.00" {
		t.Errorf("the card says %q", got)
	}
}

func TestTheCardGivesFeatureIDsAndExtrasAsText(t *testing.T) {
	file := must(load.FS(fstest.MapFS{"a.gltf": {Data: []byte(`{"asset":{"version":"2.0"},"nodes":[{"name":"door",
		"extras":{"type":"IfcDoor\n\u001b","a":1,"b":[2],"c":null,"d":4,"e":5,"f":6,"g":7}}]}`)}}, "a.gltf", load.Options{}))
	v := must(viewer.New(must(viewer.FileModel("a.gltf", file)), scene.Viewport{Width: 800, Height: 600}, io.Discard))
	v.Hover = &renderer.Hit{Path: file.Nodes[0].Paths()[0], Kind: scene.KindFace, FeatureID: scene.FeatureID{ID: 7, Label: "doors"}, HasFeatureID: true}
	const want = `[{feature ID 7 of doors} {type IfcDoor\n\x1b} {a 1} {b [2]} {c null} {d 4} {e 5} { and 2 more}]`
	if got := fmt.Sprint(factsOf(v, v.Hover)[2:]); got != want {
		t.Errorf("the card says %s", got)
	}
	v.FeatureIDs, file.FeatureLabels = true, []string{"doors"}
	if all := Highlights(v); !all[len(all)-1].Set.Has(v.Hover.FeatureIDItem()) {
		t.Error("the hover does not light its feature ID")
	}
}

func TestLongTextStaysInTheWindow(t *testing.T) {
	for _, viewport := range []scene.Viewport{{Width: 480, Height: 480}, {Width: 1600, Height: 1000, Scale: 2}} {
		v, long := hovering(viewport), strings.Repeat("a long name with 港 and \x1b, ", 50)
		v.Fail(errors.New(long))
		o, picture := Overlay{Device: long, Loading: long}, draw.Picture{Samples: 1}
		if err := o.Compose(&picture, v); err != nil || len(picture.Shapes) < 300 {
			t.Fatalf("%d shapes, and error %v", len(picture.Shapes), err)
		}
		for _, s := range picture.Shapes {
			if min(s.From.X(), s.From.Y()) < 0 || s.To.X() > float32(viewport.Width) || s.To.Y() > float32(viewport.Height) {
				t.Fatalf("%+v leaves %+v", s, viewport)
			}
		}
	}
}

func TestAHoverIsHighlightedAsTheTargetSays(t *testing.T) {
	v := hovering(scene.Viewport{Width: 800, Height: 600})
	for target, want := range map[scene.Target]scene.Item{scene.TargetDrawn: {Path: v.Hover.Path}, scene.TargetFace: v.Hover.Item()} {
		v.Target = target
		if all := Highlights(v); !all[len(all)-1].Set.Has(want) {
			t.Errorf("target %v: the last highlight lacks %v", target, want)
		}
	}
}
