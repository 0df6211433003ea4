package reference

import (
	"iter"
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

type corner struct {
	eye mgl64.Vec3
	uv  mgl64.Vec2
	at  mgl64.Vec2 // on the screen, if it is in front of the eye
}

// A polygon is flat and convex. It may be a segment, a point or empty.
type polygon []corner

// A screenRect is a rectangle on the screen.
type screenRect struct{ lo, hi mgl64.Vec2 }

var emptyRect = screenRect{mgl64.Vec2{infinity, infinity}, mgl64.Vec2{-infinity, -infinity}}

func (f screenRect) grown(by float64) screenRect {
	return screenRect{f.lo.Sub(mgl64.Vec2{by, by}), f.hi.Add(mgl64.Vec2{by, by})}
}

func (f screenRect) with(p mgl64.Vec2) screenRect {
	lo := mgl64.Vec2{min(f.lo[0], p[0]), min(f.lo[1], p[1])}
	hi := mgl64.Vec2{max(f.hi[0], p[0]), max(f.hi[1], p[1])}
	return screenRect{lo, hi}
}

func (f screenRect) within(g screenRect) screenRect {
	return screenRect{
		mgl64.Vec2{max(f.lo[0], g.lo[0]), max(f.lo[1], g.lo[1])},
		mgl64.Vec2{min(f.hi[0], g.hi[0]), min(f.hi[1], g.hi[1])},
	}
}

func (f screenRect) holds(p mgl64.Vec2) bool {
	return f.lo[0] <= p[0] && p[0] < f.hi[0] && f.lo[1] <= p[1] && p[1] < f.hi[1]
}

// centres yields the centre of each pixel that f holds.
func (f screenRect) centres(yield func(mgl64.Vec2) bool) {
	for y := math.Ceil(f.lo[1]-0.5) + 0.5; y < f.hi[1]; y++ {
		for x := math.Ceil(f.lo[0]-0.5) + 0.5; x < f.hi[0]; x++ {
			if !yield(mgl64.Vec2{x, y}) {
				return
			}
		}
	}
}

func around(p mgl64.Vec2, reach float64) screenRect { return screenRect{p, p}.grown(reach) }

func (p polygon) bounds() screenRect {
	f := emptyRect
	for i := range p {
		f = f.with(p[i].at)
	}
	return f
}

// side returns the ends of the ith side.
func (p polygon) side(i int) (a, b *corner) {
	if i+1 == len(p) {
		return &p[i], &p[0]
	}
	return &p[i], &p[i+1]
}

func cross(a, b mgl64.Vec2) float64 { return a[0]*b[1] - a[1]*b[0] }

// The functions that run for each pixel work on single numbers, as Go keeps no array in registers.

// along returns how far from a to b the point of that segment nearest p is, from 0 to 1.
func along(p, a, b mgl64.Vec2) float64 {
	dx, dy := b[0]-a[0], b[1]-a[1]
	ahead, whole := (p[0]-a[0])*dx+(p[1]-a[1])*dy, dx*dx+dy*dy
	switch {
	case ahead <= 0:
		return 0
	case ahead >= whole:
		return 1
	}
	return ahead / whole
}

func onSegment(p, a, b mgl64.Vec2) mgl64.Vec2 {
	t := along(p, a, b)
	return mgl64.Vec2{lerp(a[0], b[0], t), lerp(a[1], b[1], t)}
}

func lerp(a, b, t float64) float64 { return a + (b-a)*t }

func gap(a, b mgl64.Vec2) float64 {
	dx, dy := a[0]-b[0], a[1]-b[1]
	return math.Sqrt(dx*dx + dy*dy)
}

// valueAt returns a plane's function at a point.
func valueAt(plane *mgl64.Vec4, p *mgl64.Vec3) float64 {
	return plane[0]*p[0] + plane[1]*p[1] + plane[2]*p[2] + plane[3]
}

// crossesRay reports whether the ray from p towards +x crosses a segment, for the even-odd rule.
func crossesRay(p, a, b mgl64.Vec2) bool {
	return (a[1] > p[1]) != (b[1] > p[1]) && p[0] < a[0]+(p[1]-a[1])/(b[1]-a[1])*(b[0]-a[0])
}

// nearest returns the polygon's point nearest a place on the screen, and how far off it is.
// Inside, that is the distance to the outline, negated.
func (p polygon) nearest(to mgl64.Vec2) (at mgl64.Vec2, off float64) {
	off, inside := infinity, false
	for i := range p {
		a, b := p.side(i)
		inside = inside != crossesRay(to, a.at, b.at)
		t := along(to, a.at, b.at)
		x, y := lerp(a.at[0], b.at[0], t), lerp(a.at[1], b.at[1], t)
		if d := math.Sqrt((x-to[0])*(x-to[0]) + (y-to[1])*(y-to[1])); d < off {
			at[0], at[1], off = x, y, d
		}
	}
	if inside && len(p) > 2 {
		return to, -off
	}
	return at, off
}

func (p polygon) signedDistance(to mgl64.Vec2) float64 {
	_, off := p.nearest(to)
	return off
}

// centresNear yields the pixels' centres in f that may be within a reach of the polygon, in x and in y. For a thin and
// slanted polygon they are far fewer than those in its bounds.
func (p polygon) centresNear(f screenRect, reach float64) iter.Seq[mgl64.Vec2] {
	return func(yield func(mgl64.Vec2) bool) {
		f = f.within(p.bounds().grown(reach))
		for y := math.Ceil(f.lo[1]-0.5) + 0.5; y < f.hi[1]; y++ {
			across := p.between(y-reach, y+reach).grown(reach)
			row := screenRect{mgl64.Vec2{across.lo, y}, mgl64.Vec2{across.hi, y + 1}}
			for centre := range row.within(f).centres {
				if !yield(centre) {
					return
				}
			}
		}
	}
}

// between returns the range of x over what lies of the polygon between two values of y.
func (p polygon) between(top, bottom float64) span {
	across := noSpan
	for i := range p {
		a, b := p.side(i)
		if top <= a.at[1] && a.at[1] <= bottom {
			across = across.with(exactly(a.at[0]))
		}
		for _, y := range [2]float64{top, bottom} {
			if (a.at[1] < y) != (b.at[1] < y) {
				across = across.with(exactly(lerp(a.at[0], b.at[0], (y-a.at[1])/(b.at[1]-a.at[1]))))
			}
		}
	}
	return across
}

// thickness returns the polygon's least height on the screen, exactly so for a triangle.
func (p polygon) thickness() float64 {
	area, longest := 0.0, math.SmallestNonzeroFloat64
	for i := range p {
		a, b := p.side(i)
		area += cross(a.at.Sub(p[0].at), b.at.Sub(p[0].at))
		longest = max(longest, gap(a.at, b.at))
	}
	return math.Abs(area) / longest
}

// gapTo returns the distance to a point in space.
func (p polygon) gapTo(to mgl64.Vec3) float64 {
	var normal mgl64.Vec3
	for i := 2; i < len(p); i++ {
		normal = normal.Add(p[i-1].eye.Sub(p[0].eye).Cross(p[i].eye.Sub(p[0].eye)))
	}
	least, over := infinity, normal.LenSqr() > 0
	for i := range p {
		a, b := p.side(i)
		d, from, t := b.eye.Sub(a.eye), to.Sub(a.eye), 0.0
		if d.LenSqr() > 0 {
			t = mgl64.Clamp(from.Dot(d)/d.LenSqr(), 0, 1)
		}
		least = min(least, from.Sub(d.Mul(t)).Len())
		over = over && d.Cross(from).Dot(normal) >= 0
	}
	if over {
		return min(least, math.Abs(to.Sub(p[0].eye).Dot(normal))/normal.Len())
	}
	return least
}

// A clipper clips polygons. It keeps their corners in an arena, so that it need not allocate.
type clipper struct {
	*lens
	corners polygon
}

// mark returns a value for rewind, which frees all polygons made since.
func (k *clipper) mark() int { return len(k.corners) }

func (k *clipper) rewind(mark int) { k.corners = k.corners[:mark] }

func (k *clipper) add(eye mgl64.Vec3, uv mgl64.Vec2) {
	k.corners = append(k.corners, corner{eye, uv, k.project(eye)})
}

// addBetween adds the corner that is a share of the way from a to b.
func (k *clipper) addBetween(a, b *corner, t float64) {
	k.corners = append(k.corners, corner{})
	c := &k.corners[len(k.corners)-1]
	for i := range c.eye {
		c.eye[i] = lerp(a.eye[i], b.eye[i], t)
	}
	for i := range c.uv {
		c.uv[i] = lerp(a.uv[i], b.uv[i], t)
	}
	c.at[0], c.at[1] = k.pixelOf(&c.eye)
}

// keep returns the part of p where a linear function is not negative.
func (k *clipper) keep(p polygon, f func(*corner) float64) polygon {
	var room [8]float64
	values, kept := room[:0], 0
	for i := range p {
		values = append(values, f(&p[i]))
		if values[i] >= 0 {
			kept++
		}
	}
	if kept == 0 || kept == len(p) {
		return p[:kept]
	}
	values = append(values, values[0])
	start := k.mark()
	for i := range p {
		a, b := p.side(i)
		fa, fb := values[i], values[i+1]
		if fa >= 0 {
			k.corners = append(k.corners, *a)
		}
		if (fa >= 0) != (fb >= 0) && (len(p) > 2 || i == 0) {
			k.addBetween(a, b, fa/(fa-fb))
		}
	}
	return k.corners[start:]
}

func (k *clipper) cut(p polygon, planes []mgl64.Vec4) polygon {
	for i := range planes {
		p = k.keep(p, func(c *corner) float64 { return valueAt(&planes[i], &c.eye) })
	}
	return p
}

// crop returns what is seen of p within f.
func (k *clipper) crop(p polygon, f screenRect) polygon {
	sides := k.sides(f)
	return k.cut(p, sides[:])
}

// stroke returns the rectangle that a segment or point is drawn as, reach wide on every side.
func (k *clipper) stroke(p polygon, reach float64) polygon {
	if len(p) == 0 {
		return nil
	}
	a, b, ahead := p[0].at, p[len(p)-1].at, mgl64.Vec2{reach, 0}
	if a != b {
		ahead = b.Sub(a).Normalize().Mul(reach)
	}
	a, b = a.Sub(ahead), b.Add(ahead)
	aside, start := mgl64.Vec2{-ahead[1], ahead[0]}, k.mark()
	for _, at := range [4]mgl64.Vec2{a.Sub(aside), b.Sub(aside), b.Add(aside), a.Add(aside)} {
		k.add(k.unproject(at, 1), mgl64.Vec2{})
	}
	return k.corners[start:]
}
