package renderer_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/reference"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// spoil now and then makes a vector one that no query takes.
func (d *dice) spoil(v mgl64.Vec3) mgl64.Vec3 {
	if d.oneIn(15) {
		v[d.IntN(3)] = anyOf(d, math.NaN(), math.Inf(-1), 1e200)
	}
	return v
}

func (d *dice) batchOfRays(count int) renderer.Query {
	q := renderer.Rays(nil, nil)
	for range count {
		r, from := &q.Region, d.within(6)
		r.Origins = append(r.Origins, d.spoil(d.middle.Add(from)))
		r.Directions = append(r.Directions, d.spoil(d.within(2).Sub(from).Mul(anyOf(d, 0, 1, 1, 1, 1e-3, 1e3))))
		least, most := anyOf(d, 0, -1, d.between(0, 5)), anyOf(d, math.Inf(1), d.between(0, 9))
		r.Ranges = append(r.Ranges, d.spoil(mgl64.Vec3{least, most}).Vec2())
	}
	return q
}

func TestRandomBatchesAgreeWithBruteForce(t *testing.T) {
	hits := map[renderer.Shape]int{}
	for seed := *firstSeed; seed < *firstSeed+*seedCount; seed++ {
		d := &dice{Rand: rand.New(rand.NewPCG(seed, 54)), shift: mgl32.Vec2{0.00314, 0.00173}}
		w := worldOf()
		d.fill(w.Scene)
		picker := sure(reference.New(w.Scene, reference.Options{}))
		nearest := with(renderer.NearestEach(d.batchOfRays(70).Region.Origins), d.settings)
		nearest.MinDistance, nearest.MaxDistance = 0, anyOf(d, 0, 2.0)
		for _, q := range []renderer.Query{
			nearest, with(d.batchOfRays(140), d.settings, radius(0.05)), with(d.batchOfRays(50), through, limit(2)),
		} {
			result := sure(w.Select(q))
			if err := picker.CheckBatch(q, hitsOf(result), result.Truncated()); err != nil {
				t.Errorf("-seed %d: %v", seed, err)
			}
			hits[q.Region.Shape] += result.Len()
		}
	}
	if min(hits[renderer.ShapeRays], hits[renderer.ShapeNearestEach]) < 10 {
		t.Errorf("too little was hit to tell: %v", hits)
	}
}

func TestARangeHoldsItsEnds(t *testing.T) {
	w, origin, up := worldOf(fullPanel(0), fullPanel(2), fullPanel(5)), mgl64.Vec3{30, 40}, mgl64.Vec3{0, 0, 7}
	q := renderer.Rays(slices.Repeat([]mgl64.Vec3{origin}, 6), slices.Repeat([]mgl64.Vec3{up}, 6))
	q.Region.Ranges = []mgl64.Vec2{{0, 0}, {1, 2}, {5, math.Inf(1)}, {2.5, 4.5}, {5, 2}, {math.Inf(1), math.Inf(1)}}
	var got []float64
	for hit := range sure(w.Select(q)).Hits() {
		got = append(got, float64(hit.Point), hit.Distance)
	}
	if want := []float64{0, 0, 1, 2, 2, 5}; !slices.Equal(got, want) {
		t.Errorf("the rays and distances are %v, and should be %v", got, want)
	}
}

func TestEachNearestPointNamesItsGroup(t *testing.T) {
	w := worldOf()
	group := sure(w.Scene.Add(scene.Spec{Name: "group", Identity: "g"}))
	sure(group.Add(scene.Spec{Mesh: sure(scene.NewMesh(fullPanel(1)))}))
	q := renderer.NearestEach([]mgl64.Vec3{{1, 2, 3}, {4, 5, 6}})
	q.ByGroup = true
	hits := slices.Collect(sure(w.Select(q)).Hits())
	if len(hits) != 2 || hits[1].Path.Name() != "group" || hits[1].Point != 1 || hits[1].Distance != 5 {
		t.Errorf("the hits are %+v", hits)
	}
}
