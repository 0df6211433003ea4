package draw

import (
	"unsafe"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/vk"
)

func (s *frame) setCamera(from camera) {
	s.VK.CmdPushConstants(s.r.Cmd, s.bindings.layout, allStages, 0, uint32(unsafe.Sizeof(from)), unsafe.Pointer(&from))
}

func (s *frame) setCutout(c cutout) {
	offset, size := uint32(unsafe.Offsetof(s.eye.cutout)), uint32(unsafe.Sizeof(c))
	s.VK.CmdPushConstants(s.r.Cmd, s.bindings.layout, allStages, offset, size, unsafe.Pointer(&c))
}

// use binds a pipeline, and reports whether there is one.
func (s *frame) use(r pipelineKey) bool {
	pipeline := s.pipeline(r)
	if pipeline != 0 && pipeline != s.bound {
		s.VK.CmdBindPipeline(s.r.Cmd, vk.PipelineBindPointGraphics, pipeline)
		s.bound = pipeline
	}
	return pipeline != 0
}

func (s *frame) bindVertices(binding uint32, buffer *gpu.Buffer) {
	s.VK.CmdBindVertexBuffers(s.r.Cmd, binding, 1, &buffer.Handle, new(vk.DeviceSize))
}

// drawBatches draws a slice of each batch of a list: of its instances if there are enough, or else of its primitives.
func (s *frame) drawBatches(c *drawList, p program, part slice) {
	if len(c.batches) == 0 {
		return
	}
	s.bindVertices(vertexBinding, s.Model.vertices)
	s.bindVertices(instanceBinding, c.instances.Buffer)
	s.VK.CmdBindIndexBuffer(s.r.Cmd, s.Model.indices.Handle, 0, vk.IndexTypeUint32)
	for _, b := range c.batches {
		ofInstances, ofPrimitives := whole, part
		if b.count >= part.of {
			ofInstances, ofPrimitives = part, whole
		}
		first, count := ofInstances.share(b.count)
		key := pipelineKey{program: p, variant: b.variant & p.variants}
		for i := range b.pieces {
			s.drawPiece(&b.pieces[i], key, ofPrimitives, b.first+first, count)
		}
	}
}

func (s *frame) drawPiece(piece *piece, r pipelineKey, part slice, firstInstance, instances int) {
	first, count := part.share(piece.primitives)
	r.arity = piece.arity
	r.holed = piece.cutout.side > 0
	r.oneSided = piece.oneSided
	if count == 0 || !s.use(r) {
		return
	}
	if r.holed {
		s.setCutout(piece.cutout)
	}
	s.VK.CmdDrawIndexed(s.r.Cmd, uint32(count*piece.arity), uint32(instances),
		uint32(piece.firstIndex+first*piece.arity), int32(piece.firstVertex), uint32(firstInstance))
}

// drawScreen runs a program on every pixel.
func (s *frame) drawScreen(p program, variant uint32) {
	if s.use(pipelineKey{program: p, arity: 3, variant: variant}) {
		s.VK.CmdDraw(s.r.Cmd, 3, 1, 0, 0)
	}
}

// drawQuads draws two triangles for each instance. A program without inputs has no buffer.
func (s *frame) drawQuads(p program, instances *gpu.Buffer, count int) {
	if count == 0 || !s.use(pipelineKey{program: p, arity: 3}) {
		return
	}
	if instances != nil {
		s.bindVertices(instanceBinding, instances)
	}
	s.VK.CmdDraw(s.r.Cmd, 6, uint32(count), 0, 0)
}
