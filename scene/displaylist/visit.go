package displaylist

import (
	"cmp"
	"errors"
	"strconv"

	"github.com/vkpick/vkpick/scene"
)

// A visit is one call or primitive as a walk has reached it, with its node. One that a later walk
// passes by is hidden and kept, so that its path is the same when it comes back.
type visit struct {
	parent *visit
	entry  *entry
	node   *scene.Node
	row    Row
	hidden bool

	// Of a call:
	segment  *Segment
	name     string
	children []*visit // in the order of their entries

	// Of a primitive:
	look  *look
	order int
}

func (s *Segment) nodeName() string { return cmp.Or(s.name, strconv.Itoa(s.id)) }

func (v *visit) rename() error {
	if v.name == v.segment.name {
		return nil
	}
	v.name = v.segment.name
	return v.node.SetName(v.segment.nodeName())
}

func (v *visit) hide(hidden bool) error {
	if hidden == v.hidden {
		return nil
	}
	if v.hidden = hidden; hidden {
		return v.node.SetStatus(scene.HideSubtree)
	}
	return v.node.SetStatus(scene.Active)
}

// siblings pairs the entries of a segment with the children that the last walk left. Entries
// never change their order, so one pass over both will do.
type siblings struct {
	walker    *walker
	parent    *visit
	old, kept []*visit
}

// match returns the child of the next call or primitive, or nil if it has none yet.
func (c *siblings) match(e *entry, row Row) *visit {
	for len(c.old) > 0 && c.old[0].entry.deleted {
		c.walker.fail(c.parent.segment, row, c.drop(c.old[0]))
		c.old = c.old[1:]
	}
	if len(c.old) == 0 || c.old[0].entry != e {
		return nil
	}
	v := c.old[0]
	v.row, c.old, c.kept = row, c.old[1:], append(c.kept, v)
	return v
}

func (c *siblings) add(v *visit, e *entry, row Row, spec scene.Spec) (err error) {
	if v.node, err = c.parent.node.Add(spec); err != nil {
		return err
	}
	v.parent, v.entry, v.row = c.parent, e, row
	c.walker.visits[v.node], c.kept = v, append(c.kept, v)
	return nil
}

func (c *siblings) drop(v *visit) error {
	c.forget(v)
	if err := v.node.Remove(); !errors.Is(err, scene.ErrRemoved) {
		return err
	}
	return nil
}

func (c *siblings) forget(v *visit) {
	delete(c.walker.visits, v.node)
	for _, child := range v.children {
		c.forget(child)
	}
}

// finish deals with the children that the walk has not reached.
func (c *siblings) finish(row Row) {
	for _, v := range c.old {
		if v.entry.deleted {
			c.walker.fail(c.parent.segment, row, c.drop(v))
		} else {
			c.walker.fail(c.parent.segment, row, v.hide(true))
			c.kept = append(c.kept, v)
		}
	}
	c.parent.children = c.kept
}
