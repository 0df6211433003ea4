package renderer

import (
	"errors"

	"github.com/vkpick/vkpick/vk"
)

// FencedFrame is [Renderer.Frame] for a command buffer that will be submitted with a VkFence. It needs no
// Done. Its queries can be collected as soon as they have run, and their memory is reused once the fence
// is seen signalled, or it or the command buffer has served a later frame. So the engine may wait for
// the fence, and reset it, whenever it likes.
//
// The fence must outlive the frame. Poll, Wait and FencedFrame read it, so no other thread may reset or
// submit it during those calls.
func (r *Renderer) FencedFrame(commandBuffer uintptr, fence uint64) *Frame {
	f := r.Frame(commandBuffer)
	f.fence = vk.Fence(fence)
	r.open.RLock()
	defer r.open.RUnlock()
	var earlier []*Pending
	r.mu.Lock()
	for _, j := range r.inFlight {
		if j.pending != nil && j.frame != nil {
			earlier = append(earlier, j.pending)
		}
	}
	r.mu.Unlock()
	for _, p := range earlier {
		p.watchFence(f)
	}
	return f
}

// watchFence answers a query of a fenced frame if it has run, and ends the frame if that has finished.
// Starting is the frame that is about to be recorded, if any. The renderer must be held open.
func (p *Pending) watchFence(starting *Frame) {
	f := p.frame
	if f == nil || f.fence == 0 || f.state.Load() != frameOpen || !p.collecting.TryLock() {
		return
	}
	finished := p.job != nil && !p.renderer.closed.Load() && p.frameFinished(starting)
	if p.collecting.Unlock(); finished {
		f.Done()
	}
}

func (p *Pending) frameFinished(starting *Frame) bool {
	f, j, g := p.frame, p.job, p.renderer.gpu
	// The stamp is read first, as the fence may still be signalled from its last use.
	ran := j.slot.CheckStamp() == nil
	status, err := g.VK.GetFenceStatus(f.fence)
	if lost := errors.Is(g.Check(err), ErrDeviceLost); lost || !ran {
		return lost
	}
	if f.ran.Store(true); starting == nil && p.outcome.Load() == nil {
		if err := j.read(); err != nil {
			p.end(nil, p.renderer.checkFinished(err))
		} else {
			p.end(j.result(), nil)
		}
	}
	if next := f.next.Load(); err == nil && status == vk.Success || next != nil && next.ran.Load() {
		return true
	}
	if starting != nil && starting.fence == f.fence {
		f.next.Store(starting)
	}
	return starting != nil && starting.commands == f.commands
}
