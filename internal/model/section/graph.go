package section

import (
	"cmp"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// An edge joins two points of a list that is sorted by y.
type edge struct {
	low, high uint32
	weight    int // how many segments run up it, less those that run down
}

func (e edge) compare(f edge) int {
	return cmp.Or(cmp.Compare(e.low, f.low), cmp.Compare(e.high, f.high))
}

func edgeOf(from, to uint32, weight int) edge {
	if from > to {
		return edge{to, from, -weight}
	}
	return edge{from, to, weight}
}

// turn returns twice the area of a triangle, which is positive if it runs anticlockwise with y up.
func turn(a, b, c spatial.Point) float64 { return (b.X-a.X)*(c.Y-a.Y) - (b.Y-a.Y)*(c.X-a.X) }

func distance(a, b spatial.Point) float64 {
	return math.Sqrt((b.X-a.X)*(b.X-a.X) + (b.Y-a.Y)*(b.Y-a.Y))
}

// weld returns the segments' end points, merged within tolerance and sorted by y, and the edges between them.
func weld(segments []segment, tolerance float64) (points []spatial.Point, edges []edge) {
	type end struct {
		spatial.Point
		number int
	}
	ends, numbers := make([]end, 0, 2*len(segments)), make([]uint32, 2*len(segments))
	for i, g := range segments {
		ends = append(ends, end{g.from, 2 * i}, end{g.to, 2*i + 1})
	}
	slices.SortFunc(ends, func(a, b end) int { return cmp.Or(cmp.Compare(a.Y, b.Y), cmp.Compare(a.X, b.X)) })
	for _, e := range ends {
		i := len(points) - 1
		for i >= 0 && e.Y-points[i].Y <= tolerance && math.Abs(e.X-points[i].X) > tolerance {
			i--
		}
		if i < 0 || e.Y-points[i].Y > tolerance {
			i = len(points)
			points = append(points, e.Point)
		}
		numbers[e.number] = uint32(i)
	}
	for pair := range slices.Chunk(numbers, 2) {
		if pair[0] != pair[1] {
			edges = append(edges, edgeOf(pair[0], pair[1], 1))
		}
	}
	return points, edges
}

// closeGaps adds an edge from each point where a loop breaks off to the nearest point where a loop resumes.
func closeGaps(points []spatial.Point, edges []edge) []edge {
	arriving := make([]int, len(points))
	for _, e := range edges {
		arriving[e.low] -= e.weight
		arriving[e.high] += e.weight
	}
	var resuming []uint32
	for v, n := range arriving {
		for range -n {
			resuming = append(resuming, uint32(v))
		}
	}
	for v, n := range arriving {
		for range n {
			next := slices.MinFunc(resuming, func(a, b uint32) int {
				return cmp.Compare(distance(points[v], points[a]), distance(points[v], points[b]))
			})
			i := slices.Index(resuming, next)
			edges = append(edges, edgeOf(uint32(v), next, 1))
			resuming = slices.Delete(resuming, i, i+1)
		}
	}
	return edges
}

// uncross returns the edges as segments, split where they cross, or nil if none do. Edges that only touch are
// left to the sweep.
func uncross(points []spatial.Point, edges []edge, tolerance float64) (segments []segment) {
	type split struct {
		t  float64
		at spatial.Point
	}
	// clearOf reports whether two points, given by their turns from a line, are both beyond the tolerance from it.
	clearOf := func(from, to spatial.Point, first, second float64) bool {
		return min(math.Abs(first), math.Abs(second)) > tolerance*distance(from, to)
	}
	slices.SortFunc(edges, edge.compare)
	splits := map[int][]split{}
	var active []int
	for i, e := range edges {
		a, b := points[e.low], points[e.high]
		active = slices.DeleteFunc(active, func(j int) bool { return edges[j].high <= e.low })
		for _, j := range active {
			c, d := points[edges[j].low], points[edges[j].high]
			u, v, p, q := turn(c, d, a), turn(c, d, b), turn(a, b, c), turn(a, b, d)
			if u*v < 0 && p*q < 0 && clearOf(c, d, u, v) && clearOf(a, b, p, q) {
				at := segment{a, b}.at(u / (u - v))
				splits[i] = append(splits[i], split{u / (u - v), at})
				splits[j] = append(splits[j], split{p / (p - q), at})
			}
		}
		active = append(active, i)
	}
	for i := 0; i < len(edges) && len(splits) > 0; i++ {
		slices.SortFunc(splits[i], func(a, b split) int { return cmp.Compare(a.t, b.t) })
		from := points[edges[i].low]
		for _, to := range append(splits[i], split{1, points[edges[i].high]}) {
			g := segment{from, to.at}
			from = to.at
			if edges[i].weight < 0 {
				g.from, g.to = g.to, g.from
			}
			segments = append(segments, g)
		}
	}
	return segments
}
