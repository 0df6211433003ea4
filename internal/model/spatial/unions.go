package spatial

// Unions holds, for each node of a tree, the union of some bits of the items below it. Nil has every bit everywhere.
type Unions []uint64

// Meets reports whether an item below a node may have one of some bits.
func (u Unions) Meets(node uint32, bits uint64) bool { return u == nil || u[node]&bits != 0 }

// Unions returns the unions of the bits that bitsOf gives each item.
func (t *Tree) Unions(bitsOf func(item uint32) uint64) Unions {
	u := make(Unions, len(t.Nodes))
	for i := len(u) - 1; i >= 0; i-- {
		u[i] = t.unionAt(u, uint32(i), bitsOf)
	}
	return u
}

// UpdateUnions follows a change to the bits of one item.
func (t *Tree) UpdateUnions(u Unions, item uint32, bitsOf func(item uint32) uint64) {
	for i := t.leafOf(item); ; i = t.refitState.nodes[i].parent { // the root is its own parent
		bits := t.unionAt(u, i, bitsOf)
		if bits == u[i] {
			return
		}
		u[i] = bits
	}
}

func (t *Tree) unionAt(u Unions, node uint32, bitsOf func(item uint32) uint64) (bits uint64) {
	if right := t.Nodes[node].Right; right != 0 {
		return u[node+1] | u[right]
	}
	for _, item := range t.Leaf(node) {
		bits |= bitsOf(item)
	}
	return bits
}
