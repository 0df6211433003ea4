package displaylist

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"
	"slices"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/scene"
)

// A walker runs a network as it would be drawn, and edits the display's nodes wherever they differ from what it
// finds. It also tracks what a pick would skip. Wherever its state equals that of the last walk, it jumps to the next
// change.
type walker struct {
	*Display
	state
	saved         *state // the latest copy of the state, which visits share
	coloredMeshes map[coloredMesh]*scene.Mesh
	err           error // the first fault; the walk goes on without its element
}

func (d *Display) walk() error {
	if err := d.top.rename(); err != nil {
		return fmt.Errorf("%s: %w", d.top.segment.title(), err)
	}
	d.retest()
	for s := range d.edits {
		for v := range d.callsOf[s] {
			v.markDirty()
		}
	}
	w := walker{Display: d, coloredMeshes: map[coloredMesh]*scene.Mesh{}}
	w.matrix = spatial.Identity()
	w.color = color.NRGBA{R: 255, G: 255, B: 255, A: 255}
	w.run(d.top, true)
	d.filtered = false
	d.edits = map[*Segment]span{}
	return w.err
}

func (w *walker) save() *state {
	if w.saved == nil || !w.equal(w.saved) {
		w.saved = new(w.state)
	}
	return w.saved
}

// run runs the segment of a call. Picked says whether a pick gets this far.
func (w *walker) run(v *visit, picked bool) {
	s := v.segment
	slices.SortFunc(v.dirtyChildren, func(a, b *visit) int { return cmp.Compare(a.row.Position, b.row.Position) })
	defer func() { v.dirtyChildren = nil }()
	c := cursor{walker: w, call: v, row: Row{Segment: s.id}, picked: picked && !s.ignored}
	for c.row.Position < len(s.entries) {
		e := s.entries[c.row.Position]
		c.row.Position++
		c.row.Offset++
		if e.op != opPrimitive && e.op != opReturn && !e.calls() {
			c.runState(e)
			continue
		}
		child := c.child(e)
		if c.arrive(child) {
			child = c.skip(child)
			if child == nil {
				return
			}
		}
		child.dirty = false
		if returns := c.enter(child); returns {
			break
		}
	}
	c.finish()
}

func (c *cursor) pickMeets(e *entry) bool { return c.picked && !c.aborted && !e.ignored }

// runState runs an element that has no visit: a label, a pick control or a change of state.
func (c *cursor) runState(e *entry) {
	switch {
	case e.op == opLabel:
		c.row.Label = e.id
		c.row.Offset = 0
	case e.op == opPickControl && c.pickMeets(e):
		action := PickAction(e.id)
		c.picked = action == PickContinue
		c.aborted = action == PickAbort
	default:
		c.fail(c.apply(&e.Element, c.pickMeets(e)))
	}
}

// enter runs the element of a visit, and reports whether that leaves the segment.
func (c *cursor) enter(v *visit) bool {
	switch v.entry.op {
	case opReturn:
		return c.holds(v)
	case opPrimitive:
		c.fail(c.show(v, c.pickMeets(v.entry)))
	default:
		c.fail(c.walker.call(v, c.pickMeets(v.entry)))
	}
	return false
}

func (w *walker) call(v *visit, seen bool) (err error) {
	taken := w.holds(v)
	if v.node != nil {
		err = errors.Join(v.rename(), v.hide(!taken))
	} else if taken {
		v.name = v.segment.name
		err = w.addNode(v, scene.Spec{Name: v.segment.nodeName()})
	}
	if err != nil || !taken {
		w.resetChildren(v)
		return err
	}
	saved := w.attributes
	w.run(v, seen)
	if v.entry.op == opExecute {
		w.attributes = saved
	}
	return nil
}

func (w *walker) show(v *visit, seen bool) error {
	e := v.entry
	want := appearance{
		coloredMesh: coloredMesh{e.spec.Mesh, w.color}, matrix: w.matrix.After(e.matrix),
		unpickable: !seen || e.spec.Unpickable || w.pickable.acts(w.pickNames),
	}
	hidden := w.visible.acts(w.names) || e.spec.Status == scene.HideNode || e.spec.Status == scene.HideSubtree
	if v.node == nil {
		spec := *e.spec
		spec.Mesh = w.mesh(want.coloredMesh)
		spec.Transform = want.matrix.Mat4()
		spec.Unpickable = want.unpickable
		spec.Status = scene.Active
		if err := w.addNode(v, spec); err != nil {
			return err
		}
		v.appearance = new(want)
	}
	err := w.setAppearance(v, &want)
	hidden = hidden || err != nil
	if !hidden && e.spec.Status == scene.Invisible {
		return v.setStatus(scene.Invisible)
	}
	return errors.Join(err, v.hide(hidden))
}

// An appearance is what the walk sets on a primitive's node.
type appearance struct {
	coloredMesh
	matrix     spatial.Affine
	unpickable bool
}

type coloredMesh struct {
	mesh  *scene.Mesh
	color color.NRGBA
}

func (w *walker) mesh(p coloredMesh) *scene.Mesh {
	m, ok := w.coloredMeshes[p]
	if !ok {
		m = p.mesh.WithColor(p.color)
		w.coloredMeshes[p] = m
	}
	return m
}

func (w *walker) setAppearance(v *visit, want *appearance) (err error) {
	if want.matrix != v.appearance.matrix {
		err = v.node.SetTransform(want.matrix.Mat4())
	}
	if err == nil && want.coloredMesh != v.appearance.coloredMesh {
		err = v.node.SetMesh(w.mesh(want.coloredMesh))
	}
	if err == nil && want.unpickable != v.appearance.unpickable {
		err = v.node.SetUnpickable(want.unpickable)
	}
	if err == nil {
		*v.appearance = *want
	}
	return err
}
