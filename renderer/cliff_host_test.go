package renderer_test

import (
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

var yardMiddle = mgl64.Vec3{yardSide / 2, yardSide / 2, 0}

// limitYards make the scenes on which a Limit is timed.
var limitYards = []struct {
	name  string
	build func(*testing.B) *yard
}{
	{"ball", func(b *testing.B) *yard {
		part := ball(yardMiddle, 80)
		ids := make([]uint32, len(part.Positions))
		for i := range ids {
			ids[i] = uint32(i / 708 / 100) // bands
		}
		part.FeatureIDs = []scene.FeatureIDSet{{IDs: ids}}
		return newYard(b, part)
	}},
	{"crates", func(b *testing.B) *yard { return newYard(b).withCrates() }},
	{"wall-face-on", func(b *testing.B) *yard { // all of whose triangles are equally far
		wall := sheet(707, 0)
		wall.Origin = yardMiddle.Sub(mgl64.Vec3{50, 50})
		y := newYard(b, wall)
		above := scene.Camera{Eye: yardMiddle.Add(mgl64.Vec3{2: 9}), Target: yardMiddle, Ortho: 120, Far: 99}
		y.view = sure(above.View(fullHD))
		return y
	}},
}

// BenchmarkCliffOfLimitInARectangle compares a through rectangle with and without a small Limit.
func BenchmarkCliffOfLimitInARectangle(b *testing.B) {
	ranged := func(q *renderer.Query) { q.MinDistance = 5 }
	for _, place := range limitYards {
		y := place.build(b)
		row := func(name string, options ...option) {
			rect := func(n int) func() float64 {
				q := asking(renderer.Rect(660, 240, 1260, 840), append(options, through, limit(n))...)
				return usual(1, func() { sure(y.Select(y.view, q)) })
			}
			b.Run(place.name+"/"+name, func(b *testing.B) { report(b, 3, rect(10), rect(0)) })
		}
		row("objects")
		row("elements", byPrimitive)
		row("window", window, byPrimitive)
		row("ranged", ranged)
		row("feature-ids", byFeatureID)
	}
}

// BenchmarkCliffOfLimitInAVolume compares a sphere or a box with and without a small Limit.
func BenchmarkCliffOfLimitInAVolume(b *testing.B) {
	centre, half := yardMiddle.Add(mgl64.Vec3{11, 7, 45}), mgl64.Vec3{40, 40, 50}
	for _, place := range limitYards {
		w := renderer.World{Scene: place.build(b).scene}
		row := func(name string, q renderer.Query, options ...option) {
			volume := func(n int) func() float64 {
				q := asking(q, append(options, limit(n))...)
				return usual(9, func() { sure(w.Select(q)) })
			}
			b.Run(place.name+"/"+name, func(b *testing.B) { report(b, 3, volume(10), volume(0)) })
		}
		sphere := renderer.Sphere(centre, 60)
		row("objects", sphere)
		row("elements", sphere, byPrimitive)
		row("window", sphere, window, byPrimitive)
		row("feature-ids", sphere, byFeatureID)
		row("box", renderer.Box(centre.Sub(half), centre.Add(half)), byPrimitive)
	}
}

// BenchmarkCliffOfLocate compares a sphere round nine large objects, with Locate, to a Nearest of each.
func BenchmarkCliffOfLocate(b *testing.B) {
	mesh, centre := sure(scene.NewMesh(ball(mgl64.Vec3{}, 10))), mgl64.Vec3{33, 28, 25}
	all, each := worldOf(), make([]renderer.World, 9)
	for i := range each {
		spec := scene.Spec{Mesh: mesh, Transform: mgl64.Translate3D(float64(i%3*30), float64(i/3*30), 0)}
		each[i] = worldOf()
		sure(each[i].Scene.Add(spec))
		sure(all.Scene.Add(spec))
	}
	q := renderer.Sphere(centre, 99)
	q.Locate = true
	report(b, 1.2, usual(9, func() { sure(all.Select(q)) }), usual(9, func() {
		for _, w := range each {
			sure(w.Select(renderer.Nearest(centre)))
		}
	}))
}
