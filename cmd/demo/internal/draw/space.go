package draw

import (
	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

// A space is the world moved and scaled so that a model, however large or far out, suits float32.
type space struct {
	origin mgl64.Vec3
	unit   float64
}

func spaceAround(box scene.Box) space {
	if size := box.Max.Sub(box.Min).Len(); !box.Empty() && size > 0 {
		return space{middle(box), size}
	}
	return space{middle(box), 1}
}

func middle(box scene.Box) mgl64.Vec3 {
	if box.Empty() {
		return mgl64.Vec3{}
	}
	return box.Min.Add(box.Max).Mul(0.5)
}

func (s space) toWorld() mgl64.Mat4 {
	return mgl64.Translate3D(s.origin.Elem()).Mul4(mgl64.Scale3D(s.unit, s.unit, s.unit))
}

func (s space) fromWorld() mgl64.Mat4 {
	return mgl64.Scale3D(1/s.unit, 1/s.unit, 1/s.unit).Mul4(mgl64.Translate3D(s.origin.Mul(-1).Elem()))
}

func (s space) point(world mgl64.Vec3) mgl32.Vec3 {
	p := world.Sub(s.origin).Mul(1 / s.unit)
	return mgl32.Vec3{float32(p[0]), float32(p[1]), float32(p[2])}
}

// section returns the first of some planes, or one that keeps everything.
func (s space) section(planes []mgl64.Vec4) mgl32.Vec4 {
	if len(planes) == 0 {
		return mgl32.Vec4{3: 1}
	}
	return single4(s.toWorld().Transpose().Mul4x1(planes[0]).Mul(1 / s.unit))
}

// cameraOf returns a perspective view's camera in this space.
func (s space) cameraOf(view scene.View) camera {
	toEye, projection := view.Matrices()
	toClip := projection.Mul4(toEye.Mul4(s.toWorld())).Mul(1 / s.unit)
	eye, _ := view.Ray(0, 0)
	x, y, z, w := toClip.Cols()
	return camera{
		toClip: mgl32.Mat4FromCols(single4(x), single4(y), single4(z), single4(w)),
		eye:    s.point(eye),
		lowest: -mgl32.MaxValue,
	}
}

func single4(v mgl64.Vec4) mgl32.Vec4 {
	return mgl32.Vec4{float32(v[0]), float32(v[1]), float32(v[2]), float32(v[3])}
}
