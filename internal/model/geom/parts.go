package geom

import (
	"sync"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// fewParts is the most parts that are simply tried one by one.
const fewParts = 8

// A PartIndex is a hierarchy over the parts of a mesh. Its boxes are in the mesh's space, relative to Origin.
type PartIndex struct {
	Tree   spatial.Tree
	Origin spatial.Vec

	parts  []*Part
	build  sync.Once
	counts Recent[Detail, firsts]
}

type firsts []uint32

func (firsts) Drop() {}

// PartIndex returns the hierarchy, which the first call builds, or nil if the parts are few.
func (m *Mesh) PartIndex() *PartIndex {
	m = m.Deformed()
	if m == nil || m.index == nil {
		return nil
	}
	x := m.index
	x.build.Do(func() {
		x.Origin = spatial.Median(len(x.parts), func(i int) spatial.Vec { return x.centre(uint32(i)) })
		x.Tree = spatial.Build(len(x.parts), 1, m.bounds.Box(x.Origin), x)
	})
	return x
}

func (x *PartIndex) centre(part uint32) spatial.Vec {
	b := x.parts[part].bounds()
	return b.Centre()
}

// Centre implements spatial.Items.
func (x *PartIndex) Centre(part uint32) (float32, float32, float32) {
	c := x.centre(part).Sub(x.Origin)
	return float32(c[0]), float32(c[1]), float32(c[2])
}

// Box implements spatial.Items. A leaf has one part.
func (x *PartIndex) Box(parts []uint32) spatial.Box {
	b := x.parts[parts[0]].bounds()
	return b.Box(x.Origin)
}

// Width implements spatial.WideItems.
func (x *PartIndex) Width(parts []uint32) float32 { return max(float32(x.parts[parts[0]].Width), 1) }

// Firsts returns the number of each part's first primitive, followed by the total.
func (x *PartIndex) Firsts(d Detail) []uint32 {
	if !d.Edges && !d.Vertices {
		d.Crease = 0
	}
	return x.counts.Get(d, 4*keptCreases, func() firsts {
		counts := make(firsts, len(x.parts)+1)
		for i, p := range x.parts {
			counts[i+1] = counts[i] + p.Primitives(d)
		}
		return counts
	})
}

// A Detail says which sets of a part are wanted beside what it draws. Crease is as in a Goal.
type Detail struct {
	Edges, Vertices bool
	Crease          float64
}

// Sets returns the part's drawn primitives, its edges and its vertices. A set is nil if d does not ask for it,
// or if the part's shape has none.
func (p *Part) Sets(d Detail) [3]*Set {
	sets, edges, vertices := [3]*Set{p.Drawn}, p.Edges, p.Vertices
	if d.Crease > 0 && p.HasFeatures() || p.Cut != nil && (d.Edges || d.Vertices) {
		f := p.Features(d.Crease)
		sets[0], edges, vertices = f.Faces, f.Edges, f.Corners
	}
	if d.Edges && p.Drawn.Arity == 3 {
		sets[1] = edges()
	}
	if d.Vertices && p.Drawn.Arity > 1 {
		sets[2] = vertices()
	}
	return sets
}

// Primitives returns the total count of the sets that Sets returns.
func (p *Part) Primitives(d Detail) (n uint32) {
	for _, set := range p.Sets(d) {
		if set != nil {
			n += uint32(set.Count)
		}
	}
	return n
}
