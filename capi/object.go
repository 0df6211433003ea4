package main

// #include "bridge.h"
import "C"

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

//export go_scene_object_count
func go_scene_object_count(s handle, count *C.size_t) C.vkpick_code {
	return call(func() error {
		*need(count, "count") = 0
		*count = C.size_t(get[*scene.Scene](s).NumberCount())
		return nil
	})
}

//export go_scene_object
func go_scene_object(s handle, object C.int64_t, item *C.vkpick_item) C.vkpick_code {
	return call(func() error {
		out := structsAt(item, 1, "item")
		path, err := get[*scene.Scene](s).Numbered(int(object))
		var key uint64
		if err == nil {
			key, err = path.Key()
		}
		if err != nil {
			out.write(0, &noItem)
			return errMiss
		}
		out.write(0, new(itemOf(scene.Item{Path: path}, key, s, objectText{})))
		return nil
	})
}

// objectText stores the path of vkpick_scene_object, and leaves that of the thread's last hit.
type objectText struct{ callingThread }

func (objectText) path(p scene.Path) *C.char { return setThreadText(C.TEXT_OBJECT, p.String()) }

//export go_node_object
func go_node_object(node handle, object *C.int64_t) C.vkpick_code {
	return call(func() error {
		*need(object, "object") = -1
		if paths := getNode(node).Paths(); len(paths) > 0 {
			*object = C.int64_t(paths[0].Number())
		}
		if *object < 0 {
			return errMiss
		}
		return nil
	})
}

//export go_scene_bounds
func go_scene_bounds(s handle, low, high *C.double) C.vkpick_code {
	return call(func() error { return newBoxOut(low, high).set(get[*scene.Scene](s).Bounds()) })
}

// A boxOut is the output parameters in which a call returns a box.
type boxOut struct{ low, high *mgl64.Vec3 }

func newBoxOut(low, high *C.double) boxOut {
	return boxOut{as[mgl64.Vec3](need(low, "low")), as[mgl64.Vec3](need(high, "high"))}
}

// set takes the results of a Go call. An empty box is a miss.
func (out boxOut) set(box scene.Box, err error) error {
	*out.low, *out.high = box.Min, box.Max
	if err == nil && box.Empty() {
		return errMiss
	}
	return err
}
