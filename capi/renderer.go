package main

// #include "bridge.h"
import "C"

import (
	"bytes"
	"context"
	"runtime"
	"unsafe"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

func getRenderer(h handle) inScene[*renderer.Renderer] { return get[inScene[*renderer.Renderer]](h) }

func getFrame(h handle) inScene[*renderer.Frame] { return get[inScene[*renderer.Frame]](h) }

//export go_renderer_create
func go_renderer_create(s handle, options *C.const_renderer_options, out *handle) C.vkpick_code {
	return call(func() error {
		made, o := newHandleOut[inScene[*renderer.Renderer]](out), readOptional(options, "options")
		r, err := renderer.New(get[*scene.Scene](s), renderer.Options{
			Host: hostOf(o.host), Device: C.GoString(o.device), MaxDeviceMemory: int64(o.max_device_memory),
			PipelineCache: bytes.Clone(array[byte]((*byte)(o.pipeline_cache), o.pipeline_cache_size, 0, "pipeline_cache")),
		})
		return made.set(inScene[*renderer.Renderer]{r, s}, err)
	})
}

//export go_renderer_prepare
func go_renderer_prepare(r handle) C.vkpick_code {
	return call(func() error { return getRenderer(r).object.Prepare(context.Background(), renderer.PrepareOptions{}) })
}

//export go_renderer_prepare_for
func go_renderer_prepare_for(
	r handle, queries *C.const_query, count C.size_t, formats *C.const_uint32, formatCount C.size_t,
) C.vkpick_code {
	return call(func() error {
		options := renderer.PrepareOptions{Outlines: array[uint32](formats, formatCount, 0, "outline_formats")}
		for _, q := range structsAt(queries, count, "queries").all() {
			options.Queries = append(options.Queries, translateQuery(&q))
		}
		return getRenderer(r).object.Prepare(context.Background(), options)
	})
}

//export go_renderer_describe
func go_renderer_describe(h handle, device **C.const_char, deviceMemory *C.int64_t) C.vkpick_code {
	return call(func() error {
		r := getRenderer(h).object
		*cleared(deviceMemory) = C.int64_t(r.DeviceMemory())
		if device != nil {
			*device = setThreadText(C.TEXT_DEVICE, r.Device().Name)
		}
		return nil
	})
}

//export go_renderer_pipeline_cache
func go_renderer_pipeline_cache(r handle, data **C.const_char, size *C.size_t) C.vkpick_code {
	return call(func() error {
		*need(data, "data"), *need(size, "size") = emptyText, 0
		cache, err := getRenderer(r).object.PipelineCache()
		*data, *size = setThreadBytes(C.TEXT_CACHE, string(cache))
		return err
	})
}

func hostOf(p *C.vkpick_host) *renderer.Host {
	if p == nil {
		return nil
	}
	h := read(p, "host")
	host := &renderer.Host{
		Instance:            uintptr(h.instance),
		PhysicalDevice:      uintptr(h.physical_device),
		Device:              uintptr(h.device),
		Queue:               uintptr(h.queue),
		QueueFamily:         uint32(h.queue_family),
		GetInstanceProcAddr: uintptr(unsafe.Pointer(h.get_instance_proc_addr)),
		Int64Atomics:        flagsUpTo(C.VKPICK_HOST_INT64_ATOMICS, h.flags).has(C.VKPICK_HOST_INT64_ATOMICS),
	}
	if h.lock_queue != nil || h.unlock_queue != nil {
		host.QueueLock = queueLock{need(h.lock_queue, "lock_queue"), need(h.unlock_queue, "unlock_queue"), h.queue_mutex}
	}
	return host
}

// A queueLock is the engine's mutex, which unlike Go's must be unlocked by the thread that locked it.
type queueLock struct {
	lock, unlock C.vkpick_lock_function
	mutex        unsafe.Pointer
}

func (l queueLock) Lock() {
	runtime.LockOSThread()
	C.call_lock_function(l.lock, l.mutex)
}

func (l queueLock) Unlock() {
	C.call_lock_function(l.unlock, l.mutex)
	runtime.UnlockOSThread()
}

//export go_frame_begin
func go_frame_begin(r handle, commandBuffer unsafe.Pointer, fence C.uint64_t, frame *handle) C.vkpick_code {
	return call(func() error {
		return beginFrame(r, commandBuffer, frame, func(r *renderer.Renderer) *renderer.Frame {
			return r.FencedFrame(uintptr(commandBuffer), uint64(fence))
		})
	})
}

//export go_frame_begin_timeline
func go_frame_begin_timeline(
	r handle, commandBuffer unsafe.Pointer, semaphore, value C.uint64_t, frame *handle,
) C.vkpick_code {
	return call(func() error {
		return beginFrame(r, commandBuffer, frame, func(r *renderer.Renderer) *renderer.Frame {
			return r.TimelineFrame(uintptr(commandBuffer), uint64(semaphore), uint64(value))
		})
	})
}

func beginFrame(
	r handle, commandBuffer unsafe.Pointer, out *handle, begin func(*renderer.Renderer) *renderer.Frame,
) error {
	made, of := newHandleOut[inScene[*renderer.Frame]](out), getRenderer(r)
	need((*byte)(commandBuffer), "command_buffer")
	return made.set(inScene[*renderer.Frame]{begin(of.object), of.scene}, nil)
}

//export go_frame_done
func go_frame_done(frame handle) C.vkpick_code {
	return call(func() error {
		getFrame(frame).object.Done()
		return nil
	})
}

//export go_frame_abandon
func go_frame_abandon(frame handle) C.vkpick_code {
	return call(func() error {
		getFrame(frame).object.Abandon()
		return nil
	})
}
