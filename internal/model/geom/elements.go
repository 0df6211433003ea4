package geom

import (
	"iter"
	"slices"
	"sort"
	"sync"

	"github.com/vkpick/vkpick/internal/model/bitset"
)

// ElementsOf returns the set that has the part's plain elements of a kind, or nil.
func (p *Part) ElementsOf(kind Kind) *Set {
	switch drawn := p.Drawn; {
	case kind == drawn.Kind || kind == Face && drawn.Kind == Cell:
		return drawn
	case kind == Edge && drawn.Arity == 3:
		return p.Edges()
	case kind == Vertex && drawn.Arity > 1:
		return p.Vertices()
	}
	return nil
}

// countsUp reports whether each primitive's Index is its own number.
func (s *Set) countsUp() bool { return s.Kind != Vertex && !s.Shares() }

// Indices returns the Index of every primitive.
func (s *Set) Indices(kind Kind) *bitset.Set {
	if s.countsUp() {
		return bitset.Run(0, s.Count)
	}
	indices := new(bitset.Set)
	for prim := range uint32(s.Count) {
		indices.Add(s.Index(kind, prim))
	}
	return indices
}

// Primitives yields the primitives that have some indices, by rising Index.
func (s *Set) Primitives(kind Kind, indices *bitset.Set) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for first, count := range indices.Runs() {
			if !s.yieldPrimitives(kind, first, first+count, yield) {
				return
			}
		}
	}
}

// yieldPrimitives yields the primitives whose Index is in [first, end), and reports whether yield wants more.
func (s *Set) yieldPrimitives(kind Kind, first, end int, yield func(uint32) bool) bool {
	if s.countsUp() {
		for prim := first; prim < min(end, s.Count); prim++ {
			if !yield(uint32(prim)) {
				return false
			}
		}
		return true
	}
	order := s.Clusters().Order
	for _, at := range s.Positions(kind, first, end) {
		if !yield(order[at]) {
			return false
		}
	}
	return true
}

// Values returns the IDs that there are.
func (p *PartIDs) Values() *bitset.Set {
	ids, values := new(bitset.Set), []uint32{p.Only}
	switch {
	case p.Varies && p.Set.Texture != nil:
		values = p.Set.Texture.Values()
	case p.Varies:
		values = p.Set.IDs
	}
	for _, id := range values {
		if id != NoID {
			ids.Add(int(id))
		}
	}
	return ids
}

// Unnumbered returns the elements of a part's drawn set that have no ID at all.
func (p *PartIDs) Unnumbered(drawn *Set) *bitset.Set {
	elements := new(bitset.Set)
	for prim := range uint32(drawn.Count) {
		if id, single := p.Of(drawn, prim); single && id == NoID {
			elements.Add(drawn.Index(drawn.Kind, prim))
		}
	}
	return elements
}

// A relation is sorted pairs of numbers, each with its first number in the high half.
type relation []uint64

func pair(a, b uint32) uint64 { return uint64(a)<<32 | uint64(b) }

// yieldRelated yields the second number of each pair whose first is in [first, end).
func (r relation) yieldRelated(first, end int, yield func(int) bool) {
	i := sort.Search(len(r), func(i int) bool { return int(r[i]>>32) >= first })
	for i < len(r) && int(r[i]>>32) < end && yield(int(uint32(r[i]))) {
		i++
	}
}

// A membership relates the chains or the corners of a Features to the plain edges or vertices that lie on them.
type membership struct {
	once             sync.Once
	elements, owners relation
}

func (f *Features) membership(kind Kind) *membership {
	m, features := &f.edgeMembers, f.Edges()
	if kind == Vertex {
		m, features = &f.cornerMembers, f.Corners()
	}
	m.once.Do(func() {
		// Several plain elements may lie in one place, as on either side of a flat-shaded edge.
		welded, plain := f.derived().Welded, f.Faces.Part.ElementsOf(kind)
		ends := func(s *Set, prim uint32) (low, high uint32) {
			a, _, b := s.Corners(prim)
			return min(welded[a], welded[b]), max(welded[a], welded[b])
		}
		owners, starts := make(map[uint64]uint32, features.Count), make([]bool, len(welded))
		for prim := range uint32(features.Count) {
			low, high := ends(features, prim)
			owners[pair(low, high)] = uint32(features.Index(kind, prim))
			starts[low] = true
		}
		for prim := range uint32(plain.Count) {
			low, high := ends(plain, prim)
			if !starts[low] {
				continue
			}
			if owner, ok := owners[pair(low, high)]; ok {
				element := uint32(plain.Index(kind, prim))
				m.elements = append(m.elements, pair(owner, element))
				m.owners = append(m.owners, pair(element, owner))
			}
		}
		slices.Sort(m.elements)
		slices.Sort(m.owners)
	})
	return m
}

// elementsOf yields the plain elements of the features in [first, end), some perhaps several times.
func (f *Features) elementsOf(kind Kind, first, end int) iter.Seq[int] {
	return func(yield func(int) bool) {
		if kind != Face {
			f.membership(kind).elements.yieldRelated(first, end, yield)
			return
		}
		drawn := f.Faces.Part.Drawn
		f.Faces.yieldPrimitives(Face, first, end, func(prim uint32) bool { return yield(drawn.Index(Face, prim)) })
	}
}

// ownersOf yields the features that the plain elements in [first, end) are in, some perhaps several times.
func (f *Features) ownersOf(kind Kind, first, end int) iter.Seq[int] {
	return func(yield func(int) bool) {
		if kind != Face {
			f.membership(kind).owners.yieldRelated(first, end, yield)
			return
		}
		drawn := f.Faces.Part.Drawn
		drawn.yieldPrimitives(Face, first, end, func(prim uint32) bool { return yield(f.Faces.Index(Face, prim)) })
	}
}

// Elements returns the plain faces, edges or vertices that some features of that kind are made of. Unlike the numbers
// of features, theirs do not change when vertices move. The part must not be a cut.
func (f *Features) Elements(kind Kind, features *bitset.Set) *bitset.Set {
	elements := new(bitset.Set)
	for first, count := range features.Runs() {
		for element := range f.elementsOf(kind, first, first+count) {
			elements.Add(element)
		}
	}
	return elements
}

// Meeting returns the features that have any of some plain elements.
func (f *Features) Meeting(kind Kind, elements *bitset.Set) *bitset.Set {
	features := new(bitset.Set)
	for first, count := range elements.Runs() {
		for feature := range f.ownersOf(kind, first, first+count) {
			features.Add(feature)
		}
	}
	return features
}

// Within returns the features that are made only of some plain elements.
func (f *Features) Within(kind Kind, elements *bitset.Set) *bitset.Set {
	whole := func(feature int) bool {
		for element := range f.elementsOf(kind, feature, feature+1) {
			if !elements.Has(element) {
				return false
			}
		}
		return true
	}
	within := new(bitset.Set)
	for feature := range f.Meeting(kind, elements).All {
		if whole(feature) {
			within.Add(feature)
		}
	}
	return within
}
