package stage

import (
	"cmp"
	"iter"
	"math"
	"sync/atomic"

	"github.com/vkpick/vkpick/internal/model/bitset"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A Kept says what a [Scope] leaves of the items of one tree, by their positions there. A nil Kept leaves all of them.
type Kept struct {
	some    spatial.Runs            // the items of which anything is there
	whole   spatial.Runs            // those of which all is
	lacking int                     // how many items are not there
	boxes   map[uint32]*spatial.Box // by node, fitted to the items that are there; nil unless those are few
}

var everywhere = spatial.Runs{{End: math.MaxUint32}}

// Some returns the positions of the items of which anything is there.
func (k *Kept) Some() spatial.Runs {
	if k == nil {
		return everywhere
	}
	return k.some
}

// Whole returns the positions of the items of which all is there.
func (k *Kept) Whole() spatial.Runs {
	if k == nil {
		return everywhere
	}
	return k.whole
}

// Meets reports whether anything of a subtree is there.
func (k *Kept) Meets(s spatial.Subtree) bool { return k == nil || k.some.Meet(s) }

// Box returns bounds on what is there of a subtree, given its own. It returns nil if nothing is.
func (k *Kept) Box(s spatial.Subtree, own *spatial.Box) *spatial.Box {
	switch {
	case k == nil:
		return own
	case k.boxes != nil && s.Len() > InstancesPerLeaf:
		return k.boxes[s.Node]
	case k.some.Meet(s):
		return own
	}
	return nil
}

// fitIfFew fits the boxes of a tree to its items that are there, if those are few. The tree's own boxes are then far
// too large, and would draw every ray and ball down to the leaves.
func (k *Kept) fitIfFew(t *spatial.Tree) *Kept {
	const few = 8 // at most one in so many
	if k != nil && few*k.some.Count(t.Root()) <= len(t.Order) {
		k.boxes = map[uint32]*spatial.Box{}
		k.fit(t, t.Root())
	}
	return k
}

func (k *Kept) fit(t *spatial.Tree, s spatial.Subtree) (box *spatial.Box) {
	switch {
	case !k.some.Meet(s):
		return nil
	case t.IsLeaf(s):
		box = &t.Nodes[s.Node].Box
	default:
		left, right := t.Children(s)
		box = joined(k.fit(t, left), k.fit(t, right))
	}
	if s.Len() > InstancesPerLeaf {
		k.boxes[s.Node] = box
	}
	return box
}

// joined returns the box round two, either of which may be nil.
func joined(a, b *spatial.Box) *spatial.Box {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	both := *a
	both.Join(b)
	return &both
}

// Has reports whether anything of the item at a position is there.
func (k *Kept) Has(position uint32) bool { return k == nil || k.some.Has(position) }

// NearlyAll reports whether so few of the items are lacking that a walk gains nothing by asking at each node.
func (k *Kept) NearlyAll() bool {
	const few = 64
	return k == nil || k.lacking <= few
}

// In yields the runs of a subtree of whose items anything is there.
func (k *Kept) In(s spatial.Subtree) iter.Seq[spatial.Subtree] { return k.Some().In(s) }

// A share says how much of something is there.
type share uint8

const (
	nothing share = iota
	partly
	wholly
)

// A keeper makes a Kept.
type keeper struct {
	items       int
	some, whole *bitset.Set
}

// newKeeper starts with the same share for each of a tree's items.
func newKeeper(t *spatial.Tree, usual share) keeper {
	k := keeper{len(t.Order), new(bitset.Set), new(bitset.Set)}
	k.setRun(0, k.items, usual)
	return k
}

func (k keeper) set(position uint32, s share) { k.setRun(int(position), 1, s) }

func (k keeper) setRun(first, count int, s share) {
	edit := func(positions *bitset.Set, there bool) {
		if there {
			positions.EditRun(bitset.Union, first, count)
		} else {
			positions.EditRun(bitset.Difference, first, count)
		}
	}
	edit(k.some, s != nothing)
	edit(k.whole, s == wholly)
}

func (k keeper) done() *Kept {
	all := spatial.Subtree{End: uint32(k.items)}
	kept := &Kept{some: runsOf(k.some), whole: runsOf(k.whole)}
	if kept.whole.Hold(all) {
		return nil
	}
	kept.lacking = k.items - kept.some.Count(all)
	return kept
}

func runsOf(positions *bitset.Set) (runs spatial.Runs) {
	for first, count := range positions.Runs() {
		runs = append(runs, spatial.Run{First: uint32(first), End: uint32(first + count)})
	}
	return runs
}

// An inverse caches the position of each item of a tree. It is safe for concurrent use.
type inverse struct{ known atomic.Pointer[inverted] }

type inverted struct {
	order     *uint32 // the start of the tree's Order; a rebuilt tree has another
	positions []uint32
}

// of returns the position of each item of a tree that is not empty.
func (v *inverse) of(t *spatial.Tree) []uint32 {
	if known := v.known.Load(); known != nil && known.order == &t.Order[0] {
		return known.positions
	}
	positions := make([]uint32, len(t.Order))
	for position, item := range t.Order {
		positions[item] = uint32(position)
	}
	v.known.Store(&inverted{&t.Order[0], positions})
	return positions
}
