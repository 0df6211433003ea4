package renderer_test

import (
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// BenchmarkSmallQueries shows the fixed cost of every shader. One that stands out is being
// compiled again for each query: see hidden in shaders/common/opaque.glsl.
func BenchmarkSmallQueries(b *testing.B) {
	s, wide := scene.New(), dots(mgl32.Vec3{51, 51, 1})
	wide.Material.Width = 3
	sure(s.Add(scene.Spec{Mesh: sure(scene.NewMesh(sheet(10, 5), wire(mgl32.Vec3{0, 50.5, 2}, mgl32.Vec3{99, 50.5, 2}), wide))}))
	r := sure(renderer.New(s, renderer.Options{}))
	b.Cleanup(func() { succeed(r.Close()) })
	for _, q := range slices.Concat(everyWay(50, 50), everyWay(50, 50, target(scene.TargetAny), clipped(mgl64.Vec4{-1, 0, 0, 51}))) {
		b.Run(q.String(), func(b *testing.B) {
			for range 3 {
				sure(r.Select(flatView, q))
			}
			for b.Loop() {
				sure(r.Select(flatView, q))
			}
		})
	}
}
