package cull

import (
	"iter"
	"slices"

	"github.com/vkpick/vkpick/internal/host/walk"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A query's sets may leave only some of the objects in a block. If those are many, the device still takes the block,
// with exceptions that hide the rest. Otherwise the host walks on to each.
const (
	// An object costs the host about as much as hostCost cost the device.
	hostCost = 8
	// fewestInBlock is the fewest objects that are worth a block, where the sets leave others out.
	fewestInBlock = 4
	// mostExcepted is more than any ordinal that an exception can name.
	mostExcepted = 1 << 30
)

// takesBlock reports whether the device should take a subtree that is small enough to be a block.
func (c *Culler) takesBlock(l walk.Level, sub spatial.Subtree) bool {
	if c.Kept[l] == nil {
		return true
	}
	whole := c.Kept[l].Whole().Count(sub)
	if l == walk.Parts || l == walk.Placements && c.Stage.Ordinals() > mostExcepted { // no exception can name these
		return whole == sub.Len() && whole >= fewestInBlock
	}
	return whole >= fewestInBlock && whole*hostCost >= sub.Len()
}

// notWhole yields the items of a subtree that the sets do not leave whole, and whether they leave anything of each.
func (c *Culler) notWhole(l walk.Level, sub spatial.Subtree) iter.Seq2[uint32, bool] {
	kept, order := c.Kept[l], c.Spaces[l].Tree.Order
	return func(yield func(uint32, bool) bool) {
		position := sub.First
		yieldUpTo := func(end uint32) bool {
			for position < end && yield(order[position], kept.Has(position)) {
				position++
			}
			return position == end
		}
		for run := range kept.Whole().In(sub) {
			if !yieldUpTo(run.First) {
				return
			}
			position = run.End
		}
		yieldUpTo(sub.End)
	}
}

// closeExceptions makes a list of the words of c.excepted from first on. It returns the list's index in c.exceptions,
// or -1 if there are none.
func (c *Culler) closeExceptions(first int) int {
	if len(c.excepted) == first {
		return -1
	}
	slices.Sort(c.excepted[first:])
	c.exceptions = append(c.exceptions, exceptions{first: first, end: len(c.excepted)})
	return len(c.exceptions) - 1
}

// withExceptions returns the index of a context that is like another, but for its exceptions.
func (c *Culler) withExceptions(index, list int) int {
	if c.contexts[index].exceptions == list {
		return index
	}
	c.contexts = append(c.contexts, c.contexts[index])
	c.contexts[len(c.contexts)-1].exceptions = list
	return len(c.contexts) - 1
}
