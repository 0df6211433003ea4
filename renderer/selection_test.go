package renderer_test

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

var wholeView = renderer.Rect(0, 0, 100, 100)

func TestSectionPlanesCutInEveryKindOfQuery(t *testing.T) {
	g := newRig(t)
	g.add("A", panel(10.3, 10.3, 90.3, 90.3, 1), wire(mgl32.Vec3{0, 50.5, 1}, mgl32.Vec3{100, 50.5, 1}), dots(mgl32.Vec3{50.5, 50.5, 1}))
	g.add("B", panel(10.3, 10.3, 90.3, 90.3, 9))
	beyond := clipped(mgl64.Vec4{0, 0, 1, -5})
	g.expectAround(50, 50, "B", "B", beyond)
	for _, what := range []scene.Target{scene.TargetEdge, scene.TargetVertex, scene.TargetAny} {
		g.expectAround(10.3, 10.3, "B", "B", beyond, target(what))
	}
	g.expect("B", wholeView, beyond, through, window)

	var octagon []option
	for i := range renderer.MaxClipPlanes {
		y, x := math.Sincos(float64(i) * math.Pi / 4)
		octagon = append(octagon, clipped(mgl64.Vec4{x, y, 0, 10 - 50*(x+y)}))
	}
	g.expectAround(50, 45, "A", "A B", octagon...)
	g.expectAround(50, 35, "", "", octagon...)
	g.expect("A B", renderer.Circle(50, 50, 12), append(octagon, through, window)...)
}

func TestCutoutsMakeHoles(t *testing.T) {
	g := newRig(t)
	rightHalf := image.NewAlpha(image.Rect(0, 0, 2, 1))
	rightHalf.SetAlpha(0, 0, color.Alpha{A: 127})
	rightHalf.SetAlpha(1, 0, color.Alpha{A: 128})
	leaf := fullPanel(1)
	leaf.Material.Cutout = sure(scene.NewCutout(rightHalf, 0.5, scene.WrapClamp, scene.WrapClamp))
	g.add("A", leaf)
	g.add("B", fullPanel(2))
	g.expectAround(25, 40, "B", "B")
	g.expectAround(75, 40, "A", "A B")
	if h := g.one(renderer.At(75, 40)); !h.HasUV || !h.UV.ApproxEqualThreshold(mgl64.Vec2{0.755, 0.405}, 1e-9) {
		t.Errorf("the UV is %v", h.UV)
	}
}

func TestACutoutMayBeLargerThanATexelView(t *testing.T) {
	const side, solidRows = 4096, 1024
	g, img := forcedRig(t, gputest.Minimal), image.NewAlpha(image.Rect(0, 0, side, side))
	copy(img.Pix[(side-solidRows)*side:], bytes.Repeat([]byte{255}, solidRows*side))
	leaf := fullPanel(1)
	leaf.Material.Cutout = sure(scene.NewCutout(img, 0.5, scene.WrapClamp, scene.WrapClamp))
	g.add("A", leaf)
	g.add("B", fullPanel(2))
	g.expect("B", renderer.At(50, 60))
	g.expect("A", renderer.At(50, 90))
}

func TestTranslucentPartsAreTakenOrSkipped(t *testing.T) {
	g := newRig(t)
	g.add("W", fullPanel(9))
	glass := fullPanel(1)
	glass.Material.Translucent = true
	g.add("G", glass)
	g.expectAround(50, 40, "G", "G W")
	g.expectAround(50, 40, "W", "W", func(q *renderer.Query) { q.SkipTranslucent = true })
	if first, _ := g.run(renderer.At(50, 40), through).First(); first.Path.Name() != "G" {
		t.Errorf("%s comes first", first.Path)
	}
}

func TestSubpixelKeepsWhatIsTooSmallButNotHidden(t *testing.T) {
	g := newRig(t)
	var dust scene.Part
	for i := range 100 {
		x, y := 50.15+float32(i%10)/50, 50.15+float32(i/10)/50
		dust.Positions = append(dust.Positions, mgl32.Vec3{x, y, 5}, mgl32.Vec3{x + 0.01, y, 5}, mgl32.Vec3{x, y + 0.01, 5})
	}
	g.add("dust", dust)
	count := func(want int, options ...option) {
		t.Helper()
		if n := g.run(asking(renderer.Rect(40, 40, 60, 60), options...), byPrimitive).Len(); n != want {
			t.Errorf("%d hits, want %d", n, want)
		}
	}
	count(0)
	count(100, subpixel)
	wall := g.add("wall", fullPanel(1))
	count(1, subpixel)
	count(101, through)
	succeed(wall.SetTransform(mgl64.Translate3D(0, 0, 4)))
	count(101, subpixel)
}

