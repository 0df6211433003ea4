package renderer_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// rippled returns a sheet whose height goes up and down by some amount.
func rippled(cells int, by float64) scene.Part {
	p := sheet(cells, 0)
	for i, v := range p.Positions {
		p.Positions[i][2] = float32(by * math.Sin(float64(v[0])/9) * math.Cos(float64(v[1])/13))
	}
	return p
}

// stack adds copies of a mesh, each a step behind the last, and all turned about the middle of flatView.
func (g *rig) stack(mesh *scene.Mesh, count int, step float64, turn mgl64.Mat4) {
	for i := range count {
		place := mgl64.Translate3D(50, 50, 100).Mul4(turn).Mul4(mgl64.Translate3D(-50, -50, step*float64(i)))
		sure(g.scene.Add(scene.Spec{Name: "layer", Mesh: mesh, Transform: place}))
	}
}

func pixelsAround(x, y, reach int) (centres []mgl64.Vec2) {
	side := 2*reach + 1
	for i := range side * side {
		centres = append(centres, mgl64.Vec2{float64(x-reach+i%side) + 0.5, float64(y-reach+i/side) + 0.5})
	}
	return centres
}

// Layers that are close show their edges through each other, and holes and the overlay show what is far behind.
func TestSpotsOnLayersAgreeWithTheReference(t *testing.T) {
	tuning := gpu.CPUTuning
	tuning.HostPrimitives, tuning.ChunkSize, tuning.BlockSize = 0, 100, 2
	g, d := forcedRig(t, gpu.Profile{Tuning: tuning}), &dice{Rand: rand.New(rand.NewPCG(*firstSeed, 70))}
	for range 16 {
		g.empty()
		ripple := anyOf(d, 0, 0, 1.0, 6)
		part := rippled(24, ripple)
		for range anyOf(d, 0, 0, 300) {
			first := 3 * d.IntN(len(part.Indices)/3)
			part.Indices = slices.Delete(part.Indices, first, first+3)
		}
		for i := 0; ripple > 0 && i < len(part.Indices)/3; i++ { // faces that the reference knows
			part.Numbers = append(part.Numbers, uint32(i/6))
		}
		part.Material.Width = anyOf[float64](d, 1, 1, 5)
		turn := mgl64.HomogRotate3D(anyOf(d, 0, 0.3, 1), d.direction())
		g.stack(sure(scene.NewMesh(part)), 3, anyOf(d, 0.1, 0.5, 3), turn)
		g.add("far", sheet(12, 250))
		succeed(g.add("marker", sheet(12, 300)).SetOverlay(d.oneIn(4)))
		camera := flatCamera
		camera.Ortho, camera.Near = anyOf[float64](d, 0, 100), 1
		g.view = sure(camera.View(flatPort))
		for range 2 {
			at := asking(renderer.At(d.between(42, 58), d.between(42, 58)), radius(anyOf[float64](d, 3, 8)))
			if d.oneIn(4) {
				at.Clip = []mgl64.Vec4{{1, 0, 0, -50}}
			}
			everyPixel := renderer.Batch(pixelsAround(d.IntN(8)+46, d.IntN(8)+46, 5))
			everyPixel.Clip = at.Clip
			g.run(everyPixel)
			g.run(everyPixel, target(scene.TargetEdge))
			g.run(at, ranked(renderer.RankSnap), target(scene.TargetAny))
			at.Snap, at.Crease = []renderer.Snap{anyOf(d, renderer.SnapCorner, renderer.SnapEdge), renderer.SnapFace}, 2
			g.run(at)
		}
	}
}

// The depth bias of a steep surface reaches a point that is a little behind it.
func TestAPointShowsThroughTheBiasOfACover(t *testing.T) {
	tuning := gpu.CPUTuning
	tuning.HostPrimitives, tuning.BlockSize = 0, 1
	g := forcedRig(t, gpu.Profile{Tuning: tuning})
	ramp := sheet(14, 0)
	for i, v := range ramp.Positions {
		ramp.Positions[i][2] = 10 + 4*v[1]
	}
	g.add("ramp", ramp)
	g.add("dot", dots(mgl32.Vec3{53.5, 46.5, 10 + 4*46.5 + 3.9}))
	g.expect("dot", renderer.At(53, 46), radius(2), target(scene.TargetVertex))
}

func TestASpotLeavesTheHiddenLayersOnTheHost(t *testing.T) {
	for name, c := range map[string]struct{ ripple, turn float64 }{"flat": {}, "tilted": {0, 0.7}, "rippled": {2, 0.3}} {
		t.Run(name, func(t *testing.T) {
			uploaded := func(layers int) int {
				g := forcedRig(t, gputest.Discrete)
				for i := range layers {
					turn := mgl64.HomogRotate3DX(c.turn).Mul4(mgl64.Translate3D(0, 0, 2*float64(i)))
					g.stack(sure(scene.NewMesh(rippled(70, c.ripple))), 1, 0, turn)
				}
				q := asking(renderer.At(50, 50), radius(8), ranked(renderer.RankSnap), target(scene.TargetAny))
				return sure(g.Select(g.view, q)).Stats().BytesUploaded
			}
			if few, many := uploaded(6), uploaded(24); few == 0 || many > few {
				t.Errorf("%d bytes are uploaded for 6 layers, and %d for 24", few, many)
			}
		})
	}
}
