package world

import (
	"math"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// rounding bounds, with room to spare, the relative error of a few steps of float64.
const rounding = 1e-12

// A line is a ray in the world. Its direction has length 1.
type line struct {
	origin, direction spatial.Vec
	radius            float64
}

// A localRay is a line in the coordinates of one hierarchy, thickened by its radius and by rounding.
// Distances along it are the world's.
type localRay struct {
	origin, direction spatial.Vec
	pad               spatial.Vec // how far from the line, along each axis, something may still be hit
	axes              [3]slabAxis

	// A frame that flattens space has no inverse, so boxes are mapped to the world instead.
	flat  *spatial.Affine
	world *line
}

// A slabAxis finds where a ray passes the two sides of a box that face along one axis.
type slabAxis struct {
	lo, hi  float64 // the origin, moved by the pad so that the box seems larger
	inverse float64 // of the direction
}

func norm1(x, y, z float64) float64 { return math.Abs(x) + math.Abs(y) + math.Abs(z) }

// aim sets the ray for a tree whose boxes a frame maps to the world.
func (r *localRay) aim(in *line, m *spatial.Affine, root *spatial.Box) {
	x, y, z := &m[0], &m[1], &m[2]
	// The rows of the inverse, times the determinant, are the cross products of the columns.
	back := [3]spatial.Row{
		{X: y.Y*z.Z - z.Y*y.Z, Y: z.Y*x.Z - x.Y*z.Z, Z: x.Y*y.Z - y.Y*x.Z},
		{X: y.Z*z.X - z.Z*y.X, Y: z.Z*x.X - x.Z*z.X, Z: x.Z*y.X - y.Z*x.X},
		{X: y.X*z.Y - z.X*y.Y, Y: z.X*x.Y - x.X*z.Y, Z: x.X*y.Y - y.X*x.Y},
	}
	det, scales := back[0].Of(x.X, y.X, z.X), spatial.Vec{norm1(x.X, y.X, z.X), norm1(x.Y, y.Y, z.Y), norm1(x.Z, y.Z, z.Z)}
	ox, oy, oz := in.origin[0]-x.W, in.origin[1]-y.W, in.origin[2]-z.W
	size := norm1(ox, oy, oz) + 0x1p-10*norm1(x.W, y.W, z.W)
	for i := range scales {
		size += scales[i] * (math.Abs(float64(root.Min[i])) + math.Abs(float64(root.Max[i])))
	}
	pad := in.radius + rounding*size
	r.flat = nil
	if !(math.Abs(det) > 1e-3*scales[0]*scales[1]*scales[2]+1e-200) {
		r.flat, r.world, r.pad = m, in, spatial.Vec{pad, pad, pad}
		return
	}
	k := 1 / det
	for i := range back {
		row := &back[i]
		o, d := k*(row.X*ox+row.Y*oy+row.Z*oz), k*(row.X*in.direction[0]+row.Y*in.direction[1]+row.Z*in.direction[2])
		p := pad * math.Abs(k) * norm1(row.X, row.Y, row.Z)
		r.origin[i] = o
		r.direction[i] = d
		r.pad[i] = p
		r.axes[i] = slabAxis{o + p, o - p, inverse(d)}
	}
}

// inverse is finite, so that no product with it is NaN.
func inverse(d float64) float64 { return 1 / (d + math.Copysign(1e-150, d)) }

// A key is the bits of a distance. Keys compare as their distances do unless both are negative, and
// their least and greatest cost no branch.
type key int64

const missed = key(math.MaxInt64)

func keyOf(distance float64) key { return key(math.Float64bits(distance)) }

func (k key) distance() float64 { return math.Float64frombits(uint64(k)) }

func (a *slabAxis) span(lo, hi float64) (in, out key) {
	s, t := keyOf((lo-a.lo)*a.inverse), keyOf((hi-a.hi)*a.inverse)
	return min(s, t), max(s, t)
}

// enter returns where the ray enters a box between two distances that are not negative, or missed.
func (r *localRay) enter(b *spatial.Box, near, far key) key {
	if r.flat != nil {
		return r.enterMapped(b, near, far)
	}
	x0, x1 := r.axes[0].span(float64(b.Min[0]), float64(b.Max[0]))
	y0, y1 := r.axes[1].span(float64(b.Min[1]), float64(b.Max[1]))
	z0, z1 := r.axes[2].span(float64(b.Min[2]), float64(b.Max[2]))
	in := max(x0, y0, z0, near)
	if in > min(x1, y1, z1, far) {
		in = missed
	}
	if b.Empty() {
		return missed
	}
	return in
}

func (r *localRay) enterMapped(b *spatial.Box, near, far key) key {
	local := b.Bounds()
	mapped := local.Mapped(r.flat)
	for i, o := range r.world.origin {
		axis := slabAxis{o + r.pad[i], o - r.pad[i], inverse(r.world.direction[i])}
		in, out := axis.span(mapped.Min[i], mapped.Max[i])
		near, far = max(near, in), min(far, out)
	}
	if near > far || mapped.Empty() {
		return missed
	}
	return near
}
