package section

import (
	"cmp"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/model/feature"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A sweep is a sweep-line triangulation, from the lowest point to the highest, of the area where the loops'
// winding number is not zero. So a cavity, whose loop runs the other way, is a hole, and solids that overlap
// are filled once. Its triangles share whole sides, which leaves no crack for a rasteriser.
type sweep struct {
	points    []spatial.Point
	triangles []uint32
	outline   []feature.Segment // directed so that the filled area is on the left

	tolerance float64
	rising    [][]edge // the edges that start upwards at each point
	lanes     []lane   // from left to right, where the sweep is. The first has no edge
}

// A lane is the interval of the sweep line between an edge and the next edge to its right.
type lane struct {
	edge
	winding int
	// front holds the points, from left to right, above which the lane is yet to be filled.
	front []uint32
}

func fill(segments []segment, tolerance float64) *sweep {
	points, edges := weld(segments, tolerance)
	edges = closeGaps(points, edges)
	if split := uncross(points, edges, tolerance); split != nil {
		points, edges = weld(split, tolerance)
		edges = closeGaps(points, edges)
	}
	s := &sweep{points: points, tolerance: tolerance, rising: make([][]edge, len(points)), lanes: make([]lane, 1, 8)}
	slices.SortFunc(edges, edge.compare)
	for first, end := 0, 1; first < len(edges); first, end = end, end+1 {
		for end < len(edges) && edges[end].low == edges[first].low {
			end++
		}
		s.rising[edges[first].low] = edges[first:end:end]
	}
	for v := range uint32(len(points)) {
		s.pass(v)
	}
	return s
}

// touches reports whether a point is on an edge that spans its height.
func (s *sweep) touches(e edge, v uint32) bool {
	a, b, p := s.points[e.low], s.points[e.high], s.points[v]
	if e.high == v {
		return true
	}
	alongside := p.X >= min(a.X, b.X)-s.tolerance && p.X <= max(a.X, b.X)+s.tolerance
	return alongside && math.Abs(turn(a, b, p)) <= s.tolerance*distance(a, b)
}

// reach returns the range of the lanes whose edges reach a point. If there are none, it is empty, and
// follows the lane that holds the point.
func (s *sweep) reach(v uint32) (first, end int) {
	holder := 0
	for i := 1; i < len(s.lanes); i++ {
		if e := s.lanes[i].edge; s.touches(e, v) {
			first, end = cmp.Or(first, i), i+1
		} else if turn(s.points[e.low], s.points[e.high], s.points[v]) < 0 {
			holder = i
		}
	}
	return cmp.Or(first, holder+1), cmp.Or(end, holder+1)
}

// pass moves the sweep over a point.
func (s *sweep) pass(v uint32) {
	first, end := s.reach(v)
	for i := first; i < end; i++ {
		s.endEdge(i, v)
		if i < end-1 {
			s.extendRight(&s.lanes[i], v)
		}
	}
	rising := s.fan(v)
	left, right := &s.lanes[first-1], s.lanes[end-1]
	if first == end {
		if len(rising) == 0 {
			return
		}
		if left.winding != 0 { // the point splits a lane, and is sure to see the highest of its front
			top := slices.Index(left.front, slices.Max(left.front))
			left.front, right.front = left.front[:top+1], slices.Clone(left.front[top:])
		}
	}
	s.extendRight(left, v)
	s.extendLeft(&right, v)
	if len(rising) == 0 && left.winding != 0 {
		left.front = append(left.front, right.front[1:]...)
	}
	winding := left.winding
	s.lanes = slices.Replace(s.lanes, first, end, make([]lane, len(rising))...)
	for i, e := range rising {
		winding += e.weight
		s.lanes[first+i] = lane{e, winding, right.front}
		if i < len(rising)-1 {
			s.lanes[first+i].front = []uint32{v}
		}
	}
}

// endEdge ends the edge of lane i at point v. Any remainder becomes an edge that rises from v.
func (s *sweep) endEdge(i int, v uint32) {
	e := s.lanes[i].edge
	if e.high != v {
		s.rising[v] = append(s.rising[v], edge{v, e.high, e.weight})
	}
	switch left, right := s.lanes[i-1].winding != 0, s.lanes[i].winding != 0; {
	case left && !right:
		s.outline = append(s.outline, feature.Segment{Ends: [2]uint32{e.low, v}})
	case right && !left:
		s.outline = append(s.outline, feature.Segment{Ends: [2]uint32{v, e.low}})
	}
}

// fan returns the edges that rise from a point, from left to right. Collinear edges are merged.
func (s *sweep) fan(v uint32) []edge {
	p, all := s.points[v], s.rising[v]
	slices.SortFunc(all, func(a, b edge) int { return cmp.Compare(turn(p, s.points[a.high], s.points[b.high]), 0) })
	kept := all[:0]
	for _, e := range all {
		if n := len(kept) - 1; n >= 0 {
			short, long := kept[n], e
			if short.high > long.high {
				short, long = long, short
			}
			if s.touches(long, short.high) {
				kept[n] = edge{v, short.high, short.weight + long.weight}
				if long.high != short.high {
					s.rising[short.high] = append(s.rising[short.high], edge{short.high, long.high, long.weight})
				}
				continue
			}
		}
		kept = append(kept, e)
	}
	return slices.DeleteFunc(kept, func(e edge) bool { return e.weight == 0 })
}

// add adds a triangle if it runs anticlockwise, and reports whether it does.
func (s *sweep) add(a, b, c uint32) bool {
	if turn(s.points[a], s.points[b], s.points[c]) <= 0 {
		return false
	}
	s.triangles = append(s.triangles, a, b, c)
	return true
}

// extendRight adds a point at the right of a lane's front, and emits the triangles that it completes.
func (s *sweep) extendRight(l *lane, v uint32) {
	if l.winding == 0 {
		return
	}
	for n := len(l.front); n > 1 && s.add(l.front[n-2], l.front[n-1], v); n-- {
		l.front = l.front[:n-1]
	}
	l.front = append(l.front, v)
}

func (s *sweep) extendLeft(l *lane, v uint32) {
	if l.winding == 0 {
		l.front = nil
		return
	}
	for len(l.front) > 1 && s.add(v, l.front[0], l.front[1]) {
		l.front = l.front[1:]
	}
	l.front = slices.Insert(l.front, 0, v)
}
