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
	ErrFrameRunning = errors.New("the frame was declared done before the device had run it: call Done after its fence, or use FencedFrame")
)

// Options configures New.
type Options struct {
	Budget        int64 // as gpu.Device.SetBudget takes it
	PipelineCache []byte
	Timestamps    bool
	// Pipelines, if set, are used in place of new ones. Close destroys them.
	Pipelines *script.Device
}

// A Runner runs the queries on one stage.
type Runner struct {
	stage *stage.Stage
	gpu   *gpu.Device
	timed bool

	// open is held for reading by each call that uses the device, and for writing by Close.
	open   sync.RWMutex
	closed atomic.Bool
	shut   func() // frees the pipelines and closes the device

	// recording is held while a query is planned and recorded, which may take long. It guards device, store
	// and captures, and is taken before mu.
	recording sync.Mutex
	device    *script.Device
	store     *residency.Store
	captures  plan.Captures

	mu        sync.Mutex // guards what follows
	idle      []*script.Slot
	inFlight  []*Job               // in the order of recording
	delivered []residency.Delivery // of frames that have run, to be committed by the next query
}

// New returns a runner, with the pipelines for a plain click already compiled.
func New(st *stage.Stage, dev *gpu.Device, opts Options) (_ *Runner, err error) {
	r := &Runner{stage: st, gpu: dev, timed: opts.Timestamps, device: opts.Pipelines, store: residency.New(dev, st)}
	r.shut = func() {
		if r.device != nil {
			r.device.Destroy()
		}
		dev.Close()
	}
	if err = dev.SetBudget(opts.Budget); err == nil && r.device == nil {
		r.device, err = script.NewDevice(dev, opts.PipelineCache)
	}
	if err == nil {
		err = plan.Prepare(r.device)
	}
	if err != nil {
		r.shut()
		return nil, err
	}
	return r, nil
}

// On returns a runner for another stage, which borrows this one's device and pipelines.
func (r *Runner) On(st *stage.Stage) *Runner {
	return &Runner{stage: st, gpu: r.gpu, device: r.device, store: residency.New(r.gpu, st), shut: func() {}}
}

// Precision returns how finely the device rasterises.
func (r *Runner) Precision() aperture.Precision { return viewblock.PrecisionOf(r.gpu) }

// Err returns why no more queries can run, or nil.
func (r *Runner) Err() error {
	if r.closed.Load() {
		return ErrClosed
	}
	return r.gpu.Err()
}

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
	for _, j := range r.inFlight {
		if j.task != nil {
			j.task.End(ErrClosed)
		}
		j.slot.Destroy()
	}
	r.mu.Lock()
	r.inFlight = nil
	r.mu.Unlock()
	r.freeIdle()
	r.store.Destroy()
	r.shut()
}
