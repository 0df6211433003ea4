package renderer_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// bothWays runs a test where the host narrows a click, and where the device must cull for it.
func bothWays(t *testing.T, test func(*rig)) {
	t.Run("narrowed", func(t *testing.T) { test(newRig(t)) })
	t.Run("unnarrowed", func(t *testing.T) { test(forcedRig(t, gpu.Profile{Tuning: gputest.Unnarrowed})) })
}

func TestAPlateIsSeenJustAboveAVastGround(t *testing.T) {
	bothWays(t, func(g *rig) {
		for _, c := range []struct{ reach, scale float32 }{{1e5, 1}, {1e6, 1}, {1, 1e6}} {
			g.empty()
			succeed(g.add("ground", panel(-c.reach, -c.reach, c.reach, c.reach, 0)).SetTransform(mgl64.Scale3D(float64(c.scale), float64(c.scale), 1)))
			g.add("plate", panel(-1, -1, 1, 1, 0.001))
			for _, eye := range []mgl64.Vec3{{0.1, -0.2, 5}, {2, -3, 3.4}, {-4.1, 1.3, 2.5}} {
				g.view = sure(scene.Camera{Eye: eye, Up: mgl64.Vec3{0, 0, 1}, Near: 0.1}.View(scene.Viewport{Width: 320, Height: 200}))
				g.expectPlate(fmt.Sprint(c, " from ", eye))
			}
		}
	})
}

// expectPlate wants the plate all round the middle of the view. It does not ask the reference, whose
// band would allow the ground.
func (g *rig) expectPlate(what string) {
	g.t.Helper()
	queries := []renderer.Query{renderer.Rect(150, 92, 170, 108), renderer.Circle(160, 100, 8)}
	for i := range 9 {
		queries = append(queries, renderer.At(float64(152+2*i), float64(92+i*7%16)))
	}
	for _, q := range queries {
		if got := namesOf(sure(g.Select(g.view, q))); got != "plate" {
			g.t.Errorf("%s: got %q, want the plate", what, got)
		}
	}
}

func TestALineIsWhereItBelongsHoweverFarItsEndsAre(t *testing.T) {
	bothWays(t, func(g *rig) {
		g.add("line", wire(mgl32.Vec3{-1e6, -3e5, 0}, mgl32.Vec3{1e6, 3e5, 0}))
		g.view = sure(scene.Camera{Eye: mgl64.Vec3{0.7, -2, 3}, Up: mgl64.Vec3{0, 0, 1}}.View(scene.Viewport{Width: 201, Height: 201}))
		for y, want := range map[float64]string{100.5: "line", 96.5: "", 104.5: ""} {
			for _, q := range []renderer.Query{renderer.At(100.5, y), renderer.Circle(100.5, y, 1), asking(renderer.Circle(100.5, y, 1), through)} {
				if got := namesOf(sure(g.Select(g.view, q))); got != want {
					g.t.Errorf("%v: got %q, want %q", q, got, want)
				}
			}
		}
	})
}

func TestASliverIsNotHitFarFromItselfInAHugeView(t *testing.T) {
	bothWays(t, func(g *rig) {
		g.add("sliver", scene.Part{Positions: []mgl32.Vec3{
			{-10.293795, -2.9627347, -5.3444505}, {1.543384, 0.95799553, -3.3165789}, {-4.3732276, -0.999048, -4.3331494},
		}})
		g.view = sure(scene.Camera{Eye: mgl64.Vec3{0.3, 0.4, 1}}.View(scene.Viewport{Width: 7680, Height: 4320}))
		g.expectAround(5376, 1824, "", "")
	})
}

func TestAnOrthographicViewIsAsPreciseWhateverItsFarPlane(t *testing.T) {
	bothWays(t, func(g *rig) {
		g.add("wall", panel(0, 0, 10, 10, 0))
		g.add("sign", panel(4, 4, 6, 6, 0.001))
		for _, far := range []float64{20, 1e6, 1e12} {
			g.view = sure(scene.Camera{Eye: mgl64.Vec3{5, 5, 10}, Target: mgl64.Vec3{5, 5, 0}, Ortho: 10, Near: 0.1, Far: far}.View(flatPort))
			for _, q := range everyWay(50, 49) {
				if got := namesOf(sure(g.Select(g.view, q))); !q.Through && got != "sign" {
					g.t.Errorf("far %g: %v: got %q, want the sign", far, q, got)
				}
			}
		}
	})
}

// Corners on a coarse grid round the eye make primitives that are flat, end on, or through the eye.
func TestHitsOnDegenerateInputAreFinite(t *testing.T) {
	g, d, hits := newRig(t), dice{Rand: rand.New(rand.NewPCG(5, 6))}, 0
	for range 40 {
		g.empty()
		for _, shape := range []scene.Shape{scene.Triangles, scene.Lines, scene.Points} {
			p := scene.Part{Shape: shape, Material: scene.Material{Width: anyOf(&d, 1.0, 9)}}
			for range 12 {
				corner := mgl32.Vec3{float32(d.IntN(3) - 1), float32(d.IntN(3) - 1), float32(d.IntN(3) - 1)}
				p.Positions = append(p.Positions, corner.Mul(anyOf[float32](&d, 1, 1, 1, 1e-30, 1e12)))
			}
			g.add("thing", p)
		}
		camera := scene.Camera{Target: mgl64.Vec3{0, 0, -1}, Near: anyOf(&d, 1e-9, 0.1, 1), Ortho: anyOf(&d, 0.0, 0, 4), Far: 1e13}
		g.view = sure(camera.View(scene.Viewport{Width: 33, Height: 33}))
		for _, q := range everyWay(16.5, 16.5, byPrimitive, target(anyOf(&d, scene.TargetDrawn, scene.TargetAny))) {
			hits += len(hitsOf(sure(g.Select(g.view, q)))) // which checks them
		}
	}
	if hits < 1000 {
		t.Errorf("only %d hits", hits)
	}
}

// The device composes an instance's transforms, and the host a node's. Both must round to the same bits.
func TestAnInstanceTiesWithANodeInTheSamePlace(t *testing.T) {
	g := newRig(t)
	mesh := sure(scene.NewMesh(sheet(4, 0)))
	for turn := range 8 {
		angle := 0.3 + 0.7*float64(turn)
		outer := mgl64.Translate3D(900, -300, 70).Mul4(mgl64.HomogRotate3D(angle, mgl64.Vec3{1, 2, 3}.Normalize()))
		inner := mgl64.Translate3D(5, 6, 7).Mul4(mgl64.HomogRotate3D(2*angle, mgl64.Vec3{3, -1, 2}.Normalize()))
		world := outer.Mul4(inner)
		specs := []scene.Spec{
			{Name: "instance", Mesh: mesh, Transform: outer, Instances: []mgl64.Mat4{inner}},
			{Name: "node", Mesh: mesh, Transform: world},
		}
		first, second := specs[turn%2], specs[1-turn%2]
		g.empty()
		sure(g.scene.Add(first))
		sure(g.scene.Add(second))
		eye := mgl64.TransformCoordinate(mgl64.Vec3{20, 30, 90}, world)
		middle := mgl64.TransformCoordinate(mgl64.Vec3{50, 50, 0}, world)
		g.view = sure(scene.Camera{Eye: eye, Target: middle}.View(flatPort))
		hits := hitsOf(sure(g.Select(g.view, renderer.Rect(0, 0, 100, 100))))
		if len(hits) != 1 || hits[0].Path.Name() != first.Name {
			t.Errorf("turn %d: got %d hits, want only the %s, which came first", turn, len(hits), first.Name)
		}
	}
}
