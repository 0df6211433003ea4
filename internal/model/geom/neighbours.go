package geom

import (
	"cmp"
	"slices"
	"sync"

	"github.com/vkpick/vkpick/internal/model/bitset"
	"github.com/vkpick/vkpick/internal/model/topology"
)

// An incidence lists the primitives of a set that meet at each vertex. Vertices in one place count as one.
type incidence struct {
	once   sync.Once
	welded []uint32 // for each vertex, the one that stands for it
	starts []uint32 // into prims, by vertex, and one more for the end
	prims  []uint32
}

func (x *incidence) at(vertex uint32) []uint32 { return x.prims[x.starts[vertex]:x.starts[vertex+1]] }

// ends returns the welded corners of a primitive, as Corners does.
func (x *incidence) ends(s *Set, prim uint32) [3]uint32 {
	a, b, c := s.Corners(prim)
	return [3]uint32{x.welded[a], x.welded[b], x.welded[c]}
}

func (s *Set) incidence() *incidence {
	x := &s.incident
	x.once.Do(func() {
		if s == s.Part.Drawn {
			x.welded = s.Part.welded()
		} else {
			x.welded = s.Part.Drawn.incidence().welded
		}
		// A counting sort. Each vertex's entry in ends is its start until its primitives are filled in.
		ends := make([]uint32, len(x.welded)+2)
		for prim := range uint32(s.Count) {
			corners := x.ends(s, prim)
			for _, v := range corners[:s.Arity] {
				ends[v+2]++
			}
		}
		for v := range ends[1:] {
			ends[v+1] += ends[v]
		}
		x.prims = make([]uint32, s.Count*s.Arity)
		for prim := range uint32(s.Count) {
			corners := x.ends(s, prim)
			for _, v := range corners[:s.Arity] {
				x.prims[ends[v+1]] = prim
				ends[v+1]++
			}
		}
		x.starts = ends
	})
	return x
}

// welded returns, for each vertex, the lowest that is in the same place but for rounding.
func (p *Part) welded() []uint32 {
	if p.Buffer != nil {
		return topology.NewGroups(p.VertexCount())
	}
	groups := topology.Groups(topology.WeldEqual(p.Positions))
	var distinct []uint32
	for v, first := range groups {
		if first == uint32(v) {
			distinct = append(distinct, first)
		}
	}
	topology.WeldNear(groups, p.Positions, distinct, topology.Noise(&p.Box))
	return groups.Flattened()
}

// Around returns the plain elements of a kind that touch some of that kind, with those: faces and cells across an edge,
// edges and lines at an end, and vertices along an edge or a line. Points touch nothing, nor do elements whose indices
// are the engine's. The first call indexes the part, and later ones cost only what they find.
func (p *Part) Around(kind Kind, elements *bitset.Set) *bitset.Set {
	s, around := p.ElementsOf(kind), elements.Clone()
	if s == nil || kind == Point || p.IndexBuffer != nil {
		return around
	}
	add := func(prim uint32) { around.Add(s.Index(kind, prim)) }
	x, reached := s.incidence(), new(bitset.Set) // the vertices whose primitives all count
	for prim := range s.Primitives(kind, elements) {
		corners := x.ends(s, prim)
		switch s.Arity {
		case 3:
			for i, from := range corners {
				x.acrossEdge(s, from, corners[(i+1)%3], add)
			}
		case 2:
			reached.Add(int(corners[0]))
			reached.Add(int(corners[1]))
		default:
			reached.Add(int(corners[0]))
		}
	}
	if kind == Vertex {
		reached = p.alongEdges(reached)
	}
	for v := range reached.All {
		for _, prim := range x.at(uint32(v)) {
			add(prim)
		}
	}
	return around
}

// acrossEdge calls do with each triangle that has both of two vertices.
func (x *incidence) acrossEdge(s *Set, a, b uint32, do func(prim uint32)) {
	if len(x.at(b)) < len(x.at(a)) { // the middle of a fan has very many
		a, b = b, a
	}
	for _, prim := range x.at(a) {
		if corners := x.ends(s, prim); a != b && slices.Contains(corners[:], b) {
			do(prim)
		}
	}
}

// alongEdges returns some welded vertices with those that an edge or a line joins to them.
func (p *Part) alongEdges(vertices *bitset.Set) *bitset.Set {
	edges, joined := cmp.Or(p.ElementsOf(Edge), p.Drawn), vertices.Clone()
	x := edges.incidence()
	for v := range vertices.All {
		for _, prim := range x.at(uint32(v)) {
			for _, end := range x.ends(edges, prim) {
				joined.Add(int(end))
			}
		}
	}
	return joined
}
