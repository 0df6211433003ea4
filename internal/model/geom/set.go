package geom

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A Set is a list of primitives of one arity: a part's triangles, edges or vertices.
// A primitive has a number, which follows the user's order, and a position in Clusters.
type Set struct {
	Part  *Part
	Kind  Kind
	Arity int
	Count int
	// Features is nil unless the set is the faces, edges, corners or centres of a Features.
	Features *Features

	corners  []uint32 // Arity vertices for each primitive; nil counts up from 0
	elements []uint32 // each primitive's element; nil if each element has `each` in a row
	each     uint32

	build    sync.Mutex
	clusters atomic.Pointer[Clusters]
	earlier  fit  // what the hierarchy can be refitted from, until it is built
	rest     *Set // in a posed part, the same primitives at rest
	lazy     bool // it belongs to a lazily deformed mesh

	leaves leafVertices // made for the first pose

	sortOnce sync.Once
	byIndex  atomic.Pointer[[]uint32] // the positions in Clusters, by rising Index; a moved set inherits them
	byID     Recent[*IDSet, idIndex]
	incident incidence
}

// Clusters is the hierarchy over a set.
type Clusters struct {
	spatial.Tree
	Degenerate []uint32 // the positions of triangles without area, ascending

	revisions revisions
	progress  *progress // nil unless the set is deformed lazily

	refinedRoot Refinement                   // if the whole tree is small enough
	refinements atomic.Pointer[[]Refinement] // otherwise; made by the first ray
}

// DegenerateIn returns the positions from first to before end of triangles without area.
func (c *Clusters) DegenerateIn(first, end uint32) []uint32 {
	if len(c.Degenerate) == 0 {
		return nil
	}
	from, _ := slices.BinarySearch(c.Degenerate, first)
	to, _ := slices.BinarySearch(c.Degenerate, end)
	return c.Degenerate[from:to]
}

// copyIn returns the same primitives as a set of another part, with no hierarchy yet.
func (s *Set) copyIn(p *Part) *Set {
	other := &Set{Part: p, Kind: s.Kind, Arity: s.Arity, Count: s.Count}
	other.corners, other.elements, other.each = s.corners, s.elements, s.each
	return other
}

// Corners returns the vertices of a primitive. The last repeats if there are fewer than three.
func (s *Set) Corners(prim uint32) (a, b, c uint32) {
	first := prim * uint32(s.Arity)
	a, b, c = first, first+uint32(s.Arity>>1), first+uint32(s.Arity-1)
	if s.corners == nil {
		return a, b, c
	}
	return s.corners[a], s.corners[b], s.corners[c]
}

// IsEllipsoids reports whether the primitives are balls or splats. Each has its centre as its one corner.
func (s *Set) IsEllipsoids() bool { return s.Kind == Point && s.Part.HasEllipsoids() }

// IsThin reports whether the primitives are lines or points, which have a width on screen. All others are surfaces.
func (s *Set) IsThin() bool { return s.Arity < 3 && !s.IsEllipsoids() }

// Dimension is 2 for surfaces, 1 for lines and 0 for points. Among hits at one depth, the least wins.
func (s *Set) Dimension() int {
	if s.IsEllipsoids() {
		return 2
	}
	return s.Arity - 1
}

// DrawnArity returns how many corners a rasteriser is given for each primitive. An ellipsoid has none.
func (s *Set) DrawnArity() int {
	if s.IsEllipsoids() {
		return 0
	}
	return s.Arity
}

// HalfWidth returns how far a line or point is drawn beyond its geometry, in pixels.
func (s *Set) HalfWidth() float64 {
	if !s.IsThin() {
		return 0
	}
	return max(s.Part.Width, 1) / 2
}

// Cutout returns the holes in the set's faces, or nil.
func (s *Set) Cutout() *Cutout {
	if s.Arity != 3 {
		return nil
	}
	return s.Part.Cutout
}

// element returns which of the part's elements a drawn primitive is a piece of.
func (s *Set) element(prim uint32) uint32 {
	if s.elements != nil {
		return s.elements[prim]
	}
	return prim / s.each
}

// Index returns the number that a hit on a primitive reports, when it is taken as kind.
func (s *Set) Index(kind Kind, prim uint32) int {
	switch {
	case kind == Edge:
		return int(lookUp(s.elements, prim))
	case kind == Face && s.Features != nil:
		return int(s.Features.derived().Faces[prim])
	case kind == Vertex:
		return int(s.Part.VertexNumber(lookUp(s.corners, prim)))
	case kind == Face && s.Kind == Cell:
		faces := uint32(len(layouts[s.Part.Shape].faces))
		return s.Index(Cell, prim)*int(faces) + int(prim%s.each/(s.each/faces))
	}
	return int(lookUp(s.Part.Numbers, s.element(prim)))
}

// AppendIndices appends the Index of each of prims.
func (s *Set) AppendIndices(indices []int, kind Kind, prims []uint32) []int {
	from := len(indices)
	indices = slices.Grow(indices, len(prims))[:from+len(prims)]
	to := indices[from:]
	// Most sets number their primitives as they are, and a selection may have millions.
	for own := kind != Vertex && !s.Shares(); own && len(prims) >= 4; prims, to = prims[4:], to[4:] {
		_ = to[3]
		to[0], to[1], to[2], to[3] = int(prims[0]), int(prims[1]), int(prims[2]), int(prims[3])
	}
	for i, prim := range prims {
		to[i] = s.Index(kind, prim)
	}
	return indices
}

