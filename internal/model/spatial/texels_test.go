package spatial_test

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A quilt is a spatial.Texture that counts its reads.
type quilt struct {
	axes   [2]spatial.TextureAxis
	values []uint32
	reads  int
}

func (q *quilt) Axes() [2]spatial.TextureAxis { return q.axes }

func (q *quilt) Values() []uint32 { return slices.Compact(slices.Sorted(slices.Values(q.values))) }

func (q *quilt) Texel(x, y int) uint32 {
	q.reads++
	wrap := func(i int, axis spatial.TextureAxis) int {
		if axis.Clamped {
			return min(max(i, 0), axis.Period-1)
		}
		return (i%axis.Period + axis.Period) % axis.Period
	}
	return q.values[wrap(y, q.axes[1])*q.axes[0].Period+wrap(x, q.axes[0])]
}

func randomQuilt(random *rand.Rand, side int) *quilt {
	q := new(quilt)
	for i := range q.axes {
		q.axes[i] = spatial.TextureAxis{Period: 1 + random.IntN(side), Clamped: random.IntN(4) == 0}
	}
	run := 1 + random.IntN(9)
	for i := range q.axes[0].Period * q.axes[1].Period {
		q.values = append(q.values, uint32(i/run%40))
	}
	return q
}

// nearestOfEach searches for the distance from the origin to each value of a facet.
func nearestOfEach(f *spatial.Facet, mapping spatial.Texturing, q *quilt) map[uint32]float64 {
	nearest := map[uint32]float64{}
	goal := spatial.TexelGoal{
		Bound: func(piece *spatial.Facet) (float64, bool) { return distanceTo(piece), true },
		Wants: func(value uint32, least float64) bool {
			best, found := nearest[value]
			return !found || least < best*(1-1e-12)
		},
	}
	for value, piece := range mapping.Search(*f, q, goal) {
		noteLeast(nearest, value, distanceTo(piece))
	}
	return nearest
}

func distanceTo(f *spatial.Facet) float64 {
	_, distance, _ := f.Nearest(new(spatial.Lens))
	return distance
}

func noteLeast(least map[uint32]float64, value uint32, distance float64) {
	if best, found := least[value]; !found || distance < best {
		least[value] = distance
	}
}

func TestATexelSearchAgreesWithCuttingOutEveryTexel(t *testing.T) {
	const reach = 40 // texels
	random := rand.New(rand.NewPCG(1, 2))
	within := func(size float64) spatial.Vec {
		return spatial.Vec{2*random.Float64() - 1, 2*random.Float64() - 1, 2*random.Float64() - 1}.Mul(size)
	}
	for round := range 150 {
		q := randomQuilt(random, []int{5, 20, 100}[round%3])
		mapping := spatial.Texturing{U: within(reach), V: within([]float64{reach, 1}[round%2])}
		var f spatial.Facet
		f.Reset(&[3]spatial.Vec{within(9), within(9), within(9)}, 3-round%5/4)
		want := map[uint32]float64{}
		for y := -reach; y < reach; y++ {
			row := strip(f, mapping.V, y)
			for x := -reach; x < reach && len(row.Points()) > 0; x++ {
				if texel := strip(row, mapping.U, x); len(texel.Points()) > 0 {
					noteLeast(want, q.Texel(x, y), distanceTo(&texel))
				}
			}
		}
		got := nearestOfEach(&f, mapping, q)
		if !maps.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }) {
			t.Fatalf("round %d, axes %v: got %v, want %v", round, q.axes, got, want)
		}
	}
}

func strip(f spatial.Facet, coordinate spatial.Vec, texel int) spatial.Facet {
	ones := spatial.Vec{1, 1, 1}
	f.CutBy(coordinate.Sub(ones.Mul(float64(texel))))
	f.CutBy(ones.Mul(float64(texel + 1)).Sub(coordinate))
	return f
}

func TestATexelSearchReadsLittleMoreForAMillionTiles(t *testing.T) {
	var f spatial.Facet
	f.Reset(&[3]spatial.Vec{{-3, -2, 5}, {4, -1, 5}, {0, 6, 6}}, 3)
	for name, v := range map[string]spatial.Vec{"a face": {0, 0, 32e6}, "one row": {3.5, 3.5, 3.5}} {
		q := &quilt{axes: [2]spatial.TextureAxis{{Period: 32}, {Period: 32}}}
		for i := range 32 * 32 {
			q.values = append(q.values, uint32(i%32/8+i/32/8*4))
		}
		found, want := len(nearestOfEach(&f, spatial.Texturing{U: spatial.Vec{0, 32e6, 0}, V: v}, q)), 16
		if name == "one row" {
			want = 4
		}
		if found != want || q.reads > 100*len(q.values) {
			t.Errorf("%s: %d values in %d reads, want %d", name, found, q.reads, want)
		}
	}
}

func TestAFacetWithinRoundingOfATexelsSideHasItsValue(t *testing.T) {
	q := &quilt{axes: [2]spatial.TextureAxis{{Period: 2}, {Period: 1}}, values: []uint32{5, 6}}
	var f spatial.Facet
	f.Reset(&[3]spatial.Vec{{0, 0, 1}, {1, 0, 1}, {0, 1, 1}}, 3)
	for u, want := range map[float64]uint32{1 - 2e-8: 5, 1: 6} {
		if got := nearestOfEach(&f, spatial.Texturing{U: spatial.Vec{u, u, u}}, q); len(got) != 1 || got[want] != 1 {
			t.Errorf("at %v the values are %v, want %d", u, got, want)
		}
	}
}
