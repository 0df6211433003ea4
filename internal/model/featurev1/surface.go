package featurev1

import (
	"cmp"
	"iter"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/topology"
)

// A surface is triangles whose vertices are welded. Half-edge 3t+i runs from corner i of triangle t to the next.
type surface struct {
	positions []mgl32.Vec3
	// corners has three vertices for each triangle. Of welded vertices, the lowest stands for all.
	corners []uint32
	// next links the half-edges of one edge in a ring. A half-edge on a boundary, or of a collapsed triangle,
	// links to itself.
	next   []uint32
	noise  float64
	welded topology.Groups // of vertices
}

// newSurface welds triangles, given as three vertex indices each. It keeps corners, and overwrites them.
func newSurface(positions []mgl32.Vec3, corners []uint32, noise float64) *surface {
	s := &surface{positions: positions, corners: corners, next: make([]uint32, len(corners)), noise: noise}
	s.welded = weldEqual(positions)
	s.link(s.welded)
	// Where a surface of revolution meets itself, rounding leaves a seam.
	var open []uint32
	for h, next := range s.next {
		if next == uint32(h) {
			a, b := s.ends(next)
			open = append(open, a, b)
		}
	}
	slices.Sort(open)
	if weldNear(s.welded, positions, slices.Compact(open), noise) {
		s.link(s.welded)
	}
	return s
}

// link replaces each corner by its vertex's group, and builds the rings of next, each in rising order.
func (s *surface) link(vertices topology.Groups) {
	for h, v := range s.corners {
		s.corners[h], s.next[h] = vertices.Of(v), uint32(h)
	}
	last := make(map[[2]uint32]uint32, len(s.corners)/2) // of the half-edges so far on each edge
	for h := range uint32(len(s.corners)) {
		if s.collapsed(h / 3) {
			continue
		}
		edge := edgeOf(s.ends(h))
		if before, ok := last[edge]; ok {
			s.next[before], s.next[h] = h, s.next[before]
		}
		last[edge] = h
	}
}

func edgeOf(a, b uint32) [2]uint32 { return [2]uint32{min(a, b), max(a, b)} }

// triangles returns the number of triangles.
func (s *surface) triangles() int { return len(s.corners) / 3 }

// collapsed reports whether two corners of a triangle are the same vertex.
func (s *surface) collapsed(t uint32) bool {
	a, b, c := s.corners[3*t], s.corners[3*t+1], s.corners[3*t+2]
	return a == b || b == c || c == a
}

// ends returns the vertices that a half-edge runs from and to.
func (s *surface) ends(h uint32) (from, to uint32) { return s.corners[h], s.corners[h-h%3+(h+1)%3] }

// apex returns the corner across from a half-edge.
func (s *surface) apex(h uint32) uint32 { return s.corners[h-h%3+(h+2)%3] }

// opposed reports whether two half-edges of one edge run in opposite directions, as they do between
// triangles that are wound alike.
func (s *surface) opposed(h, g uint32) bool { return s.corners[h] != s.corners[g] }

// mostOthers bounds others, so that an edge with very many triangles does not take quadratic time.
const mostOthers = 15

// others yields the other half-edges of h's edge, up to mostOthers of them.
func (s *surface) others(h uint32) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for g, n := s.next[h], 0; g != h && n < mostOthers && yield(g); n++ {
			g = s.next[g]
		}
	}
}

// weldEqual returns, for each vertex, the first vertex with exactly the same position.
func weldEqual(positions []mgl32.Vec3) topology.Groups {
	firsts, seen := make(topology.Groups, len(positions)), map[mgl32.Vec3]uint32{}
	for v, p := range positions {
		if _, ok := seen[p]; !ok {
			seen[p] = uint32(v)
		}
		firsts[v] = seen[p]
	}
	return firsts
}

// weldNear joins the groups of the listed vertices that are within tolerance of each other, and reports
// whether it joined any.
func weldNear(groups topology.Groups, positions []mgl32.Vec3, vertices []uint32, tolerance float64) (joined bool) {
	type keyed struct {
		along  float64
		vertex uint32
	}
	// No model is aligned with this direction, so few vertices are level along it.
	askew, sorted := spatial.Vec{0.41421356, 0.73205081, 0.54077231}, make([]keyed, len(vertices))
	for i, v := range vertices {
		sorted[i] = keyed{askew.Dot(spatial.Widen(positions[v])), v}
	}
	slices.SortFunc(sorted, func(a, b keyed) int { return cmp.Compare(a.along, b.along) })
	const mostTried = 64
	for i, a := range sorted {
		for j := i - 1; j >= max(0, i-mostTried) && a.along-sorted[j].along <= tolerance; j-- {
			if b := sorted[j]; spatial.Widen(positions[a.vertex]).Sub(spatial.Widen(positions[b.vertex])).Len() <= tolerance {
				groups.Join(a.vertex, b.vertex)
				joined = true
				break
			}
		}
	}
	return joined
}
