package geom

import (
	"sync/atomic"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A set's hierarchy is quick to build and small, but its leaves are long and overlap. So a small subtree that rays keep
// coming to gets a finer tree beside it, once they have spent about as long there as that takes to build.
const (
	// RefinedSize is the most primitives in such a subtree.
	RefinedSize = 512
	// refinedLeaf is the most in a leaf of the finer tree.
	refinedLeaf = 4
	// testsToRefine is how many tests, for each primitive of the subtree, pay for the finer tree.
	testsToRefine = 32
	// A subtree that may be refined, if it is not the whole tree, has at least nodesPerRefinement nodes. So its first
	// node, divided by that, is a number that no other has.
	nodesPerRefinement = 8
)

// A Refinement is the finer tree of one subtree, or the count that leads to it.
type Refinement struct {
	tree  atomic.Pointer[spatial.Tree]
	tests atomic.Int64
}

// Refinement returns that of a largest subtree with at most RefinedSize triangles, or nil if it is too small to gain.
func (c *Clusters) Refinement(sub spatial.Subtree) *Refinement {
	if sub.Node == 0 {
		return &c.refinedRoot
	}
	if sub.Len() <= nodesPerRefinement/2*clusterSize[3] {
		return nil
	}
	all := c.refinements.Load()
	if all == nil {
		c.refinements.CompareAndSwap(nil, new(make([]Refinement, len(c.Nodes)/nodesPerRefinement+1)))
		all = c.refinements.Load()
	}
	return &(*all)[sub.Node/nodesPerRefinement]
}

// Tree returns the finer tree, or nil. Its items are positions in the set's hierarchy.
func (r *Refinement) Tree() *spatial.Tree {
	if r == nil {
		return nil
	}
	return r.tree.Load()
}

// Spend notes that a ray has tested some triangles of the subtree of a set. It builds the finer tree when that is due.
func (r *Refinement) Spend(tests int, s *Set, sub spatial.Subtree) {
	if r == nil || sub.Len() <= refinedLeaf {
		return
	}
	due, spent := int64(testsToRefine*sub.Len()), r.tests.Add(int64(tests))
	if spent < due || spent-int64(tests) >= due { // only the ray that passes the mark builds it
		return
	}
	prims := s.Clusters().Items(sub)
	boxes := make([]spatial.Box, len(prims))
	for i := range prims {
		boxes[i] = s.Box(prims[i : i+1])
	}
	t := spatial.SAHOf(boxes, refinedLeaf)
	for i := range t.Order {
		t.Order[i] += sub.First
	}
	r.tree.Store(&t)
}
