package geom

import (
	"cmp"
	"slices"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// descendant returns a part with p's source and box, and no sets yet. A posed part starts a lineage here.
func (p *Part) descendant() *Part {
	lineage := cmp.Or(p.Lineage, serials.Add(1))
	return &Part{Source: p.Source, Box: p.Box, Elements: p.Elements, Lineage: lineage, Descendant: true, kin: p.kin}
}

// Moved returns p with other positions, which it keeps. Its triangles, edges and vertices stay, and the
// hierarchies that p has built are refitted: Drawn's at once, and the others when they are next needed.
func (p *Part) Moved(positions []mgl32.Vec3) (*Part, error) {
	q := p.descendant()
	q.Positions = positions
	if err := q.checkMove(p); err != nil {
		return nil, err
	}
	q.Drawn = p.Drawn.moved(q)
	if q.Drawn.earlier.clusters != nil {
		q.Drawn.Clusters()
	}
	q.inherit(p)
	return q, nil
}

// Turned returns p, which has Normals, with other normals, which it keeps. Its triangles
// are wound to match, and keep their hierarchy.
func (p *Part) Turned(normals []mgl32.Vec3) *Part {
	q := p.descendant()
	q.Normals = normals
	from := p.Drawn
	s := from.copyIn(q)
	s.corners = slices.Clone(from.corners)
	for prim := range s.Count {
		normal, _ := s.Normal(uint32(prim))
		q.orient(s.corners[3*prim:3*prim+3], normal)
	}
	old := from.Clusters()
	clusters := Clusters{Tree: old.Tree, Degenerate: old.Degenerate, revisions: old.revisions}
	if !slices.Equal(s.corners, from.corners) {
		clusters.revisions = newRevisions()
	}
	s.clusters.Store(&clusters)
	q.Drawn = s
	q.inherit(p)
	return q
}

// A fit is a hierarchy with the positions that it fits, and their box.
type fit struct {
	clusters  *Clusters
	positions []mgl32.Vec3
	box       spatial.Box
}

// moved returns the same primitives in a part that has other positions. A nil set stays nil.
func (s *Set) moved(to *Part) *Set {
	if s == nil {
		return nil
	}
	s.build.Lock()
	defer s.build.Unlock()
	m := s.copyIn(to)
	m.earlier = s.earlier
	m.byIndex.Store(s.byIndex.Load())
	if c := s.clusters.Load(); c != nil {
		m.earlier = fit{c, s.Part.Positions, s.Part.Box}
	}
	return m
}

// refit builds the hierarchy by refitting s.earlier. If few vertices have moved, it visits only the leaves
// that held them.
func (s *Set) refit() {
	from := s.earlier
	s.earlier = fit{}
	left, few := vacated(from.positions, s.Part.Positions)
	if !few {
		s.adopt(from.clusters.Refitted(s))
		return
	}
	tree, leaves := from.clusters.RefittedAt(left, s)
	c, next := &Clusters{Tree: tree, revisions: newRevisions()}, uint32(0)
	if s.Part.Box == from.box {
		c.revisions = from.clusters.revisions.changed(leaves, s.Count)
	}
	for _, leaf := range leaves {
		c.Degenerate = append(c.Degenerate, from.clusters.DegenerateIn(next, leaf.First)...)
		next = leaf.End
		for at := leaf.First; at < leaf.End && s.Arity == 3; at++ {
			if s.IsDegenerate(tree.Order[at]) {
				c.Degenerate = append(c.Degenerate, at)
			}
		}
	}
	c.Degenerate = slices.Concat(c.Degenerate, from.clusters.DegenerateIn(next, uint32(s.Count)))
	s.clusters.Store(c)
}

// vacated returns the old positions of the vertices that have moved, if those are few.
func vacated(before, after []mgl32.Vec3) (left []mgl32.Vec3, few bool) {
	// Strings are compared many bytes at a time, and floats one by one.
	const run = 256
	bits := func(v []mgl32.Vec3) string {
		return unsafe.String((*byte)(unsafe.Pointer(&v[0])), len(v)*int(unsafe.Sizeof(v[0])))
	}
	for first := 0; first < len(before); first += run {
		end := min(first+run, len(before))
		if bits(before[first:end]) == bits(after[first:end]) {
			continue
		}
		for i := first; i < end; i++ {
			if before[i] != after[i] {
				left = append(left, before[i])
			}
		}
		if len(left) > 8+len(before)/128 {
			return nil, false
		}
	}
	return left, true
}
