package displaylist

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/scene"
)

var errClosed = errors.New("the display is closed")

type viewPinner = stage.ViewPinner

// A Display is a network unfolded from one segment into a scene: a node for each call, and below
// it one for each primitive. Any query of the scene finds them, and sees every earlier edit.
// The nodes are the display's to edit, but their paths can be bound, masked, keyed and hidden.
type Display struct {
	viewPinner
	network *Network
	scene   *scene.Scene
	picking sync.Mutex // keeps the view from changing during a pick

	top               *visit
	visits            map[*scene.Node]*visit
	callsOf           map[*Segment]map[*visit]struct{} // the calls of each segment
	pickable, visible Filter
	view              scene.View
	evaluator         evaluator // of the last walk
	viewTests         viewTests

	// What has changed since the last walk:
	edits           map[*Segment]span
	stale, filtered bool

	closed bool
}

// Show unfolds the network from a segment under the root of a scene.
func (n *Network) Show(s *scene.Scene, segment int) (*Display, error) {
	n.mu.Lock()
	defer n.mu.Unlock()
	root := n.segments[segment]
	switch {
	case s == nil:
		return nil, fmt.Errorf("segment %d: the scene is nil", segment)
	case root == nil || !root.exists:
		return nil, fmt.Errorf("segment %d: %w", segment, ErrNoSegment)
	}
	node, err := s.Add(scene.Spec{Name: root.nodeName()})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", root.title(), err)
	}
	d := &Display{
		network: n, scene: s, top: &visit{segment: root, node: node, name: root.name},
		visits: map[*scene.Node]*visit{}, callsOf: map[*Segment]map[*visit]struct{}{}, edits: map[*Segment]span{},
	}
	d.viewPinner = stage.NewViewPinner(d.pinView)
	d.addCall(d.top)
	if err := d.walk(); err != nil {
		return nil, errors.Join(err, node.Remove())
	}
	n.displays = append(n.displays, d)
	return d, nil
}

// Close takes the display's nodes out of the scene. On nil it does nothing.
func (d *Display) Close() error {
	if d == nil {
		return nil
	}
	d.network.mu.Lock()
	defer d.network.mu.Unlock()
	if d.closed {
		return nil
	}
	d.closed = true
	d.visits = nil
	d.callsOf = nil
	d.viewTests = viewTests{}
	d.top.children = nil
	d.top.dirtyChildren = nil
	d.network.displays = slices.DeleteFunc(d.network.displays, func(other *Display) bool { return other == d })
	return d.top.node.Remove()
}

// Scene returns the scene that the display is in.
func (d *Display) Scene() *scene.Scene { return d.scene }

// Node returns the node above all of the display's. Its transform is the user's to set.
func (d *Display) Node() *scene.Node { return d.top.node }

// SetPickFilter makes the primitives that a filter acts on unpickable. They hide nothing.
func (d *Display) SetPickFilter(f Filter) { d.setFilter(&d.pickable, f) }

// SetInvisibilityFilter hides the primitives that a filter acts on, from drawing and picking.
func (d *Display) SetInvisibilityFilter(f Filter) { d.setFilter(&d.visible, f) }

func (d *Display) setFilter(slot *Filter, f Filter) {
	d.network.mu.Lock()
	defer d.network.mu.Unlock()
	*slot = f.sorted()
	d.filtered = true
	d.changed()
}

// SetView sets the view that [Prune] and [Cull] are evaluated in. Picking from the display sets it
// too; other queries and drawing use the latest.
func (d *Display) SetView(v scene.View) {
	d.network.mu.Lock()
	defer d.network.mu.Unlock()
	if d.viewTests.len() > 0 && !d.evaluator.matches(v, d.top.node.Transform()) {
		d.changed()
	}
	d.view = v
}

// changed queues a walk of the network before the scene's next query.
func (d *Display) changed() {
	if !d.stale && !d.closed {
		d.stale = true
		d.scene.Defer(d.update)
	}
}

func (d *Display) update() error {
	d.network.mu.Lock()
	defer d.network.mu.Unlock()
	d.stale = false
	if d.closed {
		return nil
	}
	return d.walk()
}

// A Row is one level of a pick path. It locates a call or, in the last row, the primitive.
type Row struct {
	Segment int
	// Label is the nearest label before the element in its segment, or 0. Offset is the distance
	// from that label, or from position 0.
	Label, Offset int
	// Position is the element's own. Labels may repeat, but it cannot.
	Position int
}

// String returns the row as (segment,label,offset).
func (r Row) String() string { return fmt.Sprintf("(%d,%d,%d)", r.Segment, r.Label, r.Offset) }

// Rows returns the pick path, root first, of a scene path, as of the scene's last query.
// It is empty unless the path leads to one of the display's primitives or calls.
func (d *Display) Rows(p scene.Path) []Row {
	d.network.mu.RLock()
	defer d.network.mu.RUnlock()
	return d.visits[p.Node()].rows()
}

func (v *visit) rows() []Row {
	var rows []Row
	for ; v != nil && v.parent != nil; v = v.parent {
		rows = append(rows, v.row)
	}
	slices.Reverse(rows)
	return rows
}

// pinView sets the view and runs pick. Other picks wait, so that none changes the view meanwhile.
func (d *Display) pinView(v stage.View, pick func() error) error {
	d.picking.Lock()
	defer d.picking.Unlock()
	if err := d.check(); err != nil {
		return err
	}
	d.SetView(scene.View(v))
	return pick()
}

func (d *Display) check() error {
	d.network.mu.RLock()
	defer d.network.mu.RUnlock()
	s := d.top.segment
	switch {
	case d.closed:
		return fmt.Errorf("%s: %w", s.title(), errClosed)
	case !s.exists:
		return fmt.Errorf("%s: %w", s.title(), ErrNoSegment)
	}
	return nil
}
