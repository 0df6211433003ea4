package main

/*
#cgo !windows LDFLAGS: -lvulkan
#cgo windows LDFLAGS: -lvulkan-1
#include <stdlib.h>
#include "engine.h"
*/
import "C"

import (
	_ "embed"
	"sync"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

//go:embed flag.comp.spv
var flagShader []byte

// engine is the Go side of engine.h.
type engine struct {
	c         *C.Engine
	queueLock sync.Mutex
}

func openEngine() *engine {
	spirv := C.CBytes(flagShader)
	defer C.free(spirv)
	e := &engine{c: (*C.Engine)(C.calloc(1, C.sizeof_Engine))}
	C.engine_open(e.c, (*C.uint32_t)(spirv), C.size_t(len(flagShader)))
	return e
}

func (e *engine) close() {
	C.engine_close(e.c)
	C.free(unsafe.Pointer(e.c))
}

// host lends the device. Handles cross as integers.
func (e *engine) host() *renderer.Host {
	return &renderer.Host{
		Instance:            uintptr(unsafe.Pointer(e.c.instance)),
		PhysicalDevice:      uintptr(unsafe.Pointer(e.c.physical)),
		Device:              uintptr(unsafe.Pointer(e.c.device)),
		Queue:               uintptr(unsafe.Pointer(e.c.queue)),
		QueueFamily:         uint32(e.c.family),
		GetInstanceProcAddr: uintptr(unsafe.Pointer(e.c.get_proc_addr)),
		QueueLock:           &e.queueLock,
	}
}

// flag lends the flag's buffer, with bounds that hold it wherever it moves.
func (e *engine) flag() *scene.VertexBuffer {
	return &scene.VertexBuffer{
		// A handle of this kind need not be an address, so it is read as a number.
		Handle: *(*uint64)(unsafe.Pointer(&e.c.flag)),
		Stride: C.FLAG_STRIDE, Count: C.FLAG_VERTICES,
		Min: mgl32.Vec3{0, 45, -5}, Max: mgl32.Vec3{100, 55, -5},
	}
}

// canvas lends the picture.
func (e *engine) canvas() pickpass.Canvas {
	return pickpass.Canvas{
		View:   *(*uint64)(unsafe.Pointer(&e.c.picture_view)),
		Format: C.VK_FORMAT_R8G8B8A8_UNORM,
		Layout: C.VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL,
		Width:  C.PICTURE_SIDE,
		Height: C.PICTURE_SIDE,
	}
}

// redColumns returns the columns in which row y of the last frame is red.
func (e *engine) redColumns(y int) (columns []int) {
	pixels := unsafe.Slice(e.c.pixels, 4*C.PICTURE_SIDE*C.PICTURE_SIDE)
	for x := range C.PICTURE_SIDE {
		if pixels[4*(y*C.PICTURE_SIDE+x)] > 127 {
			columns = append(columns, x)
		}
	}
	return columns
}

// begin starts a frame that moves the flag, and returns its command buffer.
func (e *engine) begin(shift float32) uintptr {
	C.engine_begin(e.c, C.float(shift))
	return uintptr(unsafe.Pointer(e.c.commands))
}

func (e *engine) fence() uint64 { return *(*uint64)(unsafe.Pointer(&e.c.fence)) }

func (e *engine) submit() {
	e.queueLock.Lock()
	defer e.queueLock.Unlock()
	C.engine_submit(e.c)
}

func (e *engine) wait() { C.engine_wait(e.c) }
