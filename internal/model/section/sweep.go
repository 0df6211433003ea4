package section

import (
	"cmp"
	"container/heap"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A sweep moves a line up through some closed loops, and fills where their winding number is not zero. So a cavity,
// whose loop runs the other way, is a hole, and solids that overlap are filled once. It finds crossings as Bentley and
// Ottmann do, between edges that have become neighbours. An edge that passes within the tolerance of a point is bent
// through that point.
type sweep struct {
	filler

	ends   ladder   // of the segments
	rising [][]edge // the edges that start upwards at each end
	ending []int32  // how many lanes have an edge that stops at each end

	lanes     []lane // from left to right, where the sweep is. The first has no edge
	crossings crossings
	fanned    []edge // reused by each step
}

// An edge rises to one of the ends.
type edge struct {
	high   uint32
	weight int32 // how many segments run up it, less those that run down
}

// A lane is the interval of the sweep line between an edge and the next edge to its right.
type lane struct {
	edge
	from    spatial.Point
	low     uint32 // the number of from in the filling
	winding int32
	front   front // unless the winding is zero
}

// noEnd stands for the number of an end at a crossing.
const noEnd = math.MaxUint32

// sweepOver fills some loops. It gives up once it has passed spare more crossings within the area than it has found
// sides of the outline.
func sweepOver(segments []segment, tolerance float64, spare int) (f filling, done bool) {
	s := newSweep(segments, tolerance)
	for end, p := range s.ends {
		for len(s.crossings) > 0 && comparePoints(s.crossings[0], p) <= 0 {
			if s.passCrossing() {
				spare--
			}
			if spare+len(s.outline) < 0 {
				return f, false
			}
		}
		first, last := s.reach(p, uint32(end))
		s.pass(p, first, last, uint32(end))
	}
	return s.filling, true
}

func newSweep(segments []segment, tolerance float64) *sweep {
	points, ends := weld(len(segments), func(i int) segment { return segments[i] }, tolerance)
	s := &sweep{filler: filler{tolerance: tolerance}, ends: points, lanes: make([]lane, 1, 8)}
	s.rising, s.ending = make([][]edge, len(points)), make([]int32, len(points))
	s.points = make(ladder, 0, len(points))
	room := make([]edge, 2*len(points)) // few points have more than two
	for v := range s.rising {
		s.rising[v] = room[2*v : 2*v : 2*v+2]
	}
	for _, pair := range ends {
		switch from, to := pair[0], pair[1]; {
		case from < to:
			s.rising[from] = append(s.rising[from], edge{to, 1})
		case to < from:
			s.rising[to] = append(s.rising[to], edge{from, -1})
		}
	}
	return s
}

// passCrossing moves over the next crossing, unless an earlier point has taken its place. It reports whether it
// passed one that is not on the outline.
func (s *sweep) passCrossing() (hidden bool) {
	p := s.crossings.next()
	first, end := s.reach(p, noEnd)
	for i := first + 1; i < end; i++ {
		if s.cross(&s.lanes[i-1], &s.lanes[i]) {
			sides := len(s.outline)
			s.pass(p, first, end, noEnd)
			return len(s.outline) == sides
		}
	}
	return false
}

// sideOf returns 1 if p is to the right of the line that rises from a to b past its height, -1 if it is to the left,
// and else 0. Beside a level line, only x can tell.
func sideOf(a, b, p spatial.Point) int {
	switch {
	case p.X > a.X && p.X > b.X:
		return 1
	case p.X < a.X && p.X < b.X:
		return -1
	}
	return cmp.Compare(0, turn(a, b, p))
}

// reach returns the range of the lanes whose edges reach a point, which may be one of the ends. If there are none, it
// is empty, and follows the lane that holds the point.
func (s *sweep) reach(p spatial.Point, at uint32) (first, end int) {
	reaches := func(i int) bool { return segment{s.lanes[i].from, s.ends[s.lanes[i].high]}.touches(p, s.tolerance) }
	// The search skips the edges that reach the point, as rounding decides which side of them it is on.
	first, end = 1, len(s.lanes)
	for first < end {
		middle := (first + end) / 2
		i := middle
		for i < end && reaches(i) {
			i++
		}
		if i < end && sideOf(s.lanes[i].from, s.ends[s.lanes[i].high], p) > 0 {
			first = i + 1
		} else {
			end = middle
		}
	}
	stopping := int32(0)
	for ; end < len(s.lanes) && reaches(end); end++ {
		if s.lanes[end].high == at {
			stopping++
		}
	}
	if at != noEnd && stopping < s.ending[at] { // rounding has left an edge out of order, and it must not be lost
		for i := 1; i < len(s.lanes); i++ {
			if s.lanes[i].high == at {
				first, end = min(first, i), max(end, i+1)
			}
		}
	}
	return first, end
}

// pass moves the sweep over a point, which the edges of a range of lanes reach.
func (s *sweep) pass(p spatial.Point, first, end int, at uint32) {
	v := s.points.add(p, s.tolerance)
	s.fanned = s.fanned[:0]
	if at != noEnd {
		s.fanned = append(s.fanned, s.rising[at]...)
	}
	for i := first; i < end; i++ {
		s.endEdge(i, v, at)
		if l := &s.lanes[i]; i < end-1 && l.winding != 0 {
			s.finish(l.front, v)
		}
	}
	rising := s.fan(p)
	if first == end && len(rising) == 0 {
		return
	}
	left, right := &s.lanes[first-1], s.lanes[end-1]
	if first == end && left.winding != 0 {
		left.front, right.front = s.split(left.front)
	}
	if left.winding != 0 {
		left.front = s.extendRight(left.front, v)
	}
	if right.winding != 0 {
		right.front = s.extendLeft(right.front, v)
	}
	if len(rising) == 0 && left.winding != 0 {
		left.front = s.merge(left.front, right.front)
	}
	s.startLanes(first, end, lane{from: p, low: v, front: right.front}, rising)
	s.watch(first)
	if len(rising) > 0 {
		s.watch(first + len(rising))
	}
}

// startLanes replaces a range of lanes by one for each rising edge. The last has the front of like.
func (s *sweep) startLanes(first, end int, like lane, rising []edge) {
	if more := len(rising) - (end - first); more > 0 {
		s.lanes = slices.Insert(s.lanes, end, make([]lane, more)...)
	} else {
		s.lanes = slices.Delete(s.lanes, end+more, end)
	}
	for i, e := range rising {
		l := &s.lanes[first+i]
		*l = like
		l.edge, l.winding = e, s.lanes[first+i-1].winding+e.weight
		if i < len(rising)-1 && l.winding != 0 {
			l.front = s.start(l.low)
		}
		s.ending[e.high]++
	}
}

// endEdge ends the edge of lane i at point v, which may be one of the ends. Any remainder rises from there.
func (s *sweep) endEdge(i int, v, at uint32) {
	l := &s.lanes[i]
	s.ending[l.high]--
	if l.high != at {
		s.fanned = append(s.fanned, l.edge)
	}
	switch left, right := s.lanes[i-1].winding != 0, l.winding != 0; {
	case l.low == v:
	case left && !right:
		s.outline = append(s.outline, [2]uint32{l.low, v})
	case right && !left:
		s.outline = append(s.outline, [2]uint32{v, l.low})
	}
}

// fan returns the edges that rise from a point, from left to right. Collinear edges are merged.
func (s *sweep) fan(p spatial.Point) []edge {
	slices.SortFunc(s.fanned, func(e, f edge) int {
		a, b := s.ends[e.high], s.ends[f.high]
		return cmp.Or(cmp.Compare(a.X, p.X)-cmp.Compare(b.X, p.X), cmp.Compare(turn(p, a, b), 0))
	})
	kept := s.fanned[:0]
	for _, e := range s.fanned {
		if n := len(kept) - 1; n >= 0 {
			short, long := kept[n], e
			if short.high > long.high {
				short, long = long, short
			}
			if (segment{p, s.ends[long.high]}).touches(s.ends[short.high], s.tolerance) {
				kept[n] = edge{short.high, short.weight + long.weight}
				if long.high != short.high {
					s.rising[short.high] = append(s.rising[short.high], long)
				}
				continue
			}
		}
		kept = append(kept, e)
	}
	return slices.DeleteFunc(kept, func(e edge) bool { return e.weight == 0 })
}

// cross reports whether the edges of two lanes have changed sides by the time that the first of them stops.
func (s *sweep) cross(left, right *lane) bool {
	a, b := s.ends[left.high], s.ends[right.high]
	if left.high < right.high {
		return sideOf(right.from, b, a) > 0
	}
	return right.high < left.high && sideOf(left.from, a, b) < 0
}

// watch notes where the edges on the two sides of the lane before i will cross, if they do.
func (s *sweep) watch(i int) {
	if i < 2 || i >= len(s.lanes) || !s.cross(&s.lanes[i-1], &s.lanes[i]) {
		return
	}
	short, long := &s.lanes[i-1], &s.lanes[i]
	if short.high > long.high {
		short, long = long, short
	}
	g := segment{short.from, s.ends[short.high]}
	u, v := turn(long.from, s.ends[long.high], g.from), turn(long.from, s.ends[long.high], g.to)
	p := g.at(math.Abs(u) / (math.Abs(u) + math.Abs(v)))
	// Whatever the rounding, the crossing comes before either edge stops.
	p.Y = min(p.Y, math.Nextafter(g.to.Y, math.Inf(-1)))
	s.crossings.add(p)
}

// crossings is a heap of points, the lowest first.
type crossings []spatial.Point

func (c *crossings) Len() int           { return len(*c) }
func (c *crossings) Less(i, j int) bool { return comparePoints((*c)[i], (*c)[j]) < 0 }
func (c *crossings) Swap(i, j int)      { (*c)[i], (*c)[j] = (*c)[j], (*c)[i] }

// Push and Pop leave the moving of points to add and next, which then need not allocate.
func (*crossings) Push(any) {}

func (c *crossings) Pop() any {
	*c = (*c)[:len(*c)-1]
	return nil
}

func (c *crossings) add(p spatial.Point) {
	*c = append(*c, p)
	heap.Push(c, nil)
}

func (c *crossings) next() spatial.Point {
	p := (*c)[0]
	heap.Pop(c)
	return p
}
