package spatial_test

import (
	"image"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

func near(a, b spatial.Vec) bool { return a.Sub(b).Len() < 1e-9 }

func anyVec(random *rand.Rand) spatial.Vec {
	return spatial.Vec{random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}
}

func TestAffineMapsAgreeWithMatrices(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 50 {
		move, scale, p := anyVec(random), anyVec(random), anyVec(random)
		turn := mgl64.QuatRotate(7*random.Float64(), anyVec(random).Normalize())
		m := mgl64.Translate3D(move.Elem()).Mul4(turn.Mat4()).Mul4(mgl64.Scale3D(scale.Elem()))
		a := (&spatial.TRS{Translation: move, Rotation: turn.V.Vec4(turn.W).Mul(3), Scale: scale}).Affine()
		want := mgl64.TransformCoordinate(p, m)
		back, invertible := a.Inverse()
		again, twice := new(a.TRS()).Affine(), a.After(&a)
		bounds := (&spatial.Bounds{Min: p, Max: p.Add(spatial.Vec{1, 2, 3})}).Mapped(&a)
		for name, holds := range map[string]bool{
			"Point":   near(a.Point(p), want),
			"Inverse": invertible && near(back.Point(want), p),
			"After":   near(twice.Point(p), mgl64.TransformCoordinate(want, m)),
			"TRS":     near(again.Point(p), want),
			"Mirrors": a.Mirrors() == (m.Det() < 0),
			"Stretch": a.Direction(p).Len() <= a.Stretch()*p.Len(),
			"Mapped":  bounds.Min[1] <= want[1]+1e-12 && want[1] <= bounds.Max[1]+1e-12,
		} {
			if !holds {
				t.Errorf("%s is wrong for %v", name, m)
			}
		}
	}
}

func TestAMapThatFloat64CannotUndoHasNoInverse(t *testing.T) {
	for _, scale := range []spatial.Vec{{1, 1, 0}, {1e-160, 1e-160, 1}, {1e-104, 1e-104, 1e-104}} {
		a := (&spatial.TRS{Scale: scale}).Affine()
		if back, ok := a.Inverse(); ok {
			t.Errorf("a scale of %v has the inverse %v", scale, back)
		}
	}
}

func TestExactlyOneTriangleOfAFanCoversItsHub(t *testing.T) {
	rim := []spatial.Point{{X: 1}, {X: 1, Y: 1}, {Y: 2}, {X: -3}, {X: -1, Y: -1}, {Y: -1}}
	for _, at := range []spatial.Point{{}, {X: 0.5}, {X: 0.25, Y: 0.25}, {Y: -0.5}, {X: -0.3, Y: 0.1}} {
		covers := 0
		for i, a := range rim {
			b := rim[(i+1)%len(rim)]
			if i%2 == 0 { // the winding must not matter
				a, b = b, a
			}
			x, y := spatial.Vec{-at.X, a.X - at.X, b.X - at.X}, spatial.Vec{-at.Y, a.Y - at.Y, b.Y - at.Y}
			var weights spatial.Vec
			if spatial.Cover(&weights, &x, &y) && math.Hypot(weights.Dot(x), weights.Dot(y)) < 1e-15 {
				covers++
			}
		}
		if covers != 1 {
			t.Errorf("%d triangles cover %v", covers, at)
		}
	}
}

func TestAClippedFacetKnowsItsNearestPoint(t *testing.T) {
	corners := [3]spatial.Vec{{-4, -4, 2}, {8, -4, 2}, {-4, 8, 2}}
	var round []spatial.Row // more planes than a facet has room for in place
	for i := range 40 {
		y, x := math.Sincos(float64(i) * math.Pi / 20)
		round = append(round, spatial.Row{X: x, Y: y, W: 1})
	}
	for name, c := range map[string]struct {
		arity, points int
		planes        []spatial.Row
		want          spatial.Vec
	}{
		"the face":  {3, 3, nil, spatial.Vec{0, 0, 2}},
		"a side":    {3, 3, []spatial.Row{{X: 1, W: -1}}, spatial.Vec{1, 0, 2}},
		"a corner":  {3, 3, []spatial.Row{{X: 1, W: -1}, {Y: 1, W: -2}}, spatial.Vec{1, 2, 2}},
		"a 40-gon":  {3, 40, round, spatial.Vec{0, 0, 2}},
		"a segment": {2, 2, []spatial.Row{{X: -1, W: -1}}, spatial.Vec{-1, -4, 2}},
	} {
		var f spatial.Facet
		f.Reset(&corners, c.arity)
		f.Cut(c.planes...)
		weights, distance, _ := f.Nearest(new(spatial.Lens))
		got := spatial.Blend(&corners, weights)
		if !near(got, c.want) || math.Abs(distance-c.want.Len()) > 1e-9 || len(f.Points()) != c.points {
			t.Errorf("%s: %d points, and the nearest is %v", name, len(f.Points()), got)
		}
	}
}

func TestASegmentApproachesOnlyThePartOfARayThatCounts(t *testing.T) {
	for name, c := range map[string]struct {
		a, b       spatial.Vec
		share, gap float64
	}{
		"across":     {spatial.Vec{-1, 2, 5}, spatial.Vec{3, 2, 5}, 0.25, 2},
		"short":      {spatial.Vec{9, 4, 5}, spatial.Vec{3, 4, 5}, 1, 5},
		"parallel":   {spatial.Vec{1, 0, 8}, spatial.Vec{1, 0, 2}, 1, 1},
		"beyond far": {spatial.Vec{-1, 3, 14}, spatial.Vec{1, 3, 14}, 0.5, 5},
	} {
		if share, gap := spatial.Approach(c.a, c.b, spatial.Vec{0, 0, 1}, 1, 10); share != c.share || gap != c.gap {
			t.Errorf("%s: share %g and gap %g", name, share, gap)
		}
	}
}

func TestEveryTestOfARegionAgreesWithItsShape(t *testing.T) {
	view := spatial.Rect{X1: 70, Y1: 50}
	var disc, bowTie spatial.Region
	disc.SetDisc(spatial.Point{X: 60.2, Y: 20.1}, 17, view)
	bowTie.SetLasso([]spatial.Point{{X: -9.9, Y: 5}, {X: 70.1, Y: 45}, {X: 70.1, Y: 5}, {X: -9.9, Y: 45}}, view)
	for r, holds := range map[*spatial.Region]func(x, y float64) bool{
		&disc:   func(x, y float64) bool { return math.Hypot(x-60.2, y-20.1) <= 17 },
		&bowTie: func(x, y float64) bool { return math.Abs(y-25) < math.Abs(x-30.1)/2 },
	} {
		area, mask := r.Pixels(), r.AppendMask(nil)
		centres := slices.Collect(r.CentresIn([]spatial.Point{{}, {X: 70}, {X: 70, Y: 50}, {Y: 50}}))
		settled := 0
		for i := range 70 * 50 {
			pixel := image.Pt(i%70, i/70)
			centre := spatial.Point{X: float64(pixel.X) + 0.5, Y: float64(pixel.Y) + 0.5}
			want, at := holds(centre.X, centre.Y), pixel.Sub(area.Min)
			masked := pixel.In(area) && mask[at.Y*spatial.MaskStride(area)+at.X/32]>>(at.X%32)&1 != 0
			side := r.Locate(spatial.Around(centre).Grown(0.4))
			if masked != want || slices.Contains(centres, centre) != want || r.Holds([]spatial.Point{centre}) != want {
				t.Fatalf("outline %d is wrong at %v", r.Outline, pixel)
			}
			if side != spatial.Across && (side == spatial.Inside) != want {
				t.Fatalf("outline %d puts %v on side %d", r.Outline, pixel, side)
			}
			if side != spatial.Across {
				settled++
			}
		}
		if settled < 70*50*3/4 {
			t.Errorf("outline %d settles only %d pixels", r.Outline, settled)
		}
	}
}
