package renderer_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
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
		bound   float64
	}{
		{"crates", 1, nil, 4},
		{"specks", 0.1, nil, 5}, // few of these own a pixel, so the answer is many times as long
		{"faces-of-crates", 1, []option{byPrimitive}, 4},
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
			report(b, c.bound, y.wholeView(append(c.options, subpixel)...), y.wholeView(c.options...))
		})
	}
}

// BenchmarkCliffOfStoreys compares a rectangle on the plan of a tower of 5,000 storeys with one of 50. Their outlines
// line up, so the top storey hides every other, but nowhere by as much as a pixel.
func BenchmarkCliffOfStoreys(b *testing.B) {
	for _, c := range []struct {
		name  string
		floor scene.Part
		angle float64
		bound float64
	}{
		{"slabs", slab(100, 0.3), 0, 5},
		{"turned-slabs", slab(100, 0.3), 0.4, 5},
		{"sheets", sheet(10, 0), 0, 15}, // each face along the outline is still looked at
	} {
		tower := func(b *testing.B, storeys int) func() float64 {
			y, mesh := newYard(b), sure(scene.NewMesh(c.floor))
			for i := range storeys {
				y.add(mesh, mgl64.Vec3{0, 0, -3 * float64(i)})
			}
			up := mgl64.Vec3{math.Sin(c.angle), math.Cos(c.angle)}
			above := scene.Camera{Eye: mgl64.Vec3{50, 50, 10}, Target: mgl64.Vec3{50, 50}, Up: up, Ortho: 140, Far: 20_000}
			y.view = sure(above.View(fullHD))
			return y.wholeView()
		}
		b.Run(c.name, func(b *testing.B) { report(b, c.bound, tower(b, 5000), tower(b, 50)) })
	}
}

func slab(side, thickness float32) scene.Part {
	p := scene.Part{Shape: scene.Hexahedra}
	for _, z := range []float32{-thickness, 0} {
		p.Positions = append(p.Positions, []mgl32.Vec3{{0, 0, z}, {side, 0, z}, {side, side, z}, {0, side, z}}...)
	}
	return p
}
