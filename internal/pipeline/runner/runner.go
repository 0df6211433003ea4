// Package runner takes plans to the device and back. It owns what the queries on one scene share
// there, and knows which of them are in flight: in submissions of its own, or in the engine's frames.
//
// Every method may be called from any goroutine.
package runner

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/host/aperture"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/plan"
	"github.com/vkpick/vkpick/internal/pipeline/viewblock"
)

// Errors that the public packages export and document.
var (
	ErrPending      = errors.New("the query is still running")
	ErrCancelled    = errors.New("the query was cancelled")
	ErrClosed       = errors.New("the renderer, pass or reducer is closed")
	ErrFrameRunning = errors.New("the frame was declared done before the device had run it: " +
		"call Done after its fence, or use FencedFrame or TimelineFrame")
)

// Options configures New.
type Options struct {
	Budget        int64 // as gpu.Device.SetBudget takes it
	PipelineCache []byte
	Timestamps    bool
	// NoClicks leaves out the pipelines of a click, for a runner that only reduces an engine's images.
	NoClicks bool
	// Pipelines, if set, are used in place of new ones. Close destroys them.
	Pipelines *script.Device
}

// A Runner runs the queries on one stage. Its locks are taken in the order of their fields.
type Runner struct {
	stage    *stage.Stage
	gpu      *gpu.Device
	device   *script.Device
	borrowed bool // gpu and device are another runner's
	timed    bool

	// open is held for reading by each call that uses the device, and for writing by Close.
	open   sync.RWMutex
	closed atomic.Bool

	// recording is held while a query is planned and recorded, which may take long. It guards store and captures.
	recording sync.Mutex
	store     *residency.Store
	captures  plan.Captures
	releases  atomic.Uint64 // the stage's, when the store was last told of a query

	mu        sync.Mutex // guards what follows, and is never held for long
	landed    sync.Cond  // signalled when a job leaves inFlight
	idle      []*script.Slot
	inFlight  []*Job   // in the order of recording
	watched   []*Frame // the frames that will end by themselves, and hold queries
	now       moment
	delivered []residency.Delivery // of frames that have run, to be committed by the next query
}

func newRunner(st *stage.Stage, dev *gpu.Device, pipelines *script.Device) *Runner {
	r := &Runner{stage: st, gpu: dev, device: pipelines, store: residency.New(dev, st)}
	r.landed.L = &r.mu
	return r
}

// New returns a runner, with the pipelines for a click already compiled. It closes dev if it fails.
func New(st *stage.Stage, dev *gpu.Device, opts Options) (*Runner, error) {
	r := newRunner(st, dev, opts.Pipelines)
	r.timed = opts.Timestamps
	if err := r.start(opts); err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

func (r *Runner) start(opts Options) error {
	if err := r.gpu.SetBudget(opts.Budget); err != nil {
		return err
	}
	if r.device == nil {
		device, err := script.NewDevice(r.gpu, opts.PipelineCache)
		if err != nil {
			return err
		}
		r.device = device
	}
	if opts.NoClicks {
		return nil
	}
	return plan.Prepare(r.device)
}

// On returns a runner for another stage, which borrows this one's device and pipelines. Use it within WhileOpen.
func (r *Runner) On(st *stage.Stage) *Runner {
	other := newRunner(st, r.gpu, r.device)
	other.borrowed = true
	return other
}

// enter starts a call that asks a query, and leave ends it.
func (r *Runner) enter() {
	r.resizeIfIdle()
	r.open.RLock()
}

func (r *Runner) leave() { r.open.RUnlock() }

// Precision returns how finely the device rasterises.
func (r *Runner) Precision() aperture.Precision { return viewblock.PrecisionOf(r.gpu) }

// Err returns why no more queries can run, or nil.
func (r *Runner) Err() error {
	if r.closed.Load() {
		return ErrClosed
	}
	return r.gpu.Err()
}

// Tidy reports whether the store has seen all that has left the scene. If not, the next query must pass through Run or
// a Task, even if the host could answer it, so that the device's memory is given back.
func (r *Runner) Tidy() bool { return r.releases.Load() == r.stage.Releases() }

// WhileOpen calls do, and makes Close wait for it. It returns ErrClosed if the runner is already closed.
func (r *Runner) WhileOpen(do func() error) error {
	r.open.RLock()
	defer r.open.RUnlock()
	if r.closed.Load() {
		return ErrClosed
	}
	return do()
}

// PipelineCache returns the pipeline cache, in the form that Options takes.
func (r *Runner) PipelineCache() (cache []byte, err error) {
	err = r.WhileOpen(func() (err error) {
		cache, err = r.device.SaveCache()
		return err
	})
	return cache, err
}

// Close waits for its own submissions, ends all tasks, and frees everything. A second Close does nothing.
func (r *Runner) Close() {
	r.open.Lock()
	defer r.open.Unlock()
	if r.closed.Swap(true) {
		return
	}
	for _, j := range r.forgetInFlight() {
		if j.task != nil {
			j.task.End(ErrClosed)
		}
		j.slot.Destroy()
	}
	r.freeIdle()
	r.store.Destroy()
	if r.borrowed {
		return
	}
	if r.device != nil {
		r.device.Destroy()
	}
	r.gpu.Close()
}

// forgetInFlight empties the list of jobs in flight, and returns what it held.
func (r *Runner) forgetInFlight() []*Job {
	r.mu.Lock()
	defer r.mu.Unlock()
	jobs := r.inFlight
	r.inFlight, r.watched = nil, nil
	return jobs
}
