package topology

import (
	"cmp"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// hairline is the widest crack that is closed in exact data, as a share of the surface's size.
const hairline = 2e-5

// Mend sets Tolerance, to least or more, and closes the seams that are no wider than Gap: cracks are welded,
// and a triangle is split where a vertex lies on one of its open sides.
func (s *Surface) Mend(least float64) {
	box := spatial.BoxOf(s.Positions)
	sides := box.Max.Sub(box.Min)
	size := float64(max(sides[0], sides[1], sides[2], 0))
	s.Tolerance = max(least, s.tolerance(size))
	s.Gap = max(2*s.Tolerance, hairline*size)
	open, gap := s.openVertices(), s.Gap
	if len(open) == 0 {
		return
	}
	same := Groups(s.Welded)
	if WeldNear(same, s.Positions, open, gap) {
		for _, v := range open {
			s.Tolerance = max(s.Tolerance, min(s.At(v).Sub(s.At(same.Of(v))).Len(), gap))
		}
		s.link(same)
		s.Welded, open = same.Flattened(), s.openVertices()
	}
	if s.splitAt(open, box, gap) {
		s.Next = make([]uint32, len(s.Corners))
		s.link(same)
	}
}

// Open reports whether some side of a triangle joins no other.
func (s *Surface) Open() bool {
	for h := range uint32(len(s.Next)) {
		if s.isOpen(h) {
			return true
		}
	}
	return false
}

func (s *Surface) isOpen(h uint32) bool { return s.Next[h] == h && !s.Collapsed(h/3) }

// openVertices returns the ends of the open sides, in rising order.
func (s *Surface) openVertices() (open []uint32) {
	for h := range uint32(len(s.Next)) {
		if s.isOpen(h) {
			a, b := s.Ends(h)
			open = append(open, a, b)
		}
	}
	slices.Sort(open)
	return slices.Compact(open)
}

// Given returns the triangle, of those that the surface was made from, that t is or is a piece of.
func (s *Surface) Given(t uint32) uint32 {
	if first := uint32(s.Triangles() - len(s.pieces)); t >= first {
		return s.pieces[t-first]
	}
	return t
}

// A vertexList is some vertices, as the items of a tree.
type vertexList []mgl32.Vec3

func (l vertexList) Centre(i uint32) (x, y, z float32) { return l[i].Elem() }
func (l vertexList) Box(items []uint32) spatial.Box    { return spatial.BoxAt(l, items) }

// splitAt splits the triangles that have some of the vertices on an open side, and reports whether there were any.
func (s *Surface) splitAt(vertices []uint32, box spatial.Box, gap float64) bool {
	list := make(vertexList, len(vertices))
	for i, v := range vertices {
		list[i] = s.Positions[v]
	}
	tree := spatial.Build(len(list), 8, box, list)
	type junction struct {
		triangle uint32
		on       [3][]uint32
	}
	sides := make([]uint32, len(s.Positions)) // how many open sides start at each vertex
	for h, v := range s.Corners {
		if s.isOpen(uint32(h)) {
			sides[v]++
		}
	}
	loose := func(h uint32) bool { return s.isOpen(h) && sides[s.Corners[h]] == 1 }
	found := make([][]junction, s.Triangles()/Grain+1)
	parallel.Ranges(s.Triangles(), Grain, func(lo, hi int) {
		for t := uint32(lo); t < uint32(hi); t++ {
			if loose(3*t) && loose(3*t+1) && loose(3*t+2) {
				continue // it is no part of a surface, and there may be a heap of them
			}
			var on [3][]uint32
			for i := range uint32(3) {
				if s.isOpen(3*t + i) {
					on[i] = s.lyingOn(3*t+i, &tree, vertices, gap)
				}
			}
			if len(on[0])+len(on[1])+len(on[2]) > 0 {
				found[lo/Grain] = append(found[lo/Grain], junction{t, on})
			}
		}
	})
	for _, j := range slices.Concat(found...) {
		pieces := split(nil, [3]uint32(s.Corners[3*j.triangle:]), j.on)
		copy(s.Corners[3*j.triangle:], pieces[:3])
		s.Corners = append(s.Corners, pieces[3:]...)
		s.pieces = append(s.pieces, slices.Repeat([]uint32{j.triangle}, len(pieces)/3-1)...)
	}
	return len(s.pieces) > 0
}

// lyingOn returns, in order, the vertices that are within gap of a half-edge, and between its ends.
func (s *Surface) lyingOn(h uint32, tree *spatial.Tree, vertices []uint32, gap float64) (on []uint32) {
	// A side among very many others gives up, so that a heap of loose triangles takes no quadratic time.
	const mostInVain = 512
	from, to := s.Ends(h)
	start, step := s.At(from), s.At(to).Sub(s.At(from))
	length, tried := step.Len(), 0
	along := func(v uint32) float64 { return s.At(v).Sub(start).Dot(step) / length }
	meets := func(box *spatial.Box) bool {
		tried++
		return tried < mostInVain*(1+len(on)) && passes(box, &start, &step, gap)
	}
	for i := range tree.Search(meets) {
		v := vertices[i]
		if v == from || v == to || v == s.Apex(h) {
			continue
		}
		if at := along(v); at > 0 && at < length && s.At(v).Sub(start).Cross(step).Len() <= gap*length {
			on = append(on, v)
		}
	}
	slices.SortFunc(on, func(a, b uint32) int { return cmp.Compare(along(a), along(b)) })
	return on
}

// passes reports whether a segment passes through a box that is grown by gap.
func passes(box *spatial.Box, start, step *spatial.Vec, gap float64) bool {
	enter, leave := 0.0, 1.0
	for axis := range 3 {
		low, high := float64(box.Min[axis])-gap-start[axis], float64(box.Max[axis])+gap-start[axis]
		if step[axis] < 0 {
			low, high = -high, -low
		}
		run := max(step[axis], -step[axis])
		if low > leave*run || high < enter*run {
			return false
		}
		if low > enter*run {
			enter = low / run
		}
		if high < leave*run {
			leave = high / run
		}
	}
	return true
}

// split appends the corners of the pieces of a triangle that has more vertices on its sides.
func split(pieces []uint32, corners [3]uint32, on [3][]uint32) []uint32 {
	for i, side := range on {
		if len(side) > 0 {
			next, last, half := (i+1)%3, (i+2)%3, len(side)/2
			pieces = split(pieces, [3]uint32{corners[i], side[half], corners[last]}, [3][]uint32{side[:half], nil, on[last]})
			return split(pieces, [3]uint32{side[half], corners[next], corners[last]}, [3][]uint32{side[half+1:], on[next]})
		}
	}
	return append(pieces, corners[:]...)
}
