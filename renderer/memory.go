package renderer

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/vkpick/vkpick/internal/gpu"
	"github.com/vkpick/vkpick/internal/script"
)

// Slots are kept for later queries, within these bounds.
const (
	maxIdleSlots = 16
	maxIdleBytes = 256 << 20
)

func (r *Renderer) takeSlot() *script.Slot {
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

// keepSlot needs mu.
func (r *Renderer) keepSlot(s *script.Slot) {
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

// dropIdleSlots reports whether there were any.
func (r *Renderer) dropIdleSlots() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	idle := r.idle
	for _, s := range idle {
		s.Destroy()
	}
	r.idle = nil
	return len(idle) > 0
}

// send records a script into a frame, or without one submits it. It frees what it must to make room.
func (r *Renderer) send(s *script.Slot, commands *script.Script, frame *Frame) (err error) {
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
func (r *Renderer) runNow(s *script.Slot, commands *script.Script) (words []uint32, times [script.Phases]time.Duration, err error) {
	if err = r.send(s, commands, nil); err == nil {
		_, err = s.Wait(gpu.Forever)
	}
	if err == nil {
		words, times, err = s.Read()
	}
	return words, times, r.checkFinished(err)
}

// stream answers a job that does not fit the device at once. Other queries and edits wait for it.
func (r *Renderer) stream(ctx context.Context, j *job) error {
	if err := r.stage.Read(); err != nil {
		return err
	}
	defer r.stage.Done()
	j.plan.Narrow(r.stage, r.gpu)
	r.recording.Lock()
	defer r.recording.Unlock()
	r.drain()
	r.dropIdleSlots()
	r.store.Begin(r.catchUp())
	s := r.device.NewSlot(r.timed)
	defer s.Destroy()
	return r.checkFinished(j.plan.Stream(r.store, func(part *script.Script) ([]uint32, error) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		words, times, err := r.runNow(s, part)
		for phase, spent := range times {
			j.times[phase] += spent
		}
		return words, err
	}))
}

// drain waits until no query that the renderer has submitted is in flight.
func (r *Renderer) drain() {
	for {
		r.mu.Lock()
		i := slices.IndexFunc(r.inFlight, func(j *job) bool { return j.frame == nil })
		var p *Pending
		if i >= 0 {
			p = r.inFlight[i].pending
		}
		switch r.mu.Unlock(); {
		case i < 0:
			return
		case p != nil:
			p.collect(waitSlice)
		default: // its own caller is waiting for it
			time.Sleep(pollInterval)
		}
	}
}
