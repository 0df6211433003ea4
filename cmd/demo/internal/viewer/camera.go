package viewer

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

const (
	radiansPerUnit = 0.006
	steepest       = 1.55 // radians above or below the horizontal
	zoomPerNotch   = 0.85
	// The eye stays between these multiples of the model's size from its target.
	closest, farthest = 1e-4, 50
)

// withDepthRange has a camera see from close to the eye to infinity.
func withDepthRange(c scene.Camera) scene.Camera {
	c.Near = c.Target.Sub(c.Eye).Len() / 200
	c.Far = 0
	return c
}

// setCamera ignores a camera that has no view.
func (v *Viewer) setCamera(c scene.Camera) {
	c = withDepthRange(c)
	if view, err := c.View(v.viewport); err == nil {
		v.camera = c
		v.View = view
		v.Picked = nil
		v.pointer.Forget()
		v.touch()
	}
}

func (v *Viewer) sight() mgl64.Vec3 { return v.camera.Target.Sub(v.camera.Eye) }

func (v *Viewer) orbit(by mgl64.Vec2) {
	c := v.camera
	upright := v.Model.upright()
	back := upright.Inverse().Rotate(v.sight().Mul(-1))
	yaw := math.Atan2(back.X(), back.Z()) - by.X()*radiansPerUnit
	pitch := mgl64.Clamp(math.Asin(back.Y()/back.Len())+by.Y()*radiansPerUnit, -steepest, steepest)
	toEye := mgl64.Vec3{math.Sin(yaw) * math.Cos(pitch), math.Sin(pitch), math.Cos(yaw) * math.Cos(pitch)}
	c.Eye = c.Target.Add(upright.Rotate(toEye).Mul(back.Len()))
	v.setCamera(c)
}

// turnUp stands the model on the next of the directions that files take for up.
func (v *Viewer) turnUp() {
	if m := v.Model; m.Harbour == nil {
		m.Up = ups[(slices.Index(ups, m.Up)+1)%len(ups)]
		v.setCamera(m.home(v.viewport))
	}
}

// pan keeps under the cursor what is as deep as the target.
func (v *Viewer) pan(to, by mgl64.Vec2) {
	c, depth := v.camera, v.sight().Len()
	shift := v.pointAt(to.Sub(by), depth).Sub(v.pointAt(to, depth))
	c.Eye = c.Eye.Add(shift)
	c.Target = c.Target.Add(shift)
	v.setCamera(c)
}

// zoom moves the eye along the cursor's ray. The target takes the depth of what is there, so
// that the next orbit turns round it.
func (v *Viewer) zoom(notches float64) {
	c, ahead, depth := v.camera, v.sight().Normalize(), v.sight().Len()
	if v.Hover != nil {
		depth = v.Hover.Position.Sub(c.Eye).Dot(ahead)
	}
	size := v.Model.size()
	wanted := mgl64.Clamp(depth*math.Pow(zoomPerNotch, notches), closest*size, farthest*size)
	c.Eye = v.pointAt(v.Cursor, depth-wanted)
	c.Target = c.Eye.Add(ahead.Mul(wanted))
	v.setCamera(c)
}

// pointAt returns the point behind a place in the window, at a depth along the line of sight.
func (v *Viewer) pointAt(at mgl64.Vec2, depth float64) mgl64.Vec3 {
	origin, direction := v.View.Ray(at.Elem())
	return origin.Add(direction.Mul(depth / direction.Dot(v.sight().Normalize())))
}

// frame fills the view with the selection, or goes back to the start if there is none.
func (v *Viewer) frame() {
	box, err := v.Selection.Bounds()
	switch {
	case err != nil:
		v.Fail(err)
	case box.Empty():
		v.setCamera(v.Model.home(v.viewport))
	default:
		margin := max(box.Max.Sub(box.Min).Len()/10, v.Model.size()/500)
		v.setCamera(v.camera.Framing(padded(box, margin), v.viewport))
	}
}
