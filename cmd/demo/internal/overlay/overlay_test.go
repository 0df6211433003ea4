package overlay

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/cmd/demo/internal/draw"
	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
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
