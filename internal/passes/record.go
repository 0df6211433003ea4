package passes

import (
	"github.com/vkpick/vkpick/internal/gpu"
	"github.com/vkpick/vkpick/vk"
)

var (
	shaderRead   = gpu.VertexRead.Or(gpu.FragmentRead).Or(gpu.ComputeRead)
	streamRead   = gpu.Access{Stages: vk.PipelineStageVertexInputBit, Mask: vk.AccessVertexAttributeReadBit}
	computeUse   = gpu.ComputeRead.Or(gpu.ComputeWrite)
	anythingElse = gpu.Access{Stages: vk.PipelineStageAllCommandsBit, Mask: vk.AccessMemoryWriteBit}
)

// Record writes the uploads and passes of started work into a command buffer, outside a render
// pass. If it fails, it has written nothing.
func (s *Slot) Record(cmd vk.CommandBuffer, w *Work) error {
	d, area := s.device, w.q.Pixels()
	d.serial++
	w.serial = d.serial
	w.startPlan(d, area)
	w.input = appendView(w.input, w.q, area)
	if err := w.encodeLists(); err != nil {
		return err
	}
	w.planPasses()
	if err := s.load(w); err != nil {
		return err
	}
	if err := s.fitTarget(w); err != nil {
		return err
	}
	return s.perform(cmd, w, (*Slot).script)
}

func (s *Slot) fitTarget(w *Work) error {
	if len(w.tiles) == 0 {
		return nil
	}
	var views [2]vk.ImageView
	changed := false
	for i := range views {
		which := i * int(bit(w.marked))
		fresh, err := s.target.fit(s.device, w.tileSize, w.format, which)
		if err != nil {
			return err
		}
		views[i], changed = s.target.ids[which].View, changed || fresh
	}
	return s.descriptors.show(s.device, views, vk.ImageLayoutShaderReadOnlyOptimal, changed)
}

func (s *Slot) script(w *Work) {
	s.tick(idle)
	s.upload(w)
	if w.verdicts.words > 0 {
		s.fill(s.scratch, w.verdicts, 0)
		s.barrier(gpu.TransferWrite, computeUse)
	}
	s.tick(uploading)
	for _, tile := range w.tiles {
		s.draw(w, tile)
		s.tick(drawing)
		s.reduce(w, tile, push{tile: tileOf(tile)})
		s.tick(reducing)
		if w.q.Subpixel {
			s.test(w, variant{program: subpixelProgram}, push{tile: tileOf(tile)})
		}
	}
	if !w.q.Subpixel || w.q.Window {
		s.test(w, variant{program: throughProgram, constant: uint8(w.q.Region.Outline)}, push{})
	}
	if w.verdicts.words > 0 {
		s.barrier(gpu.ComputeWrite, gpu.TransferRead)
		s.copy(s.answer, w.verdictsAt, s.scratch, w.verdicts)
	}
	s.finish(w)
}

// finish stamps the answer and hands it to the host. After a device is lost, a wait may succeed
// over stale memory; the stamp tells.
func (s *Slot) finish(w *Work) {
	s.fill(s.answer, window{0, 1}, w.stamp())
	s.barrier(gpu.ComputeWrite.Or(gpu.TransferWrite), gpu.HostRead)
}

func (w *Work) stamp() uint32 { return uint32(w.serial)*2654435761 | 1 }

func (s *Slot) upload(w *Work) {
	if w.borrowed {
		s.barrier(anythingElse, shaderRead)
	}
	if len(w.uploads) == 0 && s.lists == s.input {
		return
	}
	// An earlier query may be reading, or itself uploading, the same words.
	s.barrier(shaderRead.Or(gpu.TransferWrite), gpu.TransferWrite)
	for _, u := range w.uploads {
		s.copy(u.block.page.buffer, int(u.block.at), s.input, window{w.stream.end() + u.from, int(u.block.words)})
	}
	if s.lists != s.input {
		s.copy(s.lists, 0, s.input, window{0, w.stream.end()})
	}
	s.barrier(gpu.TransferWrite, shaderRead.Or(streamRead))
}

// geometry returns what a draw's primitives are read from.
func (s *Slot) geometry(l *drawList, d *draw, last binding) bindings {
	b := bindings{{buffer: s.lists, window: l.segments[d.segment]}, whole(d.page), whole(d.page), last}
	if d.buffer != nil {
		b[2] = binding{borrowed: vk.Buffer(d.buffer.Handle), window: window{d.buffer.Offset &^ (borrowedAlignment - 1) / 4, borrowedBytes(d.buffer) / 4}}
	}
	return b
}

// test records the through pass, or its form for what is smaller than a pixel.
func (s *Slot) test(w *Work, v variant, shared push) {
	for i := range w.tested.draws {
		d := &w.tested.draws[i]
		b, p := s.geometry(&w.tested, d, binding{buffer: s.scratch, window: d.verdicts}), d.push
		p.tile = shared.tile
		s.barrier(gpu.ComputeWrite, computeUse)
		s.dispatch(v, &b, &p, groups(int(p.count), 64), 1)
	}
	if len(w.tested.draws) > 0 {
		s.tick(testing)
	}
}
