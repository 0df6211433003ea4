package renderer_test

import (
	"image"
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/dev/solids"
	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

func features(q *renderer.Query) { q.Crease = scene.DefaultCrease }

// cutAt removes what is nearer than a distance in flatView, and caps the cut.
func cutAt(z float64) option {
	return func(q *renderer.Query) { q.Clip, q.Caps = []mgl64.Vec4{{0, 0, 1, -z}}, true }
}

func snapping(to ...renderer.Snap) option {
	return func(q *renderer.Query) { q.Snap, q.Radius = to, 4 }
}

// washer lies in the middle of flatView, from 16 to 24 away. Its radii are 10 and 30.
func washer() scene.Part {
	return solids.Washer(30, 10, 8, 32).Moved(mgl64.Translate3D(50, 50, 20)).Part()
}

// weldedCube is a cube whose triangles share their edges.
func weldedCube() scene.Part {
	cube := solids.Box(2, 2, 2).Part()
	for _, p := range cube.Positions {
		cube.Indices = append(cube.Indices, uint32(slices.Index(cube.Positions, p)))
	}
	return cube
}

func TestGoroutinesDropTheHiddenEdgesOfManyCubes(t *testing.T) {
	const side = 20
	g, spec := newRig(t), scene.Spec{Name: "cubes", Mesh: sure(scene.NewMesh(weldedCube()))}
	turned := mgl64.HomogRotate3DX(0.5).Mul4(mgl64.HomogRotate3DY(0.6))
	for i := range side * side {
		spec.Instances = append(spec.Instances, mgl64.Translate3D(float64(12+4*(i%side)), float64(12+4*(i/side)), 10).Mul4(turned))
	}
	sure(g.scene.Add(spec))
	g.view = sure(flatCamera.View(scene.Viewport{Width: 800, Height: 800}))
	if edges := g.run(renderer.Rect(0, 0, 800, 800), byPrimitive, subpixel, target(scene.TargetEdge)); edges.Len() != 12*side*side {
		t.Errorf("%d edges show, and not 12 of each cube", edges.Len())
	}
}

func TestABoxRoundACubeTakesOnlyTheEdgesThatShow(t *testing.T) {
	g, d := newRig(t), &dice{Rand: rand.New(rand.NewPCG(3, 4))}
	g.add("cube", weldedCube())
	for range 30 {
		corner := mgl64.Vec3{d.between(2, 6) * anyOf(d, -1.0, 1), d.between(2, 6) * anyOf(d, -1.0, 1), d.between(2, 6) * anyOf(d, -1.0, 1)}
		g.view = sure(scene.Camera{Eye: corner.Mul(1.5)}.View(flatPort))
		// Three faces show, with nine edges and a diagonal each.
		edges, chains := g.run(wholeView, byPrimitive, target(scene.TargetEdge)), g.run(wholeView, byPrimitive, target(scene.TargetEdge), features)
		if edges.Len() != 12 || chains.Len() != 9 {
			t.Errorf("from %v there are %d edges, and %d as features", corner, edges.Len(), chains.Len())
		}
	}
}

func TestWhatLiesOnAFaceWinsASnapRank(t *testing.T) {
	g := newRig(t)
	g.add("floor", fullPanel(5))
	g.add("dot", dots(mgl32.Vec3{20.5, 20.5, 5}))
	g.add("line", wire(mgl32.Vec3{10, 60.5, 5}, mgl32.Vec3{90, 60.5, 5}))
	g.expect("dot", renderer.At(22, 21), radius(5), ranked(renderer.RankSnap))
	g.expect("line", renderer.At(40, 63), radius(5), ranked(renderer.RankSnap))
}

func TestSnapsLandOnTheirPoints(t *testing.T) {
	g := newRig(t)
	g.add("washer", washer())
	g.add("cross", wire(mgl32.Vec3{2, 10, 9}, mgl32.Vec3{22, 10, 9}, mgl32.Vec3{7, 2, 9}, mgl32.Vec3{7, 32, 9}))
	g.add("behind", dots(mgl32.Vec3{70, 50, 30}))
	all := snapping(renderer.SnapCorner, renderer.SnapIntersection, renderer.SnapMidpoint, renderer.SnapCentre, renderer.SnapPerpendicular, renderer.SnapEdge, renderer.SnapFace)
	from := func(q *renderer.Query) { q.From = mgl64.Vec3{-40, 25, 9} }
	for _, c := range []struct {
		x, y float64
		snap renderer.Snap
		at   mgl64.Vec3
	}{
		{23, 11, renderer.SnapCorner, mgl64.Vec3{22, 10, 9}},
		{8, 11, renderer.SnapIntersection, mgl64.Vec3{7, 10, 9}},
		{13, 11, renderer.SnapMidpoint, mgl64.Vec3{12, 10, 9}},
		{51, 51, renderer.SnapCentre, mgl64.Vec3{50, 50, 16}},
		{61, 50, renderer.SnapCentre, mgl64.Vec3{50, 50, 16}},
		{8, 24, renderer.SnapPerpendicular, mgl64.Vec3{7, 25, 9}},
		{17, 11, renderer.SnapEdge, mgl64.Vec3{17.5, 10, 9}},
		{70, 50, renderer.SnapFace, mgl64.Vec3{70.5, 50.5, 16}},
	} {
		h := g.one(renderer.At(c.x, c.y), all, from)
		if g.expectAt(h, c.at, 1e-5); h.Snap != c.snap {
			t.Errorf("at %g,%g the snap is %v, want %v", c.x, c.y, h.Snap, c.snap)
		}
	}
	if hole := g.one(renderer.At(61, 50), all).Circle; math.Abs(hole.Radius-10) > 1e-5 {
		t.Errorf("the hole is %+v", hole)
	}
}

func TestACapIsAFaceOfItsSolid(t *testing.T) {
	for _, c := range gputest.Profiles[:4] {
		g := forcedRig(t, c.Profile)
		g.add("washer", washer())
		g.add("inside", panel(65, 45, 75, 55, 22))
		h := g.one(renderer.At(70, 50), cutAt(20))
		if g.expectAt(h, mgl64.Vec3{70.5, 50.5, 20}, 1e-5); h.Kind != scene.KindCap || h.Normal != (mgl64.Vec3{0, 0, -1}) {
			t.Errorf("the hit is %v, facing %v", h.Item(), h.Normal)
		}
		g.expect("", renderer.At(50, 50), cutAt(20))
		area := sure(h.Path.Sections(mgl64.Vec4{0, 0, 1, -20}))[0].Area
		if pixels := g.one(wholeView, cutAt(20)).Pixels; math.Abs(float64(pixels)-area) > 0.02*area {
			t.Errorf("a cap of area %g has %d pixels", area, pixels)
		}
		if rim := g.one(renderer.At(61, 50), cutAt(20), snapping(renderer.SnapCentre)); !rim.Cut {
			t.Errorf("the snap is on %v", rim.Item())
		}
	}
}

func TestFeaturesAndCapsAreOutlinedWhole(t *testing.T) {
	g := newRig(t)
	g.add("washer", washer())
	solid := color.RGBA{R: 255, A: 255}
	for _, cut := range []option{plain, cutAt(20)} {
		q := asking(renderer.At(70, 50), features, cut, target(scene.TargetFace))
		face, rim := g.one(q).Item(), g.one(renderer.At(60, 50), features, cut, radius(2), target(scene.TargetEdge)).Item()
		g.expectColours(sure(g.ReadOutlines(g.view, q.PassOptions(), pickpass.Highlight{Set: scene.SetOf(face), Fill: red})),
			map[image.Point]color.RGBA{{70, 50}: solid, {30, 50}: solid, {50, 28}: solid, {50, 50}: {}, {90, 50}: {}})
		g.expectColours(sure(g.ReadOutlines(g.view, q.PassOptions(), pickpass.Highlight{Set: scene.SetOf(rim), Outline: red, Width: 3})),
			map[image.Point]color.RGBA{{60, 50}: solid, {40, 50}: solid, {50, 40}: solid, {70, 50}: {}, {80, 50}: {}})
		if owner := g.owners(q, 31)[50*100+30]; owner != face {
			t.Errorf("the ID is of %v, and the hit of %v", owner, face)
		}
	}
}

func TestDraggingASectionHoldsNoMoreMemory(t *testing.T) {
	g := newRig(t)
	g.add("washer", solids.Washer(30, 10, 8, 2000).Moved(mgl64.Translate3D(50, 50, 20)).Part())
	drag := func(from float64) {
		for step := range 40 {
			sure(g.Select(g.view, asking(wholeView, cutAt(from+float64(step)/20))))
		}
	}
	drag(17)
	held := g.DeviceMemory()
	drag(19)
	if drag(21); g.DeviceMemory() > held*3/2 {
		t.Errorf("%d bytes have grown to %d", held, g.DeviceMemory())
	}
}
