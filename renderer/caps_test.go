package renderer_test

import (
	"image"
	"image/color"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/interact"
	"github.com/vkpick/vkpick/internal/dev/solids"
	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// blockAt returns a block in flatView, from 10 to 30 away.
func blockAt(x, y, side float64) solids.Solid {
	return solids.Box(side, side, 20).Moved(mgl64.Translate3D(x, y, 20))
}

// merged returns one part of some solids, each with its feature ID. A second set gives all but the last the ID 100.
func merged(all map[uint32]solids.Solid) (p scene.Part) {
	p.FeatureIDs = []scene.FeatureIDSet{{Label: "own"}, {Label: "shared"}}
	for _, id := range slices.Sorted(maps.Keys(all)) {
		positions, shared := all[id].Part().Positions, uint32(100)
		if id == slices.Max(slices.Collect(maps.Keys(all))) {
			shared = 101
		}
		p.Positions = append(p.Positions, positions...)
		for i, id := range []uint32{id, shared} {
			p.FeatureIDs[i].IDs = append(p.FeatureIDs[i].IDs, slices.Repeat([]uint32{id}, len(positions))...)
		}
	}
	return p
}

func TestACapHasTheFeatureIDOfItsSolid(t *testing.T) {
	const none = -1
	halves := blockAt(80, 20, 20)
	town := map[uint32]solids.Solid{
		1: blockAt(20, 20, 20), 2: blockAt(40, 20, 20), // these share a wall
		3: halves[:4], 4: halves[4:],
		5: blockAt(20, 60, 30), 6: blockAt(20, 60, 10).Moved(mgl64.Translate3D(40, 0, 0).Mul4(mgl64.Scale3D(-1, 1, 1))), // a cavity
		7: blockAt(60, 60, 20), 8: slices.Delete(blockAt(80, 60, 20), 6, 8), // an annex, with no wall of its own
	}
	// With many solids, a click cuts only those that it reaches.
	for _, sheds := range []int{0, 10} {
		for i := range sheds {
			town[uint32(20+i)] = blockAt(float64(5+10*i), 90, 4)
		}
		town[50] = blockAt(50, 80, 4)
		g := newRig(t)
		g.add("town", merged(town))
		for _, c := range []struct {
			x, y  float64
			label string
			id    int
		}{
			{20, 20, "own", 1}, {40, 20, "", 2}, {80, 20, "own", none}, {80, 20, "shared", 100}, {8, 60, "own", 5},
			{60, 60, "own", 7}, {80, 60, "own", 8}, {50, 80, "shared", 101},
		} {
			labelled := func(q *renderer.Query) { q.FeatureLabel = c.label }
			click := sure(g.Select(g.view, asking(renderer.At(c.x, c.y), cutAt(20), labelled)))
			ray := asking(renderer.Ray(mgl64.Vec3{c.x, c.y, 0}, mgl64.Vec3{0, 0, 1}), cutAt(20), labelled)
			for _, result := range []*renderer.Result{click, sure(renderer.World{Scene: g.scene}.Select(ray))} {
				h, _ := result.First()
				if h.Kind != scene.KindCap || h.HasFeatureID != (c.id != none) || h.HasFeatureID && h.FeatureID.ID != c.id {
					t.Errorf("%+v: the %v has the ID %+v", c, h.Kind, h.FeatureID)
				}
			}
		}
		if h, _ := sure(g.Select(g.view, asking(renderer.At(20, 60), cutAt(20)))).First(); h.Kind == scene.KindCap {
			t.Error("the cavity has a cap")
		}
		if h, _ := sure(g.Select(g.view, asking(renderer.At(50, 20), cutAt(20), radius(2), target(scene.TargetEdge)))).First(); !h.Cut || h.FeatureID.ID != 2 {
			t.Errorf("the outline, %v, has the ID %d", h.Item(), h.FeatureID.ID)
		}
		inner := asking(renderer.Rect(35, 15, 45, 25), cutAt(20), byFeatureID)
		result := sure(g.Select(g.view, inner))
		if h, _ := result.First(); result.Len() != 1 || h.Index != 2 || h.Pixels != 100 {
			t.Errorf("a region on one cap has %d hits, and %d pixels of the ID %d", result.Len(), h.Pixels, h.Index)
		}
		g.expectColours(sure(g.ReadOutlines(g.view, inner.PassOptions(), pickpass.Highlight{Set: result.Set(), Fill: red})),
			map[image.Point]color.RGBA{{32, 20}: {R: 255, A: 255}, {28, 20}: {}})
	}
}

// boxField returns one part with a square of boxes, a unit apart and a unit high.
func boxField(side int) scene.Part {
	var all solids.Solid
	for i := range side * side {
		all = append(all, solids.Box(0.8, 0.8, 1).Moved(mgl64.Translate3D(float64(i%side), float64(i/side), 0))...)
	}
	return all.Part()
}

func cutAbove(z float64) option {
	return func(q *renderer.Query) { q.Clip, q.Caps = []mgl64.Vec4{{0, 0, -1, z}}, true }
}

func TestARayCutsOnlyTheSolidsThatItReaches(t *testing.T) {
	allocations := func(side int) float64 {
		w, height := worldOf(boxField(side)), 0.0
		return testing.AllocsPerRun(5, func() {
			height += 0.01
			h, _, err := w.Pick(asking(renderer.Ray(mgl64.Vec3{2.1, 2.2, 5}, mgl64.Vec3{0, 0, -1}), cutAbove(height)))
			if err != nil || h.Kind != scene.KindCap || math.Abs(h.Position[2]-height) > 1e-6 {
				t.Errorf("the ray hits %v at %v: %v", h.Item(), h.Position, err)
			}
		})
	}
	if few, many := allocations(4), allocations(20); many > 2*few {
		t.Errorf("a ray under a new plane allocates %g times among 16 boxes, and %g among 400", few, many)
	}
}

func BenchmarkCapsUnderADraggedPlane(b *testing.B) {
	dragging := func(b *testing.B, side int, q renderer.Query) func() float64 {
		y, height, middle := &yard{scene: scene.New()}, 0.0, float64(side/2)
		y.add(sure(scene.NewMesh(boxField(side))), mgl64.Vec3{-middle, -middle})
		y.view = sure(scene.Camera{Eye: mgl64.Vec3{0, -middle, 2 * middle}}.View(fullHD))
		y.Renderer = sure(renderer.New(y.scene, renderer.Options{}))
		b.Cleanup(func() { succeed(y.Close()) })
		pick := renderer.World{Scene: y.scene}.Pick
		if q.Region.Shape == renderer.ShapeAt {
			pick = func(q renderer.Query) (renderer.Hit, bool, error) { return y.Pick(y.view, q) }
		}
		return usual(50, func() {
			height = math.Mod(height+1e-4, 0.1)
			if h, _, err := pick(asking(q, cutAbove(height))); err != nil || h.Kind != scene.KindCap {
				b.Fatalf("the hit is %v: %v", h.Item(), err)
			}
		})
	}
	for name, q := range map[string]renderer.Query{
		"click": renderer.At(960, 540), "ray": renderer.Ray(mgl64.Vec3{0, -3, 6}, mgl64.Vec3{0, 1, -2}),
	} {
		b.Run(name, func(b *testing.B) { report(b, 10, dragging(b, 90, q), dragging(b, 9, q)) })
	}
}

// The cost of Sections for each point of its outlines, of 1,600 bars over that of 200.
func BenchmarkCapsOfCrossingBars(b *testing.B) {
	for name, place := range map[string]func(i, bars int) mgl64.Mat4{
		"lattice": func(i, bars int) mgl64.Mat4 {
			return mgl64.HomogRotate3DZ(float64(i%2) * math.Pi / 2).Mul4(mgl64.Translate3D(0, float64(i-bars/2), 0))
		},
		"star": func(i, bars int) mgl64.Mat4 {
			return mgl64.HomogRotate3DZ(math.Pi * float64(i) / float64(bars)).Mul4(mgl64.Scale3D(1, float64(bars)/20, 1))
		},
	} {
		perPoint := func(bars int) func() float64 {
			var all solids.Solid
			for i := range bars {
				all = append(all, solids.Box(float64(bars+4), 1, 1).Moved(place(i, bars))...)
			}
			return func() float64 {
				path, points := worldOf(all.Part()).Scene.Root().Paths()[0], 0
				took := timed(func() {
					for _, line := range sure(path.Sections(mgl64.Vec4{0, 0, -1, 0.1}))[0].Outlines {
						points += len(line)
					}
				})
				return took / float64(points)
			}
		}
		b.Run(name, func(b *testing.B) { report(b, 2, perPoint(1600), perPoint(200)) })
	}
}

// Version 1 had the whole outline as edge 0.
func TestASavedEdgeOfACutIsOutlinedAsItWas(t *testing.T) {
	g, saved := newRig(t), new(interact.Selection)
	g.add("slab", solids.RoundedSlab(60, 60, 20, 20, 6).Moved(mgl64.Translate3D(50, 50, 20)).Part())
	sure(saved.Load(strings.NewReader(`{"format":"vkpick selection","version":1,"items":[
		{"path":"/slab","kind":"edge","indices":"0","crease":30,"cut":true}]}`), g.scene))
	q, solid := asking(renderer.At(74, 74), features, cutAt(20), radius(2), target(scene.TargetEdge)), color.RGBA{R: 255, A: 255}
	g.expectColours(sure(g.ReadOutlines(g.view, q.PassOptions(), pickpass.Highlight{Set: &saved.Set, Outline: red, Width: 3})),
		map[image.Point]color.RGBA{{20, 50}: solid, {50, 80}: solid, {74, 74}: solid, {50, 50}: {}})
	if fillet := g.one(q).Circle; math.Abs(fillet.Radius-20) > 1e-4 {
		t.Errorf("the corner is %+v", fillet)
	}
}
