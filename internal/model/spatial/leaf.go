package spatial

// OneLeaf returns the tree of n items of which only the bounds of all are known. They stay in their order.
func OneLeaf(n int, bounds Box) Tree {
	if n == 0 {
		return Tree{}
	}
	t := Tree{Nodes: []Node{{Box: bounds}}, Order: make([]uint32, n)}
	for i := range t.Order {
		t.Order[i] = uint32(i)
	}
	return t
}
