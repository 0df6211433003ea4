package geom

import (
	"cmp"
	"slices"
	"sort"

	"github.com/vkpick/vkpick/internal/model/bitset"
)

// Positions returns the positions in Clusters of the primitives whose Index is in [first, end). The first call
// builds an index of four bytes a primitive.
func (s *Set) Positions(kind Kind, first, end int) []uint32 {
	if s.rest != nil {
		return s.rest.Positions(kind, first, end)
	}
	order := s.Clusters().Order
	s.sortOnce.Do(func() {
		if s.byIndex.Load() == nil {
			s.byIndex.Store(new(s.sortByIndex(order)))
		}
	})
	byIndex := *s.byIndex.Load()
	from := func(index int) int {
		if !s.Shares() && kind != Vertex {
			return min(index, len(order))
		}
		return sort.Search(len(order), func(i int) bool { return s.Index(kind, order[byIndex[i]]) >= index })
	}
	return append(slices.Clip(byIndex[from(first):from(end)]), s.retiredPositions(first, end)...)
}

// AddPositions adds the position in Clusters of each primitive that is in one of some plain elements of a kind. An edge
// or a corner of features counts if any of its plain elements does. A cut has no plain elements, so its own count.
func (s *Set) AddPositions(to *bitset.Set, kind Kind, indices *bitset.Set) {
	if kind != s.Kind && (kind != Face || s.Kind != Cell) {
		return
	}
	s = s.Base()
	if s.Features != nil && s.Part.Cut == nil {
		indices = s.Features.Meeting(kind, indices)
	}
	for first, count := range indices.Runs() {
		for _, at := range s.Positions(kind, first, first+count) {
			to.Add(int(at))
		}
	}
}

func (s *Set) sortByIndex(order []uint32) []uint32 {
	positions, finest := make([]uint32, len(order)), s.Kind
	for at, prim := range order {
		positions[prim] = uint32(at)
	}
	if finest == Cell {
		finest = Face // sides sort as their cells do
	}
	compare := func(a, b uint32) int { return cmp.Compare(s.Index(finest, order[a]), s.Index(finest, order[b])) }
	if (s.Shares() || finest == Vertex) && !slices.IsSortedFunc(positions, compare) {
		slices.SortFunc(positions, compare)
	}
	return positions
}
