package resolve

import (
	"image"
	"math"

	"github.com/vkpick/vkpick/internal/aperture"
	"github.com/vkpick/vkpick/internal/cull"
	"github.com/vkpick/vkpick/internal/geom"
	"github.com/vkpick/vkpick/internal/spatial"
)

// A Place is a point on a primitive.
type Place struct {
	Record   *cull.Record
	Prim     uint32
	Corners  [3]spatial.Vec // in eye space
	Weights  spatial.Vec
	Distance float64
	Offset   float64 // from the cursor, in pixels
}

// Set picks the primitive at a position.
func (p *Place) Set(r *cull.Record, position uint32) { p.SetPrim(r, r.Set.Clusters().Order[position]) }

// SetPrim picks the primitive that has a number.
func (p *Place) SetPrim(r *cull.Record, prim uint32) {
	p.Record, p.Prim = r, prim
	i, j, k := r.Set.Corners(p.Prim)
	from := r.Set.Part.Positions
	if r.Borrowed() {
		from = r.Fetched
	}
	for n, v := range [3]uint32{i, j, k} {
		x, y, z := float64(from[v][0]), float64(from[v][1]), float64(from[v][2])
		p.Corners[n] = spatial.Vec{r.ToEye[0].Of(x, y, z), r.ToEye[1].Of(x, y, z), r.ToEye[2].Of(x, y, z)}
	}
}

// Eye returns the point in eye space.
func (p *Place) Eye() spatial.Vec { return spatial.Blend(&p.Corners, p.Weights) }

// Normal returns the unit normal of a triangle's front, in eye space.
func (p *Place) Normal() spatial.Vec {
	normal := p.Corners[1].Sub(p.Corners[0]).Cross(p.Corners[2].Sub(p.Corners[0]))
	if given, ok := p.Record.Set.Normal(p.Prim); ok {
		faces := p.Record.ToEye.Cofactors()
		normal = faces.Direction(given)
	}
	if p.Record.Mirrored {
		normal = normal.Mul(-1)
	}
	return spatial.Unit(normal)
}

// UVs returns each texture coordinate at the three corners, if the part has any.
func (p *Place) UVs() (u, v spatial.Vec, ok bool) { return p.Record.Set.UVs(p.Prim) }

// Solid reports whether the point is one that its cutout, if any, keeps.
func (p *Place) Solid() bool {
	cutout := p.Record.Cutout()
	if cutout == nil {
		return true
	}
	u, v, _ := p.UVs()
	return cutout.Keeps(u.Dot(p.Weights), v.Dot(p.Weights))
}

// A Locator finds places as one query sees them.
type Locator struct {
	Lens   *spatial.Lens
	Planes []spatial.Row
	Bounds spatial.Rect
	Band   float64
	Target geom.Target
	Naming
}

// NewLocator shares the planes of an aperture.
func NewLocator(a *aperture.Aperture, target geom.Target, naming Naming) Locator {
	return Locator{a.Lens, a.Planes, a.Region.Bounds, a.Band(), target, naming}
}

func centre(pixel image.Point) spatial.Point {
	return spatial.Point{X: float64(pixel.X) + 0.5, Y: float64(pixel.Y) + 0.5}
}

// gap returns how far p is from a point on screen.
func (l *Locator) gap(p *Place, from spatial.Point) float64 {
	x, y, _ := l.Lens.Pixel(p.Eye())
	return math.Hypot(x-from.X, y-from.Y)
}

// cut sets f to what the planes leave of a primitive, and reports whether they leave anything.
func (l *Locator) cut(f *spatial.Facet, p *Place) bool {
	f.Reset(&p.Corners, p.Record.Set.Arity)
	f.Cut(l.planesOf(p)...)
	return len(f.Points()) > 0
}

// planesOf returns the planes that cut a primitive.
func (l *Locator) planesOf(p *Place) []spatial.Row {
	if p.Record.Unclipped {
		return l.Planes[:2]
	}
	return l.Planes
}

// within cuts f to what falls in a rectangle, and reports whether anything does.
func (l *Locator) within(f *spatial.Facet, r spatial.Rect) bool {
	sides := l.Lens.Sides(r)
	f.Cut(sides[:]...)
	return len(f.Points()) > 0
}

// cutLoosely is cut for a primitive that the device has seen. One that lies on a plane, within
// rounding, stays whole.
func (l *Locator) cutLoosely(f *spatial.Facet, p *Place) {
	if !l.cut(f, p) {
		f.Reset(&p.Corners, p.Record.Set.Arity)
	}
}

// Visible places the hit of a primitive that won a pixel near the cursor's. It reports false if the
// primitive is nowhere near that pixel, as when a driver has misplaced it.
func (l *Locator) Visible(p *Place, pixel, cursor image.Point) bool {
	const stray = 2 // pixels
	inside := false
	if p.Record.Set.Arity == 3 {
		p.Weights, inside = l.Lens.Pierce(&p.Corners, centre(pixel))
	}
	if p.Offset = 0; !inside {
		l.beside(p, centre(pixel), centre(cursor))
	}
	if !inside || pixel != cursor {
		p.Offset = l.gap(p, centre(cursor))
	}
	p.Distance = l.Lens.Distance(p.Eye())
	return !math.IsNaN(p.Offset) && (inside || l.gap(p, centre(pixel)) <= p.Record.HalfWidth()*math.Sqrt2+l.Band+stray)
}

func (l *Locator) beside(p *Place, pixel, cursor spatial.Point) {
	var f spatial.Facet
	l.cutLoosely(&f, p)
	if p.Record.Set.Arity == 2 {
		if p.Weights, _ = f.Beside(cursor, l.Lens); l.gap(p, pixel) <= p.Record.HalfWidth()*math.Sqrt2+l.Band {
			return
		}
	}
	p.Weights, _ = f.Beside(pixel, l.Lens)
}

// inBounds sets f to the part of a selected primitive that is in the region's bounds, or as near
// as its width, the band and the rim of the region's pixels put it.
func (l *Locator) inBounds(f *spatial.Facet, p *Place) {
	reach := p.Record.HalfWidth()*math.Sqrt2 + l.Band
	for _, margin := range [...]float64{0, reach, reach + l.Band, reach + l.Band + 0.5} {
		if l.cutLoosely(f, p); l.within(f, l.Bounds.Grown(margin)) {
			return
		}
	}
	l.cutLoosely(f, p)
}

// Nearest places a selected primitive at its nearest point in the region's bounds, and returns
// the distance of its farthest.
func (l *Locator) Nearest(p *Place) (farthest float64) {
	var f spatial.Facet
	l.inBounds(&f, p)
	p.Weights, p.Distance, farthest = f.Nearest(l.Lens)
	p.Offset = 0
	return farthest
}
