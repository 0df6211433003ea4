package section

import (
	"cmp"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A filling is a triangulated area. Its triangles share whole sides, which leaves no crack for a rasteriser.
type filling struct {
	points    ladder
	triangles []uint32
	outline   [][2]uint32 // directed so that the area is on the left
}

// fill triangulates the union of some shapes, each of which is loops with their holes.
//
// A heap of shapes may cross far more often within the union than on its outline. Then each half of the heap is
// first reduced to its own outline, so that the cost follows the outlines.
func fill(shapes [][]segment, tolerance float64) filling {
	all, spare := slices.Concat(shapes...), math.MaxInt32
	if len(shapes) > 1 {
		spare = len(all) + 1024
	}
	f, done := sweepOver(all, tolerance, spare)
	if done {
		return f
	}
	all = all[:0]
	for half := range slices.Chunk(shapes, (len(shapes)+1)/2) {
		f = fill(half, tolerance)
		for _, ends := range f.outline {
			all = append(all, segment{f.points[ends[0]], f.points[ends[1]]})
		}
	}
	f, _ = sweepOver(all, tolerance, math.MaxInt32)
	return f
}

// A front is a list of the points, from left to right, above which a lane is yet to be filled. Its fields are links.
type front struct{ first, last, newest int32 }

type link struct {
	point      uint32
	prev, next int32
}

// A filler triangulates the lanes of a sweep, each of which is a monotone polygon.
type filler struct {
	filling
	tolerance float64
	links     []link
	spare     []int32 // the links that are in no front
}

// start returns a front of one point.
func (f *filler) start(v uint32) front {
	if len(f.spare) == 0 {
		f.spare = append(f.spare, int32(len(f.links)))
		f.links = append(f.links, link{})
	}
	at := f.spare[len(f.spare)-1]
	f.spare = f.spare[:len(f.spare)-1]
	f.links[at].point = v
	return front{at, at, at}
}

// clip emits a triangle if it runs anticlockwise, and reports whether its middle corner is done with.
func (f *filler) clip(a, b, c uint32) bool {
	p, q, r := f.points[a], f.points[b], f.points[c]
	area := turn(p, q, r)
	if area > 0 {
		f.triangles = append(f.triangles, a, b, c)
		return true
	}
	// A front that doubles back on itself would let later triangles overlap.
	doublesBack := (q.X-p.X)*(r.X-q.X)+(q.Y-p.Y)*(r.Y-q.Y) <= 0
	return doublesBack && -area <= 2*f.tolerance*max(distance(p, q), distance(q, r))
}

func (f *filler) connect(left, right int32) { f.links[left].next, f.links[right].prev = right, left }

// extendRight adds a point at the right of a front, and emits the triangles that it completes.
func (f *filler) extendRight(t front, v uint32) front {
	// The point sees as far as the newest, even where rounding has turned a sliver over.
	last, sure := t.last, true
	for ; last != t.first; last = f.links[last].prev {
		sure = sure && last != t.newest
		if !f.clip(f.links[f.links[last].prev].point, f.links[last].point, v) && !sure {
			break
		}
		f.spare = append(f.spare, last)
	}
	added := f.start(v).first
	f.connect(last, added)
	return front{t.first, added, added}
}

func (f *filler) extendLeft(t front, v uint32) front {
	first, sure := t.first, true
	for ; first != t.last; first = f.links[first].next {
		sure = sure && first != t.newest
		if !f.clip(v, f.links[first].point, f.links[f.links[first].next].point) && !sure {
			break
		}
		f.spare = append(f.spare, first)
	}
	added := f.start(v).first
	f.connect(added, first)
	return front{added, t.last, added}
}

// finish fills the rest of a lane that ends at a point.
func (f *filler) finish(t front, v uint32) {
	t.newest = t.first
	t = f.extendRight(t, v)
	f.spare = append(f.spare, t.first, t.last)
}

// split divides a front at its newest point, which any later point of its lane can see.
func (f *filler) split(t front) (left, right front) {
	right = f.start(f.links[t.newest].point)
	if t.newest != t.last {
		f.connect(right.first, f.links[t.newest].next)
		right.last = t.last
	}
	return front{t.first, t.newest, t.newest}, right
}

// merge joins a front to one that starts with its last point.
func (f *filler) merge(left, right front) front {
	f.connect(left.last, f.links[right.first].next)
	f.spare = append(f.spare, right.first)
	return front{left.first, right.last, left.last}
}

// A halfPlane is where at + dx*x + dy*y is not negative.
type halfPlane struct{ at, dx, dy float64 }

func (h halfPlane) height(p spatial.Point) float64 { return h.at + h.dx*p.X + h.dy*p.Y }

// trim keeps what is in the half-plane of some segments. If they are closed, it closes them again along its edge.
func (h halfPlane) trim(segments []segment, closed bool) []segment {
	var exits, entries []spatial.Point
	kept := segments[:0]
	for _, g := range segments {
		u, v := h.height(g.from), h.height(g.to)
		switch {
		case u < 0 && v < 0:
			continue
		case u < 0:
			g.from = g.at(u / (u - v))
			entries = append(entries, g.from)
		case v < 0:
			g.to = g.at(u / (u - v))
			exits = append(exits, g.to)
		}
		kept = append(kept, g)
	}
	if !closed {
		return kept
	}
	along := func(a, b spatial.Point) int { return cmp.Compare(h.dx*a.Y-h.dy*a.X, h.dx*b.Y-h.dy*b.X) }
	slices.SortFunc(exits, along)
	slices.SortFunc(entries, along)
	for i := range min(len(exits), len(entries)) {
		kept = append(kept, segment{exits[i], entries[i]})
	}
	return kept
}
