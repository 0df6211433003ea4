package main

// #include "bridge.h"
import "C"

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

func viewportOf(p *C.const_viewport) scene.Viewport {
	v := read(p, "viewport")
	return scene.Viewport{X: int(v.x), Y: int(v.y), Width: int(v.width), Height: int(v.height), Scale: float64(v.scale)}
}

//export go_view_from_matrices
func go_view_from_matrices(
	worldToEye, projection *C.const_double, convention C.uint32_t, viewport *C.const_viewport, view *handle,
) C.vkpick_code {
	return call(func() error {
		made := newHandleOut[scene.View](view)
		v := as[mgl64.Mat4](need(worldToEye, "world_to_eye"))
		p := as[mgl64.Mat4](need(projection, "projection"))
		clipSpace := enum[scene.Convention](convention, "convention")
		return asInvalid(made.set(scene.NewView(*v, *p, clipSpace, viewportOf(viewport))))
	})
}

//export go_view_from_camera
func go_view_from_camera(camera *C.const_camera, viewport *C.const_viewport, view *handle) C.vkpick_code {
	return call(func() error {
		made, c, port := newHandleOut[scene.View](view), read(camera, "camera"), viewportOf(viewport)
		lookAt := scene.Camera{
			Eye: vec3(&c.eye), Target: vec3(&c.target), Up: vec3(&c.up),
			FovY: float64(c.fov_y), Ortho: float64(c.ortho), Near: float64(c.near_plane), Far: float64(c.far_plane),
		}
		if s := optional[scene.Scene](c.framing); s != nil {
			bounds, err := s.Bounds()
			if err != nil {
				return err
			}
			lookAt = lookAt.Framing(bounds, port)
		}
		return asInvalid(made.set(lookAt.View(port)))
	})
}

//export go_view_from_pinhole
func go_view_from_pinhole(pinhole *C.const_pinhole, viewport *C.const_viewport, view *handle) C.vkpick_code {
	return call(func() error {
		made, c := newHandleOut[scene.View](view), read(pinhole, "pinhole")
		camera := scene.Pinhole{
			Fx: float64(c.fx), Fy: float64(c.fy), Cx: float64(c.cx), Cy: float64(c.cy), Skew: float64(c.skew),
			WorldToCamera: *as[mgl64.Mat4](&c.world_to_camera),
		}
		return asInvalid(made.set(camera.View(viewportOf(viewport))))
	})
}

//export go_view_ray
func go_view_ray(view handle, x, y C.double, origin, direction *C.double) C.vkpick_code {
	return call(func() error {
		o, d := as[mgl64.Vec3](need(origin, "origin")), as[mgl64.Vec3](need(direction, "direction"))
		*o, *d = get[scene.View](view).Ray(float64(x), float64(y))
		return nil
	})
}

//export go_view_project
func go_view_project(view handle, world *C.const_double, window *C.double) C.vkpick_code {
	return call(func() error {
		point, inFront := get[scene.View](view).Project(*as[mgl64.Vec3](need(world, "world")))
		*as[mgl64.Vec2](need(window, "window")) = point
		if !inFront {
			return errMiss
		}
		return nil
	})
}