func TestShortLinesAreFound(t *testing.T) {
	g := newRig(t)
	for _, end := range []mgl32.Vec3{{50.3, 50.1, 1}, {50.1, 50.1, 1}, {50.1, 50.1, 9}} {
		g.empty()
		g.add("line", wire(mgl32.Vec3{50.1, 50.1, 1}, end))
		for _, way := range []option{plain, through} {
			g.expect("line", renderer.Rect(45, 45, 55, 55), way)
			g.expect("line", renderer.Rect(45, 45, 55, 55), way, window)
			g.expect("line", renderer.At(53, 50), way, radius(5))
			g.expect("", renderer.At(53, 50), way, radius(2))
		}
	}
}

func TestSurfacesHideEdgesAndVertices(t *testing.T) {
	g := newRig(t)
	g.add("wall", panel(40, -20, 120, 120, 1))
	ends := []mgl32.Vec3{{10, 50, 5}, {90, 50, 5}}
	for _, part := range []scene.Part{wire(ends...), {Positions: append(ends, mgl32.Vec3{50, 200, 5})}} {
		node := g.add("E", part)
		for _, c := range []struct {
			x       float64
			target  scene.Target
			visible string
		}{{20, scene.TargetEdge, "E"}, {70, scene.TargetEdge, ""}, {10, scene.TargetVertex, "E"}, {90, scene.TargetVertex, ""}} {
			q := asking(renderer.At(c.x, 50), radius(3), target(c.target))
			g.expect(c.visible, q)
			g.expect("E", q, through)
		}
		succeed(node.Remove())
	}
}

func TestEdgesAndVerticesNeverLoseToTheirOwnSurface(t *testing.T) {
	g := newRig(t)
	g.add("sheet", sheet(5, 0))
	for _, eye := range []mgl64.Vec3{{50, 50, -200}, {-60, 10, -120}, {40, 230, -50}} {
		g.view = sure(scene.Camera{Eye: eye, Target: mgl64.Vec3{50, 50, 0}}.View(scene.Viewport{Width: 300, Height: 300}))
		for what, want := range map[scene.Target]int{scene.TargetVertex: 36, scene.TargetEdge: 85} {
			if n := g.run(renderer.Rect(0, 0, 300, 300), byPrimitive, target(what)).Len(); n != want {
				t.Errorf("from %v: %d of %d for the target %s", eye, n, want, what)
			}
		}
	}
}

func TestSnappingTakesAVertexThenAnEdgeThenAFace(t *testing.T) {
	g := newRig(t)
	g.add("A", panel(20.25, 20.25, 80.25, 80.25, 1))
	for at, want := range map[mgl64.Vec2]struct {
		kind  scene.Kind
		place mgl64.Vec3
	}{
		{23, 22}:   {scene.KindVertex, mgl64.Vec3{20.25, 20.25, 1}},
		{40.8, 23}: {scene.KindEdge, mgl64.Vec3{40.5, 20.25, 1}},
		{40, 50}:   {scene.KindFace, mgl64.Vec3{40.5, 50.5, 1}},
	} {
		for _, way := range []option{plain, reuse} {
			h := g.one(renderer.At(at.Elem()), way, radius(5), target(scene.TargetAny), ranked(renderer.RankSnap))
			if g.expectAt(h, want.place, 1e-9); h.Kind != want.kind {
				t.Errorf("%v snaps to a %s", at, h.Kind)
			}
		}
	}
}

func TestAWiderRadiusDoesNotChangeTheBestHit(t *testing.T) {
	g := newRig(t)
	g.add("deep", wire(mgl32.Vec3{50.5, 0, 9}, mgl32.Vec3{50.5, 100, 9}))
	g.add("shallow", wire(mgl32.Vec3{58.5, 0, 1}, mgl32.Vec3{58.5, 100, 1}))
	for r, nearestEye := range map[float64]string{3: "deep", 10: "shallow", 25: "shallow", 500: "shallow"} {
		for _, q := range []renderer.Query{renderer.At(51, 50), asking(renderer.At(51, 50), reuse), renderer.Batch([]mgl64.Vec2{{51, 50}})} {
			g.expect("deep", q, radius(r))
			g.expect(nearestEye, q, radius(r), ranked(renderer.RankDepth))
		}
	}
}

func TestTheFourSelections(t *testing.T) {
	g := newRig(t)
	g.add("A", panel(20, 20, 60, 60, 1))
	g.add("B", panel(30, 30, 40, 40, 2))
	g.add("C", panel(55, 55, 90, 90, 3))
	for _, region := range []renderer.Query{
		renderer.Rect(10, 10, 70, 70), renderer.Circle(40, 40, 35), renderer.Lasso([]mgl64.Vec2{{10, 10}, {70, 10}, {70, 70}, {10, 70}}),
	} {
		for _, by := range []option{plain, byPrimitive} {
			g.expect("A C", region, by)
			g.expect("A B C", region, by, through)
			g.expect("A", region, by, window)
			g.expect("A B", region, by, through, window)
		}
	}
}

