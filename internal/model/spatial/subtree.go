package spatial

import "iter"

// A Subtree is a node of a Tree, with the range of Order that lies below it. For a long leaf, the range may be only a
// part of the leaf's.
type Subtree struct{ Node, First, End uint32 }

// Len returns the number of positions.
func (s Subtree) Len() int { return int(s.End - s.First) }

// Root returns the whole tree.
func (t *Tree) Root() Subtree { return Subtree{End: uint32(len(t.Order))} }

// IsLeaf reports whether a subtree has no children.
func (t *Tree) IsLeaf(s Subtree) bool { return t.Nodes[s.Node].Right == 0 }

// Children returns the two halves of a subtree that is not a leaf.
func (t *Tree) Children(s Subtree) (left, right Subtree) {
	node := t.Nodes[s.Node].Right
	middle := t.Nodes[node].First
	return Subtree{s.Node + 1, s.First, middle}, Subtree{node, middle, s.End}
}

// Items returns the items of a subtree.
func (t *Tree) Items(s Subtree) []uint32 { return t.Order[s.First:s.End] }

// AppendCut appends, in order, the largest parts of a subtree that have at most size positions.
func (t *Tree) AppendCut(parts []Subtree, s Subtree, size int) []Subtree {
	if s.Len() > size && !t.IsLeaf(s) {
		left, right := t.Children(s)
		return t.AppendCut(t.AppendCut(parts, left, size), right, size)
	}
	return s.AppendRuns(parts, size)
}

// AppendRuns appends the subtree in runs of size positions, whatever its shape.
func (s Subtree) AppendRuns(parts []Subtree, size int) []Subtree {
	for first := s.First; first < s.End; first += uint32(size) {
		parts = append(parts, Subtree{s.Node, first, min(first+uint32(size), s.End)})
	}
	return parts
}

// Leaves yields each leaf for which meets accepts the leaf's box and all its ancestors' boxes.
func (t *Tree) Leaves(meets func(*Box) bool) iter.Seq[Subtree] {
	return func(yield func(Subtree) bool) {
		if len(t.Nodes) > 0 {
			t.search(t.Root(), meets, yield)
		}
	}
}

// Search yields the items of each of Leaves.
func (t *Tree) Search(meets func(*Box) bool) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		for leaf := range t.Leaves(meets) {
			for _, item := range t.Items(leaf) {
				if !yield(item) {
					return
				}
			}
		}
	}
}

func (t *Tree) search(s Subtree, meets func(*Box) bool, yield func(Subtree) bool) bool {
	switch n := &t.Nodes[s.Node]; {
	case n.Empty() || !meets(&n.Box):
		return true
	case n.Right == 0:
		return yield(s)
	}
	left, right := t.Children(s)
	return t.search(left, meets, yield) && t.search(right, meets, yield)
}
