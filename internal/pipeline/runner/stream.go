package runner

import (
	"errors"
	"slices"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/pipeline/plan"
)

// runNow runs a script to its end, and returns the answer and the time of each phase.
func (r *Runner) runNow(s *script.Slot, commands *script.Script) ([]uint32, script.Times, error) {
	err := r.send(s, commands, nil)
	if err == nil {
		_, err = s.Wait(gpu.Forever)
	}
	if err != nil {
		return nil, script.Times{}, err
	}
	words, times, err := s.Read()
	return words, times, r.checkFinished(err)
}

// stream answers a job that does not fit the device at once. Other queries and edits wait for it.
func (r *Runner) stream(j *Job) error {
	var scene reading
	if err := scene.startFor(j, r.stage); err != nil {
		return err
	}
	defer scene.end()
	j.Narrow(r.stage, r.gpu)
	r.recording.Lock()
	defer r.recording.Unlock()
	r.drain()
	r.freeIdle()
	var err error
	for halvings := range plan.StreamTries(r.gpu) {
		err = r.streamOnce(j, halvings)
		if !errors.Is(err, gpu.ErrNoRoom) {
			break
		}
	}
	return err
}

// streamOnce streams a job on a slot of its own. The caller holds r.recording.
func (r *Runner) streamOnce(j *Job, halvings int) error {
	r.begin(j)
	s := r.device.NewSlot(r.timed)
	defer s.Destroy()
	s.Gate = j.gate()
	return r.checkFinished(j.Stream(r.store, halvings, func(part *script.Script) ([]uint32, error) {
		words, times, err := r.runNow(s, part)
		for phase, spent := range times {
			j.Times[phase] += spent
		}
		return words, err
	}))
}

// drain waits until no query that the runner has submitted is in flight.
func (r *Runner) drain() {
	for t := r.nextSubmittedTask(); t != nil; t = r.nextSubmittedTask() {
		t.collect(waitSlice)
	}
}

// nextSubmittedTask returns the oldest task that the runner has submitted, or nil if nothing that it submitted is in
// flight. It waits for the blocking calls ahead of that task, whose own callers retrieve them.
func (r *Runner) nextSubmittedTask() *Task {
	r.mu.Lock()
	defer r.mu.Unlock()
	for {
		i := slices.IndexFunc(r.inFlight, func(j *Job) bool { return j.frame == nil })
		if i < 0 {
			return nil
		}
		if t := r.inFlight[i].task; t != nil {
			return t
		}
		r.landed.Wait()
	}
}
