package runner

import (
	"errors"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/pipeline/plan"
)

// Slots are kept for later queries, within these bounds.
const (
	maxIdleSlots = 16
	maxIdleBytes = 256 << 20
)

func (r *Runner) takeSlot() *script.Slot {
	r.mu.Lock()
	defer r.mu.Unlock()
	last := len(r.idle) - 1
	if last < 0 {
		return r.device.NewSlot(r.timed)
	}
	s := r.idle[last]
	r.idle = slices.Delete(r.idle, last, last+1)
	return s
}

// keepSlot returns a slot to the idle pool. The caller holds r.mu.
func (r *Runner) keepSlot(s *script.Slot) {
	s.Rest()
	r.idle = append(r.idle, s)
	bytes := 0
	for _, s := range r.idle {
		bytes += s.Bytes()
	}
	if len(r.idle) > maxIdleSlots || len(r.idle) > 1 && bytes > min(maxIdleBytes, int(r.gpu.Budget()/2)) {
		r.idle[0].Destroy()
		r.idle = slices.Delete(r.idle, 0, 1)
	}
}

// makeRoom is freeIdle for callers that do not hold r.recording.
func (r *Runner) makeRoom() bool {
	r.recording.Lock()
	defer r.recording.Unlock()
	return r.freeIdle()
}

// freeIdle frees the slots and captures that no query in flight uses, and reports whether there were any. The
// caller holds r.recording, and no query may be half planned.
func (r *Runner) freeIdle() bool {
	captures := r.captures.Free(r.catchUp())
	return r.dropIdleSlots() || captures
}

// dropIdleSlots destroys the idle slots, and reports whether there were any.
func (r *Runner) dropIdleSlots() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	idle := r.idle
	for _, s := range idle {
		s.Destroy()
	}
	r.idle = nil
	return len(idle) > 0
}

// send records a script into frame, or submits it if frame is nil. While memory is short it frees idle slots
// and evicts pages.
func (r *Runner) send(s *script.Slot, commands *script.Script, frame *Frame) (err error) {
	for {
		if frame != nil {
			err = s.Record(frame.commands, commands)
		} else {
			err = s.Submit(commands)
		}
		if !errors.Is(err, gpu.ErrNoRoom) || !r.dropIdleSlots() && !r.store.Evict() {
			return err
		}
	}
}

// resizeIfIdle starts afresh with larger pages and lists, if the budget has outgrown their sizes. What is resident is
// laid out for the old sizes, so this waits for a call that finds the runner idle.
func (r *Runner) resizeIfIdle() {
	if r.borrowed || !r.gpu.Outgrown() || !r.open.TryLock() {
		return
	}
	defer r.open.Unlock()
	if r.closed.Load() {
		return
	}
	r.reap()
	if r.catchUp() != math.MaxUint64 {
		return
	}
	r.freeIdle()
	r.store.Destroy()
	r.gpu.FitLimitsToBudget()
	r.store = residency.New(r.gpu, r.stage)
	r.captures = plan.Captures{}
}
