package renderer

import (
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
	slot    *slot
	number  uint64   // as the store counts queries
	pending *Pending // nil if a blocking call is waiting for it
}

// jobs keeps the host's scratch memory between queries, and lets the collector have it back when
// they stop.
var jobs = sync.Pool{New: func() any { return new(job) }}

// A slot is what a job holds on the device.
type slot struct {
	*script.Slot
	commands *gpu.Commands // made when the renderer first submits from it
}

// Slots are kept for later queries, within these bounds.
const (
	maxIdleSlots = 16
	maxIdleBytes = 256 << 20
)

func (s *slot) destroy() {
	s.commands.Destroy()
	s.Destroy()
}

// run takes a query all the way, and calls use with its job if it succeeds.
func (r *Renderer) run(v scene.View, q *Query, use func(*job)) error {
	r.open.RLock()
	defer r.open.RUnlock()
	j, err := r.launch(v, q, nil, nil)
	if err != nil {
		return err
	}
	defer j.release()
	if j.slot != nil {
		_, err = j.slot.commands.Wait(gpu.Forever)
		err = r.retrieve(j, err, true)
	}
	if err == nil {
		use(j)
	}
	return err
}

// launch plans a query and, unless that answers it, records it: into the frame if there is
// one, or else into commands that it submits.
func (r *Renderer) launch(v scene.View, q *Query, frame *Frame, pending *Pending) (*job, error) {
	if r.closed.Load() {
		return nil, ErrClosed
	}
	if err := errors.Join(q.check(v), r.gpu.Err()); err != nil {
		return nil, err
	}
	r.reap()
	j := jobs.Get().(*job)
	q.translate(&j.plan.Request, stage.View(v).Lens(), aperture.PrecisionOf(r.gpu))
	r.planFill(j, q)
	queued, err := r.queue(j, frame, pending)
	if err == nil && !queued {
		err = j.plan.Read(nil)
	}
	if err != nil {
		j.release()
		return nil, err
	}
	return j, nil
}

// queue plans a job, and reports whether it needs the device and is now in flight.
func (r *Renderer) queue(j *job, frame *Frame, pending *Pending) (bool, error) {
	start := time.Now()
	if err := r.stage.Read(); err != nil {
		return false, err
	}
	j.plan.Narrow(r.stage, r.gpu)
	r.recording.Lock()
	defer r.recording.Unlock()
	j.number = r.store.Begin(r.catchUp())
	err := j.plan.Encode(r.store)
	r.stage.Done()
	if j.planning = time.Since(start); err != nil || j.plan.Script.Empty() {
		return false, err
	}
	s := r.takeSlot()
	if frame != nil {
		err = s.Record(frame.commands, &j.plan.Script)
	} else {
		err = r.submit(s, j)
	}
	if err != nil {
		s.destroy()
		return false, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if j.slot, j.pending = s, pending; pending != nil {
		pending.job = j
	}
	r.inFlight = append(r.inFlight, j)
	return true, nil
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

func (r *Renderer) takeSlot() *slot {
	r.mu.Lock()
	defer r.mu.Unlock()
	last := len(r.idle) - 1
	if last < 0 {
		return &slot{Slot: r.device.NewSlot(r.timed)}
	}
	s := r.idle[last]
	r.idle = slices.Delete(r.idle, last, last+1)
	return s
}

func (r *Renderer) submit(s *slot, j *job) (err error) {
	if s.commands == nil {
		if s.commands, err = r.gpu.NewCommands(); err != nil {
			return err
		}
	}
	recorder, err := s.commands.Begin()
	if err != nil {
		return err
	}
	if err := s.Record(recorder.Cmd, &j.plan.Script); err != nil {
		return err
	}
	if err = s.commands.Submit(); err == nil {
		j.plan.Delivery.Commit()
	}
	return err
}

// retrieve reads the answer of a job whose commands have ended, unless they failed, and frees its slot.
func (r *Renderer) retrieve(j *job, failure error, submitted bool) error {
	s := j.slot
	if failure == nil {
		var words []uint32
		if words, j.times, failure = s.Read(); failure == nil {
			failure = j.plan.Read(words)
		}
	}
	if errors.Is(failure, script.ErrUnfinished) {
		if submitted {
			failure = r.gpu.Check(fmt.Errorf("%w: %w", failure, vk.ErrorDeviceLost))
		} else {
			failure = fmt.Errorf("%w, or the frame was declared done too soon: %w", ErrDeviceLost, failure)
		}
	}
	keep := failure == nil || errors.Is(failure, ErrCancelled)
	if !keep {
		s.destroy() // which waits, if the commands may still be running
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if failure == nil && !submitted {
		r.delivered = append(r.delivered, j.plan.Delivery)
	}
	if keep {
		r.keepSlot(s)
	}
	i := slices.Index(r.inFlight, j)
	r.inFlight, j.slot, j.pending = slices.Delete(r.inFlight, i, i+1), nil, nil
	return failure
}

func (r *Renderer) keepSlot(s *slot) {
	r.idle = append(r.idle, s)
	bytes := 0
	for _, s := range r.idle {
		bytes += s.Bytes()
	}
	if len(r.idle) > maxIdleSlots || len(r.idle) > 1 && bytes > maxIdleBytes {
		r.idle[0].destroy()
		r.idle = slices.Delete(r.idle, 0, 1)
	}
}

func (j *job) release() {
	j.plan.Reset()
	j.fill, j.times = hoverFill{}, [script.Phases]time.Duration{}
	jobs.Put(j)
}
