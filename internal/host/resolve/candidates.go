package resolve

import (
	"math"

	"github.com/vkpick/vkpick/internal/model/feature"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// addCandidates adds the candidates of any kind but SnapIntersection. from is where a perpendicular starts.
func (s *snapper) addCandidates(kind pick.Snap, from spatial.Vec) {
	switch kind {
	case pick.SnapCorner:
		s.each(1, func(c *candidate, r *stage.Record) {
			if !r.Set.IsCentres() {
				s.offer(c, spatial.Vec{1})
			}
		})
	case pick.SnapMidpoint:
		s.each(2, s.offerMidpoint)
	case pick.SnapCentre:
		s.each(1, s.offerCentre)
		s.each(2, func(c *candidate, r *stage.Record) {
			if m := measureOf(r, c.Prim); m != nil && m.Form == feature.Arc {
				s.offerOutline(c)
			}
		})
	case pick.SnapPerpendicular:
		s.each(2, func(c *candidate, _ *stage.Record) { s.offerFootOnEdge(c, from) })
		s.each(3, func(c *candidate, _ *stage.Record) { s.offerFootOnFace(c, from) })
	case pick.SnapEdge:
		s.each(2, func(c *candidate, _ *stage.Record) { s.offerOutline(c) })
	default:
		s.each(3, func(c *candidate, _ *stage.Record) {
			var weights spatial.Vec
			if s.Lens.Pierce(&weights, &c.Corners, s.cursor) {
				s.offer(c, weights)
			}
			s.offerOutline(c)
		})
		s.each(1, func(c *candidate, r *stage.Record) {
			if r.Set.IsEllipsoids() && s.Meets(&c.Place, s.cursor) {
				s.offer(c, c.Weights)
			}
		})
	}
}

// offer adds the point with these barycentric weights as a candidate, if it is near enough to the cursor.
func (s *snapper) offer(c *candidate, weights spatial.Vec) {
	c.Weights = weights
	if s.moveTo(c, c.Eye()) {
		s.candidates = append(s.candidates, *c)
	}
}

func alongSegment(share float64) spatial.Vec { return spatial.Vec{1 - share, share} }

// offerOutline offers the point nearest the cursor on a segment, or on each side of a triangle.
func (s *snapper) offerOutline(c *candidate) {
	var f, side spatial.Facet
	if !s.clip(&f, &c.Place) || !s.clipToRect(&f, s.Bounds) {
		return
	}
	points := f.Points()
	for i := len(points) - 1; i >= 0 && (i == len(points)-1 || len(points) > 2); i-- {
		c.slides, c.ends = true, [2]spatial.Vec{points[i], points[(i+1)%len(points)]}
		end := spatial.Blend(&c.Corners, c.ends[1])
		side.Reset(&[3]spatial.Vec{spatial.Blend(&c.Corners, c.ends[0]), end, end}, 2)
		nearest, _ := side.Beside(s.cursor, s.Lens)
		s.offer(c, c.ends[0].Mul(nearest[0]).Add(c.ends[1].Mul(nearest[1])))
	}
	c.slides = false
}

// measureOf returns the measurements of the feature edge that a segment is part of, or nil if there is none.
func measureOf(r *stage.Record, prim uint32) *geom.Measure {
	if r.Set.Features == nil || r.Kind != geom.Edge {
		return nil
	}
	return &r.Set.Features.Measures()[r.Set.Index(geom.Edge, prim)]
}

func (s *snapper) offerMidpoint(c *candidate, r *stage.Record) {
	if m := measureOf(r, c.Prim); m == nil {
		s.offer(c, alongSegment(0.5))
	} else if m.Middle == c.Prim && !m.Closed {
		s.offer(c, alongSegment(m.Share))
	}
}

// offerCentre offers the centre of an arc. The hit names the arc's first segment.
func (s *snapper) offerCentre(c *candidate, r *stage.Record) {
	if !r.Set.IsCentres() {
		return
	}
	arc, f := *r, r.Set.Features
	arc.Set, arc.Kind = f.Edges(), geom.Edge
	c.SetPrim(&arc, f.Measures()[r.Set.Index(geom.Point, c.Prim)].First)
	c.Weights = alongSegment(0)
	if s.moveTo(c, c.circleCentre()) {
		s.candidates = append(s.candidates, *c)
	}
}

// circleCentre returns the centre of the arc that a segment is in, in eye space.
func (p *Place) circleCentre() spatial.Vec {
	return p.Record.ToEye.Point(measureOf(p.Record, p.Prim).Centre)
}

// Circle returns the circle that a primitive's chain lies on, in eye space. The radius is 0 if there is none,
// or if the object's transform has made an ellipse of it.
func Circle(r *stage.Record, prim uint32) (centre, axis spatial.Vec, radius float64) {
	const rounding = 1e-5
	m := measureOf(r, prim)
	if m == nil || m.Form != feature.Arc {
		return centre, axis, 0
	}
	x, y := spatial.Basis(m.Axis)
	x, y = r.ToEye.Direction(x), r.ToEye.Direction(y)
	if math.Abs(x.LenSqr()-y.LenSqr())+math.Abs(x.Dot(y)) > rounding*x.LenSqr() {
		return centre, axis, 0
	}
	return r.ToEye.Point(m.Centre), spatial.Unit(x.Cross(y)), m.Radius * x.Len()
}

// tolerance returns how far rounding may have moved a record's geometry, in any direction.
func tolerance(r *stage.Record) float64 { return r.Set.Part.Noise() * r.ToEye.Stretch() }

func (s *snapper) offerFootOnEdge(c *candidate, from spatial.Vec) {
	along, to := c.Corners[1].Sub(c.Corners[0]), from.Sub(c.Corners[0])
	share, margin := to.Dot(along)/along.LenSqr(), tolerance(c.Record)/along.Len()
	if share >= -margin && share <= 1+margin && to.Sub(along.Mul(share)).Len() > tolerance(c.Record) {
		s.offer(c, alongSegment(min(max(share, 0), 1)))
	}
}

func (s *snapper) offerFootOnFace(c *candidate, from spatial.Vec) {
	const rounding = 1e-9
	a, b, d := c.Corners[0].Sub(from), c.Corners[1].Sub(from), c.Corners[2].Sub(from)
	normal := b.Sub(a).Cross(d.Sub(a))
	weights := spatial.Vec{b.Cross(d).Dot(normal), d.Cross(a).Dot(normal), a.Cross(b).Dot(normal)}.Mul(1 / normal.LenSqr())
	if min(weights[0], weights[1], weights[2]) >= -rounding && math.Abs(a.Dot(normal)) > tolerance(c.Record)*normal.Len() {
		s.offer(c, weights)
	}
}
