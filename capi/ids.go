package main

// #include "bridge.h"
import "C"

import (
	"errors"
	"image"
	"math"
	"sync"
	"unsafe"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// A legend is the object of a vkpick_legend.
type legend struct {
	loans
	scene handle
	ids   pickpass.Legend
}

//export go_frame_draw_ids
func go_frame_draw_ids(
	frame, view handle, seenAs *C.const_query, ids, depths *C.vkpick_id_image, out *handle,
) C.vkpick_code {
	return call(func() error {
		made, in := newHandleOut[*legend](out), getFrame(frame)
		idsOut, depthsOut := structsAt(ids, 1, "ids"), structsAt(depths, C.size_t(flagIf(depths != nil, 1)), "depths")
		drawn, err := in.object.DrawIDs(get[scene.View](view), optionsOf(seenAs))
		if err != nil {
			return err
		}
		idsOut.write(0, cImageOf(drawn.Image))
		if depths != nil {
			depthsOut.write(0, cImageOf(drawn.Depths))
		}
		return made.set(&legend{scene: in.scene, ids: drawn.Legend}, nil)
	})
}

func cImageOf(m pickpass.Image) *C.vkpick_id_image {
	return &C.vkpick_id_image{
		image_view: C.uint64_t(m.View), image: C.uint64_t(m.Handle), layout: C.uint64_t(m.Layout),
		width: C.uint32_t(m.Width), height: C.uint32_t(m.Height),
	}
}

//export go_read_ids
func go_read_ids(
	r, view handle, seenAs *C.const_query, ids *C.uint32_t, depths *C.float, pixels C.size_t, out *handle,
) C.vkpick_code {
	return call(func() error {
		made, by, v := newHandleOut[*legend](out), getRenderer(r), get[scene.View](view)
		room := bounded(pixels, "pixels")
		if port := v.Viewport(); room < port.Width*port.Height {
			return invalid("pixels: %d are fewer than the viewport's %dx%d", room, port.Width, port.Height)
		}
		img, err := by.object.ReadIDs(v, optionsOf(seenAs))
		if err != nil {
			return err
		}
		copy(column[uint32](ids, room), img.IDs)
		copy(column[float32](depths, room), img.Depths)
		return made.set(&legend{scene: by.scene, ids: img.Legend}, nil)
	})
}

//export go_legend_lookup
func go_legend_lookup(h handle, id C.uint32_t, item *C.vkpick_item) C.vkpick_code {
	return call(func() error {
		out, l := structsAt(item, 1, "item"), get[*legend](h)
		owner, ok := l.ids.Lookup(uint32(id))
		if !ok {
			out.write(0, &noItem)
			return errMiss
		}
		out.write(0, new(itemOf(owner.Item, owner.Key, l.scene, l)))
		return nil
	})
}

//export go_reducer_create
func go_reducer_create(host *C.const_host, out *handle) C.vkpick_code {
	return call(func() error {
		made := newHandleOut[*pickpass.Reducer](out)
		return made.set(pickpass.New(*hostOf(need(host, "host"))))
	})
}

// A reduction is the object of a vkpick_reduction. Go's can be collected once, and this again and again.
type reduction struct {
	mu        sync.Mutex
	recorded  *pickpass.Reduction
	collected bool
	found     []pickpass.Found
}

func (d *reduction) collect() (_ []pickpass.Found, err error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if !d.collected {
		d.found, err = d.recorded.Collect()
		d.collected = err == nil
	}
	return d.found, err
}

// Close frees the reduction's memory on the device.
func (d *reduction) Close() error {
	d.recorded.Abandon()
	return nil
}

//export go_reducer_record
func go_reducer_record(
	reducer handle, commandBuffer unsafe.Pointer, ids *C.const_id_image, region *C.const_query, out *handle,
) C.vkpick_code {
	return call(func() error {
		made, m, c := newHandleOut[*reduction](out), read(ids, "ids"), read(region, "region")
		need((*byte)(commandBuffer), "command_buffer")
		img := pickpass.Image{
			View: uint64(m.image_view), Layout: uint32(m.layout), Width: int(m.width), Height: int(m.height),
		}
		recorded, err := reduce(get[*pickpass.Reducer](reducer), uintptr(commandBuffer), img, regionOf(&c))
		return made.set(&reduction{recorded: recorded}, err)
	})
}

// reduce records the reduction of a query's region, which is in pixels.
func reduce(r *pickpass.Reducer, commands uintptr, img pickpass.Image, q renderer.Query) (*pickpass.Reduction, error) {
	switch region := &q.Region; region.Shape {
	case renderer.ShapeAt:
		return r.At(commands, img, pixelAt(region.Point[0], region.Point[1], math.Floor), q.Radius)
	case renderer.ShapeRect:
		first := func(edge float64) float64 { return math.Ceil(edge - 0.5) } // whose centre is at or past it
		return r.Rect(commands, img, image.Rectangle{
			Min: pixelAt(region.Point[0], region.Point[1], first),
			Max: pixelAt(region.Opposite[0], region.Opposite[1], first),
		})
	case renderer.ShapeCircle:
		return r.Stroke(commands, img, []mgl64.Vec2{region.Point.Vec2()}, region.Radius)
	case renderer.ShapeLasso:
		return r.Lasso(commands, img, region.Points)
	case renderer.ShapeStroke:
		return r.Stroke(commands, img, region.Points, region.Radius)
	case renderer.ShapeBitmap:
		return r.Bitmap(commands, img, region.Image)
	}
	return nil, invalid("region: a reducer takes a point, a rectangle, a circle, a lasso, a stroke or a bitmap")
}

// pixelAt rounds a point to a pixel, which may be outside any image.
func pixelAt(x, y float64, round func(float64) float64) image.Point {
	if math.IsNaN(x) || math.IsNaN(y) {
		panic(invalid("region: it has a number that is NaN"))
	}
	whole := func(v float64) int { return int(round(mgl64.Clamp(v, math.MinInt32, math.MaxInt32))) }
	return image.Pt(whole(x), whole(y))
}

//export go_reduction_collect
func go_reduction_collect(h handle, found *C.vkpick_found, capacity C.size_t, count *C.size_t) C.vkpick_code {
	return call(func() error {
		*need(count, "count") = 0
		out := structsAt(found, capacity, "found")
		all, err := get[*reduction](h).collect()
		for i, f := range all[:min(out.count, len(all))] {
			out.write(i, &C.vkpick_found{
				id: C.uint32_t(f.ID), pixels: C.uint32_t(f.Pixels), x: C.int32_t(f.At.X), y: C.int32_t(f.At.Y),
			})
		}
		*count = C.size_t(len(all))
		if errors.Is(err, pickpass.ErrUnfinished) {
			return renderer.ErrPending
		}
		return err
	})
}
