package feature

import (
	"math"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// Cut returns the circle or the ellipse, near a point, in which a plane cuts the surface of a face. It reports false
// if the cut is some other curve.
func (s Shape) Cut(plane spatial.Row, near spatial.Vec) (Shape, bool) {
	const (
		lengthwise = 0.02 // the cosine below which a plane runs along an axis
		square     = 2e-3 // the sine below which it is square to one
	)
	plane = plane.Times(1 / plane.Normal().Len())
	normal, height := plane.Normal(), plane.At(s.Centre)
	cos, across := normal.Dot(s.Axis), normal.Cross(s.Axis)
	up := -height / cos // along the axis, to the plane
	c := Shape{Form: Arc, Centre: s.Centre.Add(s.Axis.Mul(up)), Axis: normal}
	switch {
	case s.Form == Sphere:
		c.Centre, c.Radius = s.Centre.Sub(normal.Mul(height)), math.Sqrt(s.Radius*s.Radius-height*height)
	case s.vague:
	case s.Form == Cylinder && math.Abs(cos) > lengthwise:
		c.Radius = s.Radius
		c.setMajor(spatial.Unit(across.Cross(normal)), s.Radius/math.Abs(cos), s.Deviation)
	case s.Form == Cone && across.Len() < square:
		c.Radius = s.Radius + up*math.Tan(s.Angle*math.Pi/180)
	case s.Form == Torus && across.Len() < square:
		c.Radius = s.Radius + math.Copysign(math.Sqrt(s.TubeRadius*s.TubeRadius-up*up), near.Sub(c.Centre).Len()-s.Radius)
	case s.Form == Torus && math.Abs(cos) < square && math.Abs(height) < square*s.Radius:
		c.Centre = s.Centre.Add(spatial.Unit(across).Mul(math.Copysign(s.Radius, near.Sub(s.Centre).Dot(across))))
		c.Radius = s.TubeRadius
	}
	return c, c.Radius > 0
}

// setMajor makes a circle an ellipse, unless that would lengthen it by no more than the noise.
func (s *Shape) setMajor(direction spatial.Vec, radius, noise float64) {
	if radius-s.Radius > 1e-4*s.Radius+noise {
		s.Form, s.Major = Ellipse, direction.Mul(radius)
	}
}

// radii returns the two half-axes of a circle or an ellipse. The second is anticlockwise from the first.
func (s *Shape) radii() (major, minor spatial.Vec) {
	major = s.Major
	if s.Form == Arc {
		major, _ = spatial.Basis(s.Axis)
		major = major.Mul(s.Radius)
	}
	return major, spatial.Unit(s.Axis.Cross(major)).Mul(s.Radius)
}

// Stretched returns a circle or an ellipse under any transform. Along completes it.
func (s Shape) Stretched(by *spatial.Affine) Shape {
	u, v := s.radii()
	u, v = by.Direction(u), by.Direction(v)
	sin, cos := math.Sincos(math.Atan2(2*u.Dot(v), u.LenSqr()-v.LenSqr()) / 2)
	major, minor := u.Mul(cos).Add(v.Mul(sin)), v.Mul(cos).Sub(u.Mul(sin))
	c := Shape{Form: Arc, Centre: by.Point(s.Centre), Axis: spatial.Unit(u.Cross(v)), Radius: minor.Len()}
	c.setMajor(spatial.Unit(major), major.Len(), 0)
	return c
}

// Along returns a circle or an ellipse as the shape of a chain that follows it.
func (s Shape) Along(chain []spatial.Vec) Shape {
	major, minor := s.radii()
	turned := 0.0
	s.Size, s.Deviation = 0, 0
	for i, p := range chain {
		from, before := p.Sub(s.Centre), chain[max(i-1, 0)].Sub(s.Centre)
		s.Size += from.Sub(before).Len()
		turned += before.Cross(from).Dot(s.Axis)
		// To first order, the distance is how far the curve's equation is off, over its gradient.
		x, y := from.Dot(major)/major.LenSqr(), from.Dot(minor)/minor.LenSqr()
		out := math.Hypot(x, y)
		s.Deviation = max(s.Deviation, math.Abs(out-1)*out/(math.Hypot(x/major.Len(), y/minor.Len())+tiny))
	}
	s.Axis = s.Axis.Mul(math.Copysign(1, turned))
	return s
}
