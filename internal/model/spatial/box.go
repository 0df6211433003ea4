package spatial

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
)

// A Box is an axis-aligned box in float32, the form that hierarchies store.
type Box struct{ Min, Max mgl32.Vec3 }

// EmptyBox holds nothing, and grows to what is added to it.
func EmptyBox() Box {
	const m = math.MaxFloat32
	return Box{mgl32.Vec3{m, m, m}, mgl32.Vec3{-m, -m, -m}}
}

// BoxOf returns the bounds of some points, which are NaN if one of them is.
func BoxOf(points []mgl32.Vec3) Box {
	// Locals stay in registers, and min is cheaper than max.
	const m = math.MaxFloat32
	var x0, y0, z0, x1, y1, z1 float32 = m, m, m, m, m, m
	for i := range points {
		x, y, z := points[i][0], points[i][1], points[i][2]
		x0, y0, z0, x1, y1, z1 = min(x0, x), min(y0, y), min(z0, z), min(x1, -x), min(y1, -y), min(z1, -z)
	}
	return Box{mgl32.Vec3{x0, y0, z0}, mgl32.Vec3{-x1, -y1, -z1}}
}

// BoxAt is BoxOf for the points at some indices.
func BoxAt(points []mgl32.Vec3, indices []uint32) Box {
	const m = math.MaxFloat32
	var x0, y0, z0, x1, y1, z1 float32 = m, m, m, m, m, m
	for _, i := range indices {
		x, y, z := points[i][0], points[i][1], points[i][2]
		x0, y0, z0, x1, y1, z1 = min(x0, x), min(y0, y), min(z0, z), min(x1, -x), min(y1, -y), min(z1, -z)
	}
	return Box{mgl32.Vec3{x0, y0, z0}, mgl32.Vec3{-x1, -y1, -z1}}
}

// Empty reports whether b holds no point.
func (b *Box) Empty() bool { return b.Min[0] > b.Max[0] }

// Holds reports whether p is in b, sides included.
func (b *Box) Holds(p *mgl32.Vec3) bool {
	return p[0] >= b.Min[0] && p[0] <= b.Max[0] &&
		p[1] >= b.Min[1] && p[1] <= b.Max[1] &&
		p[2] >= b.Min[2] && p[2] <= b.Max[2]
}

// Overlaps reports whether b and c share a point, sides included.
func (b *Box) Overlaps(c *Box) bool {
	for axis := range b.Min {
		if b.Min[axis] > c.Max[axis] || c.Min[axis] > b.Max[axis] {
			return false
		}
	}
	return true
}

// Add grows b to hold p.
func (b *Box) Add(p *mgl32.Vec3) {
	b.Min[0], b.Max[0] = min(b.Min[0], p[0]), max(b.Max[0], p[0])
	b.Min[1], b.Max[1] = min(b.Min[1], p[1]), max(b.Max[1], p[1])
	b.Min[2], b.Max[2] = min(b.Min[2], p[2]), max(b.Max[2], p[2])
}

// Join grows b to hold c.
func (b *Box) Join(c *Box) {
	b.Min[0], b.Max[0] = min(b.Min[0], c.Min[0]), max(b.Max[0], c.Max[0])
	b.Min[1], b.Max[1] = min(b.Min[1], c.Min[1]), max(b.Max[1], c.Max[1])
	b.Min[2], b.Max[2] = min(b.Min[2], c.Min[2]), max(b.Max[2], c.Max[2])
}

// Centre returns the middle of b, or zero if it is empty.
func (b *Box) Centre() mgl32.Vec3 {
	return mgl32.Vec3{(b.Min[0] + b.Max[0]) / 2, (b.Min[1] + b.Max[1]) / 2, (b.Min[2] + b.Max[2]) / 2}
}

// Margin returns the sum of the box's three sizes, as R*-trees use the word.
func (b *Box) Margin() float32 {
	if b.Empty() {
		return 0
	}
	return b.Max[0] - b.Min[0] + b.Max[1] - b.Min[1] + b.Max[2] - b.Min[2]
}

// Reach returns the sum of the sizes of b's two coordinates along an axis, which bounds the size of any between them.
func (b *Box) Reach(axis int) float64 {
	return math.Abs(float64(b.Min[axis])) + math.Abs(float64(b.Max[axis]))
}

// Bounds widens b to float64.
func (b *Box) Bounds() Bounds { return Bounds{Widen(b.Min), Widen(b.Max)} }

// Bounds is an axis-aligned box in float64.
type Bounds struct{ Min, Max Vec }

