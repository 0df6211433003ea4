package interact

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/scene"
)

// A Constraint keeps a dragged point on a line or in a plane. Make one with [AlongAxis] or [InPlane].
type Constraint struct {
	grab, direction mgl64.Vec3
	plane           bool
}

// AlongAxis keeps the grabbed point, such as a hit's position, on the line through it along axis.
func AlongAxis(grab, axis mgl64.Vec3) Constraint { return Constraint{grab, spatial.Unit(axis), false} }

// InPlane keeps the grabbed point in the plane through it with the given normal.
func InPlane(grab, normal mgl64.Vec3) Constraint { return Constraint{grab, spatial.Unit(normal), true} }

// Step returns how far the point moves in the world when the pointer goes between two window positions. In a plane
// the point stays under the pointer. On a line it stays as near the pointer on screen as it can.
//
// It reports false where there is no answer: for a line that is seen end on, a plane that is seen edge on,
// or a pointer beyond the horizon of either. Keep the last step then.
func (c Constraint) Step(v scene.View, from, to mgl64.Vec2) (mgl64.Vec3, bool) {
	start, startOK := c.pointUnder(v, from)
	end, endOK := c.pointUnder(v, to)
	if step := end.Sub(start); startOK && endOK && spatial.Usable(step[:]...) {
		return step, true
	}
	return mgl64.Vec3{}, false
}

// grazing is the sine of the least angle at which a line or plane can be followed.
const grazing = 1e-3

// pointUnder returns the point of the line or plane for a window position, relative to the grabbed point.
func (c Constraint) pointUnder(v scene.View, at mgl64.Vec2) (mgl64.Vec3, bool) {
	normal := c.direction
	if !c.plane {
		grabbed, ok := v.Project(c.grab)
		_, sight := v.Ray(grabbed.Elem())
		across := sight.Cross(c.direction)
		if !ok || across.Len() < grazing {
			return mgl64.Vec3{}, false
		}
		// Project the pointer onto the line on screen. Its ray then meets the line, and so any plane through the
		// line.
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
