package feature

import (
	"math"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A Form is the kind of geometry that a feature approximates.
type Form uint8

// The forms.
const (
	Free Form = iota
	Plane
	Cylinder
	Line
	Arc
	Point
	Cone
	Sphere
	Torus
	Ellipse
)

// A Shape is a form with its measures. Package scene explains them.
type Shape struct {
	Form                      Form
	Centre, Axis, Major       spatial.Vec
	Radius, TubeRadius, Angle float64
	Size, Deviation           float64
	// vague is set if a face turns so little, beside the noise, that it hardly tells its radius.
	vague bool
}

// shape returns the surface of a face. FitFace completes it.
func (r *region) shape(f *face) Shape {
	s := Shape{Form: f.form, Centre: f.centre.array(), Axis: f.axis.array(), Radius: f.radius}
	switch f.form {
	case Free:
		return s
	case Plane:
		return Shape{Form: Plane, Axis: r.patches[f.patches[0]].normal().array()}
	case Cone:
		s.Axis, s.Angle = s.Axis.Mul(math.Copysign(1, f.sin*f.cos)), math.Asin(math.Abs(f.sin))*180/math.Pi
	case Sphere:
		s.Axis, s.Radius = spatial.Vec{}, f.tube
	case Torus:
		s.TubeRadius = f.tube
	}
	turn := r.turn(f.patches)
	s.vague = 4*r.Tolerance > 0.01*turn*turn*math.Abs(f.radius)
	for _, p := range f.patches {
		for _, v := range r.pointsOf(p) {
			s.Deviation = max(s.Deviation, math.Abs(f.gap(r.point(v))))
		}
	}
	return s
}
