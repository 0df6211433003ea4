package spatial

import (
	"math"
	"slices"
)

// maxFacetPoints allows for a triangle and one more point for each plane of a view that can cut it.
const maxFacetPoints = 24

// A Facet is a triangle, a segment or a point, clipped by planes. Its points are barycentric weights of the corners.
type Facet struct {
	Corners [3]Vec // in eye space; the last repeats if there are fewer
	n       int
	points  [maxFacetPoints]Vec
	more    []Vec // replaces points when a volume's planes make too many; copies share it, so it is never changed
}

// Reset makes f the whole of a primitive that has arity corners.
func (f *Facet) Reset(corners *[3]Vec, arity int) {
	f.Corners, f.n = *corners, arity
	f.points[0], f.points[1], f.points[2] = Vec{1, 0, 0}, Vec{0, 1, 0}, Vec{0, 0, 1}
}

// Points returns the outline, which is empty if nothing is left.
func (f *Facet) Points() []Vec {
	if f.n > maxFacetPoints {
		return f.more
	}
	return f.points[:f.n]
}

// Blend returns the point that has these weights of three corners.
func Blend(corners *[3]Vec, weights Vec) Vec {
	a, b, c, u, v, w := &corners[0], &corners[1], &corners[2], weights[0], weights[1], weights[2]
	return Vec{u*a[0] + v*b[0] + w*c[0], u*a[1] + v*b[1] + w*c[1], u*a[2] + v*b[2] + w*c[2]}
}

func lerp(a, b Vec, t float64) Vec { return a.Add(b.Sub(a).Mul(t)) }

// Cut clips the facet to the side of each plane where that is not negative.
func (f *Facet) Cut(planes ...Row) {
	for _, p := range planes {
		f.CutBy(Vec{p.At(f.Corners[0]), p.At(f.Corners[1]), p.At(f.Corners[2])})
	}
}

// CutBy clips the facet to where a linear function, which has these values at the corners, is not negative.
func (f *Facet) CutBy(values Vec) {
	if f.n == 0 || min(values[0], values[1], values[2]) >= 0 {
		return
	}
	var buffer [maxFacetPoints]Vec
	kept, a := buffer[:0], f.Points()[f.n-1]
	for i, b := range f.Points() {
		u, v := values.Dot(a), values.Dot(b)
		if (u < 0) != (v < 0) && (f.n > 2 || i > 0) { // a segment has only one side
			kept = append(kept, lerp(a, b, u/(u-v)))
		}
		if v >= 0 {
			kept = append(kept, b)
		}
		a = b
	}
	f.n = len(kept)
	copy(f.points[:], kept)
	if f.n > maxFacetPoints {
		f.more = append([]Vec(nil), kept...)
	}
}

// Pierce sets the weights at which the line of sight through p meets a triangle, and reports whether
// it does. Of two triangles that share an edge on that line, exactly one is met.
func (l *Lens) Pierce(weights *Vec, corners *[3]Vec, p Point) (inside bool) {
	across, down := l.X.Plus(-p.X, l.W), l.Y.Plus(-p.Y, l.W)
	var x, y Vec
	for i := range corners {
		c := &corners[i]
		x[i], y[i] = across.Of(c[0], c[1], c[2]), down.Of(c[0], c[1], c[2])
	}
	return Cover(weights, &x, &y)
}

// difference returns ab - cd, whose sign is exact.
func difference(a, b, c, d float64) float64 {
	// The conversions forbid fused multiplies, so that an edge's two directions cancel exactly.
	ab, cd := float64(a*b), float64(c*d)
	if ab == cd {
		return math.FMA(a, b, -ab) - math.FMA(c, d, -cd) // the rounding error of each product
	}
	return ab - cd
}

// Cover sets the barycentric weights of the origin in a 2D triangle, and reports whether it is inside. Of triangles
// that tile the plane round the origin, exactly one contains it.
func Cover(weights, x, y *Vec) (inside bool) {
	a, b, c := difference(x[1], y[2], x[2], y[1]), difference(x[2], y[0], x[0], y[2]), difference(x[0], y[1], x[1], y[0])
	sum := a + b + c
	if sum == 0 {
		*weights = Vec{}
		return false
	}
	a, b, c = a/sum, b/sum, c/sum
	weights[0], weights[1], weights[2] = a, b, c
	if a != 0 && b != 0 && c != 0 {
		return a > 0 && b > 0 && c > 0
	}
	for i, weight := range weights {
		// The top-left rule: a point on an edge is inside if a step right, or else down, leads inside.
		if j, k := (i+1)%3, (i+2)%3; weight == 0 {
			weight = (y[j] - y[k]) * sum
			if weight == 0 {
				weight = (x[k] - x[j]) * sum
			}
		}
		if weight <= 0 {
			return false
		}
	}
	return true
}

