package runner

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/script"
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

// runNow runs a script to its end, and returns the answer and the time of each phase.
func (r *Runner) runNow(s *script.Slot, commands *script.Script) (words []uint32, times [script.Phases]time.Duration, err error) {
	if err = r.send(s, commands, nil); err == nil {
		_, err = s.Wait(gpu.Forever)
	}
	if err == nil {
		words, times, err = s.Read()
	}
	return words, times, r.checkFinished(err)
}

// stream answers a job that does not fit the device at once. Other queries and edits wait for it.
func (r *Runner) stream(ctx context.Context, j *Job) error {
	if err := r.stage.Read(); err != nil {
		return err
	}
	defer r.stage.Done()
	j.Narrow(r.stage, r.gpu)
	r.recording.Lock()
	defer r.recording.Unlock()
	r.drain()
	r.freeIdle()
	r.begin(j)
	s := r.device.NewSlot(r.timed)
	defer s.Destroy()
	return r.checkFinished(j.Stream(r.store, func(part *script.Script) ([]uint32, error) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		words, times, err := r.runNow(s, part)
		for phase, spent := range times {
			j.Times[phase] += spent
		}
		return words, err
	}))
}

// drain waits until no query that the runner has submitted is in flight.
func (r *Runner) drain() {
	for {
		r.mu.Lock()
		i := slices.IndexFunc(r.inFlight, func(j *Job) bool { return j.frame == nil })
		var t *Task
		if i >= 0 {
			t = r.inFlight[i].task
		}
		switch r.mu.Unlock(); {
		case i < 0:
			return
		case t != nil:
			t.collect(waitSlice)
		default: // its own caller is waiting for it
			time.Sleep(pollInterval)
		}
	}
}
