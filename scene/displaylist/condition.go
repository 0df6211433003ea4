package displaylist

import (
	"math"

	"github.com/vkpick/vkpick/internal/spatial"
	"github.com/vkpick/vkpick/internal/stage"
	"github.com/vkpick/vkpick/scene"
)

// holds reports whether a conditional element acts.
func (w *walker) holds(e *entry) bool {
	if e.condition == False || w.extent == nil {
		return !e.when
	}
	w.conditional = true
	lens := stage.View(w.view).Lens()
	if lens == nil {
		return !e.when
	}
	world, _ := spatial.AffineOf(&w.world) // it came from a node, which checked it
	toWorld := world.After(&w.extentMatrix)
	box := cornersOf(w.extent, new(lens.ToEye.After(&toWorld)))
	if e.condition == Prune {
		return box.outside(lens) == e.when
	}
	return (box.diagonal(lens) < w.cullSize) == e.when
}

// corners holds a box in eye space. Bit k of an index chooses the end along axis k.
type corners [8]spatial.Vec

func cornersOf(b *scene.Box, toEye *spatial.Affine) (c corners) {
	for i := range c {
		p := b.Min
		for axis := range p {
			if i>>axis&1 != 0 {
				p[axis] = b.Max[axis]
			}
		}
		c[i] = toEye.Point(p)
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
	sides, ends := lens.Sides(lens.Viewport()), lens.Ends()
	planes := [6]spatial.Row{sides[0], sides[1], sides[2], sides[3], ends[0], ends[1]}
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
	centre, ok := (&spatial.Affine{planes[0].Plus(-1, planes[1]), planes[2].Plus(-1, planes[3]), ends[0]}).Source(spatial.Vec{})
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
