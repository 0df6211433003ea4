package itemset

import (
	"weak"

	"github.com/vkpick/vkpick/internal/model/bitset"
	"github.com/vkpick/vkpick/internal/model/geom"
)

// mayBeFeatures reports whether a crease angle makes features of the key's elements. Those of a cut do not count: they
// have no geometry without the planes, and are held by their numbers.
func (k Key) mayBeFeatures() bool {
	return !k.Cut && (k.Kind == geom.Face || k.Kind == geom.Edge || k.Kind == geom.Vertex)
}

// OfFeatures reports whether the key names features, which are held as their plain elements.
func (k Key) OfFeatures() bool { return k.Crease > 0 && k.mayBeFeatures() }

// PartIn returns the key's part of a mesh at rest, or nil.
func (k Key) PartIn(m *geom.Mesh) *geom.Part {
	if parts := m.Rest().Parts(); k.Part < len(parts) {
		return parts[k.Part]
	}
	return nil
}

// part returns the key's part of its occurrence's current mesh, or nil.
func (k Key) part() *geom.Part {
	mesh, _, _ := k.Occurrence.Contents()
	return k.PartIn(mesh)
}

// Hold returns the key and the members under which a set holds what hits on a mesh report by some numbers. Features
// that the mesh lacks are left out.
func Hold(k Key, m *geom.Mesh, numbers *bitset.Set) (Key, *bitset.Set) {
	if !k.OfFeatures() {
		return k, numbers
	}
	switch part := k.PartIn(m); {
	case part == nil:
		return k, new(bitset.Set)
	case part.HasFeatures():
		return k, part.Features(k.Crease).Elements(k.Kind, numbers)
	}
	k.Crease = 0 // it means nothing to this part
	return k, numbers
}

// Has reports whether a set, which may be nil, has exactly the members that Hold has returned.
func Has(s *Set, k Key, members *bitset.Set) bool {
	if s == nil || members.Empty() {
		return false
	}
	for g := range s.kin(k) {
		switch {
		case g.Key == k && g.HasAll(members):
			return true
		case g.OfFeatures() && k.Crease == 0 && s.number(g).rest.HasAll(members):
			return true
		}
	}
	return false
}

// Covered returns the members of a group of another set that s holds under any crease. A feature counts only if s
// holds all of it.
func Covered(s *Set, g *Group) *bitset.Set {
	common := Common(s, g.Key, &g.Set)
	if !g.OfFeatures() {
		return common
	}
	_, _, rest := wholeFeatures(g.Key, g.part(), &g.Set)
	_, covered, _ := wholeFeatures(g.Key, g.part(), common)
	covered.EditAll(bitset.Union, Common(s, g.Key, rest))
	return covered
}

// wholeFeatures returns the numbers of the features of a part, which may be nil, that are wholly among some elements.
// It also divides the elements into those of such features, and the rest.
func wholeFeatures(k Key, part *geom.Part, elements *bitset.Set) (numbers, used, rest *bitset.Set) {
	numbers, used = new(bitset.Set), new(bitset.Set)
	if part != nil && part.HasFeatures() {
		features := part.Features(k.Crease)
		numbers = features.Within(k.Kind, elements)
		used = features.Elements(k.Kind, numbers)
	}
	return numbers, used, elements.Without(used)
}

// numbered is a group of features as hits on one part would name it.
type numbered struct {
	of       weak.Pointer[geom.Part]
	features Group
	rest     Group // the plain elements that make no whole feature
}

func (s *Set) number(g *Group) *numbered {
	part := g.part()
	if n := g.numbered.Load(); n != nil && n.of == weak.Make(part) {
		return n
	}
	numbers, _, rest := wholeFeatures(g.Key, part, &g.Set)
	for kin := range s.kin(g.Key) {
		if kin.Crease < g.Crease { // so that no element is listed twice
			rest.Subtract(&kin.Set)
		}
	}
	n := &numbered{of: weak.Make(part)}
	n.features.Key, n.features.Set = g.Key, *numbers
	n.rest.Key, n.rest.Set = g.Key, *rest
	n.rest.Crease = 0
	g.numbered.Store(n)
	return n
}

// yieldNumbered yields a held group as hits would name it, and reports whether yield wants more.
func (s *Set) yieldNumbered(g *Group, yield func(*Group) bool) bool {
	if !g.OfFeatures() {
		return yield(g)
	}
	n := s.number(g)
	return (n.features.Empty() || yield(&n.features)) && (n.rest.Empty() || yield(&n.rest))
}