// Shares reports whether two primitives can have the same Index.
func (s *Set) Shares() bool {
	switch s.Kind {
	case Edge:
		return s.elements != nil
	case Vertex:
		return s.Part.VertexNumbers != nil
	}
	return s.elements != nil || s.each > 1 || s.Part.Numbers != nil || s.Features != nil
}

// Crease returns the angle under which the set's indices count, or 0.
func (s *Set) Crease() float64 {
	if s.Features == nil {
		return 0
	}
	return s.Features.Crease
}

// Base returns the set that owns the hierarchy of these primitives: Part.Drawn for triangles, and otherwise s.
func (s *Set) Base() *Set {
	if s.Arity == 3 {
		return s.Part.Drawn
	}
	return s
}

// IsCentres reports whether the set is the centres of some features' arcs, and not real geometry.
func (s *Set) IsCentres() bool { return s.Kind == Point && s.Features != nil }

// Rest returns the same primitives at rest, in the same order, if the set is in a pose. Otherwise it returns nil.
func (s *Set) Rest() *Set { return s.rest }

// Dropped reports whether the set belongs to features or a cut that have been evicted from their cache.
func (s *Set) Dropped() bool {
	return s.Features != nil && s.Features.dropped.Load() || s.Part.Cut != nil && s.Part.Cut.dropped.Load()
}

// Normal returns the normal that the user gave a triangle's face, if any.
func (s *Set) Normal(prim uint32) (spatial.Vec, bool) {
	if s.Part.Normals == nil {
		return spatial.Vec{}, false
	}
	return spatial.Widen(s.Part.Normals[s.element(prim)]), true
}

// Clusters returns the hierarchy, which the first call builds.
func (s *Set) Clusters() *Clusters {
	if c := s.clusters.Load(); c != nil {
		return c
	}
	s.build.Lock()
	defer s.build.Unlock()
	switch {
	case s.clusters.Load() != nil:
	case s.Base() != s:
		s.clusters.Store(s.Base().Clusters())
	case s.lazy:
		s.clusters.Store(s.lazyClusters())
	case s.rest != nil:
		s.adopt(s.posedTree())
	case s.earlier.clusters != nil:
		s.refit()
	default:
		s.adopt(s.tree())
	}
	return s.clusters.Load()
}

func (s *Set) tree() spatial.Tree {
	if s.Part.Buffer != nil { // the host never sees the positions
		return spatial.OneLeaf(s.Count, s.Part.Box)
	}
	t := spatial.Build(s.Count, clusterSize[s.DrawnArity()], s.Part.Box, s)
	if s.IsEllipsoids() && !s.Part.Alike() {
		s.sortLeavesBySize(&t)
	}
	return t
}

func (s *Set) adopt(t spatial.Tree) {
	c := &Clusters{Tree: t, revisions: newRevisions()}
	if s.Arity == 3 && s.Part.Buffer == nil {
		c.Degenerate = s.findDegenerate(t.Order)
	}
	s.clusters.Store(c)
}

// findDegenerate tests the triangles in the user's order, which is the kindest to memory.
func (s *Set) findDegenerate(order []uint32) (positions []uint32) {
	var found atomic.Bool
	flat := make([]uint64, (s.Count+63)/64)
	parallel.Ranges(s.Count, 1<<16, func(lo, hi int) {
		for prim := lo; prim < hi; prim++ {
			if s.IsDegenerate(uint32(prim)) {
				flat[prim/64] |= 1 << (prim % 64)
				found.Store(true)
			}
		}
	})
	if !found.Load() {
		return nil
	}
	for at, prim := range order {
		if flat[prim/64]>>(prim%64)&1 != 0 {
			positions = append(positions, uint32(at))
		}
	}
	return positions
}

// IsDegenerate reports whether a primitive is a triangle without area.
func (s *Set) IsDegenerate(prim uint32) bool {
	if s.Arity < 3 {
		return false
	}
	i, j, k := s.Corners(prim)
	a, b, c := &s.Part.Positions[i], &s.Part.Positions[j], &s.Part.Positions[k]
	ux, uy := float64(b[0])-float64(a[0]), float64(b[1])-float64(a[1])
	vx, vy := float64(c[0])-float64(a[0]), float64(c[1])-float64(a[1])
	if ux*vy != uy*vx {
		return false
	}
	uz, vz := float64(b[2])-float64(a[2]), float64(c[2])-float64(a[2])
	return uy*vz == uz*vy && uz*vx == ux*vz
}

// Centre implements spatial.Items.
func (s *Set) Centre(prim uint32) (x, y, z float32) {
	i, j, k := s.Corners(prim)
	a, b, c := &s.Part.Positions[i], &s.Part.Positions[j], &s.Part.Positions[k]
	const third = 1.0 / 3
	return (a[0] + b[0] + c[0]) * third, (a[1] + b[1] + c[1]) * third, (a[2] + b[2] + c[2]) * third
}

// Box implements spatial.Items, for no more primitives than a leaf has.
func (s *Set) Box(prims []uint32) spatial.Box {
	var room [MaxClusterVertices + 2]uint32
	if s.IsEllipsoids() {
		return s.Part.EllipsoidBox(s.cornersOf(&room, prims))
	}
	return spatial.BoxAt(s.Part.Positions, s.cornersOf(&room, prims))
}
