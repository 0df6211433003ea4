package geom

import (
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// A fit is a hierarchy with the positions that it fits.
type fit struct {
	clusters  *Clusters
	positions []mgl32.Vec3
}

// moved returns the same primitives in a part that has other positions. A nil set stays nil.
func (s *Set) moved(to *Part) *Set {
	if s == nil {
		return nil
	}
	s.build.Lock()
	defer s.build.Unlock()
	m := &Set{Part: to, Kind: s.Kind, Arity: s.Arity, Count: s.Count, corners: s.corners, elements: s.elements, each: s.each, earlier: s.earlier}
	if c := s.clusters.Load(); c != nil {
		m.earlier = fit{c, s.Part.Positions}
	}
	return m
}

// refit builds the hierarchy by refitting s.earlier. If few vertices have moved, it visits only the leaves
// that held them.
func (s *Set) refit() {
	from := s.earlier
	s.earlier = fit{}
	var left []mgl32.Vec3 // the old positions of the vertices that have moved
	for i, p := range s.Part.Positions {
		if p == from.positions[i] {
			continue
		}
		if left = append(left, from.positions[i]); len(left) > 8+len(from.positions)/128 {
			s.adopt(from.clusters.Refitted(s))
			return
		}
	}
	tree, leaves := from.clusters.RefittedAt(left, s)
	c, next := &Clusters{Tree: tree}, uint32(0)
	for _, leaf := range leaves {
		c.Degenerate, next = append(c.Degenerate, from.clusters.DegenerateIn(next, leaf.First)...), leaf.End
		for at := leaf.First; at < leaf.End && s.Arity == 3; at++ {
			if s.degenerate(tree.Order[at]) {
				c.Degenerate = append(c.Degenerate, at)
			}
		}
	}
	c.Degenerate = slices.Concat(c.Degenerate, from.clusters.DegenerateIn(next, uint32(s.Count)))
	s.clusters.Store(c)
}
