package renderer_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/vk"
)

// BenchmarkAMillionLentTriangles times a click on a part that is tracked, and on one that is not. A refit is a change
// to the buffer and then two clicks, of which the second has bounds again.
func BenchmarkAMillionLentTriangles(b *testing.B) {
	device := sure(gpu.Open(gpu.Options{}))
	defer device.Close()
	upload := func(words []uint32) *gpu.Buffer {
		buffer := sure(device.NewBuffer(4*uint64(len(words)), vk.BufferUsageStorageBufferBit, gpu.Upload))
		copy(buffer.Words(), words)
		return buffer
	}
	part := sheet(708, 5)
	var words []uint32
	for _, v := range part.Positions {
		words = append(words, math.Float32bits(v[0]), math.Float32bits(v[1]), math.Float32bits(v[2]))
	}
	vertices, indices := upload(words), upload(part.Indices)
	defer vertices.Destroy()
	defer indices.Destroy()
	for _, name := range []string{"untracked", "tracked", "refit"} {
		b.Run(name, func(b *testing.B) {
			s, tracked := scene.New(), name != "untracked"
			mesh := sure(scene.NewMesh(scene.Part{
				Buffer: &scene.VertexBuffer{
					Handle: uint64(vertices.Handle), Stride: 12, Count: len(part.Positions), Max: mgl32.Vec3{100, 100, 9}, Tracked: tracked,
				},
				IndexBuffer: &scene.IndexBuffer{Handle: uint64(indices.Handle), Count: len(part.Indices), Tracked: tracked},
			}))
			sure(s.Add(scene.Spec{Mesh: mesh}))
			r := sure(renderer.New(s, renderer.Options{Host: new(renderer.Host(device.Host()))}))
			defer func() { succeed(r.Close()) }()
			view := sure(flatCamera.View(scene.Viewport{Width: 1000, Height: 1000}))
			click := func() {
				if _, hit, err := r.Pick(view, renderer.At(333, 444)); !hit || err != nil {
					b.Fatalf("the click gave %t and %v", hit, err)
				}
			}
			click()
			click()
			for b.Loop() {
				if name == "refit" {
					s.BufferChanged(uint64(vertices.Handle))
					click()
				}
				click()
			}
		})
	}
}
