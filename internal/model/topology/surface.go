package topology

import (
	"iter"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// Grain is how many triangles or vertices are worth a goroutine.
const Grain = 1 << 12

// A Surface is triangles whose vertices are welded. Half-edge 3t+i runs from corner i of triangle t to the next.
type Surface struct {
	Positions []mgl32.Vec3
	// Corners has three vertices for each triangle. Of welded vertices, the lowest stands for all.
	Corners []uint32
	// Welded has, for each vertex, the one that stands for it.
	Welded []uint32
	// Next links the half-edges of one edge in a ring. A half-edge on a boundary, or of a collapsed triangle,
	// links to itself.
	Next  []uint32
	Noise float64
	// Tolerance is how far a vertex may be from where it was meant to be, by what the data show. Gap is the widest
	// crack that is closed. Mend sets both.
	Tolerance, Gap float64

	pieces []uint32 // the given triangle of each that Mend has added
}

// NewSurface welds triangles, given as three vertex indices each. It keeps corners, and overwrites them.
func NewSurface(positions []mgl32.Vec3, corners []uint32, noise float64) *Surface {
	s := &Surface{Positions: positions, Corners: corners, Next: make([]uint32, len(corners)), Noise: noise}
	firsts := Groups(WeldEqual(positions))
	s.link(firsts)
	// Where a surface of revolution meets itself, rounding leaves a seam.
	if WeldNear(firsts, positions, s.openVertices(), noise) {
		s.link(firsts)
	}
	s.Welded = firsts.Flattened()
	return s
}

// link replaces each corner by its vertex's group, and builds the rings of Next.
func (s *Surface) link(vertices Groups) {
	for h, v := range s.Corners {
		s.Corners[h], s.Next[h] = vertices.Of(v), uint32(h)
	}
	// A counting sort by the lower vertex leaves only a few half-edges to compare with each other.
	ends := make([]uint32, len(s.Positions)+2)
	for t := range uint32(s.Triangles()) {
		if a, b, c := s.Corners[3*t], s.Corners[3*t+1], s.Corners[3*t+2]; !s.Collapsed(t) {
			ends[min(a, b)+2]++
			ends[min(b, c)+2]++
			ends[min(c, a)+2]++
		}
	}
	for v := range ends[1:] {
		ends[v+1] += ends[v]
	}
	sorted := make([]uint64, ends[len(ends)-1]) // higher vertex<<32 | half-edge
	add := func(h, a, b uint32) {
		end := &ends[min(a, b)+1]
		sorted[*end] = uint64(max(a, b))<<32 | uint64(h)
		*end++
	}
	for t := range uint32(s.Triangles()) {
		if a, b, c := s.Corners[3*t], s.Corners[3*t+1], s.Corners[3*t+2]; !s.Collapsed(t) {
			add(3*t, a, b)
			add(3*t+1, b, c)
			add(3*t+2, c, a)
		}
	}
	parallel.Ranges(len(s.Positions), Grain, func(lo, hi int) {
		for v := lo; v < hi; v++ {
			s.ring(sorted[ends[v]:ends[v+1]])
		}
	})
}

// ring links the half-edges that have the same higher vertex. Each entry of from is higher vertex<<32 | half-edge.
func (s *Surface) ring(from []uint64) {
	slices.Sort(from)
	for i := 1; i < len(from); i++ {
		if before, h := uint32(from[i-1]), uint32(from[i]); from[i-1]>>32 == from[i]>>32 {
			s.Next[before], s.Next[h] = h, s.Next[before]
		}
	}
}

// Triangles returns the number of triangles.
func (s *Surface) Triangles() int { return len(s.Corners) / 3 }

// Collapsed reports whether two corners of a triangle are the same vertex.
func (s *Surface) Collapsed(t uint32) bool {
	a, b, c := s.Corners[3*t], s.Corners[3*t+1], s.Corners[3*t+2]
	return a == b || b == c || c == a
}

// Ends returns the vertices that a half-edge runs from and to.
func (s *Surface) Ends(h uint32) (from, to uint32) { return s.Corners[h], s.Corners[h-h%3+(h+1)%3] }

// Apex returns the corner across from a half-edge.
func (s *Surface) Apex(h uint32) uint32 { return s.Corners[h-h%3+(h+2)%3] }

// Opposed reports whether two half-edges of one edge run in opposite directions, as they do between
// triangles that are wound alike.
func (s *Surface) Opposed(h, g uint32) bool { return s.Corners[h] != s.Corners[g] }

// At returns the position of a vertex.
func (s *Surface) At(v uint32) spatial.Vec { return spatial.Widen(s.Positions[v]) }

// mostOthers bounds Others, so that an edge with very many triangles does not take quadratic time.
const mostOthers = 15

// Others yields the other half-edges of h's edge, up to mostOthers of them.
func (s *Surface) Others(h uint32) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for g, n := s.Next[h], 0; g != h && n < mostOthers && yield(g); n++ {
			g = s.Next[g]
		}
	}
}
