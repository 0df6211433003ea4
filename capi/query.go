package main

// #include "bridge.h"
import "C"

import (
	"cmp"
	"image"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

//export go_pick
func go_pick(r, view handle, query *C.const_query, hit *C.vkpick_hit) C.vkpick_code {
	return call(func() error {
		out, by := structsAt(hit, 1, "hit"), getRenderer(r)
		found, ok, err := by.object.Pick(get[scene.View](view), queryOf(query))
		return writeOneHit(out, by.scene, &found, ok, err)
	})
}

//export go_select
func go_select(r, view handle, query *C.const_query, out *handle) C.vkpick_code {
	return call(func() error {
		made, by := newHandleOut[*result](out), getRenderer(r)
		answer, err := by.object.Select(get[scene.View](view), queryOf(query))
		return made.set(&result{scene: by.scene, answer: answer}, err)
	})
}

//export go_submit
func go_submit(r, view handle, query *C.const_query, out *handle) C.vkpick_code {
	return call(func() error {
		made, by := newHandleOut[*result](out), getRenderer(r)
		pending, err := by.object.Submit(get[scene.View](view), queryOf(query))
		return made.set(&result{scene: by.scene, pending: pending}, err)
	})
}

//export go_frame_record
func go_frame_record(frame, view handle, query *C.const_query, out *handle) C.vkpick_code {
	return call(func() error {
		made, in := newHandleOut[*result](out), getFrame(frame)
		pending, err := in.object.Record(get[scene.View](view), queryOf(query))
		return made.set(&result{scene: in.scene, pending: pending}, err)
	})
}

//export go_world_pick
func go_world_pick(s, view handle, query *C.const_query, hit *C.vkpick_hit) C.vkpick_code {
	return call(func() error {
		out := structsAt(hit, 1, "hit")
		found, ok, err := worldOf(s, view).Pick(queryOf(query))
		return writeOneHit(out, s, &found, ok, err)
	})
}

//export go_world_select
func go_world_select(s, view handle, query *C.const_query, out *handle) C.vkpick_code {
	return call(func() error {
		made := newHandleOut[*result](out)
		answer, err := worldOf(s, view).Select(queryOf(query))
		err = made.set(&result{scene: s, answer: answer}, err)
		if answer.Unseen() != nil {
			return renderer.ErrUnseen
		}
		return err
	})
}

//export go_world_sees
func go_world_sees(
	s, view handle, seenAs *C.const_query, points *C.const_double, count C.size_t, seen *C.uint8_t,
) C.vkpick_code {
	return call(func() error {
		c := readOptional(seenAs, "seen_as")
		q := translateQuery(&c)
		world := renderer.World{Scene: get[*scene.Scene](s), View: get[scene.View](view)}
		asked, answers := array[mgl64.Vec3](points, count, 0, "points"), array[bool](seen, count, 0, "seen")
		return world.Sees(asked, q.Tolerance, q.Filter, answers)
	})
}

func worldOf(s, view handle) renderer.World {
	world := renderer.World{Scene: get[*scene.Scene](s)}
	if view != 0 {
		world.View = get[scene.View](view)
	}
	return world
}

func queryOf(p *C.const_query) renderer.Query {
	c := read(p, "query")
	return translateQuery(&c)
}

func translateQuery(c *C.const_query) renderer.Query {
	q := regionOf(c)
	f := flagsUpTo(C.VKPICK_QUERY_IDS_BY_OBJECT, c.flags)
	q.Through = f.has(C.VKPICK_QUERY_THROUGH)
	q.Window = f.has(C.VKPICK_QUERY_WINDOW)
	q.ByPrimitive = f.has(C.VKPICK_QUERY_BY_PRIMITIVE)
	q.Subpixel = f.has(C.VKPICK_QUERY_SUBPIXEL)
	q.Locate = f.has(C.VKPICK_QUERY_LOCATE)
	q.Caps = f.has(C.VKPICK_QUERY_CAPS)
	q.SkipTranslucent = f.has(C.VKPICK_QUERY_SKIP_TRANSLUCENT)
	q.Reuse = f.has(C.VKPICK_QUERY_REUSE)
	q.Any = f.has(C.VKPICK_QUERY_ANY)
	q.ByFeatureID = f.has(C.VKPICK_QUERY_BY_FEATURE_ID)
	q.ByGroup = f.has(C.VKPICK_QUERY_BY_GROUP)
	q.ByObject = f.has(C.VKPICK_QUERY_IDS_BY_OBJECT)
	q.FeatureLabel = C.GoString(c.feature_label)
	q.Target = enum[scene.Target](c.target, "target")
	q.Rank = enum[renderer.Rank](c.rank, "rank")
	q.Cull = enum[renderer.Cull](c.cull, "cull")
	q.Tolerance = float64(c.tolerance)
	q.Limit = int(c.limit)
	q.Crease = float64(c.crease)
	q.Mask = uint64(c.mask)
	q.Only, q.Except = optionalSet(c.only_set), optionalSet(c.except_set)
	q.From = vec3(&c.snap_from)
	q.MinDistance = float64(c.min_distance)
	q.MaxDistance = float64(c.max_distance)
	q.Clip = planesOf(c.clip_planes, c.clip_plane_count)
	for _, snap := range c.snaps {
		if snap != C.VKPICK_SNAP_NONE {
			q.Snap = append(q.Snap, renderer.Snap(snap))
		}
	}
	return q
}

func regionOf(c *C.const_query) (q renderer.Query) {
	x, y, radius := float64(c.x), float64(c.y), float64(c.radius)
	switch c.region {
	case C.VKPICK_REGION_POINT:
		q = renderer.At(x, y)
	case C.VKPICK_REGION_RECT:
		q = renderer.Rect(x, y, float64(c.x1), float64(c.y1))
	case C.VKPICK_REGION_CIRCLE:
		return renderer.Circle(x, y, radius)
	case C.VKPICK_REGION_LASSO:
		q = renderer.Lasso(array[mgl64.Vec2](c.points, c.point_count, 0, "points"))
	case C.VKPICK_REGION_STROKE:
		return renderer.Stroke(array[mgl64.Vec2](c.points, c.point_count, 0, "points"), radius)
	case C.VKPICK_REGION_BITMAP:
		q = renderer.Bitmap(bitmapOf(c))
	case C.VKPICK_REGION_BATCH:
		q = renderer.Batch(array[mgl64.Vec2](c.points, c.point_count, 0, "points"))
	case C.VKPICK_REGION_RAY:
		q = renderer.Ray(vec3(&c.origin), vec3(&c.direction))
	case C.VKPICK_REGION_RAYS:
		origins := array[mgl64.Vec3](c.origins, c.ray_count, 0, "origins")
		directions := array[mgl64.Vec3](c.directions, c.ray_count, 0, "directions")
		q = renderer.Rays(origins, directions)
		if c.ranges != nil {
			q.Region.Ranges = array[mgl64.Vec2](c.ranges, c.ray_count, 0, "ranges")
		}
	case C.VKPICK_REGION_NEAREST_EACH:
		q = renderer.NearestEach(array[mgl64.Vec3](c.origins, c.ray_count, 0, "origins"))
	case C.VKPICK_REGION_NEAREST:
		q = renderer.Nearest(vec3(&c.origin))
	case C.VKPICK_REGION_SPHERE:
		return renderer.Sphere(vec3(&c.origin), radius)
	case C.VKPICK_REGION_BOX:
		low, high := vec3(&c.box_min), vec3(&c.box_max)
		if c.box_transform == nil {
			q = renderer.Box(low, high)
		} else {
			q = renderer.OrientedBox(low, high, *as[mgl64.Mat4](c.box_transform))
		}
	case C.VKPICK_REGION_CONVEX:
		q = renderer.Convex(array[mgl64.Vec4](c.planes, c.plane_count, 0, "planes"))
	case C.VKPICK_REGION_PAIRS:
		return renderer.Pairs(getSet(c.set_a), getSet(c.set_b), radius)
	case C.VKPICK_REGION_NEAREST_PAIR:
		q = renderer.NearestPair(getSet(c.set_a), getSet(c.set_b))
	default:
		panic(invalid("region: %d is unknown", c.region))
	}
	q.Radius = radius
	return q
}

// bitmapOf returns a query's bitmap as an image, which must not be kept.
func bitmapOf(c *C.const_query) *image.Gray {
	width, height := bounded(c.bitmap_width, "bitmap_width"), bounded(c.bitmap_height, "bitmap_height")
	stride := cmp.Or(bounded(c.bitmap_stride, "bitmap_stride"), width)
	switch {
	case min(width, height) == 0 || max(width, height) > scene.MaxViewportSize:
		panic(invalid("bitmap: it has %dx%d pixels, and must have the viewport's", width, height))
	case stride < width:
		panic(invalid("bitmap: the stride is %d bytes, and a row takes %d", stride, width))
	}
	pixels := unsafe.Slice(as[byte](need(c.bitmap, "bitmap")), (height-1)*stride+width)
	return &image.Gray{Pix: pixels, Stride: stride, Rect: image.Rect(0, 0, width, height)}
}
