package geom

import (
	"cmp"
	"slices"
	"sync"

	"github.com/vkpick/vkpick/internal/model/feature"
	"github.com/vkpick/vkpick/internal/model/topology"
)

// A sheetLayout is the features of a sheet under one crease angle. Its graph has the sheet's own numbers for vertices,
// and numbers the chains of one member after another's.
type sheetLayout struct {
	*sheet
	own       []feature.Layout // of each member
	holders   map[uint32][]holder
	joint     map[holder]uint32 // the other way
	stretches []feature.Stretch
	facesIn   map[uint32][]uint32 // the members that have some of each face
	graph     func() *feature.Graph
}

// Drop implements Dropper.
func (*sheetLayout) Drop() {}

func (s *sheet) layout(crease float64) *sheetLayout {
	return s.layouts.Get(crease, keptCreases, func() *sheetLayout {
		surface := s.weld()
		whole := feature.Derive(surface.Surface, s.rules(&surface, crease), nil)
		l := &sheetLayout{sheet: s, own: make([]feature.Layout, len(s.parts)), facesIn: map[uint32][]uint32{}}
		l.shareFaces(&whole, &surface)
		l.shareVertices(&whole, &surface)
		l.shareChains(&whole, &surface)
		return l
	})
}

func (s *sheet) rules(surface *sheetSurface, crease float64) feature.Rules {
	return feature.Rules{
		Crease: crease,
		Polygon: func(t uint32) uint32 {
			member := surface.member[t]
			return surface.firsts[member] + s.part(member).Drawn.element(t-surface.firsts[member])
		},
		Label: func(t uint32) uint64 {
			member := surface.member[t]
			return s.part(member).label(t - surface.firsts[member])
		},
	}
}

func (l *sheetLayout) shareFaces(whole *feature.Layout, s *sheetSurface) {
	for member, first := range s.firsts {
		p := l.part(uint32(member))
		faces := whole.Faces[first:][:p.Drawn.Count]
		welded := topology.NewGroups(len(p.Positions))
		l.own[member] = feature.Layout{Faces: faces, Shapes: whole.Shapes, Welded: welded, Tolerance: whole.Tolerance}
		for _, face := range slices.Compact(slices.Sorted(slices.Values(faces))) {
			l.facesIn[face] = append(l.facesIn[face], uint32(member))
		}
	}
}

// shareVertices notes which parts have each vertex of a chain, and gives each corner to the first.
func (l *sheetLayout) shareVertices(whole *feature.Layout, s *sheetSurface) {
	l.holders, l.joint = map[uint32][]holder{}, map[holder]uint32{}
	onChain := make([]bool, len(s.sources))
	for _, chain := range whole.Chains {
		for _, v := range chain.Vertices {
			onChain[v] = true
		}
	}
	for v, h := range s.sources {
		joint := whole.Welded[v]
		if !onChain[joint] {
			continue
		}
		holders := l.holders[joint]
		if last := len(holders) - 1; last >= 0 && holders[last].member == h.member {
			l.own[h.member].Welded[h.vertex] = holders[last].vertex
		} else {
			l.holders[joint], l.joint[h] = append(holders, h), joint
		}
	}
	for _, corner := range whole.Corners {
		h := l.holders[corner][0]
		l.own[h.member].Corners = append(l.own[h.member].Corners, h.vertex)
	}
}

func (l *sheetLayout) shareChains(whole *feature.Layout, s *sheetSurface) {
	along := map[[2]uint32][]uint32{} // the members on each edge between two vertices of chains
	for h := range uint32(len(s.Corners)) {
		if a, b := s.Ends(h); l.holders[a] != nil && l.holders[b] != nil {
			key := [2]uint32{min(a, b), max(a, b)}
			along[key] = append(along[key], s.member[s.Given(h/3)])
		}
	}
	place := func(member, v uint32) int {
		return slices.IndexFunc(l.holders[v], func(h holder) bool { return h.member == member })
	}
	l.stretches = whole.Share(
		func(a, b uint32) []uint32 { return along[[2]uint32{min(a, b), max(a, b)}] },
		func(member, v uint32) bool { return place(member, v) >= 0 })
	slices.SortStableFunc(l.stretches, func(a, b feature.Stretch) int { return cmp.Compare(a.Part, b.Part) })
	chains := make([]feature.Chain, len(l.stretches))
	for i, stretch := range l.stretches {
		own := feature.Chain{Sides: stretch.Sides}
		for _, v := range stretch.Vertices {
			own.Vertices = append(own.Vertices, l.holders[v][place(stretch.Part, v)].vertex)
		}
		chains[i], l.own[stretch.Part].Chains = stretch.Chain, append(l.own[stretch.Part].Chains, own)
	}
	l.graph = sync.OnceValue(func() *feature.Graph { return feature.NewGraph(chains) })
}

// firstChain returns the graph's number for a member's first chain.
func (l *sheetLayout) firstChain(member uint32) uint32 {
	order := func(s feature.Stretch, member uint32) int { return cmp.Compare(s.Part, member) }
	first, _ := slices.BinarySearchFunc(l.stretches, member, order)
	return uint32(first)
}

// Node returns the graph's number for a face, a chain, or the vertex of a corner.
func (f *Features) Node(kind Kind, number uint32) uint32 {
	switch d := f.derived(); {
	case d.sheet != nil && kind == Edge:
		return d.sheet.firstChain(d.member) + number
	case d.sheet != nil && kind == Vertex:
		return d.sheet.joint[holder{d.member, number}]
	}
	return number
}

// Named calls do with the part and the Index of each feature that a number of the graph stands for. Own is the number
// of f's part.
func (f *Features) Named(kind Kind, node uint32, own int, do func(part, index int)) {
	switch l := f.derived().sheet; {
	case l == nil && kind == Vertex:
		do(own, int(f.Faces.Part.VertexNumber(node)))
	case l == nil:
		do(own, int(node))
	case kind == Vertex:
		h := l.holders[node][0]
		if _, isCorner := slices.BinarySearch(l.own[h.member].Corners, h.vertex); isCorner {
			do(l.parts[h.member], int(l.part(h.member).VertexNumber(h.vertex)))
		}
	case kind == Edge:
		member := l.stretches[node].Part
		do(l.parts[member], int(node-l.firstChain(member)))
	default:
		for _, member := range l.facesIn[node] {
			do(l.parts[member], int(node))
		}
	}
}
