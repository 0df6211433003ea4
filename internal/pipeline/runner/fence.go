package runner

import (
	"errors"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/vk"
)

// watchFences ends each earlier frame that is known to have finished, by its fence or because f reuses its
// command buffer.
func (r *Runner) watchFences(f *Frame) {
	r.open.RLock()
	defer r.open.RUnlock()
	var earlier []*Task
	r.mu.Lock()
	for _, j := range r.inFlight {
		if j.task != nil && j.frame != nil {
			earlier = append(earlier, j.task)
		}
	}
	r.mu.Unlock()
	for _, t := range earlier {
		t.watchFence(f)
	}
}

// watchFence answers a task in a fenced frame if its commands have run, and ends the frame if the whole frame
// has finished. Starting is the frame that is about to be recorded, or nil. The caller holds Runner.open.
func (t *Task) watchFence(starting *Frame) {
	f := t.frame
	if f == nil || f.fence == 0 || f.state.Load() != frameOpen || !t.collecting.TryLock() {
		return
	}
	finished := t.job != nil && !t.runner.closed.Load() && t.frameFinished(starting)
	if t.collecting.Unlock(); finished {
		f.Done()
	}
}

func (t *Task) frameFinished(starting *Frame) bool {
	f, j, g := t.frame, t.job, t.runner.gpu
	// The stamp is read first, as the fence may still be signalled from its last use.
	ran := j.slot.CheckStamp() == nil
	status, err := g.VK.GetFenceStatus(f.fence)
	if lost := errors.Is(g.Check(err), gpu.ErrDeviceLost); lost || !ran {
		return lost
	}
	if f.ran.Store(true); starting == nil && t.outcome.Load() == nil {
		if err := j.read(); err != nil {
			t.End(t.runner.checkFinished(err))
		} else {
			t.answer(j)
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
