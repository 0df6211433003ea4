package walk

import (
	"math"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// Missed is the gap to a node that a probe does not reach.
const Missed = math.MaxFloat64

// A Node is a subtree with its box, which is not empty. One instance of a leaf is a node too.
type Node struct {
	spatial.Subtree
	Box *spatial.Box
	// Width is that of the widest line or point below, in pixels. Among primitives it is 0: ask the piece.
	Width float64
	// Gap is what the probe's Gap returned.
	Gap float64
}

// stopped reports whether the probe has no more use for the tree of a level.
func (w *Walker) stopped(l Level) bool { return w.Done || w.ObjectDone && l >= Parts }

func (w *Walker) search(l Level, t *spatial.Tree) {
	if len(t.Nodes) == 0 {
		return
	}
	w.Kept[l] = nil
	if w.Filter.Scope != nil {
		w.Kept[l] = w.keptAt(l)
	}
	if w.Kept[l].Meets(t.Root()) && w.Probe.Enter(l, t) {
		w.descend(l, t, w.measure(l, t, t.Root(), &t.Nodes[0].Box))
	}
}

// keptAt returns what the filter's sets leave of the current tree of a level.
func (w *Walker) keptAt(l Level) *stage.Kept {
	switch scope, p := w.Filter.Scope, w.Placement; l {
	case Placements:
		return scope.Placements(w.Index)
	case Instances:
		return scope.Instances(p)
	case Parts:
		return scope.Parts(stage.NewRef(p.Tag, w.Instance), w.Source.Mesh)
	default:
		return scope.Primitives(stage.NewRef(p.Tag, w.Instance), p.FeatureIDs, &w.Piece)
	}
}

// measure asks the probe for the gap to a subtree.
func (w *Walker) measure(l Level, t *spatial.Tree, sub spatial.Subtree, box *spatial.Box) Node {
	n := Node{Subtree: sub, Box: w.Kept[l].Box(sub, box), Width: t.Width(sub.Node), Gap: Missed}
	if l == Instances {
		n.Width = float64(w.Placement.Width())
	}
	if n.Box != nil && !n.Box.Empty() && w.masks[l].Meets(sub.Node, w.maskBits) {
		n.Gap = w.Probe.Gap(l, n)
	}
	return n
}

func (w *Walker) opens(l Level, n Node) bool {
	if n.Gap == Missed {
		return false
	}
	if w.Stop != nil && w.Stop.Stopped() {
		w.Done = true
	}
	return !w.stopped(l) && w.Probe.Opens(l, n)
}

// descend visits the leaves below a node, the nearer child first.
func (w *Walker) descend(l Level, t *spatial.Tree, n Node) {
	if !w.opens(l, n) {
		return
	}
	if l == Primitives {
		w.Clusters.Reach(n.Node)
	}
	if t.IsLeaf(n.Subtree) {
		w.Leaf(l, t, n)
		return
	}
	left, right := t.Children(n.Subtree)
	first := w.measure(l, t, left, &t.Nodes[left.Node].Box)
	second := w.measure(l, t, right, &t.Nodes[right.Node].Box)
	if first.Gap > second.Gap {
		first, second = second, first
	}
	w.descend(l, t, first)
	w.descend(l, t, second)
}

// Leaf goes on into the items of a leaf. A probe that descends a tree by itself calls it too.
func (w *Walker) Leaf(l Level, t *spatial.Tree, leaf Node) {
	switch l {
	case Placements:
		w.Place(w.Index.Placements[t.Order[leaf.First]])
	case Pivots:
		w.Object(w.pivots.Object(t.Order[leaf.First]))
	case Instances:
		if w.Placement.LentInstances() == nil {
			w.instances(t, leaf.Subtree)
		} else if probe, ok := w.Probe.(UnseenProbe); ok {
			w.Instance = -1
			probe.PassUnseen(leaf.Gap)
		}
	case Parts:
		w.Part(int(t.Order[leaf.First]))
	default:
		w.primitives(leaf)
	}
}

// primitives has the probe test what is there of a leaf.
func (w *Walker) primitives(leaf Node) {
	kept := w.Kept[Primitives]
	if kept == nil {
		w.Probe.Test(leaf)
		return
	}
	for leaf.Subtree = range kept.In(leaf.Subtree) {
		w.Probe.Test(leaf)
	}
}

// instances visits those of a leaf's instances whose own boxes the probe opens, the nearest first. A box is far cheaper
// to test than an object is to start on. All are measured first, so that their cache misses overlap.
func (w *Walker) instances(t *spatial.Tree, leaf spatial.Subtree) {
	var nodes [stage.InstancesPerLeaf]Node
	p, items := w.Placement, t.Items(leaf)
	p.Instances.Prefetch(items)
	for i := range items {
		position := leaf.First + uint32(i)
		p.Instances.SetBox(&w.boxes[i], items[i])
		nodes[i] = w.measure(Instances, t, spatial.Subtree{Node: leaf.Node, First: position, End: position + 1}, &w.boxes[i])
	}
	for range items {
		next := &nodes[0]
		for i := range items {
			if nodes[i].Gap < next.Gap {
				next = &nodes[i]
			}
		}
		if next.Gap == Missed {
			return
		}
		if w.opens(Instances, *next) {
			w.Object(p, int(t.Order[next.First]))
		}
		next.Gap = Missed
	}
}
