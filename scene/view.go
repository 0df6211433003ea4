package scene

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// MaxViewportSize is the longest side of a viewport, in pixels.
const MaxViewportSize = 1 << 15

// A Viewport is the part of the framebuffer that a view fills, in pixels from the top left.
type Viewport struct {
	X, Y          int
	Width, Height int
	// Scale is the number of pixels to one unit of window coordinates, such as 2 on a
	// HiDPI screen. Zero is 1.
	Scale float64
}

// A Convention says what a projection matrix takes clip space to be.
type Convention uint8

// The conventions. Each also covers its form with the far plane at infinity.
const (
	OpenGL           Convention = iota // y up; depth from -1, near, to 1; as mathgl makes them
	Vulkan                             // y down; depth from 0, near, to 1
	VulkanReversed                     // y down; depth from 1, near, to 0
	Direct3D                           // y up; depth from 0, near, to 1; also Vulkan with a flipped viewport
	Direct3DReversed                   // y up; depth from 1, near, to 0
)

// A View is a camera with its viewport. Make one with [Camera.View] or [NewView].
//
// Its methods and all queries take window coordinates: the origin is the framebuffer's top left
// corner, y runs down, and a unit is [Viewport.Scale] pixels.
type View stage.View

func (v View) lens() *spatial.Lens { return stage.View(v).Lens() }

// NewView makes a view of an engine's own matrices: view maps the world to the camera's space,
// and projection maps that to clip space.
func NewView(view, projection mgl64.Mat4, convention Convention, viewport Viewport) (View, error) {
	v, err := newView(view, projection, convention, viewport)
	if err != nil {
		return View{}, fmt.Errorf("view: %w", err)
	}
	return v, nil
}

func newView(view, projection mgl64.Mat4, convention Convention, viewport Viewport) (View, error) {
	toCamera, err := spatial.AffineOf(&view)
	if err != nil {
		return View{}, err
	}
	if !spatial.Usable(projection[:]...) {
		return View{}, errors.New("the projection holds NaN or an infinity")
	}
	eye, ok := toCamera.Source(mgl64.Vec3{})
	if !ok {
		return View{}, spatial.ErrSingular
	}
	row := func(i int) spatial.Row { return spatial.RowOf(projection.Row(i)) }
	clip := spatial.Projection{X: row(0), Y: row(1), Z: row(2), W: row(3)}
	switch convention {
	case OpenGL:
		clip.Z = clip.W.Plus(-1, clip.Z).Times(0.5)
	case Vulkan, Direct3D:
		clip.Z = clip.W.Plus(-1, clip.Z)
	case VulkanReversed, Direct3DReversed:
	default:
		return View{}, fmt.Errorf("unknown Convention %d", convention)
	}
	if convention != Vulkan && convention != VulkanReversed {
		clip.Y = clip.Y.Times(-1)
	}
	toCamera[0].W, toCamera[1].W, toCamera[2].W = 0, 0, 0
	return viewport.view(clip.After(&toCamera), eye)
}

// view makes a view from a projection that maps eye-relative points to Vulkan's clip space, with reversed depth.
func (vp Viewport) view(clip spatial.Projection, eye mgl64.Vec3) (View, error) {
	if err := vp.check(); err != nil {
		return View{}, err
	}
	lens := &spatial.Lens{
		Width: vp.Width, Height: vp.Height, Left: float64(vp.X), Top: float64(vp.Y), Scale: cmp.Or(vp.Scale, 1),
	}
	clip.X = clip.X.Plus(1, clip.W).Times(float64(vp.Width) / 2)
	clip.Y = clip.Y.Plus(1, clip.W).Times(float64(vp.Height) / 2)
	if err := lens.Aim(clip, eye); err != nil {
		return View{}, err
	}
	return View(stage.NewView(lens)), nil
}

func (vp Viewport) check() error {
	switch {
	case vp.Width <= 0 || vp.Height <= 0:
		return fmt.Errorf("the viewport is empty: %dx%d pixels", vp.Width, vp.Height)
	case max(vp.Width, vp.Height) > MaxViewportSize:
		return fmt.Errorf("the viewport is %dx%d pixels, and a side may have %d", vp.Width, vp.Height, MaxViewportSize)
	case vp.Scale < 0 || !spatial.Usable(vp.Scale):
		return fmt.Errorf("the viewport's Scale is %g: it must be positive", vp.Scale)
	}
	return nil
}

// Viewport returns the viewport.
func (v View) Viewport() Viewport {
	l := v.lens()
	if l == nil {
		return Viewport{}
	}
	return Viewport{X: int(l.Left), Y: int(l.Top), Width: l.Width, Height: l.Height, Scale: l.Scale}
}

// Matrices returns the view as [NewView] takes it, in the convention [VulkanReversed].
func (v View) Matrices() (view, projection mgl64.Mat4) {
	l := v.lens()
	if l == nil {
		return view, projection
	}
	x, y := l.X.Times(2/float64(l.Width)).Plus(-1, l.W), l.Y.Times(2/float64(l.Height)).Plus(-1, l.W)
	for i, r := range [4]spatial.Row{x, y, l.Z, l.W} {
		projection.SetRow(i, mgl64.Vec4{r.X, r.Y, r.Z, r.W})
	}
	return l.ToEye.Mat4(), projection
}

// Project returns the window coordinates of a point, and whether it is in front of the eye.
func (v View) Project(world mgl64.Vec3) (window mgl64.Vec2, ok bool) {
	l := v.lens()
	if l == nil {
		return window, false
	}
	p := l.ToEye.Point(world)
	x, y, _ := l.Pixel(p)
	return mgl64.Vec2{(x + l.Left) / l.Scale, (y + l.Top) / l.Scale}, l.W.At(p) > 0
}

// Ray returns the line of sight through a point of the window. It starts at the eye, or on the
// eye's plane in an orthographic view, and its direction has length 1.
func (v View) Ray(x, y float64) (origin, direction mgl64.Vec3) {
	l := v.lens()
	if l == nil {
		return origin, direction
	}
	at := l.FromWindow(x, y)
	across := spatial.Affine{l.X.Plus(-at.X, l.W), l.Y.Plus(-at.Y, l.W), {Z: 1}}
	start, _ := across.Source(mgl64.Vec3{})
	ahead, _ := across.Source(mgl64.Vec3{0, 0, 1})
	return l.ToWorld.Point(start), spatial.Unit(l.ToWorld.Direction(ahead.Sub(start)))
}
