package section

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A segment runs between two points in the plane of a slice, with what is solid on its left.
type segment struct{ from, to spatial.Point }

func (g segment) at(t float64) spatial.Point {
	return spatial.Point{X: g.from.X + t*(g.to.X-g.from.X), Y: g.from.Y + t*(g.to.Y-g.from.Y)}
}

func (g segment) reversed() segment { return segment{g.to, g.from} }

func (g segment) length() float64 { return distance(g.from, g.to) }

// touches reports whether a point, at a height that the segment spans, is within tolerance of it.
func (g segment) touches(p spatial.Point, tolerance float64) bool {
	a, b := g.from, g.to
	beside := p.X < a.X-tolerance && p.X < b.X-tolerance || p.X > a.X+tolerance && p.X > b.X+tolerance
	area := turn(a, b, p)
	return !beside && area*area <= tolerance*tolerance*((b.X-a.X)*(b.X-a.X)+(b.Y-a.Y)*(b.Y-a.Y))
}

func boxOf(r spatial.Rect) spatial.Box {
	return (&spatial.Bounds{Min: spatial.Vec{r.X0, r.Y0}, Max: spatial.Vec{r.X1, r.Y1}}).Box(spatial.Vec{})
}

// turn returns twice the area of a triangle, which is positive if it runs anticlockwise with y up.
func turn(a, b, c spatial.Point) float64 { return (b.X-a.X)*(c.Y-a.Y) - (b.Y-a.Y)*(c.X-a.X) }

func distance(a, b spatial.Point) float64 {
	return math.Sqrt((b.X-a.X)*(b.X-a.X) + (b.Y-a.Y)*(b.Y-a.Y))
}

// comparePoints orders points by y, and then by x.
func comparePoints(a, b spatial.Point) int {
	switch {
	case a.Y < b.Y || a.Y == b.Y && a.X < b.X:
		return -1
	case a == b:
		return 0
	}
	return 1
}

// A ladder lists distinct points by rising y.
type ladder []spatial.Point

// add returns the number of a point that is no lower than those before it. One within tolerance of an earlier
// point is that point.
func (l *ladder) add(p spatial.Point, tolerance float64) uint32 {
	const mostTried = 256
	points := *l
	for i := len(points) - 1; i >= max(len(points)-mostTried, 0) && p.Y-points[i].Y <= tolerance; i-- {
		if math.Abs(p.X-points[i].X) <= tolerance {
			return uint32(i)
		}
	}
	*l = append(*l, p)
	return uint32(len(points))
}

// weld returns the ends of some segments, merged within tolerance, and the numbers of each segment's two.
func weld(count int, at func(i int) segment, tolerance float64) (points ladder, ends [][2]uint32) {
	type end struct {
		spatial.Point
		number int
	}
	sorted := make([]end, 0, 2*count)
	for i := range count {
		g := at(i)
		sorted = append(sorted, end{g.from, 2 * i}, end{g.to, 2*i + 1})
	}
	slices.SortFunc(sorted, func(a, b end) int { return comparePoints(a.Point, b.Point) })
	points, ends = make(ladder, 0, count), make([][2]uint32, count)
	for _, e := range sorted {
		ends[e.number/2][e.number%2] = points.add(e.Point, tolerance)
	}
	return points, ends
}

// runs sorts a list by a key, and yields each run that has one key.
func runs[T any](list []T, key func(*T) uint64) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		keys := make([][2]uint64, len(list))
		for i := range list {
			keys[i] = [2]uint64{key(&list[i]), uint64(i)}
		}
		order := func(a, b [2]uint64) int { return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1])) }
		if !slices.IsSortedFunc(keys, order) {
			slices.SortFunc(keys, order)
			unsorted := slices.Clone(list)
			for i, k := range keys {
				list[i] = unsorted[k[1]]
			}
		}
		for first, end := 0, 1; first < len(list); first, end = end, end+1 {
			for end < len(list) && keys[end][0] == keys[first][0] {
				end++
			}
			if !yield(list[first:end:end]) {
				return
			}
		}
	}
}
