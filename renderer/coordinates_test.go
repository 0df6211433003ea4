package renderer_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

func TestWindowCoordinatesHoldAtAnyScaleAndOffset(t *testing.T) {
	g := newRig(t)
	g.add("A", panel(70, 70, 80, 80, 1))
	g.add("rim", panel(-9, -9, 3, 109, 1), panel(97, -9, 109, 109, 1))
	for _, scale := range []float64{1, 1.5, 2} {
		for _, o := range []float64{0, 20} {
			size := int(100 * scale)
			g.view = sure(flatCamera.View(scene.Viewport{X: int(o * scale), Y: int(2 * o * scale), Width: size, Height: size, Scale: scale}))
			at := func(x, y float64) renderer.Query { return renderer.At(x+o, y+2*o) }
			g.expectAround(75+o, 75+2*o, "A", "A")
			for _, miss := range []renderer.Query{at(50, 50), at(-1, 5), at(100, 100), at(-0.01, 50), at(100, 50)} {
				g.expect("", miss)
				g.expect("", miss, radius(5), reuse)
				g.expect("", miss, radius(5), through)
			}
			g.expect("rim", at(99.99, 99.99))
			g.expect("A", at(66, 75), radius(4.5))
			g.expect("", at(66, 75), radius(3))
			if h := g.one(renderer.Rect(60+o, 60+2*o, 90+o, 90+2*o)); float64(h.Pixels) != 100*scale*scale {
				t.Errorf("at scale %g, A owns %d pixels", scale, h.Pixels)
			}
		}
	}
}

// inConvention rewrites an OpenGL projection for another clip space.
func inConvention(gl mgl64.Mat4, c scene.Convention) mgl64.Mat4 {
	x, y, z, w := gl.Rows()
	switch c {
	case scene.Vulkan, scene.Direct3D:
		z = w.Add(z).Mul(0.5)
	case scene.VulkanReversed, scene.Direct3DReversed:
		z = w.Sub(z).Mul(0.5)
	}
	if c == scene.Vulkan || c == scene.VulkanReversed {
		y = y.Mul(-1)
	}
	return mgl64.Mat4FromRows(x, y, z, w)
}

// endless moves the far plane of an OpenGL perspective projection to infinity.
func endless(gl mgl64.Mat4, near float64) mgl64.Mat4 {
	gl.SetRow(2, mgl64.Vec4{0, 0, -1, -2 * near})
	return gl
}

func TestTopStaysTopInEveryConvention(t *testing.T) {
	g := newRig(t)
	g.add("A", panel(0, 0, 100, 10, 50))
	g.add("B", panel(0, 90, 100, 100, 50))
	g.add("behind", panel(-100, -100, 200, 200, 60))
	look, wide := mgl64.LookAtV(flatCamera.Eye, flatCamera.Target, flatCamera.Up), mgl64.Perspective(math.Pi/2, 1, 1, 100)
	for _, projection := range []mgl64.Mat4{mgl64.Ortho(-50, 50, -50, 50, 0, 100), wide, endless(wide, 1)} {
		for c := scene.OpenGL; c <= scene.Direct3DReversed; c++ {
			g.view = sure(scene.NewView(look, inConvention(projection, c), c, flatPort))
			front := func(q *renderer.Query) { q.Cull = renderer.CullBack }
			g.expectAt(g.one(renderer.At(50, 5), front), mgl64.Vec3{50.5, 5.5, 50}, 1e-9)
			g.expect("B", renderer.At(50, 95), front)
			g.expect("A behind", renderer.Rect(10, 2, 20, 8), front, through)
		}
	}
}

func stripRig(t *testing.T) *rig {
	g := newRig(t)
	for i := range 100 {
		g.add(fmt.Sprint("R", i), panel(0, float32(i), 100, float32(i+1), 1))
	}
	return g
}

func TestEachRowIsItsOwn(t *testing.T) {
	g := stripRig(t)
	var points []mgl64.Vec2
	for y := range 100 {
		g.expect(fmt.Sprint("R", y), renderer.At(50, float64(y)))
		g.expect(fmt.Sprint("R", y), renderer.At(float64(y), float64(y)), reuse)
		points = append(points, mgl64.Vec2{99, float64(y)})
	}
	g.expect("", renderer.At(50, 100))
	if n := g.run(renderer.Batch(append(points, mgl64.Vec2{50, 100}))).Len(); n != 100 {
		t.Errorf("the batch has %d hits", n)
	}
}

