package geom

import (
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// primitives returns the set that the part draws, triangulating its elements if they need it.
func (p *Part) primitives() *Set {
	top := &layouts[p.Shape]
	s := &Set{Part: p, Kind: top.kind, Arity: top.arity, Count: p.Elements, corners: p.Indices, each: 1}
	if top.corners == top.arity && p.Normals == nil {
		return s
	}
	s.corners = make([]uint32, 0, 3*p.triangleCount())
	var ears earClipper
	for element, ring := range p.faces() {
		before := len(s.corners)
		if p.Shape == Polygons && p.Buffer == nil {
			s.corners = ears.triangulate(s.corners, ring, p.Positions)
		} else {
			s.corners = appendFan(s.corners, ring)
		}
		if p.Normals != nil {
			p.orient(s.corners[before:], spatial.Widen(p.Normals[element]))
		}
	}
	s.Count = len(s.corners) / 3
	if p.Shape != Polygons || !slices.ContainsFunc(p.Corners, func(c uint32) bool { return c != p.Corners[0] }) {
		s.each = uint32(max(1, s.Count/max(1, p.Elements)))
		return s
	}
	s.elements = make([]uint32, 0, s.Count)
	for element, corners := range p.Corners {
		for range corners - 2 {
			s.elements = append(s.elements, uint32(element))
		}
	}
	return s
}

func (p *Part) triangleCount() int {
	if p.Shape == Polygons {
		return p.indexCount() - 2*p.Elements
	}
	faces := layouts[p.Shape].faces
	return p.Elements * len(faces) * (len(faces[0]) - 2)
}

// orient winds triangles so that their fronts are on the side of normal.
func (p *Part) orient(corners []uint32, normal spatial.Vec) {
	for t := range slices.Chunk(corners, 3) {
		a, b, c := spatial.Widen(p.Positions[t[0]]), spatial.Widen(p.Positions[t[1]]), spatial.Widen(p.Positions[t[2]])
		if b.Sub(a).Cross(c.Sub(a)).Dot(normal) < 0 {
			t[1], t[2] = t[2], t[1]
		}
	}
}

// faces yields each face's element and its ring of vertices. The ring is overwritten by the next face.
func (p *Part) faces() iter.Seq2[int, []uint32] {
	return func(yield func(int, []uint32) bool) {
		var ring []uint32
		top, first := &layouts[p.Shape], uint32(0)
		for element, corners := range p.Corners {
			ring = ring[:0]
			for range corners {
				ring = append(ring, lookUp(p.Indices, first))
				first++
			}
			if !yield(element, ring) {
				return
			}
		}
		for element := range p.Elements - len(p.Corners) {
			for _, face := range top.faces {
				ring = ring[:0]
				for _, corner := range face {
					ring = append(ring, lookUp(p.Indices, uint32(element*top.corners)+corner))
				}
				if !yield(element, ring) {
					return
				}
			}
		}
	}
}

// A derivedSet is made when it is first needed, unless its part inherits it.
type derivedSet struct {
	once sync.Once
	set  atomic.Pointer[Set]
}

func (d *derivedSet) get(p *Part, derive func(*Part) *Set) *Set {
	if d.set.Load() == nil {
		d.once.Do(func() { d.set.Store(derive(p)) })
	}
	return d.set.Load()
}

// inherit takes over the edges and vertices that a part with the same elements has derived.
func (p *Part) inherit(from *Part) {
	p.edges.set.Store(from.edges.set.Load().moved(p))
	p.vertices.set.Store(from.vertices.set.Load().moved(p))
}

// Edges returns the distinct sides of the part's faces, ordered by their lower vertex and
// then their higher one.
func (p *Part) Edges() *Set { return p.edges.get(p, deriveEdges) }

func deriveEdges(p *Part) *Set {
	if p.rest != nil {
		return p.rest.Edges().posed(p)
	}
	if p.IndexBuffer != nil {
		return &Set{Part: p, Kind: Edge, Arity: 2, Count: 3 * p.Elements}
	}
	var pairs []uint64
	for _, ring := range p.faces() {
		a := ring[len(ring)-1]
		for _, b := range ring {
			if a != b {
				pairs = append(pairs, uint64(min(a, b))<<32|uint64(max(a, b)))
			}
			a = b
		}
	}
	slices.Sort(pairs)
	pairs = slices.Compact(pairs)
	s := &Set{Part: p, Kind: Edge, Arity: 2, Count: len(pairs), corners: make([]uint32, 0, 2*len(pairs))}
	for _, pair := range pairs {
		s.corners = append(s.corners, uint32(pair>>32), uint32(pair))
	}
	return s
}

// Vertices returns the vertices that some element uses.
func (p *Part) Vertices() *Set { return p.vertices.get(p, deriveVertices) }

func deriveVertices(p *Part) *Set {
	if p.rest != nil {
		return p.rest.Vertices().posed(p)
	}
	if p.IndexBuffer != nil {
		return &Set{Part: p, Kind: Vertex, Arity: 1, Count: p.VertexCount()}
	}
	used := make([]bool, p.VertexCount())
	for _, v := range p.Indices {
		used[v] = true
	}
	s := &Set{Part: p, Kind: Vertex, Arity: 1}
	for v, isUsed := range used {
		if isUsed || p.Indices == nil {
			s.corners = append(s.corners, uint32(v))
		}
	}
	s.Count = len(s.corners)
	return s
}
