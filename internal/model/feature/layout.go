package feature

import (
	"slices"

	"github.com/vkpick/vkpick/internal/model/topology"
)

// A Layout is the faces, edges and corners of a surface.
type Layout struct {
	Faces   []uint32 // of each triangle
	Shapes  []Shape  // of each face; nil if the faces were given
	Chains  []Chain
	Corners []uint32
	// Welded has, for each vertex, the one that stands for it in chains and corners.
	Welded    []uint32
	Tolerance float64
}

// Derive returns the layout of a mended surface. If face is not nil, it gives each triangle's.
func Derive(s *topology.Surface, rules Rules, face func(triangle uint32) uint32) Layout {
	l := Layout{Welded: s.Welded, Tolerance: s.Tolerance}
	if face == nil {
		l.Faces, l.Shapes = findFaces(s, rules)
	}
	for t := range uint32(s.Triangles() - len(l.Faces)) {
		l.Faces = append(l.Faces, face(s.Given(t)))
	}
	l.Chains, l.Corners = Chains(borders(s, l.Faces), s.At, rules.Crease, s.Tolerance)
	return l
}

// A Stretch is all or some of a chain, in one of several parts that make a surface.
type Stretch struct {
	Chain
	Part uint32
}

// Share gives each chain to the first part that has all of it, or else cuts it into the longest stretches that parts
// have. Along lists the parts that have a triangle on a segment. A part lacks a vertex that only
// another has in the middle of its side, and that is left out of its stretch.
func (l *Layout) Share(along func(a, b uint32) []uint32, has func(part, vertex uint32) bool) (all []Stretch) {
	longest := func(chain []uint32) (best uint32, last int) {
		for _, part := range along(chain[0], chain[1]) {
			for i := 1; i < len(chain) && has(part, chain[0]) && slices.Contains(along(chain[i-1], chain[i]), part); i++ {
				if i > last && has(part, chain[i]) {
					best, last = part, i
				}
			}
		}
		return best, last
	}
	for _, chain := range l.Chains {
		rest := chain.Vertices
		if _, last := longest(rest); rest[0] == rest[len(rest)-1] && last < len(rest)-1 {
			rest = slices.Concat(rest[last:], rest[1:last+1]) // a loop starts where a stretch ends
		}
		for len(rest) > 1 {
			best, last := longest(rest)
			if last > 0 {
				own := slices.DeleteFunc(slices.Clone(rest[:last+1]), func(v uint32) bool { return !has(best, v) })
				all = append(all, Stretch{Chain{own, chain.Sides}, best})
			}
			rest = rest[max(last, 1):]
		}
	}
	return all
}
