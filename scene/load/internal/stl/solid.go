package stl

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

// A solid collects facets, and gives corners at one position one vertex.
type solid struct {
	in       *draft.Input
	vertices draft.Vertices
	faces    draft.Elements

	table []slot // open addressing, at most half full
	seed  uint64 // random, so that no file can be made to collide
}

type slot struct {
	hash   uint32
	vertex uint32 // one more than its number, or 0 if the slot is free
}

// newSolid makes room for a number of facets. A closed surface has half as many vertices.
func newSolid(in *draft.Input, facets int) *solid {
	vertices := facets/2 + facets/64
	s := &solid{in: in, table: make([]slot, 2<<bits.Len(uint(vertices))), seed: rand.Uint64()}
	s.vertices.Positions = make([]mgl64.Vec3, 0, vertices)
	s.faces.Reserve(3 * facets)
	return s
}

// nowhere stands for every position that is not usable. Unlike NaN, it equals itself.
var nowhere = mgl64.Vec3{math.Inf(1)}

// weld returns the number of the vertex at p.
func (s *solid) weld(p *mgl64.Vec3) uint32 {
	if !draft.Usable(*p) {
		p = &nowhere
	}
	h := s.seed
	for _, x := range p {
		const odd = 0x9e3779b97f4a7c15
		hi, lo := bits.Mul64(h^math.Float64bits(x+0), odd) // adding 0 turns -0 into 0
		h = hi ^ lo
	}
	hash, mask := uint32(h^h>>32), uint32(len(s.table)-1)
	at := hash & mask
	for ; s.table[at].vertex != 0; at = (at + 1) & mask {
		if found := s.table[at]; found.hash == hash && s.vertices.Positions[found.vertex-1] == *p {
			return found.vertex - 1
		}
	}
	s.vertices.Add(s.in, *p, nil)
	count := len(s.vertices.Positions)
	s.table[at] = slot{hash, uint32(count)}
	if 2*count > len(s.table) {
		s.grow()
	}
	return uint32(count - 1)
}

func (s *solid) grow() {
	old := s.table
	s.table = make([]slot, 2*len(old))
	mask := uint32(len(s.table) - 1)
	for _, item := range old {
		if item.vertex != 0 {
			at := item.hash & mask
			for s.table[at].vertex != 0 {
				at = (at + 1) & mask
			}
			s.table[at] = item
		}
	}
}

// addTo ends the solid and makes it a node of a model.
func (s *solid) addTo(m *draft.Model, name string) error {
	s.table = nil
	place, err := m.Add(name, draft.Top, &s.in.Limits)
	if err != nil || s.faces.Count == 0 {
		return err
	}
	part, err := s.vertices.Part(s.in, &s.faces)
	if err == nil {
		m.Nodes[place].Mesh, err = scene.NewMesh(part)
	}
	return err
}
