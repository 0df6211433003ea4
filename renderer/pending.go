package renderer

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vkpick/vkpick/scene"
)

const (
	// waitSlice is how long Wait sleeps on a fence before it looks at its context again.
	waitSlice = 2 * time.Millisecond
	// pollInterval is the pause between two looks at what cannot be waited for.
	pollInterval = 200 * time.Microsecond
)

// A Pending is a query that may still be running. It ends once: with a result, which may be a
// miss, or with an error. One that is never collected is cleaned up by later queries.
type Pending struct {
	renderer *Renderer
	frame    *Frame // nil if the renderer submitted it
	large    bool   // its answer may take long to read

	outcome atomic.Pointer[outcome]
	ended   chan struct{}

	collecting sync.Mutex
	job        *job // nil once it has been collected
}

type outcome struct {
	result *Result
	err    error
}

// end settles the query, unless it is settled already.
func (p *Pending) end(result *Result, err error) {
	if p.outcome.CompareAndSwap(nil, &outcome{result, err}) {
		close(p.ended)
	}
}

func (r *Renderer) start(ctx context.Context, v scene.View, q *Query, frame *Frame) (*Pending, error) {
	p := &Pending{renderer: r, frame: frame, ended: make(chan struct{})}
	if tile, pixel := r.recall(v, q); tile != nil {
		p.end(tile.result(pixel, Stats{Reused: true}), nil)
		return p, nil
	}
	r.open.RLock()
	defer r.open.RUnlock()
	p.collecting.Lock()
	defer p.collecting.Unlock()
	j, err := r.launch(ctx, v, q, p)
	if err != nil {
		return nil, err
	}
	if p.job == nil {
		p.end(j.result(), nil)
		j.release()
	}
	return p, nil
}

// Poll returns the outcome, or [ErrPending] if there is none yet. It never waits for the device.
func (p *Pending) Poll() (*Result, error) { return p.poll(0) }

func (p *Pending) poll(timeout time.Duration) (*Result, error) {
	if p.outcome.Load() == nil {
		p.renderer.open.RLock()
		p.watchFence(nil)
		p.collect(timeout)
		p.renderer.open.RUnlock()
	}
	if o := p.outcome.Load(); o != nil {
		return o.result, o.err
	}
	return nil, ErrPending
}

// Wait returns the outcome when there is one. If ctx ends first, it returns ctx's error, and the
// query goes on. A query of a [Frame] waits for [Frame.Done] or [Frame.Abandon].
func (p *Pending) Wait(ctx context.Context) (*Result, error) {
	for timeout := time.Duration(0); ; timeout = waitSlice {
		if result, err := p.poll(timeout); !errors.Is(err, ErrPending) {
			return result, err
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if p.frame != nil && p.frame.fence != 0 {
			time.Sleep(pollInterval)
		} else if p.frame != nil {
			select {
			case <-p.frame.over:
			case <-p.ended:
			case <-ctx.Done():
			}
		}
	}
}

// Cancel ends the query with [ErrCancelled], unless it has ended or is nil. It does not wait.
func (p *Pending) Cancel() {
	if p != nil {
		p.end(nil, ErrCancelled)
	}
}

// collect retrieves the job if its commands end within a timeout, and reports whether it is over. The
// renderer must be held open.
func (p *Pending) collect(timeout time.Duration) bool {
	if timeout > 0 {
		p.collecting.Lock()
	} else if !p.collecting.TryLock() {
		return false
	}
	defer p.collecting.Unlock()
	j, r := p.job, p.renderer
	if j == nil || r.closed.Load() {
		return true
	}
	done, err := p.finished(timeout)
	if !done && err == nil {
		return false
	}
	if err = r.retrieve(j, err); err != nil || p.outcome.Load() != nil {
		p.end(nil, err)
	} else {
		p.end(j.result(), nil)
	}
	if p.job = nil; j.slot == nil {
		j.release()
	}
	return true
}

func (p *Pending) finished(timeout time.Duration) (bool, error) {
	if p.frame != nil {
		return p.frame.finished()
	}
	return p.job.slot.Wait(timeout)
}

// reap collects the oldest queries that have ended, whether or not anyone asks for them. A large answer
// is left to another goroutine, so that it does not hold up the query that is starting.
func (r *Renderer) reap() {
	for p := r.oldestPending(); p != nil; p = r.oldestPending() {
		if p.large && p.outcome.Load() == nil {
			go p.Poll() //nolint:errcheck // p keeps the outcome
			return
		}
		if !p.collect(0) {
			return
		}
	}
}

// oldestPending passes over the queries of open frames, which may stay open for long.
func (r *Renderer) oldestPending() *Pending {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, j := range r.inFlight {
		if p := j.pending; p != nil && (p.frame == nil || p.frame.state.Load() != frameOpen) {
			return p
		}
	}
	return nil
}
