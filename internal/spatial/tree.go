package spatial

import (
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/parallel"
)

// Items is what a Tree is built over. Its methods are called from several goroutines.
type Items interface {
	// Centre returns a point in the middle of one item.
	Centre(item uint32) (x, y, z float32)
	// Box returns the bounds of some items.
	Box(items []uint32) Box
}

// A Node of a Tree covers a run of its Order. The left child follows its parent.
type Node struct {
	Box
	First uint32 // where the run starts; it ends where the next subtree's starts
	Right uint32 // the right child, or 0 in a leaf
}

// A Tree is a binary hierarchy of boxes. Its leaves are clusters: short, spatially tight
// runs of Order. A tree of no items has no nodes.
type Tree struct {
	Nodes []Node
	Order []uint32 // the item at each position

	positions []uint32 // the inverse of Order, made by the first Update
	edits     []uint32 // by node, how many updates have passed through it
	wear      float32  // how much updates have stretched the leaves
}

// grain is how many items or nodes are worth a goroutine.
const grain = 1 << 14

// Refitted returns a tree of the same shape round items that have moved.
func (t *Tree) Refitted(items Items) Tree {
	fresh := Tree{Nodes: slices.Clone(t.Nodes), Order: t.Order, positions: t.positions, edits: t.edits}
	fresh.fit(items)
	return fresh
}

func (t *Tree) fit(items Items) {
	parallel.Ranges(len(t.Nodes), grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			if t.Nodes[i].Right == 0 {
				t.Nodes[i].Box = items.Box(t.Leaf(uint32(i)))
			}
		}
	})
	for i := len(t.Nodes) - 1; i >= 0; i-- {
		if t.Nodes[i].Right != 0 {
			t.join(uint32(i))
		}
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
}

// Update refits the boxes above one item that has moved.
func (t *Tree) Update(item uint32, items Items) {
	if t.positions == nil {
		t.positions, t.edits = make([]uint32, len(t.Order)), make([]uint32, len(t.Nodes))
		for at, item := range t.Order {
			t.positions[item] = uint32(at)
		}
	}
	t.update(0, t.positions[item], items)
}

func (t *Tree) update(i, at uint32, items Items) {
	n := &t.Nodes[i]
	t.edits[i]++
	if n.Right == 0 {
		before := n.Girth()
		n.Box = items.Box(t.Leaf(i))
		if after := n.Girth(); after != before {
			t.wear += (after - before) / max(after, before)
		}
		return
	}
	if at < t.Nodes[n.Right].First {
		t.update(i+1, at, items)
	} else {
		t.update(n.Right, at, items)
	}
	t.join(i)
}

// Edits returns a number that changes whenever an item below a node is updated.
func (t *Tree) Edits(node uint32) uint32 {
	if t.edits == nil {
		return 0
	}
	return t.edits[node]
}

// Worn reports whether updates have stretched so many leaves that a new tree would pay.
func (t *Tree) Worn() bool { return float64(t.wear) > Slack(len(t.Order)) }

// Slack returns how many of n items may be badly placed. The square root balances what
// they cost each query against what a rebuild costs each edit.
func Slack(n int) float64 { return 32 + 2*math.Sqrt(float64(n)) }

// Box returns the bounds of all items.
func (t *Tree) Box() Box {
	if len(t.Nodes) == 0 {
		return EmptyBox()
	}
	return t.Nodes[0].Box
}
