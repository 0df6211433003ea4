package draco

import "math/bits"

// An octahedron is the surface |x|+|y|+|z| = radius, unfolded into a square. The half where x is
// positive is the diamond in the square's middle, and the other half makes up its corners.
type octahedron struct{ radius int32 }

// A place is a point of that square, measured from its middle. Columns measure from its corner.
type place struct{ s, t int32 }

func (c *cursor) readOctahedron() octahedron {
	side, _ := c.int32(), c.int32() // the second is the radius, which follows from the first
	if side < 3 || side >= 1<<30 {
		c.fail()
		return octahedron{}
	}
	return octahedron{1<<(bits.Len32(uint32(side))-1) - 1}
}

func abs[N int32 | int64](n N) N { return max(n, -n) }

// withSign returns n, negated if of is negative.
func withSign[N int32 | int64](n, of N) N {
	if of < 0 {
		return -n
	}
	return n
}

// project scales a vector to lie on the octahedron.
func (o octahedron) project(v vector) vector {
	const longest = 1 << 29
	length, radius := abs(v.x)+abs(v.y)+abs(v.z), int64(o.radius)
	if length > longest {
		v = v.over(length / longest)
		length = abs(v.x) + abs(v.y) + abs(v.z)
	}
	if length == 0 {
		return vector{x: radius}
	}
	x, y := v.x*radius/length, v.y*radius/length
	return vector{x, y, withSign(radius-abs(x)-abs(y), v.z)}
}

// unfold returns the place of a vector on the octahedron.
func (o octahedron) unfold(v vector) place {
	r, p := o.radius, place{int32(v.y), int32(v.z)}
	if v.x < 0 {
		p = place{withSign(r-abs(p.t), p.s), withSign(r-abs(p.s), p.t)}
	}
	// The two halves of each side of the square are one edge, and its corners are one vertex.
	switch {
	case abs(p.s) == r && abs(p.t) == r:
		return place{r, r}
	case abs(p.s) == r:
		p.t = withSign(abs(p.t), p.s)
	case abs(p.t) == r:
		p.s = withSign(abs(p.s), p.t)
	}
	return p
}

// mirror swaps the octahedron's halves: it reflects a place in the nearest side of the diamond.
func (o octahedron) mirror(p place) place {
	// A place on an axis belongs to the quadrant in which both signs are the same.
	signS, signT := p.s, p.t
	if signS == 0 {
		signS = signT
	} else if signT == 0 {
		signT = signS
	}
	return place{withSign(o.radius-abs(p.t), signS), withSign(o.radius-abs(p.s), signT)}
}

// turned returns a place after clockwise quarter turns.
func (p place) turned(quarters int) place {
	if quarters&1 != 0 {
		p = place{p.t, -p.s}
	}
	if quarters&2 != 0 {
		p = place{-p.s, -p.t}
	}
	return p
}

// correct replaces a correction with its value. Corrections are made where the prediction has been
// mirrored into the diamond and turned into its lower left quadrant.
func (o octahedron) correct(p place, value []int32) {
	outside := abs(p.s)+abs(p.t) > o.radius
	if outside {
		p = o.mirror(p)
	}
	var quarters int
	switch {
	case p.s >= 0 && p.t < 0:
		quarters = 1
	case p.s > 0:
		quarters = 2
	case p.t > 0:
		quarters = 3
	}
	p = p.turned(quarters)
	p = place{o.wrapped(p.s + value[0]), o.wrapped(p.t + value[1])}.turned(-quarters)
	if outside {
		p = o.mirror(p)
	}
	value[0], value[1] = p.s+o.radius, p.t+o.radius
}

// wrapped brings a coordinate that has left the square back in at the other side.
func (o octahedron) wrapped(n int32) int32 {
	if abs(n) > o.radius {
		return n - withSign(2*o.radius+1, n)
	}
	return n
}

// deltas predicts each value to be the one before it.
func (o octahedron) deltas(c, _ *column) error {
	var last [2]int32
	for value := c.integers; len(value) > 0; value = value[2:] {
		o.correct(place{last[0] - o.radius, last[1] - o.radius}, value)
		last = [2]int32(value)
	}
	return nil
}
