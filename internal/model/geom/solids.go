package geom

import (
	"sync"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/section"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/topology"
)

// solids holds the closed solid that each triangle belongs to, computed on first use.
type solids[T []int32 | [][]int32] struct {
	once sync.Once
	of   T
}

func (p *Part) canBeCut() bool { return p.Drawn.Arity == 3 && p.Drawn.Count > 0 && p.Buffer == nil }

// ownSolids returns what section.Solids makes of the part alone.
func (p *Part) ownSolids() []int32 {
	p.solids.once.Do(func() { p.solids.of = section.Solids(p.surface()) })
	return p.solids.of
}

// solid returns the part whose cut a triangle adds to, and a sign: 0 if the triangle is in no closed solid,
// and negative if it is flipped. A solid of several parts belongs to its first part.
func (m *Mesh) solid(part int, triangle uint32) (owner int, sign int32) {
	sign = m.parts[part].ownSolids()[triangle]
	if sign != 0 || m.joint == nil {
		return part, sign
	}
	m.joint.once.Do(func() { m.joint.of = m.jointSolids() })
	sign = m.joint.of[part][triangle]
	if sign == 0 {
		return part, 0
	}
	return int(max(sign, -sign)) - 1, sign
}

// jointSolids finds the solids that parts close together. For each triangle that is open in its own part
// it returns the solid's first part, counted from 1 and signed as for solid.
func (m *Mesh) jointSolids() [][]int32 {
	type member struct{ part, triangle int }
	var members []member
	var positions []mgl32.Vec3
	var corners []uint32
	owners, origin := make([][]int32, len(m.parts)), spatial.Vec{}
	for i, p := range m.parts {
		if !p.canBeCut() {
			continue
		}
		first := uint32(len(positions))
		for t, solid := range p.ownSolids() {
			if solid == 0 {
				a, b, c := p.Drawn.Corners(uint32(t))
				members = append(members, member{i, t})
				corners = append(corners, first+a, first+b, first+c)
			}
		}
		if len(members) == 0 || members[len(members)-1].part != i {
			continue
		}
		owners[i] = make([]int32, p.Drawn.Count)
		if first == 0 {
			origin = p.Origin
		}
		for v := range p.Positions {
			positions = append(positions, narrow(p.At(uint32(v)).Add(p.Origin.Sub(origin))))
		}
	}
	noise := topology.Noise(new(spatial.BoxOf(positions)))
	for i, solid := range section.Solids(topology.NewSurface(positions, corners, noise)) {
		if sign := solid>>31 | 1; solid != 0 {
			owners[members[i].part][members[i].triangle] = sign * int32(members[sign*solid-1].part+1)
		}
	}
	return owners
}
