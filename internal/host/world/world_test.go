package world_test

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/host/world"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/scene"
)

// terrain is a height field of n by n unit squares, which starts at the origin.
func terrain(n int, height func(x, y int) float32) scene.Part {
	var p scene.Part
	for y := range n + 1 {
		for x := range n + 1 {
			p.Positions = append(p.Positions, mgl32.Vec3{float32(x), float32(y), height(x, y)})
			at, row := uint32(y*(n+1)+x), uint32(n+1)
			if x < n && y < n {
				p.Indices = append(p.Indices, at, at+1, at+row, at+1, at+row+1, at+row)
			}
		}
	}
	return p
}

func level(int, int) float32 { return 0 }

// staged returns a stage, ready to be read, with a copy of a part at each place.
func staged(t *testing.T, part scene.Part, places ...mgl64.Mat4) *stage.Stage {
	t.Helper()
	s := scene.New()
	mesh, err := scene.NewMesh(part)
	if err != nil {
		t.Fatal(err)
	}
	for _, place := range places {
		if _, err := s.Add(scene.Spec{Mesh: mesh, Transform: place}); err != nil {
			t.Fatal(err)
		}
	}
	st := stage.Of(s)
	if err := st.Read(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(st.Done)
	return st
}

func unbounded() *world.Query {
	return &world.Query{Far: math.Inf(1), Filter: stage.Filter{Mask: math.MaxUint64}}
}

func cast(st *stage.Stage, q *world.Query, origin, direction spatial.Vec) world.Answer {
	return world.Cast(st, q, &pick.Region{Origins: []spatial.Vec{origin}, Directions: []spatial.Vec{direction}})
}

func TestARayThroughTheRimOfASurfaceHitsItOnce(t *testing.T) {
	part := terrain(3, func(x, y int) float32 { return float32(x*y%3) / 8 })
	tilted := mgl64.HomogRotate3D(0.3, mgl64.Vec3{1, 2, 3}.Normalize()).Mul4(mgl64.Scale3D(0.7, 3, 1))
	first, all := unbounded(), unbounded()
	all.Through, all.ByPrimitive = true, true
	for _, place := range []mgl64.Mat4{mgl64.Ident4(), tilted, mgl64.Translate3D(5e6, -3e6, 100).Mul4(tilted)} {
		st := staged(t, part, place)
		for step := range 13 {
			along := float64(step) / 4
			for _, c := range [][2]spatial.Vec{{{along, 0}, {0, -1}}, {{along, 3}, {0, 1}}, {{0, along}, {-1}}, {{3, along}, {1}}} {
				rim := mgl64.TransformCoordinate(c[0], place)
				beside := mgl64.TransformCoordinate(c[0].Add(c[1].Mul(1e-6)), place)
				for _, way := range []spatial.Vec{{0, 0, -1}, {0.1, 0.3, -1}, {-0.7, -0.2, -1}} {
					for _, q := range []*world.Query{first, all} {
						on, off := cast(st, q, rim.Sub(way.Mul(9)), way), cast(st, q, beside.Sub(way.Mul(9)), way)
						if on.Len != 1 || off.Len != 0 {
							t.Fatalf("along %v to %v, through %t: %d hits, and %d beside it", way, rim, q.Through, on.Len, off.Len)
						}
					}
				}
			}
		}
	}
}

func TestARimThatLiesOnAnotherSurfaceIsAHitOfItsOwn(t *testing.T) {
	floor := mgl64.Translate3D(-3, -4, 0).Mul4(mgl64.Scale3D(20, 20, 1))
	st, q := staged(t, terrain(1, level), mgl64.Ident4(), floor), unbounded()
	q.Through = true
	for _, origin := range []spatial.Vec{{0, 0, 1}, {1, 0, 1}, {0, 1, 1}, {1, 1, 1}} {
		if hits := cast(st, q, origin, spatial.Vec{0, 0, -1}).Len; hits != 2 {
			t.Errorf("from %v: %d hits, want the tile and the floor", origin, hits)
		}
	}
}

// storeys is three floors of 4 by 4, at the heights 0, 1 and 2. They are not in the scene in that order.
func storeys(t *testing.T) *stage.Stage {
	t.Helper()
	return staged(t, terrain(4, level), mgl64.Translate3D(0, 0, 1), mgl64.Translate3D(0, 0, 2), mgl64.Ident4())
}

func distancesOf(a world.Answer) (distances []float64) {
	a.Each(func(item *resolve.Item) bool {
		distances = append(distances, math.Round(item.Distance*1e9)/1e9)
		return true
	})
	return distances
}

func TestARaysSettingsChooseItsHits(t *testing.T) {
	st := storeys(t)
	for name, c := range map[string]struct {
		q    pick.Query
		want []float64
	}{
		"first":    {pick.Query{}, []float64{3}},
		"through":  {pick.Query{Through: true}, []float64{3, 4, 5}},
		"a limit":  {pick.Query{Through: true, Limit: 2}, []float64{3, 4}},
		"a range":  {pick.Query{Through: true, Filter: pick.Filter{MinDistance: 3.5, MaxDistance: 4}}, []float64{4}},
		"too far":  {pick.Query{Filter: pick.Filter{MaxDistance: 2.9}}, nil},
		"any":      {pick.Query{Any: true, Filter: pick.Filter{MinDistance: 4.5}}, []float64{5}},
		"a plane":  {pick.Query{Filter: pick.Filter{Clip: []mgl64.Vec4{{0, 0, -1, 1.5}}}}, []float64{4}},
		"a vertex": {pick.Query{Filter: pick.Filter{Target: geom.TargetVertex}, Radius: 0.3}, []float64{3.008321791}},
	} {
		c.q.Region = pick.Region{Shape: pick.Ray, Point: spatial.Vec{1.1, 2.2, 5}, Direction: spatial.Vec{0, 0, -7}}
		answer := world.Ask(&c.q, st, nil)
		if got := distancesOf(answer); !slices.Equal(got, c.want) || answer.Truncated != (c.q.Limit > 0) {
			t.Errorf("%s: hits at %v, want %v; truncated: %t", name, got, c.want, answer.Truncated)
		}
	}
}

func TestAVolumeTakesWhatItTouchesOrWithWindowWhatItHolds(t *testing.T) {
	st := storeys(t)
	box := pick.Region{Shape: pick.Box, Point: spatial.Vec{-1, -1, 0.5}, Opposite: spatial.Vec{1.5, 5, 2}}
	ball := pick.Region{Shape: pick.Sphere, Point: spatial.Vec{2, 2, 0}, Radius: 1}
	below := pick.Region{Shape: pick.Convex, Planes: []mgl64.Vec4{{0, 0, -1, 1}}}
	for name, c := range map[string]struct {
		q    pick.Query
		want int
	}{
		"a box":            {pick.Query{Region: box}, 2},
		"its triangles":    {pick.Query{Region: box, ByPrimitive: true}, 2 * 16},
		"a window":         {pick.Query{Region: box, Window: true}, 0},
		"what that holds":  {pick.Query{Region: box, Window: true, ByPrimitive: true}, 2 * 8},
		"a clipped window": {pick.Query{Region: box, Window: true, Filter: pick.Filter{Clip: []mgl64.Vec4{{-1, 0, 0, 1.25}}}}, 2},
		"a ball":           {pick.Query{Region: ball}, 2},
		"what a ball has":  {pick.Query{Region: ball, Window: true, ByPrimitive: true}, 2},
		"half of space":    {pick.Query{Region: below, Window: true, ByPrimitive: true}, 2 * 32},
	} {
		if got := world.Ask(&c.q, st, nil).Len; got != c.want {
			t.Errorf("%s: %d hits, want %d", name, got, c.want)
		}
	}
}

func TestTheNearestPointIsOnAFaceAnEdgeOrACorner(t *testing.T) {
	st := storeys(t)
	for from, want := range map[spatial.Vec][]float64{
		{1.3, 2.1, 1.25}: {0.25}, {-3, 2.5, -4}: {5}, {6, 7, 8}: {7}, {2, 2, 11}: nil,
	} {
		q := pick.Query{Region: pick.Region{Shape: pick.Nearest, Point: from}, Filter: pick.Filter{MaxDistance: 8}}
		if got := distancesOf(world.Ask(&q, st, nil)); !slices.Equal(got, want) {
			t.Errorf("from %v: %v, want %v", from, got, want)
		}
	}
}
