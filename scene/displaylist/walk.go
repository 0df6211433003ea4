package displaylist

import (
	"errors"
	"fmt"
	"image/color"

	"github.com/vkpick/vkpick/internal/spatial"
	"github.com/vkpick/vkpick/scene"
)

// A walker runs a network once, as it would be drawn, and edits the display's nodes wherever
// they differ from what it finds. It follows what a pick would skip on the way.
type walker struct {
	*Display
	attributes
	matrix  spatial.Affine
	stack   []spatial.Affine
	aborted bool
	order   int
	painted map[paint]*scene.Mesh
	err     error // the first fault; the walk goes on without its element
}

// attributes are what Execute restores.
type attributes struct {
	color            color.NRGBA
	names, pickNames nameSet // the second lacks what picks skip
	cullSize         float64
	extent           *scene.Box
	extentMatrix     spatial.Affine
}

func (d *Display) walk() error {
	d.walks++
	d.conditional, d.world = false, d.top.node.Transform()
	w := walker{Display: d, matrix: spatial.Identity(), painted: map[paint]*scene.Mesh{}}
	w.color = color.NRGBA{R: 255, G: 255, B: 255, A: 255}
	if err := d.top.rename(); err != nil {
		return fmt.Errorf("%s: %w", d.top.segment.title(), err)
	}
	w.run(d.top, true)
	return w.err
}

// run runs the segment of a visit. Picked says whether a pick gets this far.
func (w *walker) run(v *visit, picked bool) {
	s := v.segment
	picked = picked && !s.ignored
	children := siblings{walker: w, parent: v, old: v.children, kept: make([]*visit, 0, len(v.children))}
	row := Row{Segment: s.id}
	for _, e := range s.entries {
		row.Position, row.Offset = row.Position+1, row.Offset+1
		seen := picked && !w.aborted && !e.ignored
		var err error
		switch {
		case e.op == opLabel:
			row.Label, row.Offset = e.id, 0
		case e.op == opReturn && w.holds(e):
			children.finish(row)
			return
		case e.op == opPickControl && seen:
			picked, w.aborted = PickAction(e.id) == PickContinue, PickAction(e.id) == PickAbort
		case e.op == opPrimitive:
			err = w.show(&children, e, row, seen)
		case e.calls():
			err = w.call(&children, e, row, seen)
		default:
			err = w.apply(&e.Element, seen)
		}
		w.fail(s, row, err)
	}
	children.finish(row)
}

func (w *walker) fail(s *Segment, row Row, err error) {
	if err != nil && w.err == nil {
		w.err = fmt.Errorf("%s: position %d: %w", s.title(), row.Position, err)
	}
}

// apply runs an element that only changes the state.
func (w *walker) apply(e *Element, seen bool) error {
	switch e.op {
	case opPush:
		w.stack = append(w.stack, w.matrix)
		fallthrough
	case opConcat:
		w.matrix = w.matrix.After(e.matrix)
	case opSetMatrix:
		w.matrix = *e.matrix
	case opPop:
		if len(w.stack) == 0 {
			return errors.New("a Pop has no Push before it")
		}
		w.matrix, w.stack = w.stack[len(w.stack)-1], w.stack[:len(w.stack)-1]
	case opColor:
		w.color = e.color
	case opCullSize:
		w.cullSize = e.size
	case opExtent:
		w.extent, w.extentMatrix = e.box, w.matrix
	case opAddNames, opRemoveNames:
		if w.names = w.names.after(e); seen {
			w.pickNames = w.pickNames.after(e)
		}
	}
	return nil
}

func (w *walker) call(children *siblings, e *entry, row Row, seen bool) error {
	v, taken := children.match(e, row), w.holds(e)
	if v == nil && taken {
		v = &visit{segment: e.callee, name: e.callee.name}
		if err := children.add(v, e, row, scene.Spec{Name: e.callee.nodeName()}); err != nil {
			return err
		}
	}
	if v == nil {
		return nil
	}
	if err := errors.Join(v.rename(), v.hide(!taken)); err != nil || !taken {
		return err
	}
	saved := w.attributes
	if w.run(v, seen); e.op == opExecute {
		w.attributes = saved
	}
	return nil
}

func (w *walker) show(children *siblings, e *entry, row Row, seen bool) error {
	w.order++
	want := look{
		paint: paint{e.spec.Mesh, w.color}, matrix: w.matrix.After(e.matrix),
		unpickable: !seen || e.spec.Unpickable || w.pickable.acts(w.pickNames),
	}
	hidden := w.visible.acts(w.names) || e.spec.Status == scene.HideNode || e.spec.Status == scene.HideSubtree
	v := children.match(e, row)
	if v == nil {
		spec := *e.spec
		spec.Mesh, spec.Transform, spec.Unpickable, spec.Status = w.mesh(want.paint), want.matrix.Mat4(), want.unpickable, scene.Active
		v = &visit{look: new(want)}
		if err := children.add(v, e, row, spec); err != nil {
			return err
		}
	}
	v.order = w.order
	err := w.restyle(v, &want)
	return errors.Join(err, v.hide(hidden || err != nil))
}

// A look is what the walk decides about a primitive's node.
type look struct {
	paint
	matrix     spatial.Affine
	unpickable bool
}

type paint struct {
	mesh  *scene.Mesh
	color color.NRGBA
}

func (w *walker) mesh(p paint) *scene.Mesh {
	m, ok := w.painted[p]
	if !ok {
		m = p.mesh.WithColor(p.color)
		w.painted[p] = m
	}
	return m
}

func (w *walker) restyle(v *visit, want *look) (err error) {
	if want.matrix != v.look.matrix {
		err = v.node.SetTransform(want.matrix.Mat4())
	}
	if err == nil && want.paint != v.look.paint {
		err = v.node.SetMesh(w.mesh(want.paint))
	}
	if err == nil && want.unpickable != v.look.unpickable {
		err = v.node.SetUnpickable(want.unpickable)
	}
	if err == nil {
		*v.look = *want
	}
	return err
}