func TestALassoOfTheMostPointsIsExact(t *testing.T) {
	g := newRig(t)
	g.add("sheet", sheet(6, 1))
	flower := make([]mgl64.Vec2, renderer.MaxLassoPoints)
	for i := range flower {
		angle := 2 * math.Pi * float64(i) / float64(len(flower))
		flower[i] = mgl64.Vec2{math.Cos(angle), math.Sin(angle)}.Mul(20 + 8*math.Sin(7*angle)).Add(mgl64.Vec2{51, 48})
	}
	for _, way := range []option{plain, through} {
		if n := g.run(renderer.Lasso(flower), byPrimitive, way).Len(); n < 10 || n > 40 {
			t.Errorf("%d triangles", n)
		}
	}
}

func TestAllHitsComeInOrderFromOneSubmit(t *testing.T) {
	g, spy := newRig(t), gputest.Watch(t)
	for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(300) {
		g.add(fmt.Sprint(i), fullPanel(float32(i+1)))
	}
	for _, q := range []renderer.Query{renderer.At(50, 40), renderer.At(50, 50), renderer.Rect(10, 10, 20, 20)} {
		for most, want := range map[int]int{1000: 300, 300: 300, 299: 299, 16: 16} {
			before := spy.Calls("vkQueueSubmit")
			result := g.run(q, through, limit(most))
			if n := spy.Calls("vkQueueSubmit") - before; n > 1 || result.Len() != want || result.Truncated() != (want < 300) {
				t.Errorf("%v, limit %d: %d hits from %d submits; truncated: %t", q, most, result.Len(), n, result.Truncated())
			}
			for i, h := range hitsOf(result) {
				if h.Path.Name() != fmt.Sprint(i) {
					t.Fatalf("%v, limit %d: hit %d is %s", q, most, i, h.Path)
				}
			}
		}
	}
}

func TestARayPlacesALineNearestTheCursorEvenBeyondTheView(t *testing.T) {
	g := newRig(t)
	g.add("line", wire(mgl32.Vec3{40, -5, 5}, mgl32.Vec3{60, 3, 5})) // which enters the view 2.06 pixels from the cursor
	const share = 254.0 / 464
	g.expectAt(g.one(renderer.At(50, 0), through, radius(3)), mgl64.Vec3{40 + 20*share, -5 + 8*share, 5}, 1e-9)
	g.expect("", renderer.At(50, 0), through, radius(1.5))
}

func TestARayAlongASharedEdgeHitsOneTriangle(t *testing.T) {
	g := newRig(t)
	succeed(g.add("sheet", sheet(10, 1)).SetTransform(mgl64.Translate3D(0.5, 0.5, 0)))
	for _, at := range []mgl64.Vec2{{25, 25}, {20, 25}, {25, 20}, {20, 20}} {
		g.one(renderer.At(at.Elem()), through, byPrimitive)
		g.one(renderer.At(at.Elem()))
	}
}

func TestOverlayComesFirstAtItsTrueDistance(t *testing.T) {
	g := newRig(t)
	g.add("wall", fullPanel(1), wire(mgl32.Vec3{0, 50.5, 0.5}, mgl32.Vec3{100, 50.5, 0.5}))
	succeed(g.add("far handle", panel(45, 45, 55, 55, 20)).SetOverlay(true))
	succeed(g.add("handle", panel(45, 45, 55, 55, 9)).SetOverlay(true))
	g.expectAround(50, 50, "handle", "far handle handle wall")
	g.expectAround(50, 50, "", "wall", target(scene.TargetEdge))
	var distances []float32
	for h := range g.run(renderer.At(50, 48), through).Hits() {
		distances = append(distances, float32(h.Distance))
	}
	if h := g.one(renderer.At(50, 50)); float32(h.Distance) != 9 || !h.Overlay || !slices.Equal(distances, []float32{9, 20, 1}) {
		t.Errorf("the handle is at %g, and all hits at %v", h.Distance, distances)
	}
}

func TestWhatCannotBePickedHidesOnlyIfItBlocks(t *testing.T) {
	g := newRig(t)
	front := g.add("front", fullPanel(1))
	g.add("back", fullPanel(2))
	lowBit := func(q *renderer.Query) { q.Mask = 1 }
	for _, bar := range []func(on bool) error{
		front.SetUnpickable,
		func(on bool) error { return front.SetMask(map[bool]uint64{true: 1 << 63}[on]) },
	} {
		succeed(bar(true))
		g.expectAround(50, 40, "back", "back", lowBit)
		succeed(front.SetBlocks(true))
		g.expectAround(50, 40, "", "back", lowBit)
		succeed(bar(false))
		g.expectAround(50, 40, "front", "back front", lowBit)
		succeed(front.SetBlocks(false))
	}
}

func TestADistanceRangeLeavesOutTheRest(t *testing.T) {
	g := newRig(t)
	for _, z := range []float32{1, 5, 9} {
		g.add(fmt.Sprint(z), fullPanel(z))
	}
	g.expectAround(50, 40, "5", "5", func(q *renderer.Query) { q.MinDistance, q.MaxDistance = 2, 8 })
	g.expectAround(50, 40, "5", "5 9", func(q *renderer.Query) { q.MinDistance = 2 })
	g.expectAround(50, 40, "", "", func(q *renderer.Query) { q.MaxDistance = 0.5 })
}
