package script

import (
	"slices"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/vk"
)

// A barrier comes before the command that needs it, and names only the stages of that command and of the writes that it
// waits for, and the buffers that the script has written. So a query holds up an engine's draws only where it draws
// too.

var (
	indirectRead = gpu.Access{Stages: vk.PipelineStageDrawIndirectBit, Mask: vk.AccessIndirectCommandReadBit}
	transferUse  = gpu.TransferRead.Or(gpu.TransferWrite)
	computeUse   = gpu.ComputeRead.Or(gpu.ComputeWrite)
	drawUse      = indirectRead.Or(gpu.VertexRead).Or(gpu.FragmentRead)
	anyUse       = transferUse.Or(computeUse).Or(drawUse)
	anyWrite     = gpu.Access{Stages: vk.PipelineStageAllCommandsBit, Mask: vk.AccessMemoryWriteBit}
	anyAccess    = anyWrite.Or(gpu.Access{Mask: vk.AccessMemoryReadBit})
)

// A writer is one of the two sorts of command that write buffers.
type writer struct {
	pending bool       // one has been recorded
	seenBy  gpu.Access // the uses that barriers have put after the last
}

// misses reports whether a use needs a barrier after the writer's last command.
func (w *writer) misses(use gpu.Access) bool {
	return w.pending && w.seenBy.Or(use) != w.seenBy
}

// hazards knows which recorded writes a later command may still have to wait for.
type hazards struct {
	dispatches, transfers writer
	// touched is what transfers have read or written since a barrier last made other transfers wait for them.
	touched []Range
	written bufferList // by any command so far
}

// A bufferList holds each of a few buffers once.
type bufferList []vk.Buffer

func (l *bufferList) add(b vk.Buffer) {
	if !slices.Contains(*l, b) {
		*l = append(*l, b)
	}
}

func (h *hazards) reset() { *h = hazards{touched: h.touched[:0], written: h.written[:0]} }

func (h *hazards) dispatched() { h.dispatches = writer{pending: true} }

func (h *hazards) transferred(ranges ...Range) {
	h.transfers = writer{pending: true}
	h.touched = append(h.touched, ranges...)
}

// before returns what a use must wait for, which may be nothing, and takes that barrier as recorded. A fill or a copy
// gives its ranges, and does not wait for transfers that touched others.
func (h *hazards) before(use gpu.Access, ranges ...Range) (from gpu.Access) {
	if h.dispatches.misses(use) {
		from = gpu.ComputeWrite.Or(indirectRead)
		h.dispatches.seenBy = h.dispatches.seenBy.Or(use)
	}
	apart := len(ranges) > 0 && !slices.ContainsFunc(ranges, h.wasTouched)
	if h.transfers.misses(use) && (!apart || from != gpu.Access{}) {
		from = from.Or(gpu.TransferWrite)
		h.transfers.seenBy = h.transfers.seenBy.Or(use)
		if use.Stages&vk.PipelineStageTransferBit != 0 {
			h.touched = h.touched[:0]
		}
	}
	return from
}

func (h *hazards) wasTouched(r Range) bool {
	return slices.ContainsFunc(h.touched, func(t Range) bool {
		return t.store == r.store && t.buffer == r.buffer && t.At < r.End() && r.At < t.End()
	})
}

// await records the barrier that a use needs, if any.
func (r *recorder) await(use gpu.Access, ranges ...Range) {
	if from := r.hazards.before(use, ranges...); from != (gpu.Access{}) {
		r.BarrierOn(r.hazards.written, from, use)
	}
}

// order records what must come before a command, and notes what that command writes.
func (s *Slot) order(c *command) {
	r := &s.recorder
	switch c.opcode {
	case fill, copyWords, export:
		r.await(transferUse, c.Buffers[:2]...)
		r.hazards.transferred(c.Buffers[:2]...)
		s.noteWritten(c.Buffers[0])
	case dispatch:
		r.await(computeUse.Or(indirectRead))
		r.hazards.dispatched()
		for _, bound := range &c.Buffers {
			if bound.store.writable() {
				s.noteWritten(bound)
			}
		}
	case beginBlend:
		r.await(drawUse)
	case beginPass:
		s.orderPass(&c.pass)
	}
}

func (s *Slot) orderPass(p *Pass) {
	r, use := &s.recorder, drawUse
	if p.Plane.Words > 0 {
		use = use.Or(transferUse)
	}
	if p.Loads {
		// One barrier also readies the attachment for the plane, after the last pass and its copy have done with it.
		from := r.hazards.before(use).Or(gpu.TransferRead).Or(gpu.ComputeRead)
		r.BarrierAndDiscard(r.hazards.written, from, use, s.targets[p.Format].ids, vk.ImageLayoutTransferDstOptimal)
	} else {
		r.await(use)
	}
	if p.Stores {
		r.hazards.transferred(p.Plane)
		s.noteWritten(p.Plane)
	}
}

func (s *Slot) noteWritten(r Range) {
	if r.Words > 0 {
		s.recorder.hazards.written.add(s.place(r).handle)
	}
}
