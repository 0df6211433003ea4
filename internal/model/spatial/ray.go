package spatial

import (
	"iter"
	"math"
)

// Rounding bounds, with room to spare, the relative error of a few steps of float64.
const Rounding = 1e-12

// A Line is the points Origin + t·Direction.
type Line struct{ Origin, Direction Vec }

// A Ray is a line in the coordinates of one tree, ready to be tested against its boxes. It keeps the line's t.
type Ray struct {
	Line
	// Pad is how far from the line, along each axis, rounding may have put something that it meets.
	Pad Vec
	// Spread is how far a radius of 1 reaches along each axis. Thicken sets it.
	Spread Vec

	inverse Vec    // of Direction
	back    [3]Row // from the line's space to the tree's
	// A frame that flattens space has no inverse. The ray then stays in the line's space, and boxes are mapped there.
	flat *Affine
}

// Norm1 returns the sum of three sizes.
func Norm1(x, y, z float64) float64 { return math.Abs(x) + math.Abs(y) + math.Abs(z) }

// Aim sets the ray for a tree with a root box, whose coordinates a frame maps to the line's space. It may keep frame.
func (r *Ray) Aim(line *Line, frame *Affine, root *Box) {
	x, y, z := &frame[0], &frame[1], &frame[2]
	scaleX, scaleY, scaleZ := Norm1(x.X, y.X, z.X), Norm1(x.Y, y.Y, z.Y), Norm1(x.Z, y.Z, z.Z)
	ox, oy, oz := line.Origin[0]-x.W, line.Origin[1]-y.W, line.Origin[2]-z.W
	size := scaleX*root.Reach(0) + scaleY*root.Reach(1) + scaleZ*root.Reach(2)
	pad := Rounding * (size + Norm1(ox, oy, oz) + 0x1p-10*Norm1(x.W, y.W, z.W))

	// The rows of the inverse, times the determinant, are the cross products of the columns.
	a := Row{X: y.Y*z.Z - z.Y*y.Z, Y: z.Y*x.Z - x.Y*z.Z, Z: x.Y*y.Z - y.Y*x.Z}
	b := Row{X: y.Z*z.X - z.Z*y.X, Y: z.Z*x.X - x.Z*z.X, Z: x.Z*y.X - y.Z*x.X}
	c := Row{X: y.X*z.Y - z.X*y.Y, Y: z.X*x.Y - x.X*z.Y, Z: x.X*y.Y - y.X*x.Y}
	if det := a.Of(x.X, y.X, z.X); math.Abs(det) > 1e-3*scaleX*scaleY*scaleZ+1e-200 {
		k := 1 / det
		r.back[0], r.back[1], r.back[2] = a.Times(k), b.Times(k), c.Times(k)
		r.flat = nil
	} else {
		r.back, r.flat = Identity(), frame
		ox, oy, oz = line.Origin.Elem()
	}
	dx, dy, dz := line.Direction.Elem()
	for i := range r.back {
		row := &r.back[i]
		d := row.X*dx + row.Y*dy + row.Z*dz
		r.Origin[i] = row.X*ox + row.Y*oy + row.Z*oz
		r.Direction[i] = d
		r.inverse[i] = 1 / (d + math.Copysign(1e-150, d)) // finite, so that no product with it is NaN
		r.Pad[i] = pad * Norm1(row.X, row.Y, row.Z)
		r.Spread[i] = 0
	}
}

// Flat reports whether the frame flattens space, so that the ray is not in the tree's coordinates.
func (r *Ray) Flat() bool { return r.flat != nil }

// Thicken gives the line a cross-section: at a radius of 1, it reaches either way along each of some vectors.
func (r *Ray) Thicken(across ...Vec) {
	for i, row := range r.back {
		for _, v := range across {
			r.Spread[i] += math.Abs(row.At(v))
		}
	}
}

// Span returns the t at which the ray, as thick as a radius, enters a box and leaves it. If it misses, in > out.
func (r *Ray) Span(box *Box, radius float64) (in, out float64) {
	b := box.Bounds()
	if r.flat != nil {
		b = b.Mapped(r.flat)
	}
	if b.Empty() {
		return 1, 0
	}
	x0, x1 := r.slab(0, &b, radius)
	y0, y1 := r.slab(1, &b, radius)
	z0, z1 := r.slab(2, &b, radius)
	return -min(-x0, -y0, -z0), min(x1, y1, z1) // min is cheaper than max
}

// slab returns where the ray passes the two sides of some bounds that face along an axis.
func (r *Ray) slab(axis int, b *Bounds, radius float64) (in, out float64) {
	reach := r.Pad[axis] + radius*r.Spread[axis]
	in = (b.Min[axis] - reach - r.Origin[axis]) * r.inverse[axis]
	out = (b.Max[axis] + reach - r.Origin[axis]) * r.inverse[axis]
	if in > out {
		return out, in
	}
	return in, out
}

// Along yields the items of each leaf that a line may pass through, at some t between from and to. A frame maps the
// tree's coordinates to the line's space.
func (t *Tree) Along(line *Line, frame *Affine, from, to float64) iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		var r Ray
		r.Aim(line, frame, new(t.Box()))
		t.Search(func(box *Box) bool {
			in, out := r.Span(box, 0)
			return in <= out && in <= to && out >= from
		})(yield)
	}
}
