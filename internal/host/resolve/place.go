package resolve

import (
	"image"
	"math"

	"github.com/vkpick/vkpick/internal/host/aperture"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A Place is a point on a primitive.
type Place struct {
	Record *stage.Record
	Prim   uint32
	// Met says that a line has met a ball or a splat. Corners then holds that point, the centre, and the normal.
	Met      bool
	Corners  [3]spatial.Vec // in eye space
	Weights  spatial.Vec
	Distance float64
	Offset   float64 // from the cursor, in pixels
}

// Set loads the primitive at a position in the order of the record's hierarchy.
func (p *Place) Set(r *stage.Record, position uint32) { p.SetPrim(r, r.Set.Clusters().Order[position]) }

// SetPrim loads the primitive with the number prim.
func (p *Place) SetPrim(r *stage.Record, prim uint32) {
	p.Record, p.Prim, p.Met = r, prim, false
	var i, j, k uint32
	from := r.Set.Part.Positions
	if r.Borrowed() {
		_, corners := r.Fetched.Of(r.Set).At(prim)
		from, j, k = corners[:], 1, 2
	} else {
		i, j, k = r.Set.Corners(prim)
	}
	for n, v := range [3]uint32{i, j, k} {
		x, y, z := float64(from[v][0]), float64(from[v][1]), float64(from[v][2])
		c := &p.Corners[n]
		c[0], c[1], c[2] = r.ToEye[0].Of(x, y, z), r.ToEye[1].Of(x, y, z), r.ToEye[2].Of(x, y, z)
	}
}

// Eye returns the point in eye space.
func (p *Place) Eye() spatial.Vec { return spatial.Blend(&p.Corners, p.Weights) }

// XYZ is Eye as three numbers, which stay in registers. A click's time depends on that.
func (p *Place) XYZ() (x, y, z float64) {
	a, b, c, u, v, w := &p.Corners[0], &p.Corners[1], &p.Corners[2], p.Weights[0], p.Weights[1], p.Weights[2]
	return u*a[0] + v*b[0] + w*c[0], u*a[1] + v*b[1] + w*c[1], u*a[2] + v*b[2] + w*c[2]
}

// HasNormal reports whether the point is on a surface.
func (p *Place) HasNormal() bool { return p.Record.Set.Arity == 3 || p.Met }

// Normal returns the unit normal of a surface's front, in eye space.
func (p *Place) Normal() (x, y, z float64) {
	if p.Met {
		return p.Corners[2].Elem()
	}
	x, y, z = p.winding()
	if given, ok := p.Record.Set.Normal(p.Prim); ok {
		faces := p.Record.ToEye.Cofactors()
		x, y, z = faces.Direction(given).Elem()
	}
	length := math.Sqrt(x*x + y*y + z*z)
	if !(length > 0) {
		return 0, 0, 0
	}
	if p.Record.Mirrored {
		length = -length
	}
	k := 1 / length
	return x * k, y * k, z * k
}

// SeenFromBehind reports whether a direction meets a triangle's back. It goes by the winding, as culling does, whatever
// normal the face was given.
func (p *Place) SeenFromBehind(direction *spatial.Vec) bool {
	x, y, z := p.winding()
	return (x*direction[0]+y*direction[1]+z*direction[2] > 0) != p.Record.Mirrored
}

// winding returns the cross product of a triangle's sides.
func (p *Place) winding() (x, y, z float64) {
	a, b, c := &p.Corners[0], &p.Corners[1], &p.Corners[2]
	ux, uy, uz, vx, vy, vz := b[0]-a[0], b[1]-a[1], b[2]-a[2], c[0]-a[0], c[1]-a[1], c[2]-a[2]
	return uy*vz - uz*vy, uz*vx - ux*vz, ux*vy - uy*vx
}

// UVs returns each texture coordinate at the three corners, if the part has any.
func (p *Place) UVs() (u, v spatial.Vec, ok bool) {
	if r := p.Record; r.Set.CornersLent() {
		return r.Set.Part.VertexUVs(r.Corners(p.Prim))
	}
	return p.Record.Set.UVs(p.Prim)
}

// Solid reports whether the point is in no hole of a cutout.
func (p *Place) Solid() bool {
	cutout := p.Record.Cutout()
	if cutout == nil {
		return true
	}
	u, v, _ := p.UVs()
	return cutout.Keeps(u.Dot(p.Weights), v.Dot(p.Weights))
}

// A Locator finds the points of hits, with one query's camera, planes and region.
type Locator struct {
	Lens   *spatial.Lens
	Planes []spatial.Row
	Bounds spatial.Rect
	Band   float64
	// Near and Far are the range of distances.
	Near, Far float64
	Target    geom.Target
	Naming
}

// NewLocator returns a locator that shares the aperture's slice of planes.
func NewLocator(a *aperture.Aperture, target geom.Target, naming Naming) (l Locator) {
	l.Set(a, target, naming)
	return l
}

// Set is NewLocator in place.
func (l *Locator) Set(a *aperture.Aperture, target geom.Target, naming Naming) {
	l.Lens, l.Planes, l.Bounds, l.Band = a.Lens, a.Planes, a.Region.Bounds, a.Band()
	l.Near, l.Far = a.Near, a.Far
	l.Target, l.Naming = target, naming
}

func centre(pixel image.Point) spatial.Point {
	return spatial.Point{X: float64(pixel.X) + 0.5, Y: float64(pixel.Y) + 0.5}
}

// screenDistance returns how far p is from a point on screen, in pixels.
func (l *Locator) screenDistance(p *Place, from spatial.Point) float64 {
	x, y, _ := l.Lens.Pixel(p.Eye())
	return math.Hypot(x-from.X, y-from.Y)
}

// clip sets f to a primitive clipped to the planes, and reports whether anything is left.
func (l *Locator) clip(f *spatial.Facet, p *Place) bool {
	f.Reset(&p.Corners, p.Record.Set.Arity)
	f.Cut(l.ends()...)
	p.Clip(f, l.sections())
	return len(f.Points()) > 0
}

// ends returns the near and far planes. A query without a view has none.
func (l *Locator) ends() []spatial.Row { return l.Planes[:min(2, len(l.Planes))] }

func (l *Locator) sections() []spatial.Row { return l.Planes[len(l.ends()):] }

// clips reports whether the plane at an index of Planes clips a primitive.
func (l *Locator) clips(plane int, p *Place) bool {
	return plane < len(l.ends()) || p.CutBy(l.Planes[plane])
}

// clipToRect clips f to a rectangle on screen, and reports whether anything is left.
func (l *Locator) clipToRect(f *spatial.Facet, r spatial.Rect) bool {
	sides := l.Lens.Sides(r)
	f.Cut(sides[:]...)
	return len(f.Points()) > 0
}

// clipOrKeep is clip for a primitive that the device has found. If nothing is left, the primitive lies on a plane
// within rounding, and is kept whole.
func (l *Locator) clipOrKeep(f *spatial.Facet, p *Place) {
	if !l.clip(f, p) {
		f.Reset(&p.Corners, p.Record.Set.Arity)
	}
}

// Visible places the hit of a primitive that won a pixel near the cursor's. It reports false if the
// primitive is nowhere near that pixel, as when a driver has misplaced it.
func (l *Locator) Visible(p *Place, pixel, cursor image.Point) bool {
	const stray = 2 // pixels
	inside := false
	if p.Record.Set.Arity == 3 {
		inside = l.Lens.Pierce(&p.Weights, &p.Corners, centre(pixel))
	} else if p.Record.Set.IsEllipsoids() {
		inside = l.placeOnEllipsoid(p, centre(pixel))
	}
	p.Offset = 0
	if !inside {
		l.placeBeside(p, centre(pixel), centre(cursor))
	}
	if !inside || pixel != cursor {
		p.Offset = l.screenDistance(p, centre(cursor))
	}
	p.Distance = l.Lens.Distance(p.Eye())
	reach := p.Record.HalfWidth()*math.Sqrt2 + l.Band + stray
	return !math.IsNaN(p.Offset) && (inside || l.screenDistance(p, centre(pixel)) <= reach)
}

// placeBeside places the hit of a primitive that misses the centre of the pixel it won. A segment is placed nearest
// the cursor if that point is still near the pixel. Anything else is placed nearest the pixel.
func (l *Locator) placeBeside(p *Place, pixel, cursor spatial.Point) {
	var f spatial.Facet
	l.clipOrKeep(&f, p)
	if p.Record.Set.Arity == 2 {
		p.Weights, _ = f.Beside(cursor, l.Lens)
		if l.screenDistance(p, pixel) <= p.Record.HalfWidth()*math.Sqrt2+l.Band {
			return
		}
	}
	p.Weights, _ = f.Beside(pixel, l.Lens)
}

// clipToBounds sets f to the part of a selected primitive that is in the region's bounds. If there is none, it grows
// the bounds in steps, to allow for line width, the band and half a pixel.
func (l *Locator) clipToBounds(f *spatial.Facet, p *Place) {
	reach := p.Record.HalfWidth()*math.Sqrt2 + l.Band
	for _, margin := range [...]float64{0, reach, reach + l.Band, reach + l.Band + 0.5} {
		l.clipOrKeep(f, p)
		if l.clipToRect(f, l.Bounds.Grown(margin)) {
			return
		}
	}
	l.clipOrKeep(f, p)
}

// Nearest places a selected primitive at its nearest point in the region's bounds, and returns
// the distance of its farthest.
func (l *Locator) Nearest(p *Place) (farthest float64) {
	var f spatial.Facet
	l.clipToBounds(&f, p)
	p.Weights, p.Distance, farthest = f.Nearest(l.Lens)
	p.Offset = 0
	return farthest
}
