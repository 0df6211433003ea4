package interact

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/spatial"
	"github.com/vkpick/vkpick/scene"
)

// A Constraint keeps a dragged point on a line or in a plane. Make one with [AlongAxis] or [InPlane].
type Constraint struct {
	grab, direction mgl64.Vec3
	plane           bool
}

// AlongAxis keeps the point that was grabbed, such as a hit's position, on the line through it.
func AlongAxis(grab, axis mgl64.Vec3) Constraint { return Constraint{grab, spatial.Unit(axis), false} }

// InPlane keeps it in the plane through it that has a normal.
func InPlane(grab, normal mgl64.Vec3) Constraint { return Constraint{grab, spatial.Unit(normal), true} }

// Step returns how far the point has moved in the world, when the pointer has gone from one place in
// the window to another. The point then stays under the pointer, or on a line, as near it on screen as it can.
//
// It reports false where there is no answer: for a line that is seen end on, a plane that is seen edge on,
// or a pointer beyond the horizon of either. Keep the last step then.
func (c Constraint) Step(v scene.View, from, to mgl64.Vec2) (mgl64.Vec3, bool) {
	start, startOK := c.under(v, from)
	end, endOK := c.under(v, to)
	if step := end.Sub(start); startOK && endOK && spatial.Usable(step[:]...) {
		return step, true
	}
	return mgl64.Vec3{}, false
}

// grazing is the sine of the least angle at which a line or plane can be followed.
const grazing = 1e-3

// under returns the point of the line or plane for a place in the window, measured from the grab.
func (c Constraint) under(v scene.View, at mgl64.Vec2) (mgl64.Vec3, bool) {
	normal := c.direction
	if !c.plane {
		grabbed, ok := v.Project(c.grab)
		_, sight := v.Ray(grabbed.Elem())
		across := sight.Cross(c.direction)
		if !ok || across.Len() < grazing {
			return mgl64.Vec3{}, false
		}
		// The pointer is brought onto the line on screen. Its ray then meets the line, and so any plane through that.
		along := headingOnScreen(v, c.grab, c.direction)
		at, normal = grabbed.Add(along.Mul(along.Dot(at.Sub(grabbed)))), spatial.Unit(c.direction.Cross(across))
	}
	origin, ray := v.Ray(at.Elem())
	origin = origin.Sub(c.grab)
	p := origin.Sub(ray.Mul(origin.Dot(normal) / ray.Dot(normal)))
	if !c.plane {
		p = c.direction.Mul(p.Dot(c.direction))
	}
	_, inFront := v.Project(c.grab.Add(p))
	return p, inFront && math.Abs(ray.Dot(normal)) >= grazing
}

// headingOnScreen returns the unit direction in which a line leaves a point in the window.
func headingOnScreen(v scene.View, p, direction mgl64.Vec3) mgl64.Vec2 {
	toEye, projection := v.Matrices()
	at, change := projection.Mul4x1(toEye.Mul4x1(p.Vec4(1))), projection.Mul4x1(toEye.Mul4x1(direction.Vec4(0)))
	heading, port := change.Vec2().Mul(at.W()).Sub(at.Vec2().Mul(change.W())), v.Viewport()
	return mgl64.Vec2{heading.X() * float64(port.Width), heading.Y() * float64(port.Height)}.Normalize()
}
