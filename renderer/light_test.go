package renderer_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/control"
)

func (b *drawingBoard) link(indices [3]int, texts ...string) *control.Link {
	expressions := make([]control.Expr, len(texts))
	for i, text := range texts {
		var err error
		expressions[i], err = control.Parse(text)
		b.check(err)
	}
	l, err := control.NewLink("sweep", expressions, indices)
	b.check(err)
	return l
}

// lighthouse stands in the middle of the board, and turns an eighth each second.
func (b *drawingBoard) lighthouse() scene.Path {
	light := scene.Light{
		Position: mgl64.Vec3{100, 100, 0}, Direction: mgl64.Vec3{1, 0, 0}, Up: mgl64.Vec3{0, 0, 1}, Width: 40, Height: 10, Reach: 80,
		Link: b.link([3]int{1, 2, 0}, "cos(t*pi/4)", "sin(t*pi/4)"),
	}
	lobe, err := light.Lobe(scene.Material{})
	b.check(err)
	return b.add(scene.Spec{Name: "beam", Light: &light, Mesh: lobe}).Paths()[0]
}

func TestR1APixelHitsTheBeamAtOneTimeAndMissesAtAnother(t *testing.T) {
	b := newDrawingBoard(t)
	beam, q := b.lighthouse(), renderer.At(140, 60)
	q.Reuse = true
	for seconds, want := range []bool{false, true, false, false, false} {
		b.check(b.scene.SetTime(float64(seconds)))
		if hit, found, err := b.Pick(b.view, q); err != nil || found != want || found && hit.Path != beam {
			t.Errorf("at %d s: %s, %t, %v", seconds, hit.Path, found, err)
		}
	}
}

func TestADrivenNormalIsTheHitsAndChoosesTheFront(t *testing.T) {
	b := newDrawingBoard(t)
	part := b.card(50, 0, 9)
	part.Shape, part.Indices, part.Corners, part.Normals = scene.Polygons, nil, []uint32{4}, []mgl32.Vec3{{0, 0, 1}}
	part.Material.OneSided = true
	path := b.add(scene.Spec{Mesh: b.mesh(part), Drives: []scene.Drive{{Link: b.link([3]int{1, 0, 2}, "0.6", "side")}}}).Paths()[0]
	for _, side := range []float64{0.8, -0.8, 0.8} {
		b.check(path.Bind(map[string]float64{"side": side}))
		hit, found := b.click(50, 100, scene.TargetDrawn, false)
		if found != (side > 0) || found && hit.Normal.Sub(mgl64.Vec3{0.6, 0, side}).Len() > 1e-6 {
			t.Errorf("side %g: %t, %v", side, found, hit.Normal)
		}
	}
}

func TestWhatALightFallsOn(t *testing.T) {
	b := newDrawingBoard(t)
	beam := b.lighthouse()
	screen := b.mesh(scene.Part{Shape: scene.Polygons, Corners: []uint32{4}, Positions: []mgl32.Vec3{{0, -1, -1}, {0, 1, -1}, {0, 1, 1}, {0, -1, 1}}})
	for name, at := range map[string]mgl64.Vec3{
		"lit": {20, 0, 0}, "shadowed": {40, 0, 0}, "aside": {50, 15, 0}, "above": {50, 0, 15},
		"in the corner": {70, 24, 6}, "too far": {78, -24, 0}, "behind": {-30, 0, 0},
	} {
		b.add(scene.Spec{Name: name, Mesh: screen, Transform: mgl64.Translate3D(100+at[0], 100+at[1], at[2])})
	}
	for seconds, want := range map[float64]string{0: "aside,lit", 2: "", 4: "behind"} {
		b.check(b.scene.SetTime(seconds))
		view, q, err := renderer.LightQuery(beam, 0)
		b.check(err)
		result, err := b.Select(view, q)
		b.check(err)
		var lit []string
		for hit := range result.Hits() {
			lit = append(lit, hit.Path.Name())
		}
		if slices.Sort(lit); strings.Join(lit, ",") != want {
			t.Errorf("at %g s the light falls on %q, want %s", seconds, lit, want)
		}
	}
	for side, path := range map[int]scene.Path{-1: beam, 0: b.scene.Root().Paths()[0]} {
		if _, _, err := renderer.LightQuery(path, side); err == nil || !strings.HasPrefix(err.Error(), path.String()) {
			t.Error(err)
		}
	}
}
