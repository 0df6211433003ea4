package overlay

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/cmd/demo/internal/draw"
	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
	"github.com/vkpick/vkpick/internal/dev/solids"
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
	if got := fmt.Sprint(factsOf(v, v.Hover)[:8]); got != want {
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

func TestThePanelsLeaveTheViewFree(t *testing.T) {
	long := strings.Repeat("a long name ", 20)
	file := must(load.FS(fstest.MapFS{"a.gltf": {Data: []byte(`{"asset":{"version":"2.0"},"nodes":[{"name":"` + long + `",
		"children":[1]},{"name":"` + long + `","extras":{"a":1,"b":2,"c":3,"d":4,"e":5,"f":6,"g":7}}]}`)}}, "a.gltf", load.Options{}))
	for _, viewport := range []scene.Viewport{{Width: 640, Height: 360}, {Width: 1280, Height: 720}} {
		for _, help := range []bool{false, true} {
			v := must(viewer.New(must(viewer.FileModel("a.gltf", file)), viewport, io.Discard))
			v.Hover, v.Help = &renderer.Hit{Path: file.Nodes[0].Children()[0].Paths()[0], Kind: scene.KindFace}, help
			picture := draw.Picture{Samples: 1}
			if err := new(Overlay).Compose(&picture, v); err != nil {
				t.Fatal(err)
			}
			panels := slices.DeleteFunc(picture.Shapes, func(s draw.Shape) bool { return s.Form != draw.Box || s.Colour != panel })
			slices.SortFunc(panels, func(a, b draw.Shape) int { return cmp.Compare(a.From.Y(), b.From.Y()) })
			if len(panels) != 3 || panels[0].To.Y() > panels[1].From.Y() || panels[1].To.Y() > panels[2].From.Y() {
				t.Fatalf("in %v, the panels are %v", viewport, panels)
			}
			if card := panels[1].To.Sub(panels[1].From); int(card.X()*card.Y()) > viewport.Width*viewport.Height/7 {
				t.Errorf("in %v, the card takes %v", viewport, card)
			}
		}
	}
}

func TestTheCardNamesWhatIsSelectedOnce(t *testing.T) {
	v := hovering(scene.Viewport{Width: 800, Height: 600})
	v.Selection.Add(scene.Item{Path: v.Hover.Path})
	v.Selected = v.Hover.Path.String()
	title, _ := titleOf(v, v.Hover)
	if card := fmt.Sprint(title, factsOf(v, v.Hover)); strings.Count(card, "door") != 1 || strings.Count(card, "lighthouse") != 1 {
		t.Errorf("the card says %s", card)
	}
	if got := fmt.Sprint(factsOf(v, nil)); got != "[{selected door}]" {
		t.Errorf("with the cursor elsewhere, the card says %s", got)
	}
}

func TestTheCardMeasuresAFace(t *testing.T) {
	s := scene.New()
	must(s.Add(scene.Spec{Mesh: must(scene.NewMesh(solids.Washer(2, 1, 1, 360).Part()))}))
	v := must(viewer.New(must(viewer.NewModel("washer", s)), scene.Viewport{Width: 800, Height: 600}, io.Discard))
	q := renderer.Ray(mgl64.Vec3{}, mgl64.Vec3{1, 0.1, 0.1})
	q.Target, q.Crease = scene.TargetFace, scene.DefaultCrease
	hit, _ := must(renderer.World{Scene: s}.Select(q)).First()
	if got := fmt.Sprint(factsOf(v, &hit)[:3]); got != "[{form cylinder} {area 6.28311} {radius 1}]" {
		t.Errorf("the card says %s", got)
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
