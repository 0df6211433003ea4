package runner

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/reclaim"
	"github.com/vkpick/vkpick/vk"
)

// begin tells the store and the captures of a new query. The caller holds r.recording.
func (r *Runner) begin(j *Job) {
	if j.frame == nil {
		j.recordedAt = r.lookAtFrames()
	} else {
		j.recordedAt = r.lastLook() // NewFrame has just looked
	}
	oldest := r.catchUp()
	r.releases.Store(r.stage.Releases())
	j.number = r.store.Begin(oldest)
	r.captures.Begin(j.number, oldest, j.frame.serialOrZero())
	j.Captures = &r.captures
}

func (r *Runner) lookAtFrames() moment {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.watchFrames()
	return r.now
}

// hasRun reports whether the commands of a job have run, in a frame that ends by itself.
func (r *Runner) hasRun(j *Job) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.watchFrames()
	return j.ran
}

func (r *Runner) lastLook() moment {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.now
}

// catchUp commits the uploads of the frames that have run, and returns the number of the oldest query in
// flight, or MaxUint64 if there is none. The caller holds r.recording.
func (r *Runner) catchUp() uint64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i := range r.delivered {
		r.delivered[i].Commit()
	}
	r.delivered = r.delivered[:0]
	if len(r.inFlight) == 0 {
		return math.MaxUint64
	}
	return r.inFlight[0].number
}

// deliver notes that a job in a frame has run, so that later queries may count on its uploads. The caller holds r.mu.
func (r *Runner) deliver(j *Job) {
	if !j.ran {
		j.ran = true
		r.delivered = append(r.delivered, j.Delivery)
	}
}

// takeOff records or submits a planned job, and lists it as in flight. The caller holds r.recording.
func (r *Runner) takeOff(j *Job) error {
	s := r.takeSlot()
	s.Gate = j.gate()
	err := r.send(s, &j.Script, j.frame)
	s.Gate = nil
	if err != nil {
		s.Destroy()
		return err
	}
	r.store.Hold()
	if j.frame == nil {
		j.Delivery.Commit()
	} else {
		j.RecordedInFrame()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	j.slot = s
	if j.task != nil {
		j.task.job = j
		j.task.large = j.Script.AnswerWords() > largeAnswer
	}
	if j.frame.endsItself() {
		r.watch(j)
	}
	r.inFlight = append(r.inFlight, j)
	return nil
}

// read reads the answer from the slot.
func (j *Job) read() error {
	j.answered = true
	defer reclaim.Note(j.Delivery.Bytes) // which were packed on the host first
	words, times, err := j.slot.Read()
	if err != nil {
		return err
	}
	j.Times = times
	return j.Read(words)
}

// retrieve reads the answer of a job whose commands have ended, unless they failed, and frees its slot.
// After ErrFrameRunning the job stays in flight.
func (r *Runner) retrieve(j *Job, failure error) error {
	if failure == nil && !j.answered {
		failure = j.read()
	}
	if j.frame != nil && errors.Is(failure, script.ErrUnfinished) {
		r.orphan(j)
		return fmt.Errorf("%w, or else %w", ErrFrameRunning, gpu.ErrDeviceLost)
	}
	failure = r.checkFinished(failure)
	r.land(j, failure)
	return failure
}

// orphan leaves a job in flight until Close, as the device may yet run it.
func (r *Runner) orphan(j *Job) {
	r.mu.Lock()
	defer r.mu.Unlock()
	j.task = nil
}

// land takes a job off the list of those in flight, and keeps its slot for another unless the device failed.
func (r *Runner) land(j *Job, failure error) {
	reusable := failure == nil || errors.Is(failure, ErrCancelled)
	if !reusable {
		j.slot.Destroy() // which waits, if the commands may still be running
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	switch {
	case failure != nil:
	case j.frame != nil:
		r.deliver(j)
	default:
		r.endFramesBefore(j)
	}
	if reusable {
		r.keepSlot(j.slot)
	}
	j.slot = nil
	i := slices.Index(r.inFlight, j)
	r.inFlight = slices.Delete(r.inFlight, i, i+1)
	r.landed.Broadcast()
}

// checkFinished reports commands that ended without writing their answer as a lost device.
func (r *Runner) checkFinished(err error) error {
	if errors.Is(err, script.ErrUnfinished) {
		return r.gpu.Check(fmt.Errorf("%w: %w", err, vk.ErrorDeviceLost))
	}
	return err
}
