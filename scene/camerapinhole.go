package scene

import (
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A Pinhole is a calibrated camera without distortion, as OpenCV has it: x right, y down and z forward. The centre of
// the top left pixel is at (0, 0), which is (0.5, 0.5) in a view's window coordinates.
//
// It has no near or far plane to choose, and sees all that is more than a millionth of a unit in front of it.
type Pinhole struct {
	// Fx and Fy are the focal lengths, and Cx and Cy the principal point, in pixels of the viewport. Skew is the entry
	// between Fx and Cx in the first row of the intrinsic matrix, and is usually zero.
	Fx, Fy, Cx, Cy, Skew float64
	// WorldToCamera is the extrinsic matrix [R t], over a last row of 0 0 0 1. To write it row by row, use
	// [mgl64.Mat4FromRows].
	WorldToCamera mgl64.Mat4
}

// pinholeNear is the distance of a pinhole's near plane. Reversed depth is as precise whatever this is. Any nearer, and
// float64 could not clip a line a billion units long to it.
const pinholeNear = 0x1p-20

// View returns what the camera sees in a viewport, which is as large as its pictures.
func (c Pinhole) View(viewport Viewport) (View, error) {
	if err := viewport.check(); err != nil {
		return View{}, err
	}
	v, err := c.view(viewport)
	if err != nil {
		return View{}, fmt.Errorf("pinhole camera: %w", err)
	}
	return v, nil
}

func (c *Pinhole) view(viewport Viewport) (View, error) {
	switch {
	case !spatial.Usable(c.Fx, c.Fy, c.Cx, c.Cy, c.Skew):
		return View{}, errors.New("its intrinsics hold NaN or an infinity")
	case c.Fx <= 0 || c.Fy <= 0:
		return View{}, fmt.Errorf("its focal lengths are %g and %g, and must be positive", c.Fx, c.Fy)
	case c.WorldToCamera == mgl64.Mat4{}:
		return View{}, errors.New("its matrix from the world to the camera is all zeros")
	}
	width, height := float64(viewport.Width), float64(viewport.Height)
	projection := mgl64.Mat4FromRows(
		mgl64.Vec4{2 * c.Fx / width, 2 * c.Skew / width, 2*(c.Cx+0.5)/width - 1, 0},
		mgl64.Vec4{0, 2 * c.Fy / height, 2*(c.Cy+0.5)/height - 1, 0},
		mgl64.Vec4{0, 0, 0, pinholeNear},
		mgl64.Vec4{0, 0, 1, 0},
	)
	v, err := newView(c.WorldToCamera, projection, VulkanReversed, viewport)
	if err != nil {
		return View{}, err
	}
	v.lens().Boundless = true
	return v, nil
}
