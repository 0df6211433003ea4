package draw

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/cmd/demo/internal/locate"
	"github.com/vkpick/vkpick/scene"
)

// boundsOf returns a box in the world round an object.
func boundsOf(o *scene.Object) scene.Box {
	local := o.Mesh.Bounds()
	if local.Empty() {
		return locate.Nowhere
	}
	centre := mgl64.TransformCoordinate(middle(local), o.Transform)
	half := o.Transform.Mat3().Abs().Mul3x1(local.Max.Sub(local.Min).Mul(0.5))
	return scene.Box{Min: centre.Sub(half), Max: centre.Add(half)}
}
