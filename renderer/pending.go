package renderer

import (
	"context"

	"github.com/vkpick/vkpick/internal/pipeline/runner"
)

// A Pending is a query that may still be running. It ends once: with a result, which may be a
// miss, or with an error. One that is never collected is cleaned up by later queries.
type Pending struct {
	task   *runner.Task
	result *Result // good once the task has ended without an error
}

func (p *Pending) outcome(err error) (*Result, error) {
	if err != nil {
		return nil, err
	}
	return p.result, nil
}

// Poll returns the outcome, or [ErrPending] if there is none yet. It never waits for the device.
func (p *Pending) Poll() (*Result, error) { return p.outcome(p.task.Poll()) }

// Wait returns the outcome when there is one. If ctx ends first, it returns ctx's error, and the
// query goes on. A query of a frame from [Renderer.Frame] waits for [Frame.Done] or [Frame.Abandon].
func (p *Pending) Wait(ctx context.Context) (*Result, error) { return p.outcome(p.task.Wait(ctx)) }

// Cancel ends the query with [ErrCancelled], unless it has ended or is nil. It does not wait.
func (p *Pending) Cancel() {
	if p != nil {
		p.task.End(ErrCancelled)
	}
}
