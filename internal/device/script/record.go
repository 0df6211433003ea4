package script

import (
	"image"
	"math"
	"unsafe"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/vk"
)

// A recorder holds the state of a recording, and the structs that its calls point to.
type recorder struct {
	gpu.Recorder
	meter    meter
	hazards  hazards
	uploaded bufferList
	pass     *Pass // the render pass that is being recorded

	bound [2]struct { // by bind point
		pipeline vk.Pipeline
		buffers  vk.DescriptorSet
	}

	begin          vk.RenderPassBeginInfo
	clears         [2]vk.ClearValue
	viewport       [1]vk.Viewport
	scissor        [1]vk.Rect2D
	depthClear     [1]vk.ClearAttachment
	depthClearArea [1]vk.ClearRect
	planeArea      [1]vk.BufferImageCopy
}

// Record writes a script into a command buffer, outside a render pass. If it fails, it has written
// nothing.
func (s *Slot) Record(cmd vk.CommandBuffer, script *Script) error {
	if err := s.prepare(script); err != nil {
		return err
	}
	defer s.dropUnused()
	if err := s.event.arm(s.device.gpu); err != nil {
		return err
	}
	if err := s.record(cmd, script, math.MaxInt); err != nil {
		return err
	}
	s.recorder.VK.CmdSetEvent(cmd, s.event.handle, vk.PipelineStageAllCommandsBit)
	return nil
}

// record writes a prepared script into cmd. Whenever the cost would pass most, it submits what it has written and
// goes on in another of the slot's own command buffers.
func (s *Slot) record(cmd vk.CommandBuffer, script *Script, most int) error {
	r := &s.recorder
	r.start(cmd)
	r.meter = meter{most: most}
	r.hazards.reset()
	r.Barriers = 0
	s.clock.start(&r.Recorder)
	s.recordFirstBarriers(script)
	if err := s.recordUploads(script); err != nil {
		return err
	}
	s.exports.startWriting(r, script)
	phase := Uploading
	for i := range script.commands {
		c := &script.commands[i]
		if c.phase != phase {
			s.clock.tick(&r.Recorder, phase)
			phase = c.phase
		}
		if err := s.charge(c.cost); err != nil {
			return err
		}
		s.order(c)
		s.recordCommand(script, c)
	}
	s.exports.finishWriting(r, script)
	s.clock.tick(&r.Recorder, phase)
	// The stamp, a random word, is written after the answer to prove that the commands ran. On a lost device a
	// wait may succeed over stale memory.
	r.await(transferUse)
	r.VK.CmdFillBuffer(r.Cmd, s.buffers[answer].Handle, 0, 4, s.stamp)
	// The host reads the answer, and later queries may read a capture.
	r.hazards.written.add(s.buffers[answer].Handle)
	r.BarrierOn(r.hazards.written, gpu.ComputeWrite.Or(gpu.TransferWrite), gpu.HostRead.Or(gpu.ComputeRead))
	script.Barriers += r.Barriers
	return nil
}

// start moves on to a command buffer, in which nothing is bound yet.
func (r *recorder) start(cmd vk.CommandBuffer) {
	r.Cmd = cmd
	clear(r.bound[:])
}

func (s *Slot) recordFirstBarriers(script *Script) {
	r := &s.recorder
	if script.readsEngine {
		r.Barrier(anyWrite, anyUse)
	}
	// Dispatches bind our image even if they never read it, so it must be in its layout before the first. An earlier
	// part of the script may have seen to that, and left contents that must last.
	own := s.descriptors.sampled
	ready := script.Part > 0 && own == s.readied || script.drawsFirst()
	s.readied = own
	if own != nil && !ready {
		r.Transition(own, gpu.NoAccess, vk.ImageLayoutUndefined, gpu.ComputeRead, vk.ImageLayoutShaderReadOnlyOptimal)
	}
}

func (s *Slot) recordUploads(script *Script) error {
	if !script.HasUploads() && !s.inputCopied {
		return nil
	}
	r := &s.recorder
	r.uploaded = s.appendUploaded(r.uploaded[:0], script)
	// An earlier query may be reading, or itself uploading, the same words.
	r.BarrierOn(r.uploaded, anyUse, transferUse)
	for _, m := range script.moves {
		if err := s.charge(int(m.from.Size / 4)); err != nil {
			return err
		}
		r.Copy(m.to.Handle, 0, m.from.Handle, 0, m.from.Size)
		r.BarrierOn(r.uploaded, gpu.TransferWrite, gpu.TransferWrite)
	}
	for _, c := range s.staging.copies {
		if err := s.charge(int(c.size / 4)); err != nil {
			return err
		}
		r.Copy(c.to, c.toAt, c.from, c.fromAt, c.size)
	}
	if s.inputCopied {
		if err := s.charge(len(script.Input)); err != nil {
			return err
		}
		r.Copy(s.deviceInput.Handle, 0, s.buffers[input].Handle, 0, 4*uint64(len(script.Input)))
	}
	r.BarrierOn(r.uploaded, gpu.TransferWrite, anyUse)
	return nil
}

