package renderer_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/gpu"
	"github.com/vkpick/vkpick/internal/gputest"
	"github.com/vkpick/vkpick/internal/reference"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/vk"
)

// lend moves a part's positions into a buffer of the engine's, among other attributes, and
// returns a function that rewrites them.
func (g *rig) lend(p *scene.Part, reach float32) (rewrite func([]mgl32.Vec3)) {
	const offset, stride = 7, 5 // in words
	buffer := sure(g.device.NewBuffer(uint64(4*(offset+stride*len(p.Positions))), vk.BufferUsageStorageBufferBit, gpu.Upload))
	g.t.Cleanup(buffer.Destroy)
	rewrite = func(positions []mgl32.Vec3) {
		for i, v := range positions {
			for axis, x := range v {
				buffer.Words()[offset+stride*i+axis] = math.Float32bits(x)
			}
		}
		g.told.Buffers[uint64(buffer.Handle)] = positions
	}
	rewrite(p.Positions)
	p.Positions, p.Buffer = nil, &scene.VertexBuffer{
		Handle: uint64(buffer.Handle), Offset: 4 * offset, Stride: 4 * stride, Count: len(p.Positions),
		Min: mgl32.Vec3{-reach, -reach, -reach}, Max: mgl32.Vec3{reach, reach, reach},
	}
	return rewrite
}

// followDeformation moves a square to and fro in front of a wall.
func (g *rig) followDeformation(move func([]mgl32.Vec3)) {
	g.add("wall", panel(-9, -9, 109, 109, 50))
	for _, at := range []mgl64.Vec3{{10.25, 0, 1}, {70.25, 0, 4}, {10.25, 0, 2}} {
		x, z, vacated := at[0], at[2], 80.5-at[0]
		move(panel(float32(x), 40.25, float32(x+10), 50.25, float32(z)).Positions)
		g.expectAround(x+5, 44, "A", "A wall")
		g.expectAround(vacated+5, 44, "wall", "wall")
		g.expectAround(x, 44, "A", "A", target(scene.TargetEdge))
		g.expectAround(vacated, 44, "", "", target(scene.TargetEdge))
		g.expect("A", reference.Rect(x-2, 30, x+12, 60), window)
		g.expect("", reference.Rect(x+2, 30, x+12, 60), through, window)
		for _, way := range []option{plain, reuse} {
			g.expectAt(g.one(reference.At(x+5, 44), way), mgl64.Vec3{x + 5.25, 44.5, z}, 1e-9)
			g.expectAt(g.one(reference.At(x+1, 41), way, radius(3), target(scene.TargetVertex)), mgl64.Vec3{x, 40.25, z}, 1e-9)
		}
	}
}

func TestPicksFollowNewPositions(t *testing.T) {
	g := newRig(t)
	a := g.add("A", panel(0, 0, 1, 1, 1))
	g.followDeformation(func(to []mgl32.Vec3) { succeed(a.SetMesh(sure(a.Spec().Mesh.WithPositions(0, to)))) })
}

func TestPicksFollowTheEnginesBuffer(t *testing.T) {
	g := newRig(t)
	part := panel(0, 0, 1, 1, 1)
	rewrite := g.lend(&part, 100)
	g.add("A", part)
	g.followDeformation(rewrite)
}

func TestRandomScenesInTheEnginesBuffersAgreeWithTheReference(t *testing.T) {
	for i, profile := range []gpu.Profile{{}, gputest.Cramped} {
		g := forcedRig(t, profile)
		g.playRandomScenes(*seedCount/3, func(seed uint64) *dice {
			return &dice{Rand: rand.New(rand.NewPCG(seed, uint64(10+i))), lend: func(p *scene.Part) { g.lend(p, 5) }}
		})
	}
}
