package passes

import (
	"image"
	"unsafe"

	"github.com/vkpick/vkpick/internal/gpu"
	"github.com/vkpick/vkpick/vk"
)

// push is the block Push of push.glsl.
type push struct {
	toClip                                                      [4]float32
	tile                                                        [4]int32
	count, firstEntry, shift, stride, firstID, flags, arity, at uint32
	halfWidth                                                   float32
}

const pushBytes = uint32(unsafe.Sizeof(push{}))

// The flags of push.
const (
	objectIDsFlag = 1 << iota
	inlineFlag
	fetchFlag
	gridFlag
	foreignFlag
	onTopFlag
)

func tileOf(r image.Rectangle) [4]int32 {
	return [4]int32{int32(r.Min.X), int32(r.Min.Y), int32(r.Max.X), int32(r.Max.Y)}
}

// A recorder holds the state of a recording, and the structs that its calls point to.
//
// A script runs twice. The rehearsal records nothing, but makes every pipeline and descriptor set,
// which may fail. The live run cannot fail, so an engine's command buffer never holds half a query.
type recorder struct {
	rec  gpu.Recorder
	live bool
	err  error

	bound [2]struct { // by bind point
		pipeline vk.Pipeline
		buffers  vk.DescriptorSet
		images   bool
	}

	pushed    push
	stream    vk.Buffer
	streamAt  vk.DeviceSize
	begin     vk.RenderPassBeginInfo
	clears    [2]vk.ClearValue
	viewport  [1]vk.Viewport
	scissor   [1]vk.Rect2D
	wipe      [1]vk.ClearAttachment
	wipedArea [1]vk.ClearRect
}

// perform rehearses a script, and then records it.
func (s *Slot) perform(cmd vk.CommandBuffer, w *Work, script func(*Slot, *Work)) error {
	s.descriptors.restart()
	s.rec.Cmd, s.live, s.err = cmd, false, s.clock.prepare(s.device.gpu)
	if script(s, w); s.err != nil {
		return s.err
	}
	clear(s.bound[:])
	s.live = true
	script(s, w)
	return nil
}

// use binds what a draw or dispatch needs, and reports whether to record it.
func (s *Slot) use(v variant, b *bindings, p *push) bool {
	d, point := s.device, v.bindPoint()
	var pipeline vk.Pipeline
	var set vk.DescriptorSet
	if s.err == nil {
		pipeline, s.err = d.pipeline(v)
	}
	if s.err == nil {
		set, s.err = s.descriptors.set(d, s.input, b)
	}
	if !s.live {
		return false
	}
	bound := &s.bound[point]
	if bound.pipeline != pipeline {
		s.rec.VK.CmdBindPipeline(s.rec.Cmd, point, pipeline)
	}
	if bound.buffers != set {
		s.rec.BindSet(point, d.layout, 0, set)
	}
	if v.readsImages() && !bound.images {
		s.rec.BindSet(point, d.layout, 1, s.descriptors.images)
		bound.images = true
	}
	bound.pipeline, bound.buffers, s.pushed = pipeline, set, *p
	s.rec.VK.CmdPushConstants(s.rec.Cmd, d.layout, allStages, 0, pushBytes, unsafe.Pointer(&s.pushed))
	return true
}

func (v variant) readsImages() bool {
	return v.program >= markProgram && v.program <= countProgram || v.program == subpixelProgram
}

func groups(n, size int) uint32 { return uint32((n + size - 1) / size) }

func (s *Slot) dispatch(v variant, b *bindings, p *push, x, y uint32) {
	if s.use(v, b, p) {
		s.rec.VK.CmdDispatch(s.rec.Cmd, x, y, 1)
	}
}

func (s *Slot) barrier(from, to gpu.Access) {
	if s.live {
		s.rec.Barrier(from, to)
	}
}

func (s *Slot) fill(b *gpu.Buffer, v window, word uint32) {
	if s.live {
		s.rec.VK.CmdFillBuffer(s.rec.Cmd, b.Handle, vk.DeviceSize(4*v.at), vk.DeviceSize(4*v.words), word)
	}
}

func (s *Slot) copy(to *gpu.Buffer, at int, from *gpu.Buffer, v window) {
	if s.live {
		s.rec.Copy(to.Handle, 4*uint64(at), from.Handle, 4*uint64(v.at), 4*uint64(v.words))
	}
}
