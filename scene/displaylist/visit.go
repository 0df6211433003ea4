package displaylist

import (
	"cmp"
	"errors"
	"strconv"

	"github.com/vkpick/vkpick/scene"
)

// A visit is one call, primitive or conditional return as a walk has reached it. One that a later
// walk passes by is hidden and kept, so that its path is the same when it comes back.
type visit struct {
	parent *visit
	entry  *entry
	node   *scene.Node // nil for a return, and for a call until it is taken
	hidden bool

	checkpoint     // its state is nil if the last walk did not get here
	test       int // its place in Display.tests, counted from 1
	isMarked   bool

	// Of a call:
	segment  *Segment
	name     string
	children []*visit // in the order of their entries
	reached  int      // how many of them the last walk got to
	marked   []*visit // those of them that the next walk must not skip
	after    *state   // as the segment left it

	// Of a primitive:
	look  *look
	order int
}

// mark has the next walk come to a visit, unless the last one did not.
func (v *visit) mark() {
	for ; v.parent != nil && v.state != nil && !v.isMarked; v = v.parent {
		v.isMarked, v.parent.marked = true, append(v.parent.marked, v)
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
	if hidden == v.hidden || v.node == nil {
		return nil
	}
	if v.hidden = hidden; hidden {
		return v.node.SetStatus(scene.HideSubtree)
	}
	return v.node.SetStatus(scene.Active)
}

// addNode gives a visit its node.
func (d *Display) addNode(v *visit, spec scene.Spec) (err error) {
	if v.node, err = v.parent.node.Add(spec); err == nil {
		d.visits[v.node] = v
		d.remember(v)
	}
	return err
}

// remember lets edits of a segment find a call of it.
func (d *Display) remember(v *visit) {
	if v.segment == nil {
		return
	}
	if d.runs[v.segment] == nil {
		d.runs[v.segment] = map[*visit]struct{}{}
	}
	d.runs[v.segment][v] = struct{}{}
}

// drop takes away the visit of a deleted entry.
func (d *Display) drop(v *visit) error {
	if d.forget(v); v.node == nil {
		return nil
	}
	if err := v.node.Remove(); !errors.Is(err, scene.ErrRemoved) {
		return err
	}
	return nil
}

func (d *Display) forget(v *visit) {
	d.dropTest(v)
	delete(d.visits, v.node)
	if delete(d.runs[v.segment], v); len(d.runs[v.segment]) == 0 {
		delete(d.runs, v.segment)
	}
	for _, child := range v.children {
		d.forget(child)
	}
}

// passBy notes that a walk has not got to a visit.
func (d *Display) passBy(v *visit) {
	d.dropTest(v)
	v.state, v.isMarked = nil, false
	d.passOver(v)
}

// passOver notes that a walk has not entered a call.
func (d *Display) passOver(v *visit) {
	for _, child := range v.children[:v.reached] {
		d.passBy(child)
	}
	v.reached, v.marked = 0, nil
}
