package world

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/spatial"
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
	if r.flat = nil; !(math.Abs(det) > 1e-3*scales[0]*scales[1]*scales[2]+1e-200) {
		r.flat, r.world, r.pad = m, in, spatial.Vec{pad, pad, pad}
		return
	}
	k := 1 / det
	for i := range back {
		row := &back[i]
		o, d := k*(row.X*ox+row.Y*oy+row.Z*oz), k*(row.X*in.direction[0]+row.Y*in.direction[1]+row.Z*in.direction[2])
		p := pad * math.Abs(k) * norm1(row.X, row.Y, row.Z)
		r.origin[i], r.direction[i], r.pad[i], r.axes[i] = o, d, p, slabAxis{o + p, o - p, inverse(d)}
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

// A shear lays a ray along its longest axis, so that it is a point in the two others.
type shear struct {
	across [2]int
	along  int
	slopes [2]float64
}

func shearOf(d *spatial.Vec) shear {
	along := 0
	for i := 1; i < 3; i++ {
		if math.Abs(d[i]) > math.Abs(d[along]) {
			along = i
		}
	}
	u, v := (along+1)%3, (along+2)%3
	return shear{[2]int{u, v}, along, [2]float64{d[u] / d[along], d[v] / d[along]}}
}

// A sideTest rules out, in float32, most of the primitives that a ray misses: those that lie to one side of it.
type sideTest struct {
	u, v, w            uint
	slopeU, slopeV     float32
	loU, hiU, loV, hiV float32
}

func (r *localRay) sideTest(root *spatial.Box) sideTest {
	const all = math.MaxFloat32
	if r.flat != nil {
		return sideTest{loU: -all, hiU: all, loV: -all, hiV: all}
	}
	s, reach := shearOf(&r.direction), func(i int) float64 { return math.Abs(float64(root.Min[i])) + math.Abs(float64(root.Max[i])) }
	var lo, hi [2]float32
	for n, i := range s.across {
		at := r.origin[i] - s.slopes[n]*r.origin[s.along]
		pad := r.pad[i] + r.pad[s.along] + 0x1p-21*(reach(i)+reach(s.along)+math.Abs(at)) + 1e-37
		lo[n], hi[n] = float32(at-pad), float32(at+pad)
	}
	return sideTest{uint(s.across[0]), uint(s.across[1]), uint(s.along), float32(s.slopes[0]), float32(s.slopes[1]), lo[0], hi[0], lo[1], hi[1]}
}

// passes reports whether the ray may meet a primitive.
func (s *sideTest) passes(a, b, c *mgl32.Vec3) bool {
	u, v, w, bits := s.u, s.v, s.w, math.Float32bits
	au, bu, cu := a[u]-s.slopeU*a[w], b[u]-s.slopeU*b[w], c[u]-s.slopeU*c[w]
	av, bv, cv := a[v]-s.slopeV*a[w], b[v]-s.slopeV*b[w], c[v]-s.slopeV*c[w]
	// Each term has its sign bit if all three corners are beyond one side.
	beyond := bits(au-s.loU)&bits(bu-s.loU)&bits(cu-s.loU) | bits(s.hiU-au)&bits(s.hiU-bu)&bits(s.hiU-cu) |
		bits(av-s.loV)&bits(bv-s.loV)&bits(cv-s.loV) | bits(s.hiV-av)&bits(s.hiV-bv)&bits(s.hiV-cv)
	return beyond>>31 == 0
}
