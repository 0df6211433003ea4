package walk

import (
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A grower gives the boxes of a tree of pivots the room that its objects take in one view.
type grower struct {
	scale   spatial.Row      // stage.ScreenScale, negated, in the coordinates of the tree
	reaches [2]spatial.Box   // as stage.PivotIndex gives them
	boxes   [][2]spatial.Box // of the two children at each depth
}

// searchPivots goes through the objects that follow a view. The probe is shown boxes that hold them in this view.
func (w *Walker) searchPivots(x *stage.PivotIndex) {
	w.pivots = x
	w.setFrame(Pivots, &x.Origin)
	w.setMasks(Pivots, x.Masks)
	if x.Sized() {
		w.grower.scale = stage.ScreenScale(w.View).After(new(spatial.Translation(x.Origin))).Times(-1)
		w.grower.reaches = x.Reaches(w.View)
	}
	if w.Probe.Enter(Pivots, &x.Tree) {
		root := Node{Subtree: x.Tree.Root()}
		w.measurePivots(&root, 0, 0)
		w.descendPivots(&root, 1)
	}
}

// measurePivots fills in a node whose Subtree is set, and which is one of the two children at a depth.
func (w *Walker) measurePivots(n *Node, depth, child int) {
	t := &w.pivots.Tree
	n.Box, n.Width, n.Gap = &t.Nodes[n.Node].Box, float64(w.pivots.Width), Missed
	if n.Box.Empty() || !w.masks[Pivots].Meets(n.Node, w.maskBits) {
		return
	}
	if onScreen := t.Width(n.Node); onScreen > 0 {
		n.Box = w.grower.grow(n.Box, &w.grower.reaches[w.pivots.Reach(n.Node)], onScreen, depth, child)
	}
	n.Gap = w.Probe.Gap(Pivots, *n)
}

// grow returns a box with room round it for a radius on screen. It lasts until the next at its depth and side.
func (g *grower) grow(box, reach *spatial.Box, onScreen float64, depth, child int) *spatial.Box {
	margin := -onScreen * box.Least(&g.scale)
	if !(margin > 0) { // all of it is behind the eye
		return box
	}
	for depth >= len(g.boxes) {
		g.boxes = append(g.boxes, make([][2]spatial.Box, 32)...)
	}
	grown, m := &g.boxes[depth][child], float32(stage.LargestBall)
	if margin < stage.LargestBall {
		m = float32(margin)
	}
	for i := range 3 {
		grown.Min[i], grown.Max[i] = box.Min[i]+m*reach.Min[i], box.Max[i]+m*reach.Max[i]
	}
	return grown
}

// descendPivots is descend for a tree of pivots. The node's children are at a depth.
func (w *Walker) descendPivots(n *Node, depth int) {
	switch t := &w.pivots.Tree; {
	case n.Gap == Missed || !w.opens(Pivots, *n):
	case t.IsLeaf(n.Subtree):
		w.Leaf(Pivots, t, *n)
	default:
		var children [2]Node
		first, second := &children[0], &children[1]
		first.Subtree, second.Subtree = t.Children(n.Subtree)
		w.measurePivots(first, depth, 0)
		w.measurePivots(second, depth, 1)
		if first.Gap > second.Gap {
			first, second = second, first
		}
		w.descendPivots(first, depth+1)
		w.descendPivots(second, depth+1)
	}
}