func TestFractionsRoundDownAndRegionsAreCutToTheViewport(t *testing.T) {
	g := stripRig(t)
	g.add("beyond", panel(0, 100.5, 100, 120, 1))
	g.expect("R10", renderer.At(50, 10.7))
	g.expect("R10", renderer.At(50, 10.999), through)
	g.expect("R95 R96 R97 R98 R99", renderer.Rect(0, 95, 100, 105))
	g.expect("R95 R96 R97 R98 R99", renderer.Rect(1e9, 1e9, -1e9, 95.25), through)
	g.expect("R10", renderer.Rect(0, 10.5, 100, 11.5))
	g.expect("", renderer.Rect(0, 10.6, 100, 11.4))
	g.expect("R10 R11", renderer.Rect(0, 10.6, 100, 11.4), through)
	g.expect("R0", renderer.Circle(50, -3, 4))
}

func TestAnEdgeJustBesideAColumnOfCentresLeavesItToTheRightSide(t *testing.T) {
	g := newRig(t)
	beside := float32(math.Ldexp(0.3, -g.Device().SubPixelBits))
	for x, want := range map[float32]int{50.5 - beside: 10 * 100, 50.5 + beside: 11 * 100} {
		g.empty()
		g.add("left", panel(40, 0, x, 100, 1))
		if h := g.one(renderer.Rect(0, 0, 100, 100)); h.Pixels != want {
			t.Errorf("up to x = %g it owns %d pixels, not %d", x, h.Pixels, want)
		}
	}
}

func TestALassoThatLeavesTheViewKeepsItsBoundingRectangle(t *testing.T) {
	g := newRig(t)
	g.add("ramp", scene.Part{Positions: []mgl32.Vec3{{0, 0, 101}, {0, 200, 101}, {100, 0, 1}}})
	h := g.one(renderer.Lasso([]mgl64.Vec2{{10, 10}, {20, 10}, {80, 900}}), through, limit(1))
	if math.Abs(h.Distance-21) > 1e-9 {
		t.Errorf("the ramp is %g away, want 21: at x = 80", h.Distance)
	}
}

func TestAWideLineIsNotFoundWhereTheDiscLeavesTheView(t *testing.T) {
	g := newRig(t)
	line := wire(mgl32.Vec3{40, -8, 1}, mgl32.Vec3{70, 0, 1})
	line.Material.Width = 4
	g.add("line", line)
	g.expect("", renderer.At(50, 0), through, radius(8))
	g.expect("line", renderer.At(50, 0), through, radius(13))
}

func TestRegionsMayFallBetweenCentres(t *testing.T) {
	g := newRig(t)
	g.add("wall", fullPanel(2), wire(mgl32.Vec3{-9, -9, 1}, mgl32.Vec3{109, 109, 1}))
	for _, region := range []renderer.Query{
		renderer.Rect(50.6, 40, 51.4, 60), renderer.Rect(40, 50.6, 60, 51.4),
		renderer.Circle(51, 50.5, 0.3), renderer.Circle(50.5, 51, 0.3), renderer.Circle(-5, 1, 5.3), renderer.Circle(99, 105, 5.3),
		renderer.Lasso([]mgl64.Vec2{{50.6, 40}, {51.4, 40}, {51, 60}}), renderer.Lasso([]mgl64.Vec2{{40, 50.6}, {40, 51.4}, {60, 51}}),
		renderer.Lasso([]mgl64.Vec2{{-30, -9}, {0.4, 0.3}, {-30, 30}}),
	} {
		for _, option := range []option{plain, window, limit(1), target(scene.TargetAny)} {
			g.expect("", region, option)
			g.expect("", region, option, subpixel, byPrimitive)
			g.run(region, option, through, byPrimitive)
		}
		g.expect("wall", region, through)
	}
}

func TestTheSideThatTheFarPlaneCutsIsNotHiddenByTheBackground(t *testing.T) {
	g := newRig(t)
	for slope := float32(0.1); slope < 9; slope += 0.37 {
		g.empty()
		camera := flatCamera
		camera.Near, camera.Far = 0.3, float64(700+37*slope)
		g.view = sure(camera.View(flatPort))
		at := func(x, y float32) mgl32.Vec3 { return mgl32.Vec3{x, y, float32(camera.Far) + slope*(x-50.25)} }
		g.add("ramp", scene.Part{Positions: []mgl32.Vec3{at(3, -90), at(7, 190), at(97, 50)}})
		g.expect("ramp", renderer.Rect(50, 45, 60, 55), subpixel)
	}
}

func TestEmptyRegionsSelectNothing(t *testing.T) {
	g := newRig(t)
	g.add("wall", panel(-500, -500, 500, 500, 1))
	for _, q := range []renderer.Query{
		renderer.Lasso(nil), renderer.Lasso([]mgl64.Vec2{{10, 10}, {90, 90}}), renderer.Rect(10, 10, 10, 90),
		renderer.Rect(110, 0, 150, 50), renderer.Circle(-20, -20, 5), renderer.Lasso([]mgl64.Vec2{{-9, 0}, {-5, 0}, {-5, 9}}),
	} {
		g.expect("", q)
		g.expect("", q, through)
		g.expect("", q, subpixel, byPrimitive)
	}
	g.expect("", renderer.Batch(nil))
}

