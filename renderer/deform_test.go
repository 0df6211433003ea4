package renderer_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/renderer"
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
		g.expect("A", renderer.Rect(x-2, 30, x+12, 60), window)
		g.expect("", renderer.Rect(x+2, 30, x+12, 60), through, window)
		for _, way := range []option{plain, reuse} {
			g.expectAt(g.one(renderer.At(x+5, 44), way), mgl64.Vec3{x + 5.25, 44.5, z}, 1e-9)
			g.expectAt(g.one(renderer.At(x+1, 41), way, radius(3), target(scene.TargetVertex)), mgl64.Vec3{x, 40.25, z}, 1e-9)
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

// crampedLender is gputest.Cramped with longer bindings. They hold the largest of the tests' buffers, and unpack those
// in few enough batches for the validation layer, whose time grows with the square of their number.
func crampedLender() gpu.Profile {
	p := gputest.Cramped
	p.Limits.StorageRange = 1 << 17
	return p
}

func TestRandomScenesInTheEnginesBuffersAgreeWithTheReference(t *testing.T) {
	for i, profile := range []gpu.Profile{{}, crampedLender()} {
		g := forcedRig(t, profile)
		g.playRandomScenes(*seedCount/3, func(seed uint64) *dice {
			return &dice{Rand: rand.New(rand.NewPCG(seed, uint64(10+i))), lend: func(p *scene.Part) { g.lend(p, 5) }}
		})
	}
}

// A snap reads back the triangles near it.
func TestRandomPartsInTheEnginesBuffersAgreeWithTheReference(t *testing.T) {
	g := newRig(t)
	g.playRandomScenes((*seedCount+1)/2, func(seed uint64) *dice {
		return &dice{Rand: rand.New(rand.NewPCG(seed, 12)), cad: true, lend: func(p *scene.Part) { g.lend(p, 5) }}
	})
}

func TestPicksFollowAFewMovedVertices(t *testing.T) {
	g, part := newRig(t), sheet(40, 5)
	node, random := g.add("sheet", part), rand.New(rand.NewPCG(7, 8))
	for range 12 {
		i, to := random.IntN(len(part.Positions)), mgl32.Vec3{10.5 + float32(random.IntN(80)), 10.5 + float32(random.IntN(80)), 4 - random.Float32()}
		part.Positions[i] = to
		g.check(node.SetMesh(sure(node.Spec().Mesh.WithPositions(0, part.Positions))))
		g.run(renderer.At(float64(to[0]), float64(to[1])), radius(2), target(scene.TargetAny), ranked(renderer.RankSnap))
		g.run(renderer.Circle(float64(to[0]), float64(to[1]), 1), through, byPrimitive, target(scene.TargetAny))
	}
}

// The device keeps the chunks that a move leaves alone. Each mesh here comes from any earlier one, as after an undo, and
// a second node may still show another.
func TestRegionsFollowMovesInAMeshOfManyChunks(t *testing.T) {
	for _, normals := range []bool{false, true} {
		g, part, random := forcedRig(t, gputest.Minimal), sheet(30, 5), rand.New(rand.NewPCG(9, 10))
		part.Positions[0][2], part.Material.OneSided = 1, normals
		if normals {
			part.Normals = slices.Repeat([]mgl32.Vec3{{0, 0, -1}}, len(part.Indices)/3)
		}
		node := g.add("sheet", part)
		meshes := []*scene.Mesh{node.Spec().Mesh}
		twin := sure(g.scene.Add(scene.Spec{Name: "twin", Mesh: meshes[0], Transform: mgl64.Translate3D(0, 0, 20)}))
		for step := range 12 {
			from := meshes[random.IntN(len(meshes))]
			positions := slices.Clone(from.Parts()[0].Positions)
			moved := &positions[32+random.IntN(len(positions)-64)]
			*moved = moved.Add(mgl32.Vec3{8*random.Float32() - 4, 8*random.Float32() - 4, -random.Float32()})
			meshes = append(meshes, sure(from.WithPositions(0, positions)))
			g.check(node.SetMesh(meshes[len(meshes)-1]))
			if step == 2 {
				g.check(twin.Remove())
			}
			g.run(renderer.Rect(0, 0, 100, 100), byPrimitive)
			g.run(renderer.Circle(float64(moved[0]), float64(moved[1]), 2), through, byPrimitive, target([]scene.Target{scene.TargetAny, scene.TargetDrawn}[step%3/2]))
		}
	}
}

// The objects pass from the hierarchy of those that are still to that of those that move, and wear both out.
func TestPicksFollowACrowdThatComesGoesAndDrivesAbout(t *testing.T) {
	g, random, tile := newRig(t), rand.New(rand.NewPCG(9, 10)), sure(scene.NewMesh(panel(0, 0, 4, 4, 0)))
	anywhere := func() mgl64.Mat4 {
		return mgl64.Translate3D(96*random.Float64(), 96*random.Float64(), 1+90*random.Float64())
	}
	nodes := make([]*scene.Node, 800)
	for i := range nodes {
		nodes[i] = sure(g.scene.Add(scene.Spec{Name: fmt.Sprint(i), Mesh: tile, Transform: anywhere()}))
	}
	for frame := range 25 {
		for range 1 + frame%3*100 {
			i := random.IntN(len(nodes) / (1 + frame%2*4))
			if random.IntN(8) == 0 {
				g.check(nodes[i].Remove())
				nodes[i] = sure(g.scene.Add(scene.Spec{Name: fmt.Sprint(i), Mesh: tile}))
			}
			g.check(nodes[i].SetTransform(anywhere()))
		}
		g.run(renderer.At(100*random.Float64(), 100*random.Float64()))
		g.run(renderer.Circle(100*random.Float64(), 100*random.Float64(), 20), through)
	}
}

func TestWhatKeepsMovingLeavesTheStillTreeAndIsStillPicked(t *testing.T) {
	const count, movers = 800, 160
	g, tile := newRig(t), sure(scene.NewMesh(panel(0, 0, 2, 2, 5)))
	at := func(i, frame int) mgl64.Mat4 {
		return mgl64.Translate3D(float64(i%32*3)+float64(frame)/16, float64(i/32*3), 0)
	}
	nodes := make([]*scene.Node, count)
	for i := range nodes {
		nodes[i] = sure(g.scene.Add(scene.Spec{Name: fmt.Sprint(i), Mesh: tile, Transform: at(i, 0)}))
	}
	for frame := range 10 {
		for i := 0; i < count; i += count / movers {
			g.check(nodes[i].SetTransform(at(i, frame)))
		}
		g.run(renderer.Rect(0, 0, 30, 30))
	}
	if moving := len(stage.Of(g.scene).Indexes()[1].Placements); moving != movers {
		t.Errorf("%d nodes are in the tree of those that move, and not %d", moving, movers)
	}
}
