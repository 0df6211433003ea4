package draw

import (
	"image"
	"math"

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

// footprint returns a rectangle of the canvas that holds all that is drawn within a box.
func (s *sitting) footprint(box scene.Box) image.Rectangle {
	canvas := image.Rectangle{Max: s.canvas.size}
	var covered image.Rectangle
	for _, corner := range locate.Corners(box) {
		at, ok := s.View.Project(corner)
		if at = at.Mul(float64(s.frame.unit)); !ok || !(at.Len() < math.MaxInt32) {
			return canvas
		}
		covered = covered.Union(image.Rect(-2, -2, 2, 2).Add(image.Pt(int(at.X()), int(at.Y()))))
	}
	return covered.Intersect(canvas)
}