// The renderer draws IDs into an attachment of its own with one sample, whatever the engine uses.
func TestIDsAreNeverBlendedWhereObjectsMeet(t *testing.T) {
	g := newRig(t)
	g.add("1", scene.Part{Positions: []mgl32.Vec3{{0, 0, 1}, {100, 0, 1}, {100, 100, 1}}})
	g.add("2", panel(200, 0, 300, 100, 1))
	g.add("3", scene.Part{Positions: []mgl32.Vec3{{0, 0, 1}, {100, 100, 1}, {0, 100, 1}}})
	all := hitsOf(g.run(renderer.Rect(0, 0, 100, 100)))
	if len(all) != 2 || all[0].Pixels+all[1].Pixels != 100*100 {
		t.Fatalf("the halves do not share the view: %+v", all)
	}
	g.expect("1 3", renderer.Circle(50, 50, 3))
	for i := 0.0; i < 100; i += 9 {
		if name := g.one(renderer.At(i, i)).Path.Name(); name == "2" {
			t.Errorf("(%g, %[1]g) is 2", i)
		}
	}
}

func TestMillimetresSurviveAtTheEarthsRadius(t *testing.T) {
	const far, mm = 6378137.0, 0.001
	g := newRig(t)
	tile := panel(0, 0, 10*mm, 10*mm, 0)
	moved := tile
	moved.Origin = mgl64.Vec3{far + 20*mm, 0, 0}
	g.add("by origin", moved)
	succeed(g.add("by transform", tile).SetTransform(mgl64.Translate3D(far, 0, 0)))
	sure(g.scene.Add(scene.Spec{
		Name: "by instance", Mesh: sure(scene.NewMesh(tile)),
		Instances: []mgl64.Mat4{mgl64.Translate3D(far-20*mm, 0, 0), mgl64.Translate3D(-far, 0, 0)},
	}))
	camera := scene.Camera{Eye: mgl64.Vec3{far + 5*mm, 5 * mm, -1}, Target: mgl64.Vec3{far + 5*mm, 5 * mm, 0}, FovY: 4}
	g.view = sure(camera.View(scene.Viewport{Width: 800, Height: 800}))
	for x, want := range map[float64]string{
		-10.2: "by instance", -9.8: "", -0.2: "", 0.2: "by transform", 9.8: "by transform", 10.2: "", 15: "", 19.8: "", 20.2: "by origin",
	} {
		place := mgl64.Vec3{far + x*mm, 3 * mm, 0}
		at, _ := g.view.Project(place)
		g.expect(want, renderer.At(at.Elem()))
		g.expect(want, renderer.Circle(at[0], at[1], 1), through)
		if want != "" {
			g.expectAt(g.one(renderer.At(at.Elem())), place, 0.1*mm)
		}
	}
}

func TestDegenerateThingsJustMiss(t *testing.T) {
	g := newRig(t)
	g.expectAround(50, 50, "", "")
	g.add("flat", scene.Part{Positions: []mgl32.Vec3{{0, 50.5, 1}, {100, 50.5, 1}, {60, 50.5, 1}, {50, 50, 1}, {50, 50, 1}, {50, 50, 1}}})
	shrunk := g.add("shrunk", fullPanel(1), wire(mgl32.Vec3{}, mgl32.Vec3{1, 1, 1}), dots(mgl32.Vec3{}))
	succeed(shrunk.SetTransform(mgl64.Translate3D(50.5, 50.5, 1).Mul4(mgl64.Scale3D(0, 0, 0))))
	sure(g.scene.Add(scene.Spec{Name: "no instances", Mesh: sure(scene.NewMesh(fullPanel(1))), Instances: []mgl64.Mat4{}}))
	g.expectAround(50, 50, "", "")
}

func TestAVastFloorThatPassesBehindTheEyeMeetsAPostExactly(t *testing.T) {
	g := newRig(t)
	g.add("floor", scene.Part{Positions: []mgl32.Vec3{{-900, 0, -1100}, {-1000, 0, 950}, {970, 0, 1000}, {1030, 0, -990}}, Indices: []uint32{0, 1, 2, 0, 2, 3}})
	g.add("post", panel(-1, -1, 1, 1, 0))
	for x := -2.0; x < 2; x += 0.27 {
		g.view = sure(scene.Camera{Eye: mgl64.Vec3{x, 1.7, 4}, Near: 0.05}.View(flatPort))
		g.expect("floor post", renderer.Rect(0, 0, 100, 100), byPrimitive)
	}
}
