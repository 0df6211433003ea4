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
	"image"
	"sync"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

var (
	//go:embed flags.comp.spv
	computeShader []byte
	//go:embed flags.vert.spv
	vertexShader []byte
	//go:embed flags.frag.spv
	fragmentShader []byte
)

const (
	framesInFlight = C.FRAMES_IN_FLIGHT
	pictureFormat  = C.PICTURE_FORMAT
)

// engine is the Go side of engine.h.
type engine struct {
	c         *C.Engine
	queueLock sync.Mutex
}

func openEngine() *engine {
	var shaders [3]C.Spirv
	for i, code := range [][]byte{computeShader, vertexShader, fragmentShader} {
		words := C.CBytes(code)
		defer C.free(words)
		shaders[i] = C.Spirv{words: (*C.uint32_t)(words), bytes: C.size_t(len(code))}
	}
	e := &engine{c: (*C.Engine)(C.malloc(C.sizeof_Engine))}
	C.engine_open(e.c, shaders[0], shaders[1], shaders[2])
	return e
}

func (e *engine) close() {
	C.engine_close(e.c)
	C.free(unsafe.Pointer(e.c))
}

// host lends the device. Handles cross as integers.
func (e *engine) host() *renderer.Host {
	d := &e.c.device
	return &renderer.Host{
		Instance:            uintptr(unsafe.Pointer(d.instance)),
		PhysicalDevice:      uintptr(unsafe.Pointer(d.physical)),
		Device:              uintptr(unsafe.Pointer(d.handle)),
		Queue:               uintptr(unsafe.Pointer(d.queue)),
		QueueFamily:         uint32(d.family),
		GetInstanceProcAddr: uintptr(unsafe.Pointer(d.get_proc_addr)),
		QueueLock:           &e.queueLock,
	}
}

// number reads the handle of a buffer, an image view or a semaphore, which need not be an address.
func number[Handle any](h *Handle) uint64 { return *(*uint64)(unsafe.Pointer(h)) }

// flag lends the flag's positions and indices, with bounds that hold it wherever it moves.
func (e *engine) flag() scene.Part {
	buffer := number(&e.c.flags.handle)
	return scene.Part{
		Buffer: &scene.VertexBuffer{
			Handle: buffer, Stride: C.VERTEX_STRIDE, Count: C.FLAG_VERTICES,
			Min: mgl32.Vec3{0, 45, -5}, Max: mgl32.Vec3{100, 55, -5},
		},
		IndexBuffer: &scene.IndexBuffer{
			Handle: buffer, Offset: C.INDICES_AT, Count: C.FLAG_INDICES, Format: scene.Uint16, Strip: true,
		},
	}
}

// instances lends the flags' matrices, with bounds that hold all the flags.
func (e *engine) instances() *scene.InstanceBuffer {
	return &scene.InstanceBuffer{
		Handle: number(&e.c.flags.handle), Offset: C.MATRICES_AT, Stride: C.MATRIX_STRIDE, Count: C.FLAGS,
		Min: mgl32.Vec3{0, 0, -5}, Max: mgl32.Vec3{100, 100, -5},
	}
}

// canvas lends the picture. A resize makes a new one.
func (e *engine) canvas() pickpass.Canvas {
	return pickpass.Canvas{
		View:   number(&e.c.picture.view),
		Format: pictureFormat,
		Layout: C.VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL,
		Width:  int(e.c.side),
		Height: int(e.c.side),
	}
}

// pixels returns the last frame that has finished.
func (e *engine) pixels() *image.RGBA {
	side := int(e.c.side)
	return &image.RGBA{
		Pix: unsafe.Slice((*uint8)(e.c.pixels), 4*side*side), Stride: 4 * side, Rect: image.Rect(0, 0, side, side),
	}
}

// begin starts a frame that moves and draws the flags. It returns the command buffer, and the timeline semaphore with
// the value that the frame will signal.
func (e *engine) begin(shift float32) (commandBuffer uintptr, timeline, value uint64) {
	C.engine_begin(e.c, C.float(shift))
	return uintptr(unsafe.Pointer(e.c.commands)), number(&e.c.timeline), uint64(e.c.frame)
}

func (e *engine) submit() {
	e.queueLock.Lock()
	defer e.queueLock.Unlock()
	C.engine_submit(e.c, nil)
}

func (e *engine) wait() { C.engine_wait(e.c) }

func (e *engine) resize(side int) { C.engine_resize(e.c, C.uint32_t(side)) }
