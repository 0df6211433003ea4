package geom

import (
	"cmp"
	"slices"
	"sort"
)

// Positions returns the positions in Clusters of the primitives whose Index is in [first, end). The first call
// builds an index of four bytes a primitive.
func (s *Set) Positions(kind Kind, first, end int) []uint32 {
	order := s.Clusters().Order
	s.sortOnce.Do(func() { s.byIndex = s.sortByIndex(order) })
	from := func(index int) int {
		if !s.Shares() && kind != Vertex {
			return min(index, len(order))
		}
		return sort.Search(len(order), func(i int) bool { return s.Index(kind, order[s.byIndex[i]]) >= index })
	}
	return s.byIndex[from(first):from(end)]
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
