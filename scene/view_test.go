package scene_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/scene"
)

var inset = scene.Viewport{X: 40, Y: 20, Width: 400, Height: 200, Scale: 2}

// fromOpenGL rewrites OpenGL's clip space in each convention.
var fromOpenGL = map[scene.Convention]mgl64.Mat4{
	scene.OpenGL:           mgl64.Ident4(),
	scene.Vulkan:           mgl64.Translate3D(0, 0, 0.5).Mul4(mgl64.Scale3D(1, -1, 0.5)),
	scene.VulkanReversed:   mgl64.Translate3D(0, 0, 0.5).Mul4(mgl64.Scale3D(1, -1, -0.5)),
	scene.Direct3D:         mgl64.Translate3D(0, 0, 0.5).Mul4(mgl64.Scale3D(1, 1, 0.5)),
	scene.Direct3DReversed: mgl64.Translate3D(0, 0, 0.5).Mul4(mgl64.Scale3D(1, 1, -0.5)),
}

// agrees checks a view against OpenGL's arithmetic: the window position, the ray and the depth.
func agrees(t *testing.T, v scene.View, view, projection mgl64.Mat4) {
	t.Helper()
	for _, p := range []mgl64.Vec3{{0, 0, 0}, {1, 2, -1}, {-2, 0.5, 1}} {
		ndc := mgl64.TransformCoordinate(p, projection.Mul4(view))
		at, ok := v.Project(p)
		lens := stage.View(v).Lens()
		_, _, depth := lens.Pixel(lens.ToEye.Point(p))
		near(t, at.Vec3(depth), mgl64.Vec3{(40 + 200*(1+ndc[0])) / 2, (20 + 100*(1-ndc[1])) / 2, (1 - ndc[2]) / 2})
		start, direction := v.Ray(at[0], at[1])
		near(t, p.Sub(start).Normalize(), direction)
		if !ok || v.Viewport() != inset {
			t.Error(ok, v.Viewport())
		}
	}
}

func TestEveryConventionGivesTheSameView(t *testing.T) {
	eye := mgl64.Vec3{3, 4, 9}
	view := mgl64.LookAtV(eye, mgl64.Vec3{}, mgl64.Vec3{0, 1, 0})
	endless := mgl64.Perspective(math.Pi/3, 2, 1, 50)
	endless[10], endless[14] = -1, -2
	for camera, projection := range map[scene.Camera]mgl64.Mat4{
		{Eye: eye, FovY: 60, Near: 1, Far: 50}:  mgl64.Perspective(math.Pi/3, 2, 1, 50),
		{Eye: eye, FovY: 60, Near: 1}:           endless,
		{Eye: eye, Ortho: 8, Near: -5, Far: 50}: mgl64.Ortho(-8, 8, -4, 4, -5, 50),
		{}:                                      mgl64.Frustum(-0.2, 1, -0.5, 0.1, 1, 50),
	} {
		if camera != (scene.Camera{}) {
			agrees(t, must(camera.View(inset)), view, projection)
		}
		for convention, rewrite := range fromOpenGL {
			v := must(scene.NewView(view, rewrite.Mul4(projection), convention, inset))
			agrees(t, v, view, projection)
			leftHanded := mgl64.Scale3D(1, 1, -1)
			agrees(t, must(scene.NewView(leftHanded.Mul4(view), rewrite.Mul4(projection).Mul4(leftHanded), convention, inset)), view, projection)
			viewAgain, projectionAgain := v.Matrices()
			agrees(t, must(scene.NewView(viewAgain, projectionAgain, scene.VulkanReversed, inset)), view, projection)
		}
	}
}

func TestBadViewsAreNamed(t *testing.T) {
	eye := mgl64.Vec3{0, 0, 5}
	for says, camera := range map[string]scene.Camera{
		"same point": {}, "along the line": {Eye: mgl64.Vec3{0, 5, 0}, Up: mgl64.Vec3{0, 1, 0}},
		"Eye, Target or Up": {Eye: mgl64.Vec3{math.Inf(1)}},
		"is NaN":            {Eye: eye, FovY: math.NaN()}, "FovY is 180": {Eye: eye, FovY: 180}, "Ortho is -1": {Eye: eye, Ortho: -1},
		"Near is -1": {Eye: eye, Near: -1}, "Far, 1": {Eye: eye, Near: 2, Far: 1}, "Far, 0": {Eye: eye, Ortho: 1},
	} {
		fails(t, errorOf(camera.View(inset)), says)
	}
	for says, viewport := range map[string]scene.Viewport{"empty": {}, "a side may have": {Width: 1 << 20, Height: 1}, "Scale": {Width: 1, Height: 1, Scale: -1}} {
		fails(t, errorOf(scene.Camera{Eye: eye}.View(viewport)), says)
	}
	good, one := mgl64.Perspective(1, 1, 1, 9), mgl64.Ident4()
	fails(t, errorOf(scene.NewView(one, good, 9, inset)), "unknown Convention")
	fails(t, errorOf(scene.NewView(one, good, scene.VulkanReversed, inset)), "check its convention")
	fails(t, errorOf(scene.NewView(one, mgl64.Mat4{}, scene.OpenGL, inset)), "singular")
	fails(t, errorOf(scene.NewView(mgl64.Scale3D(1, 0, 1), good, scene.OpenGL, inset)), "singular")
	fails(t, errorOf(scene.NewView(good, one, scene.OpenGL, inset)), "not affine")
	fails(t, errorOf(scene.NewView(one, good.Mul(math.NaN()), scene.OpenGL, inset)), "NaN")

	var zero scene.View
	_, seen := zero.Project(eye)
	_, direction := zero.Ray(0, 0)
	if m, _ := zero.Matrices(); seen || direction.Len() != 0 || m != (mgl64.Mat4{}) || zero.Viewport().Width != 0 {
		t.Error("the zero View sees something")
	}
}

func TestFramingHoldsTheBox(t *testing.T) {
	viewport := scene.Viewport{Width: 100, Height: 300}
	for _, box := range []scene.Box{{Min: mgl64.Vec3{5, 5, 5}, Max: mgl64.Vec3{9, 6, 30}}, {Max: mgl64.Vec3{1e-4, 1e-4, 0}}} {
		for _, camera := range []scene.Camera{{}, {Ortho: 1}, {Eye: mgl64.Vec3{0, 0, -1}, FovY: 100}} {
			v, widest := must(camera.Framing(box, viewport).View(viewport)), 0.0
			for corner := range 8 {
				ends := [2]mgl64.Vec3{box.Min, box.Max}
				at, _ := v.Project(mgl64.Vec3{ends[corner&1][0], ends[corner>>1&1][1], ends[corner>>2][2]})
				widest = max(widest, math.Abs(at[0]/50-1), math.Abs(at[1]/150-1))
			}
			if widest > 1 || widest < 0.7 {
				t.Errorf("%v fills %g of the view of %v", box, widest, camera)
			}
		}
	}
	succeeds(t, errorOf(scene.Camera{}.Framing(must(scene.New().Bounds()), viewport).View(viewport)))
}

func TestACameraWithoutAnUpCanLookStraightDown(t *testing.T) {
	viewport, above := scene.Viewport{Width: 100, Height: 100}, scene.Camera{Eye: mgl64.Vec3{0, 5, 0}}
	for _, camera := range []scene.Camera{above, above.Framing(scene.Box{}, viewport)} {
		if at, _ := must(camera.View(viewport)).Project(mgl64.Vec3{1, 0, -1}); at.X() <= 50 || at.Y() >= 50 {
			t.Errorf("+x and -z are towards %v, and should be right and up", at)
		}
	}
}
