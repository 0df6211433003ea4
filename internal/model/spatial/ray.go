package spatial

import (
	"iter"
	"math"
)

// Rounding bounds, with room to spare, the relative error of a few steps of float64.
const Rounding = 1e-12

// A Line is the points Origin + t·Direction.
type Line struct{ Origin, Direction Vec }

// SetUnit sets the line, and gives its direction, which may be of any size, the length 1.
func (l *Line) SetUnit(origin, direction *Vec) {
	size := Norm1(direction[0], direction[1], direction[2])
	x, y, z := direction[0]/size, direction[1]/size, direction[2]/size
	k := 1 / math.Sqrt(x*x+y*y+z*z)
	l.Origin = *origin
	l.Direction[0], l.Direction[1], l.Direction[2] = x*k, y*k, z*k
}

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

// Aim sets the ray for what lies within some bounds, whose coordinates a frame maps to the line's space. It may keep
// frame.
func (r *Ray) Aim(line *Line, frame *Affine, within *Bounds) {
	x, y, z := &frame[0], &frame[1], &frame[2]
	scaleX, scaleY, scaleZ := Norm1(x.X, y.X, z.X), Norm1(x.Y, y.Y, z.Y), Norm1(x.Z, y.Z, z.Z)
	from := Row{X: line.Origin[0] - x.W, Y: line.Origin[1] - y.W, Z: line.Origin[2] - z.W}
	size := scaleX*within.reach(0) + scaleY*within.reach(1) + scaleZ*within.reach(2)
	pad := Rounding * (size + Norm1(from.X, from.Y, from.Z) + 0x1p-10*Norm1(x.W, y.W, z.W))

	// The rows of the inverse, times the determinant, are the cross products of the columns.
	a := Row{X: y.Y*z.Z - z.Y*y.Z, Y: z.Y*x.Z - x.Y*z.Z, Z: x.Y*y.Z - y.Y*x.Z}
	b := Row{X: y.Z*z.X - z.Z*y.X, Y: z.Z*x.X - x.Z*z.X, Z: x.Z*y.X - y.Z*x.X}
	c := Row{X: y.X*z.Y - z.X*y.Y, Y: z.X*x.Y - x.X*z.Y, Z: x.X*y.Y - y.X*x.Y}
	det := a.X*x.X + a.Y*y.X + a.Z*z.X
	r.flat = nil
	if !(math.Abs(det) > 1e-3*scaleX*scaleY*scaleZ+1e-200) {
		a, b, c, det = Row{X: 1}, Row{Y: 1}, Row{Z: 1}, 1
		r.flat, from = frame, Row{X: line.Origin[0], Y: line.Origin[1], Z: line.Origin[2]}
	}
	r.aimAxis(0, a.Times(1/det), from, &line.Direction, pad)
	r.aimAxis(1, b.Times(1/det), from, &line.Direction, pad)
	r.aimAxis(2, c.Times(1/det), from, &line.Direction, pad)
}

// aimAxis sets one of the ray's coordinates, which back takes from the line's space.
func (r *Ray) aimAxis(i uint, back, from Row, direction *Vec, pad float64) {
	d := back.X*direction[0] + back.Y*direction[1] + back.Z*direction[2]
	r.back[i] = back
	r.Origin[i] = back.X*from.X + back.Y*from.Y + back.Z*from.Z
	r.Direction[i] = d
	r.inverse[i] = 1 / (d + math.Copysign(1e-150, d)) // finite, so that no product with it is NaN
	r.Pad[i] = pad * Norm1(back.X, back.Y, back.Z)
	r.Spread[i] = 0
}

// AimAt is Aim for a tree that is not empty.
func (r *Ray) AimAt(line *Line, frame *Affine, t *Tree) {
	var root Bounds
	root.Set(&t.Nodes[0].Box)
	r.Aim(line, frame, &root)
}

// SetShifted makes r another ray, which is not Flat, in coordinates that are measured from an origin within its bounds.
func (r *Ray) SetShifted(other *Ray, origin *Vec) {
	r.flat = nil
	for i := range 3 {
		r.Origin[i], r.Direction[i] = other.Origin[i]-origin[i], other.Direction[i]
		r.Pad[i], r.Spread[i], r.inverse[i] = other.Pad[i], other.Spread[i], other.inverse[i]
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
	var b Bounds
	b.Set(box)
	return r.SpanOf(&b, radius)
}

// SpanOf is Span for bounds.
func (r *Ray) SpanOf(b *Bounds, radius float64) (in, out float64) {
	if r.flat != nil {
		b = new(b.Mapped(r.flat))
	}
	if b.Empty() {
		return 1, 0
	}
	x0, x1 := r.slab(0, b, radius)
	y0, y1 := r.slab(1, b, radius)
	z0, z1 := r.slab(2, b, radius)
	return -min(-x0, -y0, -z0), min(x1, y1, z1) // min is cheaper than max
}

// slab returns where the ray passes the two sides of some bounds that face along an axis.
func (r *Ray) slab(axis int, b *Bounds, radius float64) (in, out float64) {
	reach := r.Pad[axis] + radius*r.Spread[axis]
	s, t := (b.Min[axis]-reach-r.Origin[axis])*r.inverse[axis], (b.Max[axis]+reach-r.Origin[axis])*r.inverse[axis]
	if r.inverse[axis] < 0 {
		return t, s
	}
	return s, t
}

// Along yields each leaf that a line may pass through, at some t between from and to. A frame maps the
// tree's coordinates to the line's space.
func (t *Tree) Along(line *Line, frame *Affine, from, to float64) iter.Seq[Subtree] {
	return func(yield func(Subtree) bool) {
		var r Ray
		r.Aim(line, frame, new(new(t.Box()).Bounds()))
		t.Leaves(func(box *Box) bool {
			in, out := r.Span(box, 0)
			return in <= out && in <= to && out >= from
		})(yield)
	}
}

// A Shear lays a line along its longest axis, so that it is a point in the two others, U and V.
type Shear struct {
	U, V, Along    uint8
	SlopeU, SlopeV float64
}

// Set sets the shear for a direction.
func (s *Shear) Set(d *Vec) {
	switch x, y, z := math.Abs(d[0]), math.Abs(d[1]), math.Abs(d[2]); {
	case x >= y && x >= z:
		s.Along, s.U, s.V = 0, 1, 2
	case y >= z:
		s.Along, s.U, s.V = 1, 2, 0
	default:
		s.Along, s.U, s.V = 2, 0, 1
	}
	s.SlopeU, s.SlopeV = d[s.U]/d[s.Along], d[s.V]/d[s.Along]
}
