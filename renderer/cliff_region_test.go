package renderer_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// wholeView returns a reading of the time of a rectangle over all of the view.
func (y *yard) wholeView(options ...option) func() float64 {
	port := y.view.Viewport()
	q := asking(renderer.Rect(0, 0, float64(port.Width), float64(port.Height)), options...)
	return usual(1, func() { sure(y.Select(y.view, q)) })
}

// BenchmarkCliffOfSubpixel compares a rectangle on 100,000 instances with and without Subpixel.
func BenchmarkCliffOfSubpixel(b *testing.B) {
	for _, c := range []struct {
		name    string
		scale   float64
		options []option
	}{
		{"crates", 1, nil},
		{"specks", 0.1, nil},
		{"faces-of-crates", 1, []option{byPrimitive}},
	} {
		b.Run(c.name, func(b *testing.B) {
			places := make([]mgl64.Mat4, yardCrates)
			for i := range places {
				places[i] = mgl64.Translate3D(placeOf(i).Elem()).Mul4(mgl64.Scale3D(c.scale, c.scale, c.scale))
			}
			y := newYard(b)
			sure(y.scene.Add(scene.Spec{Mesh: sure(scene.NewMesh(crate)), Instances: places}))
			middle := mgl64.Vec3{yardSide / 2, yardSide / 2, 0}
			y.view = sure(scene.Camera{Eye: middle.Add(mgl64.Vec3{0, -200, 400}), Target: middle}.View(fullHD))
			report(b, 4, y.wholeView(append(c.options, subpixel)...), y.wholeView(c.options...))
		})
	}
}
