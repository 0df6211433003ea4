package displaylist

import (
	"cmp"
	"fmt"
	"slices"
)

// A checkpoint is the walk's state just before an entry. From equal checkpoints, the same entries have the same
// effect.
type checkpoint struct {
	state  *state
	row    Row
	picked bool // a pick gets this far
}

// A cursor pairs the entries of a segment with the visits that the last walk made for one call of it. Entries never
// change their order, so one pass over both will do.
type cursor struct {
	*walker
	call   *visit
	row    Row
	picked bool

	// The call's children from first to next are to be replaced by fresh.
	first, next int
	fresh       []*visit
}

// child returns the visit of the entry at the cursor, which may be new.
func (c *cursor) child(e *entry) *visit {
	old := c.call.children
	for ; c.next < len(old) && old[c.next].entry.deleted; c.next++ {
		c.fail(c.drop(old[c.next]))
	}
	if c.next < len(old) && old[c.next].entry == e {
		c.next++
		return old[c.next-1]
	}
	return &visit{parent: c.call, entry: e, segment: e.callee}
}

// commit writes the children so far back to the call, and leaves next just after them.
func (c *cursor) commit() {
	v := c.call
	v.reached = max(v.reached, c.next) + len(c.fresh) - (c.next - c.first)
	v.children = slices.Replace(v.children, c.first, c.next, c.fresh...)
	c.first += len(c.fresh)
	c.next = c.first
	c.fresh = c.fresh[:0]
}

// arrive saves a checkpoint at a child, and reports whether it equals that of the last walk.
func (c *cursor) arrive(v *visit) bool {
	last := v.checkpoint
	same := last.state != nil && c.equal(last.state)
	if same {
		c.state = *last.state
		c.saved = last.state
	}
	v.checkpoint = checkpoint{c.save(), c.row, c.picked}
	c.fresh = append(c.fresh, v)
	return same && last == v.checkpoint && !c.filtered
}

// skip starts at a child whose checkpoint is unchanged, and jumps to the last child before the next change, which it
// returns. If there is no change ahead, it ends the segment and returns nil.
func (c *cursor) skip(from *visit) *visit {
	v := c.call
	entries := len(c.call.segment.entries)
	edit, edited := c.edits[v.segment]
	for len(v.dirtyChildren) > 0 && (!v.dirtyChildren[0].dirty || v.dirtyChildren[0].entry.deleted) {
		v.dirtyChildren = v.dirtyChildren[1:]
	}
	last := entries + 1 // the position up to which nothing has changed
	if len(v.dirtyChildren) > 0 {
		last = v.dirtyChildren[0].row.Position
	}
	if edited && c.row.Position <= max(entries-edit.tail, edit.head) {
		last = min(last, edit.head)
	}
	if last <= c.row.Position {
		return from
	}
	c.commit()
	if last > entries {
		c.state = *v.after
		return nil
	}
	ahead, _ := slices.BinarySearchFunc(v.children[c.next:v.reached], last+1, func(child *visit, position int) int {
		return cmp.Compare(child.row.Position, position)
	})
	c.next += ahead
	c.first = c.next
	to := v.children[c.next-1]
	c.state = *to.state
	c.saved = to.state
	c.row = to.row
	c.picked = to.picked
	return to
}

// finish ends the segment at the cursor. Children beyond it are hidden, or dropped if their entries are deleted.
func (c *cursor) finish() {
	c.commit()
	v := c.call
	beyond := slices.DeleteFunc(v.children[c.next:], func(child *visit) bool {
		if child.entry.deleted {
			c.fail(c.drop(child))
			return true
		}
		c.resetUnreached(child)
		c.fail(child.hide(true))
		return false
	})
	v.children = v.children[:c.next+len(beyond)]
	v.reached = c.next
	v.after = c.save()
}

func (c *cursor) fail(err error) {
	if err != nil && c.err == nil {
		c.err = fmt.Errorf("%s: position %d: %w", c.call.segment.title(), c.row.Position, err)
	}
}
