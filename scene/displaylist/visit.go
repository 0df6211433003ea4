package displaylist

import (
	"cmp"
	"errors"
	"strconv"

	"github.com/vkpick/vkpick/scene"
)

// A visit is one call, primitive or conditional return that a walk has reached. If a later walk does not reach it, it
// is hidden and kept, so that its path is the same when it comes back.
type visit struct {
	parent *visit
	entry  *entry
	node   *scene.Node // nil for a return, and for a call until it is taken
	status scene.Status

	checkpoint     // its state is nil if the last walk did not get here
	viewTest   int // its slot in Display.viewTests plus 1, or 0
	dirty      bool

	// Of a call:
	segment       *Segment
	name          string
	children      []*visit // in the order of their entries
	reached       int      // how many of them the last walk got to
	dirtyChildren []*visit // the children that the next walk must not skip
	after         *state   // as the segment left it

	// Of a primitive:
	appearance *appearance
}

// markDirty keeps the next walk from skipping a visit or its ancestors, unless the last walk did not reach it.
func (v *visit) markDirty() {
	for ; v.parent != nil && v.state != nil && !v.dirty; v = v.parent {
		v.dirty = true
		v.parent.dirtyChildren = append(v.parent.dirtyChildren, v)
	}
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
	if hidden {
		return v.setStatus(scene.HideSubtree)
	}
	return v.setStatus(scene.Active)
}

func (v *visit) setStatus(status scene.Status) error {
	if status == v.status || v.node == nil {
		return nil
	}
	v.status = status
	return v.node.SetStatus(status)
}

// addNode gives a visit its node.
func (d *Display) addNode(v *visit, spec scene.Spec) error {
	node, err := v.parent.node.Add(spec)
	if err != nil {
		return err
	}
	v.node = node
	d.visits[node] = v
	d.addCall(v)
	return nil
}

// addCall records a call under its segment, so that edits of the segment can find it.
func (d *Display) addCall(v *visit) {
	if v.segment == nil {
		return
	}
	if d.callsOf[v.segment] == nil {
		d.callsOf[v.segment] = map[*visit]struct{}{}
	}
	d.callsOf[v.segment][v] = struct{}{}
}

// drop takes away the visit of a deleted entry.
func (d *Display) drop(v *visit) error {
	d.forget(v)
	if v.node == nil {
		return nil
	}
	if err := v.node.Remove(); !errors.Is(err, scene.ErrRemoved) {
		return err
	}
	return nil
}

func (d *Display) forget(v *visit) {
	d.viewTests.drop(v)
	delete(d.visits, v.node)
	delete(d.callsOf[v.segment], v)
	if len(d.callsOf[v.segment]) == 0 {
		delete(d.callsOf, v.segment)
	}
	for _, child := range v.children {
		d.forget(child)
	}
}

// resetUnreached clears the saved state of a visit that the walk has not reached, and of all below it.
func (d *Display) resetUnreached(v *visit) {
	d.viewTests.drop(v)
	v.state = nil
	v.dirty = false
	d.resetChildren(v)
}

// resetChildren clears the saved state below a call that the walk has not entered.
func (d *Display) resetChildren(v *visit) {
	for _, child := range v.children[:v.reached] {
		d.resetUnreached(child)
	}
	v.reached = 0
	v.dirtyChildren = nil
}
