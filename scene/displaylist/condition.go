package displaylist

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/spatial"
	"github.com/vkpick/vkpick/internal/stage"
	"github.com/vkpick/vkpick/scene"
)

// A test is a Prune or Cull that a walk has judged, kept so that a new view can judge it again.
type test struct {
	box       spatial.Affine // maps the cube from -1 to 1 to the extent, in the space of the display's node
	cullSize  float64
	visit     *visit
	condition Condition
	outcome   bool
}

// holds reports whether the conditional element of a visit acts.
func (w *walker) holds(v *visit) bool {
	e := v.entry
	if e.condition == False || w.extent == nil {
		w.dropTest(v)
		return !e.when
	}
	if v.test == 0 {
		w.tests = append(w.tests, test{})
		v.test = len(w.tests)
	}
	centre, half := w.extent.Min.Add(w.extent.Max).Mul(0.5), w.extent.Max.Sub(w.extent.Min).Mul(0.5)
	box := spatial.Affine{{X: half[0], W: centre[0]}, {Y: half[1], W: centre[1]}, {Z: half[2], W: centre[2]}}
	t := &w.tests[v.test-1]
	*t = test{box: w.extentMatrix.After(&box), cullSize: w.cullSize, visit: v, condition: e.condition}
	t.outcome = w.judge.outcome(t)
	return t.outcome == e.when
}

func (d *Display) dropTest(v *visit) {
	if v.test > 0 {
		last := len(d.tests) - 1
		d.tests[v.test-1] = d.tests[last]
		d.tests[last].visit.test = v.test
		d.tests[last], d.tests, v.test = test{}, d.tests[:last], 0
	}
}

// retest judges the tests in the display's view, if that is new, and marks those that come out otherwise.
func (d *Display) retest() {
	if d.judge.sees(d.view, d.top.node.Transform()) {
		return
	}
	d.judge = newJudge(d.view, d.top.node.Transform())
	for i := range d.tests {
		if t := &d.tests[i]; d.judge.outcome(t) != t.outcome {
			t.visit.mark()
		}
	}
}

// A judge decides tests in one view, for one transform of the display's node.
type judge struct {
	view   scene.View
	world  mgl64.Mat4
	lens   *spatial.Lens // nil if there is no view
	toEye  spatial.Affine
	planes [6]spatial.Row // of the view, in the space of the display's node
}

func newJudge(view scene.View, world mgl64.Mat4) judge {
	j := judge{view: view, world: world, lens: stage.View(view).Lens()}
	if j.lens != nil {
		toWorld, _ := spatial.AffineOf(&world) // it came from a node, which checked it
		j.toEye = j.lens.ToEye.After(&toWorld)
		for i, plane := range planesOf(j.lens) {
			j.planes[i] = plane.After(&j.toEye)
		}
	}
	return j
}

func (j *judge) sees(view scene.View, world mgl64.Mat4) bool {
	if j.view == view || j.world != world {
		return j.world == world
	}
	viewA, projectionA := j.view.Matrices()
	viewB, projectionB := view.Matrices()
	return viewA == viewB && projectionA == projectionB && j.view.Viewport() == view.Viewport()
}

func planesOf(lens *spatial.Lens) [6]spatial.Row {
	sides, ends := lens.Sides(lens.Viewport()), lens.Ends()
	return [6]spatial.Row{sides[0], sides[1], sides[2], sides[3], ends[0], ends[1]}
}

func (j *judge) outcome(t *test) bool {
	switch {
	case j.lens == nil:
		return false
	case t.condition == Cull:
		box := j.corners(t)
		return box.diagonal(j.lens) < t.cullSize
	}
	centreInView := true
	for i := range j.planes {
		plane := j.planes[i].After(&t.box)
		if plane.W < -plane.Reach(1, 1, 1) {
			return true
		}
		centreInView = centreInView && plane.W > 0
	}
	if centreInView {
		return false
	}
	box := j.corners(t)
	return box.outside(j.lens)
}

// corners holds a box in eye space. Bit k of an index chooses the end along axis k.
type corners [8]spatial.Vec

func (j *judge) corners(t *test) (c corners) {
	toEye := j.toEye.After(&t.box)
	for i := range c {
		c[i] = toEye.Point(spatial.Vec{float64(i&1*2 - 1), float64(i&2 - 1), float64(i&4/2 - 1)})
	}
	return c
}

// diagonal measures the box's rectangle on screen, which has no end if it reaches the eye's plane.
func (c *corners) diagonal(lens *spatial.Lens) float64 {
	x0, y0, x1, y1 := math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)
	for _, p := range c {
		if lens.W.At(p) <= 0 {
			return math.Inf(1)
		}
		x, y, _ := lens.Pixel(p)
		x0, y0, x1, y1 = min(x0, x), min(y0, y), max(x1, x), max(y1, y)
	}
	return math.Hypot(x1-x0, y1-y0) / lens.Scale
}

var boxFaces = [6][4]int{{0, 2, 6, 4}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 3, 7, 6}, {0, 1, 3, 2}, {4, 5, 7, 6}}

// outside reports whether the box and the view share no point. No single plane need separate
// them, so the faces are cut to the view.
func (c *corners) outside(lens *spatial.Lens) bool {
	planes := planesOf(lens)
	var room [2][12]spatial.Vec
	for _, face := range boxFaces {
		ring := append(room[0][:0], c[face[0]], c[face[1]], c[face[2]], c[face[3]])
		for i, plane := range planes {
			ring = cut(room[(i+1)%2][:0], ring, plane)
		}
		if len(ring) > 0 {
			return false
		}
	}
	// No face meets the view, so the box holds all of it or none.
	centre, ok := (&spatial.Affine{planes[0].Plus(-1, planes[1]), planes[2].Plus(-1, planes[3]), planes[4]}).Source(spatial.Vec{})
	return !ok || !c.hold(centre)
}

// cut appends the part of a convex ring that a plane keeps.
func cut(out, ring []spatial.Vec, plane spatial.Row) []spatial.Vec {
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

func (c *corners) hold(p spatial.Vec) bool {
	var fromUnitCube spatial.Affine
	for i, o := range c[0] {
		fromUnitCube[i] = spatial.Row{X: c[1][i] - o, Y: c[2][i] - o, Z: c[4][i] - o, W: o}
	}
	q, ok := fromUnitCube.Source(p)
	return ok && min(q[0], q[1], q[2]) >= 0 && max(q[0], q[1], q[2]) <= 1
}
