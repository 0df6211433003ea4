package renderer

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"
	"time"

	"github.com/vkpick/vkpick/internal/aperture"
	"github.com/vkpick/vkpick/internal/gpu"
	"github.com/vkpick/vkpick/internal/plan"
	"github.com/vkpick/vkpick/internal/script"
	"github.com/vkpick/vkpick/internal/stage"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/vk"
)

// A job carries one query on its way: launch, retrieve, release.
type job struct {
	plan plan.Plan
	fill hoverFill

	planning time.Duration
	times    [script.Phases]time.Duration

	// Set while the job is in flight.
	slot     *script.Slot
	number   uint64   // as the store counts queries
	frame    *Frame   // nil if the renderer has submitted it
	pending  *Pending // nil if a blocking call is waiting for it
	answered bool     // its answer has been read, which may be before its frame ends
}

// largeAnswer is the room, in words, from which an answer may take a millisecond to read.
const largeAnswer = 1 << 17

// jobs keeps the host's scratch memory between queries, and lets the collector have it back when
// they stop.
var jobs = sync.Pool{New: func() any { return new(job) }}

// run takes a query all the way, and calls use with its job if it succeeds.
func (r *Renderer) run(v scene.View, q *Query, use func(*job)) error {
	r.open.RLock()
	defer r.open.RUnlock()
	j, err := r.launch(context.Background(), v, q, nil)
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

// launch plans a query and, unless that answers it, puts it in flight: in the frame of its Pending if
// there is one, or else in commands that it submits.
func (r *Renderer) launch(ctx context.Context, v scene.View, q *Query, pending *Pending) (*job, error) {
	if r.closed.Load() {
		return nil, ErrClosed
	}
	if err := errors.Join(q.check(v), r.gpu.Err()); err != nil {
		return nil, err
	}
	r.reap()
	j := jobs.Get().(*job)
	if j.pending = pending; pending != nil {
		j.frame = pending.frame
	}
	q.translate(&j.plan.Request, stage.View(v).Lens(), aperture.PrecisionOf(r.gpu))
	r.planFill(j, q)
	err := r.queue(j)
	switch {
	case !errors.Is(err, gpu.ErrNoRoom):
	case j.frame != nil:
		err = fmt.Errorf("%w; a query in a frame must fit at once, while Select and Submit work in parts", err)
	default:
		q.translate(&j.plan.Request, stage.View(v).Lens(), aperture.PrecisionOf(r.gpu))
		j.fill = hoverFill{}
		err = r.stream(ctx, j)
	}
	if err != nil {
		j.release()
		return nil, err
	}
	return j, nil
}

// queue plans a job, and puts it in flight if it needs the device.
func (r *Renderer) queue(j *job) error {
	start := time.Now()
	if err := r.stage.Read(); err != nil {
		return err
	}
	j.plan.Narrow(r.stage, r.gpu)
	r.recording.Lock()
	defer r.recording.Unlock()
	j.number = r.store.Begin(r.catchUp())
	err := j.plan.Encode(r.store)
	r.stage.Done()
	if j.planning = time.Since(start); err != nil {
		return err
	}
	if j.plan.Script.Empty() {
		return j.plan.Read(nil)
	}
	s := r.takeSlot()
	if err := r.send(s, &j.plan.Script, j.frame); err != nil {
		s.Destroy()
		return err
	}
	if r.store.Hold(); j.frame == nil {
		j.plan.Delivery.Commit()
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if j.slot = s; j.pending != nil {
		j.pending.job, j.pending.large = j, j.plan.Script.AnswerWords() > largeAnswer
	}
	r.inFlight = append(r.inFlight, j)
	return nil
}

// catchUp tells the store of the uploads that frames have made, and returns the number of the oldest
// query in flight.
func (r *Renderer) catchUp() uint64 {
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
func (j *job) read() (err error) {
	var words []uint32
	if words, j.times, err = j.slot.Read(); err == nil {
		err = j.plan.Read(words)
	}
	j.answered = true
	return err
}

// retrieve reads the answer of a job whose commands have ended, unless they failed, and frees its slot.
// After ErrFrameRunning the job stays in flight.
func (r *Renderer) retrieve(j *job, failure error) error {
	s := j.slot
	if failure == nil && !j.answered {
		failure = j.read()
	}
	if j.frame != nil && errors.Is(failure, script.ErrUnfinished) {
		r.mu.Lock()
		defer r.mu.Unlock()
		j.pending = nil
		return fmt.Errorf("%w, or else %w", ErrFrameRunning, ErrDeviceLost)
	}
	failure = r.checkFinished(failure)
	keep := failure == nil || errors.Is(failure, ErrCancelled)
	if !keep {
		s.Destroy() // which waits, if the commands may still be running
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if failure == nil && j.frame != nil {
		r.delivered = append(r.delivered, j.plan.Delivery)
	}
	if keep {
		r.keepSlot(s)
	}
	i := slices.Index(r.inFlight, j)
	r.inFlight, j.slot = slices.Delete(r.inFlight, i, i+1), nil
	return failure
}

// checkFinished takes commands that have ended without their answer for the loss of the device.
func (r *Renderer) checkFinished(err error) error {
	if errors.Is(err, script.ErrUnfinished) {
		return r.gpu.Check(fmt.Errorf("%w: %w", err, vk.ErrorDeviceLost))
	}
	return err
}

func (j *job) release() {
	j.plan.Reset()
	j.fill, j.times, j.frame, j.pending, j.answered = hoverFill{}, [script.Phases]time.Duration{}, nil, nil, false
	jobs.Put(j)
}
