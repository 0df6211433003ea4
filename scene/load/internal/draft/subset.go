package draft

import (
	"fmt"
	"slices"
)

// A Subset lists which of a file's vertices one part uses.
type Subset struct {
	Count int
	// Numbers holds the file's number for each. Nil stands for the first Count.
	Numbers []uint32
}

// At returns the file's number for the subset's vertex i.
func (s Subset) At(i int) int {
	if s.Numbers == nil {
		return i
	}
	return int(s.Numbers[i])
}

// Gather returns the subset's items of a list that has one for each of the file's vertices, or
// is nil.
func Gather[T any](all []T, s Subset) []T {
	if all == nil || s.Numbers == nil {
		return all[:min(s.Count, len(all))]
	}
	some := make([]T, s.Count)
	for i, v := range s.Numbers {
		some[i] = all[v]
	}
	return some
}

// A Compactor finds the subsets of parts that share one list of vertices, each in time proportional to the part's
// size and not the list's.
type Compactor struct {
	place []uint32 // for each vertex, one more than its place in used, or 0
	used  []uint32
}

// Compact returns the vertices that indices use, and rewrites indices to point into them.
func (c *Compactor) Compact(indices []uint32, vertices int) (Subset, error) {
	if len(indices) == 0 {
		return Subset{}, nil
	}
	last := slices.Max(indices)
	if int64(last) >= int64(vertices) {
		return Subset{}, fmt.Errorf("index %d is past its %d vertices", last, vertices)
	}
	c.place = append(c.place, make([]uint32, max(0, vertices-len(c.place)))...)
	place, used := c.place, slices.Grow(c.used[:0], min(vertices, len(indices)))
	for _, v := range indices {
		if place[v] == 0 {
			used = append(used, v)
			place[v] = uint32(len(used))
		}
	}
	s := Subset{Count: len(used)}
	if int(last) >= len(used) {
		s.Numbers = slices.Clone(used)
		for i, v := range indices {
			indices[i] = place[v] - 1
		}
	}
	for _, v := range used {
		place[v] = 0
	}
	c.used = used
	return s, nil
}
