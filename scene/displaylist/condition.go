package displaylist

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/scene"
)

// holds reports whether a visit's conditional call or return is taken.
func (w *walker) holds(v *visit) bool {
	e := v.entry
	if e.condition == False || w.extent == nil {
		w.viewTests.drop(v)
		return !e.when
	}
	centre := w.extent.Min.Add(w.extent.Max).Mul(0.5)
	half := w.extent.Max.Sub(w.extent.Min).Mul(0.5)
	box := spatial.Affine{{X: half[0], W: centre[0]}, {Y: half[1], W: centre[1]}, {Z: half[2], W: centre[2]}}
	t := viewTest{box: w.extentMatrix.After(&box), cullSize: w.cullSize, visit: v, condition: e.condition}
	t.outcome = w.evaluator.evaluate(&t)
	w.viewTests.put(&t)
	return t.outcome == e.when
}

// retest evaluates the tests again if the view has changed, and marks the visits dirty whose outcome differs.
func (d *Display) retest() {
	if d.evaluator.matches(d.view, d.top.node.Transform()) {
		return
	}
	before := d.evaluator
	d.evaluator = newEvaluator(d.view, d.top.node.Transform())
	mayChange := func(box *spatial.Box) bool {
		side := before.sideOf(box)
		return side == spatial.Across || side != d.evaluator.sideOf(box)
	}
	d.viewTests.search(mayChange, func(t *viewTest) {
		if d.evaluator.evaluate(t) != t.outcome {
			t.visit.markDirty()
		}
	})
}

// An evaluator evaluates view tests in one view, for one transform of the display's node.
type evaluator struct {
	view   scene.View
	world  mgl64.Mat4
	lens   *spatial.Lens // nil if there is no view
	toEye  spatial.Affine
	planes [6]spatial.Row // of the view, in the space of the display's node
}

func newEvaluator(view scene.View, world mgl64.Mat4) evaluator {
	ev := evaluator{view: view, world: world, lens: stage.View(view).Lens()}
	if ev.lens != nil {
		toWorld, _ := spatial.AffineOf(&world) // it came from a node, which checked it
		ev.toEye = ev.lens.ToEye.After(&toWorld)
		for i, plane := range planesOf(ev.lens) {
			ev.planes[i] = plane.After(&ev.toEye)
		}
	}
	return ev
}

func (ev *evaluator) matches(view scene.View, world mgl64.Mat4) bool {
	if ev.world != world {
		return false
	}
	if ev.view == view {
		return true
	}
	viewA, projectionA := ev.view.Matrices()
	viewB, projectionB := view.Matrices()
	return viewA == viewB && projectionA == projectionB && ev.view.Viewport() == view.Viewport()
}

func planesOf(lens *spatial.Lens) [6]spatial.Row {
	sides, ends := lens.Sides(lens.Viewport()), lens.Ends()
	return [6]spatial.Row{sides[0], sides[1], sides[2], sides[3], ends[0], ends[1]}
}

// sideOf says whether a box is wholly inside the view, or wholly beyond one of its planes.
func (ev *evaluator) sideOf(box *spatial.Box) spatial.Side {
	if ev.lens == nil {
		return spatial.Across
	}
	bounds := box.Bounds()
	side := spatial.Inside
	centre := bounds.Centre()
	half := bounds.Max.Sub(centre)
	for i := range ev.planes {
		at := ev.planes[i].At(centre)
		reach := ev.planes[i].Reach(half[0], half[1], half[2])
		if at < -reach {
			return spatial.Outside
		}
		if !(at > reach) {
			side = spatial.Across
		}
	}
	return side
}

func (ev *evaluator) evaluate(t *viewTest) bool {
	switch {
	case ev.lens == nil:
		return false
	case t.condition == Cull:
		box := ev.corners(t)
		return box.diagonal(ev.lens) < t.cullSize
	}
	centreInView := true
	for i := range ev.planes {
		plane := ev.planes[i].After(&t.box)
		if plane.W < -plane.Reach(1, 1, 1) {
			return true
		}
		centreInView = centreInView && plane.W > 0
	}
	if centreInView {
		return false
	}
	box := ev.corners(t)
	return box.outside(ev.lens)
}

// corners holds a box in eye space. Bit k of an index chooses the end along axis k.
type corners [8]spatial.Vec

func (ev *evaluator) corners(t *viewTest) (c corners) {
	toEye := ev.toEye.After(&t.box)
	for i := range c {
		end := func(axis int) float64 { return float64(2*((i>>axis)&1) - 1) } // -1 or 1
		c[i] = toEye.Point(spatial.Vec{end(0), end(1), end(2)})
	}
	return c
}

// diagonal returns the diagonal of the box's rectangle on screen, which is infinite if the box reaches the eye's
// plane.
func (c *corners) diagonal(lens *spatial.Lens) float64 {
	x0, y0, x1, y1 := math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)
	for _, p := range c {
		if lens.W.At(p) <= 0 {
			return math.Inf(1)
		}
		x, y, _ := lens.Pixel(p)
		x0, y0 = min(x0, x), min(y0, y)
		x1, y1 = max(x1, x), max(y1, y)
	}
	return math.Hypot(x1-x0, y1-y0) / lens.Scale
}

var boxFaces = [6][4]int{{0, 2, 6, 4}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 3, 7, 6}, {0, 1, 3, 2}, {4, 5, 7, 6}}

// outside reports whether the box and the frustum share no point. No single plane need separate them, so each face is
// clipped to the frustum.
func (c *corners) outside(lens *spatial.Lens) bool {
	planes := planesOf(lens)
	var scratch [2][12]spatial.Vec
	for _, face := range boxFaces {
		ring := append(scratch[0][:0], c[face[0]], c[face[1]], c[face[2]], c[face[3]])
		for i, plane := range planes {
			ring = clipPolygon(scratch[(i+1)%2][:0], ring, plane)
		}
		if len(ring) > 0 {
			return false
		}
	}
	// No face meets the view, so the box holds all of it or none. Try the centre of the near plane.
	midwayAcross := planes[0].Plus(-1, planes[1])
	midwayDown := planes[2].Plus(-1, planes[3])
	meeting := spatial.Affine{midwayAcross, midwayDown, planes[4]}
	centre, ok := meeting.Source(spatial.Vec{})
	return !ok || !c.contains(centre)
}

// clipPolygon appends the part of a convex polygon that is on the positive side of a plane.
func clipPolygon(out, ring []spatial.Vec, plane spatial.Row) []spatial.Vec {
	for i, b := range ring {
		a := ring[(i+len(ring)-1)%len(ring)]
		from, to := plane.At(a), plane.At(b)
		if (from < 0) != (to < 0) {
			out = append(out, a.Add(b.Sub(a).Mul(from/(from-to))))
		}
		if to >= 0 {
			out = append(out, b)
		}
	}
	return out
}

func (c *corners) contains(p spatial.Vec) bool {
	var fromUnitCube spatial.Affine
	for i, o := range c[0] {
		fromUnitCube[i] = spatial.Row{X: c[1][i] - o, Y: c[2][i] - o, Z: c[4][i] - o, W: o}
	}
	q, ok := fromUnitCube.Source(p)
	return ok && min(q[0], q[1], q[2]) >= 0 && max(q[0], q[1], q[2]) <= 1
}
