package runner

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/pipeline/plan"
	"github.com/vkpick/vkpick/vk"
)

// A Job is the state of one query through launch, retrieve and release.
type Job struct {
	plan.Plan
	Planning time.Duration
	Times    [script.Phases]time.Duration

	// Set while the job is in flight.
	slot     *script.Slot
	number   uint64 // as the store counts queries
	frame    *Frame // nil if the runner has submitted it
	task     *Task  // nil if a blocking call is waiting for it
	answered bool   // its answer has been read, which may be before its frame ends
}

// An Ask fills in a request. It is called again if the first plan runs out of device memory.
type Ask func(*plan.Request)

// Exports returns the images that a job in a frame writes its IDs and depths to.
func (j *Job) Exports() [2]*gpu.Image { return j.slot.Exports() }

// largeAnswer is the size, in words, from which an answer may take a millisecond to read.
const largeAnswer = 1 << 17

// jobs pools the host's scratch memory between queries. The garbage collector reclaims it when queries stop.
var jobs = sync.Pool{New: func() any { return new(Job) }}

// Run launches a query, waits for it, and calls use with its job if it succeeds.
func (r *Runner) Run(ask Ask, use func(*Job)) error {
	r.open.RLock()
	defer r.open.RUnlock()
	j, err := r.launch(context.Background(), ask, nil)
	if err != nil {
		return err
	}
	defer j.release()
	if j.slot != nil {
		_, err = j.slot.Wait(gpu.Forever)
		err = r.retrieve(j, err)
	}
	if err == nil {
		use(j)
	}
	return err
}

// launch plans a query and, unless that answers it, puts it in flight: in the frame of its task if
// there is one, or else in commands that it submits.
func (r *Runner) launch(ctx context.Context, ask Ask, t *Task) (*Job, error) {
	if err := r.Err(); err != nil {
		return nil, err
	}
	r.reap()
	j := jobs.Get().(*Job)
	if j.task = t; t != nil {
		j.frame = t.frame
	}
	ask(&j.Request)
	err := r.queue(j)
	if errors.Is(err, gpu.ErrNoRoom) && (r.makeRoom() || j.Reuse) {
		ask(&j.Request)
		j.Reuse = false
		err = r.queue(j)
	}
	switch {
	case !errors.Is(err, gpu.ErrNoRoom):
	case j.frame != nil:
		err = fmt.Errorf("%w; what is recorded in a frame must fit at once, while other calls work in parts", err)
	default:
		ask(&j.Request)
		j.Reuse = false
		err = r.stream(ctx, j)
	}
	if err != nil {
		j.release()
		return nil, err
	}
	return j, nil
}

// queue plans a job, and puts it in flight if it needs the device.
func (r *Runner) queue(j *Job) error {
	start := time.Now()
	if err := r.stage.Read(); err != nil {
		return err
	}
	j.Narrow(r.stage, r.gpu)
	r.recording.Lock()
	defer r.recording.Unlock()
	r.begin(j)
	err := j.Encode(r.store)
	r.stage.Done()
	if j.Planning = time.Since(start); err != nil {
		return err
	}
	if j.Script.Empty() {
		return j.Read(nil)
	}
	s := r.takeSlot()
	if err := r.send(s, &j.Script, j.frame); err != nil {
		s.Destroy()
		return err
	}
	if r.store.Hold(); j.frame == nil {
		j.Delivery.Commit()
	} else {
		j.RecordedInFrame()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if j.slot = s; j.task != nil {
		j.task.job, j.task.large = j, j.Script.AnswerWords() > largeAnswer
	}
	r.inFlight = append(r.inFlight, j)
	return nil
}

// begin tells the store and the captures of a new query. The caller holds r.recording.
func (r *Runner) begin(j *Job) {
	oldest := r.catchUp()
	j.number = r.store.Begin(oldest)
	r.captures.Begin(j.number, oldest, j.frame.serialOrZero())
	j.Captures = &r.captures
}

// catchUp commits the uploads of the frames that have run, and returns the number of the oldest query in
// flight, or MaxUint64 if there is none.
func (r *Runner) catchUp() uint64 {
	r.mu.Lock()
	defer r.mu.Unlock()
	for i := range r.delivered {
		r.delivered[i].Commit()
	}
	if r.delivered = r.delivered[:0]; len(r.inFlight) == 0 {
		return math.MaxUint64
	}
	return r.inFlight[0].number
}

// read reads the answer from the slot.
func (j *Job) read() (err error) {
	var words []uint32
	if words, j.Times, err = j.slot.Read(); err == nil {
		err = j.Read(words)
	}
	j.answered = true
	return err
}

// retrieve reads the answer of a job whose commands have ended, unless they failed, and frees its slot.
// After ErrFrameRunning the job stays in flight.
func (r *Runner) retrieve(j *Job, failure error) error {
	s := j.slot
	if failure == nil && !j.answered {
		failure = j.read()
	}
	if j.frame != nil && errors.Is(failure, script.ErrUnfinished) {
		r.mu.Lock()
		defer r.mu.Unlock()
		j.task = nil
		return fmt.Errorf("%w, or else %w", ErrFrameRunning, gpu.ErrDeviceLost)
	}
	failure = r.checkFinished(failure)
	keep := failure == nil || errors.Is(failure, ErrCancelled)
	if !keep {
		s.Destroy() // which waits, if the commands may still be running
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if failure == nil && j.frame != nil {
		r.delivered = append(r.delivered, j.Delivery)
	}
	if keep {
		r.keepSlot(s)
	}
	i := slices.Index(r.inFlight, j)
	r.inFlight, j.slot = slices.Delete(r.inFlight, i, i+1), nil
	return failure
}

// checkFinished reports commands that ended without writing their answer as a lost device.
func (r *Runner) checkFinished(err error) error {
	if errors.Is(err, script.ErrUnfinished) {
		return r.gpu.Check(fmt.Errorf("%w: %w", err, vk.ErrorDeviceLost))
	}
	return err
}

func (j *Job) release() {
	j.Reset()
	j.Output, j.Times, j.frame, j.task, j.answered = plan.Output{}, [script.Phases]time.Duration{}, nil, nil, false
	jobs.Put(j)
}
