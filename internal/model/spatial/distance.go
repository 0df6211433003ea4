package spatial

import "math"

// The bounds below allow for this share of rounding in the numbers that they are made from.
const distanceRounding = 0x1p-48

// Least returns the least value of a function over a box. It rounds as Row.Of does, so no point of the box has less.
func (b *Box) Least(f *Row) float64 {
	x, y, z := b.Min[0], b.Min[1], b.Min[2]
	if f.X < 0 {
		x = b.Max[0]
	}
	if f.Y < 0 {
		y = b.Max[1]
	}
	if f.Z < 0 {
		z = b.Max[2]
	}
	return f.Of(float64(x), float64(y), float64(z))
}

// Distances bounds how far from the origin a map puts the points of a box.
func (b *Box) Distances(m *Affine) (nearest, farthest float64) {
	x := (float64(b.Min[0]) + float64(b.Max[0])) / 2
	y := (float64(b.Min[1]) + float64(b.Max[1])) / 2
	z := (float64(b.Min[2]) + float64(b.Max[2])) / 2
	dx, dy, dz := float64(b.Max[0])-x, float64(b.Max[1])-y, float64(b.Max[2])-z
	var along Row // the dot product with the mapped centre
	var squared, size float64
	for i := range m {
		f := &m[i]
		at, reach := f.Of(x, y, z), f.Reach(dx, dy, dz)
		if gap := math.Abs(at) - reach; gap > 0 {
			nearest += gap * gap
		}
		farthest += (math.Abs(at) + reach) * (math.Abs(at) + reach)
		along.X, along.Y, along.Z = along.X+at*f.X, along.Y+at*f.Y, along.Z+at*f.Z
		squared += at * at
		size += reach + f.Reach(math.Abs(x), math.Abs(y), math.Abs(z)) + math.Abs(f.W)
	}
	// The gaps along the axes suit a box that is near. The gap toward its centre suits one that is far, and turned.
	if toward := squared - along.Reach(dx, dy, dz); toward > 0 && toward*toward > nearest*squared {
		nearest = toward * toward / squared
	}
	slack := distanceRounding * size
	return max(math.Sqrt(nearest)-slack, 0), math.Sqrt(farthest) + slack
}

// Toward returns a linear function that is, over a box, no more than the distance from the origin at which a map puts a
// point. It is close to that distance if the box is small or far.
func (b *Box) Toward(m *Affine) (f Row) {
	direction, size := Unit(m.Point(Widen(b.Centre()))), 0.0
	for i := range m {
		f = f.Plus(direction[i], m[i])
		size += m[i].Reach(b.Reach(0), b.Reach(1), b.Reach(2)) + math.Abs(m[i].W)
	}
	f.W -= distanceRounding * size
	return f
}

// Distances bounds [Lens.Distance] over a box, which a map takes to eye space.
func (l *Lens) Distances(b *Box, toEye *Affine) (nearest, farthest float64) {
	if l.Ortho {
		return b.Least(&toEye[2]), -b.Least(new(toEye[2].Times(-1)))
	}
	return b.Distances(toEye)
}

// LeastDistance returns a lower bound of [Lens.Distance] over a primitive, for an eye that has been moved to a point.
// It is far quicker than [Facet.Nearest].
func (l *Lens) LeastDistance(corners *[3]Vec, eye *Vec) float64 {
	if l.Ortho {
		return min(corners[0][2], corners[1][2], corners[2][2]) - eye[2]
	}
	var nearest, squared, size, alongA, alongB, alongC float64
	for i := range 3 {
		a, b, c := corners[0][i]-eye[i], corners[1][i]-eye[i], corners[2][i]-eye[i]
		gap := max(min(a, b, c), min(-a, -b, -c), 0)
		nearest += gap * gap
		sum := a + b + c
		alongA, alongB, alongC = alongA+a*sum, alongB+b*sum, alongC+c*sum
		squared += sum * sum
		size += math.Abs(a) + math.Abs(b) + math.Abs(c)
	}
	if toward := min(alongA, alongB, alongC); toward > 0 && toward*toward > nearest*squared {
		nearest = toward * toward / squared
	}
	return max(math.Sqrt(nearest)-distanceRounding*size, 0)
}
