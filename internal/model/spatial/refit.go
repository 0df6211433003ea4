package spatial

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// A refitState is the extra data that a tree needs once its items start to move.
type refitState struct {
	leaves []uint32 // by item
	nodes  []nodeState
	refits uint32
	// extraVisits estimates how many more nodes a ray visits than it did when the tree was built.
	extraVisits float64
}

type nodeState struct {
	parent uint32
	edited uint32  // the number of the last refit that passes through it
	margin float32 // when the tree was built
}

func (t *Tree) newRefitState() *refitState {
	h := &refitState{leaves: make([]uint32, len(t.Order)), nodes: make([]nodeState, len(t.Nodes))}
	for i := range uint32(len(t.Nodes)) {
		n := &t.Nodes[i]
		h.nodes[i].margin = n.Margin()
		if n.Right != 0 {
			h.nodes[i+1].parent, h.nodes[n.Right].parent = i, i
			continue
		}
		for _, item := range t.Leaf(i) {
			h.leaves[item] = i
		}
	}
	return h
}

func (t *Tree) leafOf(item uint32) uint32 {
	if t.refitState == nil {
		t.refitState = t.newRefitState()
	}
	return t.refitState.leaves[item]
}

// LeafWith returns all the items of the leaf that holds item.
func (t *Tree) LeafWith(item uint32) []uint32 { return t.Leaf(t.leafOf(item)) }

// Touch sets the box and width of the leaf that holds item, and reports whether the box has changed. Call Refit
// before the nodes above it are next read.
func (t *Tree) Touch(item uint32, box *Box, width float32) (changed bool) {
	leaf := t.leafOf(item)
	changed = t.Nodes[leaf].Box != *box
	t.Nodes[leaf].Box = *box
	if t.widths != nil {
		t.widths[leaf] = width
	}
	h := t.refitState
	for n := &h.nodes[leaf]; n.edited != h.refits+1; n = &h.nodes[n.parent] {
		n.edited = h.refits + 1
	}
	return changed
}

// Refit brings the boxes above the touched items up to date, each once.
func (t *Tree) Refit() {
	if h := t.refitState; h != nil && h.nodes[0].edited == h.refits+1 {
		h.refits++
		t.refit(t.Root())
	}
}

func (t *Tree) refit(s Subtree) {
	if t.IsLeaf(s) {
		return
	}
	h, n := t.refitState, &t.Nodes[s.Node]
	left, right := t.Children(s)
	if h.nodes[left.Node].edited == h.refits {
		t.refit(left)
	}
	if h.nodes[right.Node].edited == h.refits {
		t.refit(right)
	}
	before := float64(n.Margin())
	t.join(s.Node)
	// In a new tree the chance that a line of sight visits a node is its share of the items. It grows with its area.
	built, after := float64(h.nodes[s.Node].margin)+math.SmallestNonzeroFloat32, float64(n.Margin())
	perArea := float64(s.Len()) / (float64(len(t.Order)) * built * built)
	h.extraVisits += min(perArea*after*after, 1) - min(perArea*before*before, 1)
}

// Edits returns a number that changes when an item below a node is touched, and then refitted.
func (t *Tree) Edits(node uint32) uint32 {
	if t.refitState == nil {
		return 0
	}
	return t.refitState.nodes[node].edited
}

// Degraded reports whether moves have stretched so many nodes that a new tree would pay.
func (t *Tree) Degraded() bool {
	return t.refitState != nil && t.refitState.extraVisits > Slack(len(t.Order))
}

// Slack returns how many of n items may be badly placed before a rebuild pays. The square root balances what they cost
// each query against what a rebuild costs each edit.
func Slack(n int) float64 { return 32 + 2*math.Sqrt(float64(n)) }

// Refitted returns a copy of the tree with every box fitted to items again. It shares t's order and refit state.
func (t *Tree) Refitted(items Items) Tree {
	fresh := Tree{Nodes: slices.Clone(t.Nodes), Order: t.Order, refitState: t.refitState}
	fresh.fit(items)
	return fresh
}

// WithLeaves returns a copy of a tree without widths, in which each leaf has the box that boxOf gives for its node. It
// shares t's order.
func (t *Tree) WithLeaves(boxOf func(node uint32) Box) Tree {
	fresh := Tree{Nodes: slices.Clone(t.Nodes), Order: t.Order}
	fresh.fitLeaves(func(node uint32) { fresh.Nodes[node].Box = boxOf(node) })
	return fresh
}

// RefittedAt is Refitted for when only the items that contained one of the points have changed. It also returns, in
// order, the leaves that may hold such an item. It reorders the points.
func (t *Tree) RefittedAt(points []mgl32.Vec3, items Items) (fresh Tree, leaves []Subtree) {
	fresh = Tree{Nodes: slices.Clone(t.Nodes), Order: t.Order, widths: slices.Clone(t.widths)}
	var descend func(s Subtree, points []mgl32.Vec3)
	descend = func(s Subtree, points []mgl32.Vec3) {
		held := 0
		for i := range points {
			if t.Nodes[s.Node].Holds(&points[i]) {
				points[held], points[i] = points[i], points[held]
				held++
			}
		}
		switch {
		case held == 0:
		case t.IsLeaf(s):
			fresh.fitLeaf(s.Node, items)
			leaves = append(leaves, s)
		default:
			left, right := t.Children(s)
			descend(left, points[:held])
			descend(right, points[:held])
			fresh.join(s.Node)
		}
	}
	if len(t.Nodes) > 0 {
		descend(t.Root(), points)
	}
	return fresh, leaves
}

// FitBelow fits the boxes below the root of a subtree round their items, in place.
func (t *Tree) FitBelow(s Subtree, items Items) {
	if t.IsLeaf(s) {
		return
	}
	left, right := t.Children(s)
	for _, child := range [2]Subtree{left, right} {
		t.FitBelow(child, items)
		if t.IsLeaf(child) {
			t.fitLeaf(child.Node, items)
		} else {
			t.join(child.Node)
		}
	}
}
