package spatial

import "github.com/vkpick/vkpick/internal/model/parallel"

// Items is what a Tree is built over. Its methods are called from several goroutines.
type Items interface {
	// Centre returns a point in the middle of one item.
	Centre(item uint32) (x, y, z float32)
	// Box returns the bounds of some items.
	Box(items []uint32) Box
}

// WideItems are drawn with a width on screen, which their boxes do not hold.
type WideItems interface {
	Items
	// Width returns the greatest width of some items, in pixels.
	Width(items []uint32) float32
}

// A Node of a Tree covers a run of its Order. The left child follows its parent.
type Node struct {
	Box
	First uint32 // where the run starts; it ends where the next subtree's starts
	Right uint32 // the right child, or 0 in a leaf
}

// A Tree is a binary bounding volume hierarchy. Its leaves are clusters: short, spatially tight runs of Order. A tree
// of no items has no nodes.
type Tree struct {
	Nodes []Node
	Order []uint32 // the item at each position

	widths     []float32   // by node, if the items are WideItems
	refitState *refitState // made by the first Touch
}

// grain is how many items or nodes are worth a goroutine.
const grain = 1 << 14

func (t *Tree) fit(items Items) {
	if _, wide := items.(WideItems); wide {
		t.widths = make([]float32, len(t.Nodes))
	}
	t.fitLeaves(func(node uint32) { t.fitLeaf(node, items) })
}

// fitLeaves calls fit for each leaf, and then joins the boxes above.
func (t *Tree) fitLeaves(fit func(node uint32)) {
	parallel.Ranges(len(t.Nodes), grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			if t.Nodes[i].Right == 0 {
				fit(uint32(i))
			}
		}
	})
	for i := len(t.Nodes) - 1; i >= 0; i-- {
		if t.Nodes[i].Right != 0 {
			t.join(uint32(i))
		}
	}
}

func (t *Tree) fitLeaf(i uint32, items Items) {
	t.Nodes[i].Box = items.Box(t.Leaf(i))
	if t.widths != nil {
		t.widths[i] = items.(WideItems).Width(t.Leaf(i))
	}
}

// Leaf returns the items of a node that has no children.
func (t *Tree) Leaf(i uint32) []uint32 {
	if int(i)+1 == len(t.Nodes) {
		return t.Order[t.Nodes[i].First:]
	}
	return t.Order[t.Nodes[i].First:t.Nodes[i+1].First]
}

func (t *Tree) join(i uint32) {
	n := &t.Nodes[i]
	n.Box = t.Nodes[i+1].Box
	n.Join(&t.Nodes[n.Right].Box)
	if t.widths != nil {
		t.widths[i] = max(t.widths[i+1], t.widths[n.Right])
	}
}

// Width returns the greatest width of the items below a node, or 0 if they are not WideItems.
func (t *Tree) Width(node uint32) float64 {
	if t.widths == nil {
		return 0
	}
	return float64(t.widths[node])
}

// Box returns the bounds of all items.
func (t *Tree) Box() Box {
	if len(t.Nodes) == 0 {
		return EmptyBox()
	}
	return t.Nodes[0].Box
}