// Set is *b = box.Bounds(), without the copy.
func (b *Bounds) Set(box *Box) {
	b.Min[0], b.Min[1], b.Min[2] = float64(box.Min[0]), float64(box.Min[1]), float64(box.Min[2])
	b.Max[0], b.Max[1], b.Max[2] = float64(box.Max[0]), float64(box.Max[1]), float64(box.Max[2])
}

// reach bounds the size of any coordinate within b, along an axis.
func (b *Bounds) reach(axis int) float64 { return math.Abs(b.Min[axis]) + math.Abs(b.Max[axis]) }

// EmptyBounds holds nothing.
func EmptyBounds() Bounds {
	const m = math.MaxFloat32
	return Bounds{Vec{m, m, m}, Vec{-m, -m, -m}}
}

// Empty reports whether b holds no point.
func (b *Bounds) Empty() bool { return b.Min[0] > b.Max[0] }

// Join grows b to hold c.
func (b *Bounds) Join(c Bounds) {
	for i := range 3 {
		b.Min[i], b.Max[i] = min(b.Min[i], c.Min[i]), max(b.Max[i], c.Max[i])
	}
}

// Centre returns the middle of b, or zero if it is empty.
func (b *Bounds) Centre() Vec { return b.Min.Add(b.Max).Mul(0.5) }

// Mapped returns the bounds of b's image under a. An image far beyond MaxCoordinate is out of every view's reach, and
// counts as empty.
func (b *Bounds) Mapped(a *Affine) (out Bounds) {
	out.SetMapped(b, a)
	return out
}

// SetMapped is *b = c.Mapped(a), without the copy.
func (b *Bounds) SetMapped(c *Bounds, a *Affine) {
	cx, cy, cz := (c.Min[0]+c.Max[0])/2, (c.Min[1]+c.Max[1])/2, (c.Min[2]+c.Max[2])/2
	ex, ey, ez := c.Max[0]-cx, c.Max[1]-cy, c.Max[2]-cz
	x, y, z := a[0].Of(cx, cy, cz), a[1].Of(cx, cy, cz), a[2].Of(cx, cy, cz)
	rx, ry, rz := a[0].Reach(ex, ey, ez), a[1].Reach(ex, ey, ez), a[2].Reach(ex, ey, ez)
	const farthest = 4 * MaxCoordinate
	if ex >= 0 && math.Abs(x)+rx <= farthest && math.Abs(y)+ry <= farthest && math.Abs(z)+rz <= farthest {
		b.Min[0], b.Min[1], b.Min[2], b.Max[0], b.Max[1], b.Max[2] = x-rx, y-ry, z-rz, x+rx, y+ry, z+rz
	} else {
		*b = EmptyBounds()
	}
}

// JoinMapped grows b to hold c.Mapped(a).
func (b *Bounds) JoinMapped(c *Bounds, a *Affine) {
	var m Bounds
	m.SetMapped(c, a)
	b.Min[0], b.Min[1], b.Min[2] = min(b.Min[0], m.Min[0]), min(b.Min[1], m.Min[1]), min(b.Min[2], m.Min[2])
	b.Max[0], b.Max[1], b.Max[2] = max(b.Max[0], m.Max[0]), max(b.Max[1], m.Max[1]), max(b.Max[2], m.Max[2])
}

// Box converts b to float32, relative to origin, and rounds outwards.
func (b *Bounds) Box(origin Vec) (out Box) {
	out.Enclose(b, &origin)
	return out
}

// Enclose is *b = c.Box(*origin), without the copy.
func (b *Box) Enclose(c *Bounds, origin *Vec) {
	if c.Empty() {
		*b = EmptyBox()
		return
	}
	for i := range 3 {
		lo, hi := c.Min[i]-origin[i], c.Max[i]-origin[i]
		b.Min[i], b.Max[i] = float32(lo-math.Abs(lo)*0x1p-23), float32(hi+math.Abs(hi)*0x1p-23)
	}
}

// Median returns the median, axis by axis, of a sample of n points. Boxes that are stored relative to it keep their
// precision, however far away a few outliers are.
func Median(n int, point func(i int) Vec) (median Vec) {
	const most = 63
	var sample [3][most]float64
	count := min(n, most)
	for i := range count {
		sample[0][i], sample[1][i], sample[2][i] = point(i * n / count).Elem()
	}
	for axis := range median {
		slices.Sort(sample[axis][:count])
		median[axis] = sample[axis][count/2]
	}
	return median
}