// appendUploaded appends the buffers that recordUploads writes.
func (s *Slot) appendUploaded(to bufferList, script *Script) bufferList {
	for _, m := range script.moves {
		to.add(m.to.Handle)
	}
	for _, u := range script.uploads {
		to.add(u.to.Handle)
	}
	if s.inputCopied {
		to.add(s.deviceInput.Handle)
	}
	return to
}

func (s *Slot) recordCommand(script *Script, c *command) {
	r := &s.recorder
	to, from, args := s.place(c.Buffers[0]), s.place(c.Buffers[1]), s.place(c.args)
	switch c.opcode {
	case fill:
		r.VK.CmdFillBuffer(r.Cmd, to.handle, to.offset, to.size, uint32(c.size[0]))
	case copyWords:
		r.Copy(to.handle, to.offset, from.handle, from.offset, from.size)
	case dispatch:
		s.bind(vk.PipelineBindPointCompute, c)
		if args.handle != 0 {
			r.VK.CmdDispatchIndirect(r.Cmd, args.handle, args.offset)
		} else {
			r.VK.CmdDispatch(r.Cmd, uint32(c.size[0]), uint32(c.size[1]), 1)
		}
	case beginPass:
		r.pass = &c.pass
		s.startIDPass(r.pass)
	case beginBlend:
		r.pass = &c.pass
		s.beginPass(s.canvas.pass, s.canvas.framebuffer, c.pass.Tile, image.Rectangle{Max: script.canvas.Size}, c.pass.Tile)
	case export:
		s.exports.copy(r, c, from)
	case draw, blend:
		s.bind(vk.PipelineBindPointGraphics, c)
		if args.handle != 0 {
			r.VK.CmdDrawIndirect(r.Cmd, args.handle, args.offset, 1, 0)
		} else {
			r.VK.CmdDraw(r.Cmd, uint32(c.size[0]), 1, 0, 0)
		}
	case clearDepth:
		r.depthClear[0] = vk.ClearAttachment{AspectMask: vk.ImageAspectDepthBit}
		r.depthClearArea[0] = vk.ClearRect{Rect: r.scissor[0], LayerCount: 1}
		r.VK.CmdClearAttachments(r.Cmd, r.depthClear[:], r.depthClearArea[:])
	case endPass:
		s.endPass(r.pass)
		r.pass = nil
	}
}

func (s *Slot) bind(point vk.PipelineBindPoint, c *command) {
	r, layout := &s.recorder, s.device.layout
	bound := &r.bound[point]
	if bound.pipeline != c.pipeline {
		r.VK.CmdBindPipeline(r.Cmd, point, c.pipeline)
	}
	if bound.pipeline == 0 && point == vk.PipelineBindPointCompute {
		r.BindSets(point, layout, c.set, s.descriptors.image)
	} else if bound.buffers != c.set {
		r.BindSets(point, layout, c.set)
	}
	bound.pipeline, bound.buffers = c.pipeline, c.set
	r.VK.CmdPushConstants(r.Cmd, layout, allStages, 0, 4*pushWords, unsafe.Pointer(&c.Push))
}

func rectOf(r image.Rectangle) vk.Rect2D {
	return vk.Rect2D{
		Offset: vk.Offset2D{X: int32(r.Min.X), Y: int32(r.Min.Y)},
		Extent: vk.Extent2D{Width: uint32(r.Dx()), Height: uint32(r.Dy())},
	}
}

func (s *Slot) beginPass(pass vk.RenderPass, framebuffer vk.Framebuffer, area, viewport, scissor image.Rectangle) {
	r := &s.recorder
	r.scissor[0] = rectOf(scissor)
	r.viewport[0] = vk.Viewport{
		X: float32(viewport.Min.X), Y: float32(viewport.Min.Y),
		Width: float32(viewport.Dx()), Height: float32(viewport.Dy()), MaxDepth: 1,
	}
	r.begin = vk.RenderPassBeginInfo{
		SType: vk.StructureTypeRenderPassBeginInfo, RenderPass: pass, Framebuffer: framebuffer, RenderArea: rectOf(area),
		ClearValueCount: 2, PClearValues: &r.clears[0],
	}
	r.VK.CmdBeginRenderPass(r.Cmd, &r.begin, vk.SubpassContentsInline)
	r.VK.CmdSetViewport(r.Cmd, 0, r.viewport[:])
	r.VK.CmdSetScissor(r.Cmd, 0, r.scissor[:])
}
