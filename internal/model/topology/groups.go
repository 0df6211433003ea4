package topology

// Groups is a union-find structure over the numbers from 0. A group is known by its lowest member.
type Groups []uint32

// NewGroups puts each of n numbers in a group of its own.
func NewGroups(n int) Groups {
	g := make(Groups, n)
	for i := range g {
		g[i] = uint32(i)
	}
	return g
}

// Of returns the group of a number.
func (g Groups) Of(i uint32) uint32 {
	for g[i] != i {
		g[i] = g[g[i]]
		i = g[i]
	}
	return i
}

// Join merges the groups of i and j.
func (g Groups) Join(i, j uint32) {
	i, j = g.Of(i), g.Of(j)
	g[max(i, j)] = min(i, j)
}

// Flattened returns the group of each number. The result overwrites g.
func (g Groups) Flattened() []uint32 {
	for i, parent := range g {
		g[i] = g[parent]
	}
	return g
}

// Numbered returns the group of each number, counted from 0 in the order of their lowest members, and how many
// there are. The result overwrites g.
func (g Groups) Numbered() (numbers []uint32, count int) {
	for i, parent := range g {
		g[i] = g[parent]
		if int(parent) == i {
			g[i] = uint32(count)
			count++
		}
	}
	return g, count
}
