package spatial

import (
	"errors"
	"math"
)

// A Projection maps points to homogeneous pixels: X/W and Y/W are pixel coordinates from
// the top left, and Z/W is depth, 1 on the near plane and 0 on the far one.
type Projection struct{ X, Y, Z, W Row }

// After returns the projection that first applies a.
func (p *Projection) After(a *Affine) Projection {
	return Projection{p.X.After(a), p.Y.After(a), p.Z.After(a), p.W.After(a)}
}

// Pixel returns where v falls and its depth. It must be in front of the eye.
func (p *Projection) Pixel(v Vec) (x, y, depth float64) {
	k := 1 / p.W.At(v)
	return p.X.At(v) * k, p.Y.At(v) * k, p.Z.At(v) * k
}

// Ends returns the near and the far plane.
func (p *Projection) Ends() [2]Row { return [2]Row{p.W.Plus(-1, p.Z), p.Z} }

// Sides returns the four planes that keep what falls in r.
func (p *Projection) Sides(r Rect) [4]Row {
	return [4]Row{
		p.X.Plus(-r.X0, p.W), p.X.Times(-1).Plus(r.X1, p.W),
		p.Y.Plus(-r.Y0, p.W), p.Y.Times(-1).Plus(r.Y1, p.W),
	}
}

// A Lens is a camera in the one form that the passes use, whatever convention it came in.
//
// Eye space is the world turned and moved, never scaled or mirrored, so that the eye is at
// the origin and looks along +z. Small differences there survive float32.
type Lens struct {
	Projection            // from eye space
	ToEye, ToWorld Affine // between the world and eye space
	Ortho          bool
	Boundless      bool // its near plane is all but at the eye, so it needs a floating-point depth buffer
	Clockwise      bool // whether a face that looks at the eye winds clockwise on screen

	Width, Height int     // of the viewport, in pixels
	Left, Top     float64 // the viewport's corner in the framebuffer
	Scale         float64 // pixels to a window unit
}

// ErrSingular is the error of a camera that flattens space or sees nothing.
var ErrSingular = errors.New("the camera is singular")

// Aim sets the lens from a projection of points measured from eye. The true eye of a
// perspective projection is found from the projection itself, and that of an orthographic
// one is slid to the middle of the viewport, whose size must be set.
func (l *Lens) Aim(p Projection, eye Vec) error {
	l.Ortho = p.W.Normal() == Vec{}
	forward, origin := Unit(p.W.Normal()), Affine{p.X, p.Y, p.W}
	if l.Ortho {
		forward = Unit(p.X.Normal().Cross(p.Y.Normal()))
		if forward.Dot(p.Z.Normal()) > 0 {
			forward = forward.Mul(-1)
		}
		origin = Affine{p.X.Plus(-float64(l.Width)/2, p.W), p.Y.Plus(-float64(l.Height)/2, p.W), RowOf(forward.Vec4(0))}
	}
	offset, ok := origin.Source(Vec{})
	if !ok {
		return ErrSingular
	}
	down := Unit(forward.Cross(p.X.Normal()))
	right := down.Cross(forward)
	var rotation Affine
	for i := range rotation {
		rotation[i] = Row{right[i], down[i], forward[i], offset[i]}
	}
	l.Projection = p.After(&rotation)
	eye = eye.Add(offset)
	l.ToWorld = rotation
	for i, axis := range [3]Vec{right, down, forward} {
		l.ToWorld[i].W = eye[i]
		l.ToEye[i] = Row{axis[0], axis[1], axis[2], -axis.Dot(eye)}
	}
	return l.normalise()
}

// normalise scales the projection so that W is 1 or the distance along the view, and checks it.
func (l *Lens) normalise() error {
	k, w := 1/l.W.Z, Row{Z: 1}
	if l.Ortho {
		k, w = 1/l.W.W, Row{W: 1}
	}
	l.Projection = Projection{l.X.Times(k), l.Y.Times(k), l.Z.Times(k), w}
	area := l.X.X*l.Y.Y - l.X.Y*l.Y.X
	l.Clockwise = area < 0
	depthSlope := l.Z.W // how depth falls with distance
	if l.Ortho {
		depthSlope = -l.Z.Z
	}
	usable := Usable(k, area, depthSlope, l.ToEye[0].W, l.ToEye[1].W, l.ToEye[2].W)
	if !usable || k <= 0 || area == 0 || depthSlope == 0 {
		return ErrSingular
	}
	if depthSlope < 0 {
		return errors.New("the projection's depth runs backwards: check its convention")
	}
	return nil
}

// Distance returns how far a point in eye space is from the eye, or from its plane in an
// orthographic view.
func (l *Lens) Distance(p Vec) float64 {
	if l.Ortho {
		return p[2]
	}
	return math.Sqrt(p[0]*p[0] + p[1]*p[1] + p[2]*p[2])
}

// Sight returns the direction, not of unit length, in which the eye sees p.
func (l *Lens) Sight(p Vec) Vec {
	if l.Ortho {
		return Vec{0, 0, 1}
	}
	return p
}

// Steps returns how far in eye space one pixel to the right, and one down, lead where W is 1.
func (l *Lens) Steps() (right, down Vec) {
	k := 1 / (l.X.X*l.Y.Y - l.X.Y*l.Y.X)
	return Vec{l.Y.Y * k, -l.Y.X * k}, Vec{-l.X.Y * k, l.X.X * k}
}

// Through returns the point in eye space, at a z of 1, that falls on a point on screen.
func (l *Lens) Through(p Point) (x, y float64) {
	k := 1 / (l.X.X*l.Y.Y - l.X.Y*l.Y.X)
	dx, dy := p.X-l.X.Z-l.X.W, p.Y-l.Y.Z-l.Y.W
	return (dx*l.Y.Y - dy*l.X.Y) * k, (dy*l.X.X - dx*l.Y.X) * k
}

// SetSightLine sets the line of sight through a point on screen, in eye space. Its t is z.
func (l *Lens) SetSightLine(line *Line, p Point) {
	*line = Line{}
	aside := &line.Direction
	if l.Ortho {
		aside = &line.Origin
	}
	aside[0], aside[1] = l.Through(p)
	line.Direction[2] = 1
}

// Viewport returns the rectangle of all pixels.
func (l *Lens) Viewport() Rect { return Rect{0, 0, float64(l.Width), float64(l.Height)} }

// FromWindow converts window coordinates to pixels of the viewport.
func (l *Lens) FromWindow(x, y float64) Point { return Point{x*l.Scale - l.Left, y*l.Scale - l.Top} }
