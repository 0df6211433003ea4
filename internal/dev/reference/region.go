package reference

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
)

// A region is a query's area, in pixels of the viewport.
type region struct {
	shape   renderer.Shape
	band    float64
	bounds  screenRect // cut to the viewport
	centre  mgl64.Vec2
	radius  float64
	outline []mgl64.Vec2
	bitmap  image.Image
	empty   bool
}

func regionOf(q *renderer.Query, l *lens, band float64) region {
	r := region{shape: q.Region.Shape, band: band, bounds: emptyRect}
	for _, p := range pointsOf(&q.Region) {
		r.outline = append(r.outline, l.fromWindow(p))
		r.bounds = r.bounds.with(l.fromWindow(p))
	}
	switch r.shape {
	case renderer.ShapeAt:
		r.centre = mgl64.Vec2{math.Floor(r.outline[0][0]) + 0.5, math.Floor(r.outline[0][1]) + 0.5}
		r.radius = q.Radius * l.Scale
		r.bounds = around(r.centre, r.radius+0.5).within(l.viewRect())
		r.empty = !l.viewRect().holds(r.outline[0])
		return r
	case renderer.ShapeCircle:
		r.centre, r.radius = r.outline[0], q.Region.Radius*l.Scale
		r.bounds = around(r.centre, r.radius+1e-9)
	case renderer.ShapeStroke:
		r.radius = q.Region.Radius * l.Scale
		r.bounds = r.bounds.grown(r.radius + 1e-9)
	case renderer.ShapeBitmap:
		r.bitmap = q.Region.Image
		for centre := range l.viewRect().centres {
			if r.isSet(centre) {
				r.bounds = r.bounds.with(around(centre, 0.5).lo).with(around(centre, 0.5).hi)
			}
		}
	}
	r.bounds = r.bounds.within(l.viewRect())
	r.empty = !r.bounds.holds(r.bounds.lo) || r.shape == renderer.ShapeLasso && len(r.outline) < 3
	return r
}

// pointsOf returns a region's point or centre, its two corners, or its outline.
func pointsOf(r *renderer.Region) []mgl64.Vec2 {
	switch r.Shape {
	case renderer.ShapeAt, renderer.ShapeCircle:
		return []mgl64.Vec2{r.Point.Vec2()}
	case renderer.ShapeRect:
		return []mgl64.Vec2{r.Point.Vec2(), r.Opposite.Vec2()}
	}
	return r.Points
}

// signedDistance returns the distance from a point to the rim of a disc or lasso, negative inside. Within a stroke
// it may be too near zero.
func (r *region) signedDistance(p mgl64.Vec2) float64 {
	switch r.shape {
	case renderer.ShapeRect, renderer.ShapeBitmap:
		return -infinity
	case renderer.ShapeStroke:
		return r.nearestSegmentTo(polygon{{at: p}}) - r.radius
	case renderer.ShapeAt, renderer.ShapeCircle:
		return gap(p, r.centre) - r.radius
	}
	off, inside := infinity, false
	a := r.outline[len(r.outline)-1]
	for _, b := range r.outline {
		off, inside = min(off, gap(p, onSegment(p, a, b))), inside != crossesRay(p, a, b)
		a = b
	}
	if inside {
		return -off
	}
	return off
}

// includes judges whether a visible query includes the pixel with this centre. Rectangles, bitmaps and the discs of At
// lie on the pixel grid, so they have no band.
func (r *region) includes(centre mgl64.Vec2) verdict {
	if !r.bounds.holds(centre) || r.bitmap != nil && !r.isSet(centre) {
		return no
	}
	off := r.signedDistance(centre)
	if r.shape == renderer.ShapeAt {
		return decide(off <= 0, off <= 1e-6*r.radius)
	}
	return decide(off < -r.band, off <= r.band)
}

// touches reports whether a polygon shares a point with the area.
func (r *region) touches(k *clipper, p polygon, l leeway) bool {
	margin := float64(l) * r.band
	if r.shape == renderer.ShapeAt || r.shape == renderer.ShapeCircle {
		return k.crop(p, k.viewRect().grown(margin)).signedDistance(r.centre) <= r.radius+margin
	}
	if r.shape == renderer.ShapeStroke {
		return r.gapToLine(k.crop(p, k.viewRect().grown(margin))) <= r.radius+margin
	}
	p = k.crop(p, r.bounds.grown(margin))
	if r.shape == renderer.ShapeBitmap {
		return r.reachesPixel(k, p, margin, true)
	}
	for i := range p {
		if r.signedDistance(p[i].at) <= margin {
			return true
		}
	}
	return r.meetsOutline(p, margin)
}

// leaves reports whether a polygon has a point outside the area.
func (r *region) leaves(k *clipper, p polygon, l leeway) bool {
	margin := float64(l) * r.band
	for i := range p {
		if !r.bounds.grown(-margin).holds(p[i].at) || r.signedDistance(p[i].at) >= -margin {
			return true
		}
	}
	switch r.shape {
	case renderer.ShapeStroke:
		return r.straysBeyond(k, p, r.radius-margin)
	case renderer.ShapeBitmap:
		return r.reachesPixel(k, p, margin, false)
	}
	return r.meetsOutline(p, margin)
}

// meetsOutline reports whether a lasso's outline comes within a margin of a polygon, or, if the
// margin is negative, goes that far into it. Inside and outside both border on the outline.
func (r *region) meetsOutline(p polygon, margin float64) bool {
	if r.shape != renderer.ShapeLasso {
		return false
	}
	near, a := p.bounds().grown(r.band), r.outline[len(r.outline)-1]
	for _, b := range r.outline {
		if both := around(a, r.band).with(b).within(near); both.lo[0] <= both.hi[0] && both.lo[1] <= both.hi[1] {
			if p.signedDistance(b) <= margin || p.crossed(a, b, max(0, -margin)) {
				return true
			}
		}
		a = b
	}
	return false
}

// crossed reports whether a segment crosses one of the sides, with all four ends clear by a margin.
func (p polygon) crossed(a, b mgl64.Vec2, margin float64) bool {
	for i := range p {
		if c, d := p.side(i); straddles(a, b, c.at, d.at, margin) && straddles(c.at, d.at, a, b, margin) {
			return true
		}
	}
	return false
}

// straddles reports whether a and b lie on opposite sides of the line through c and d.
func straddles(a, b, c, d mgl64.Vec2, margin float64) bool {
	ha, hb, least := cross(d.Sub(c), a.Sub(c)), cross(d.Sub(c), b.Sub(c)), margin*gap(c, d)
	return min(ha, hb) < -least && max(ha, hb) > least
}