// AppendPixels appends the outline on screen. The facet must be in front of the eye.
func (f *Facet) AppendPixels(out []Point, l *Lens) []Point {
	for _, weights := range f.Points() {
		x, y, _ := l.Pixel(Blend(&f.Corners, weights))
		out = append(out, Point{x, y})
	}
	return out
}

// Beside returns the point of the outline that is nearest p on screen, and how near. The facet
// must be in front of the eye.
func (f *Facet) Beside(p Point, l *Lens) (weights Vec, gap float64) {
	var buffer [maxFacetPoints]Point
	pixels := f.AppendPixels(buffer[:0], l)
	// What is cut by a plane close to the eye ends so far off screen that rounding would move the nearest point.
	const reach = 1 << 24
	if slices.ContainsFunc(pixels, func(q Point) bool { return math.Abs(q.X-p.X)+math.Abs(q.Y-p.Y) > reach }) {
		near, sides := *f, l.Sides(Around(p).Grown(reach))
		near.Cut(sides[:]...)
		if near.n > 0 {
			return near.besideOutline(near.AppendPixels(buffer[:0], l), p, l)
		}
	}
	return f.besideOutline(pixels, p, l)
}

// besideOutline is Beside, given the outline on screen.
func (f *Facet) besideOutline(pixels []Point, p Point, l *Lens) (weights Vec, gap float64) {
	gap, depth := math.Inf(1), math.Inf(1)
	for i, j := f.n-1, 0; j < f.n; i, j = j, j+1 {
		t, g := nearestOnSegment(pixels[i], pixels[j], p)
		wi, wj := l.W.At(Blend(&f.Corners, f.points[i])), l.W.At(Blend(&f.Corners, f.points[j]))
		at := lerp(f.points[i], f.points[j], t*wi/(t*wi+(1-t)*wj))
		// A side that is seen end on projects to a single point: take the nearest of its points.
		const same = 1e-9
		if z := Blend(&f.Corners, at)[2]; g < gap-same || g < gap+same && z < depth {
			weights, gap, depth = at, g, z
		}
	}
	return weights, gap
}

// Nearest returns the point that is nearest the eye, and the least and greatest distance.
func (f *Facet) Nearest(l *Lens) (weights Vec, near, far float64) {
	near, far = math.Inf(1), math.Inf(-1)
	try := func(at Vec) {
		d := l.Distance(Blend(&f.Corners, at))
		far = max(far, d)
		if d < near {
			weights, near = at, d
		}
	}
	for i, j := f.n-1, 0; j < f.n; i, j = j, j+1 {
		from, to := f.Points()[i], f.Points()[j]
		try(to)
		a := Blend(&f.Corners, from)
		along := Blend(&f.Corners, to).Sub(a)
		if t := -a.Dot(along) / along.Dot(along); !l.Ortho && t > 0 && t < 1 {
			try(lerp(from, to, t))
		}
	}
	if foot, inside := f.foot(); inside && !l.Ortho {
		try(foot)
	}
	return weights, near, far
}

// foot returns where the perpendicular from the eye meets the facet's plane, and whether that
// is within the facet.
func (f *Facet) foot() (weights Vec, inside bool) {
	a, b, c := f.Corners[0], f.Corners[1], f.Corners[2]
	normal := b.Sub(a).Cross(c.Sub(a))
	if f.n < 3 || normal.Dot(normal) == 0 {
		return weights, false
	}
	u, v := b.Cross(c.Sub(b)).Dot(normal)/normal.Dot(normal), c.Cross(a.Sub(c)).Dot(normal)/normal.Dot(normal)
	var buffer [maxFacetPoints]Point
	outline := buffer[:0]
	for _, p := range f.Points() {
		outline = append(outline, Point{p[0], p[1]})
	}
	return Vec{u, v, 1 - u - v}, encloses(outline, Point{u, v})
}
