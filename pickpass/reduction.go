package pickpass

import (
	"errors"
	"image"
	"sync/atomic"

	"github.com/vkpick/vkpick/internal/pipeline/runner"
)

// A Found is an ID in the image.
type Found struct {
	ID uint32
	// Pixels is how many the ID has in the region. It is 1 from [Reducer.At].
	Pixels int
	// At is the pixel that [Reducer.At] found.
	At image.Point
}

// A Reduction is a search or a count that has been recorded. End it with Collect or Abandon, or it keeps its memory.
type Reduction struct {
	task  *runner.Task
	found []Found
	ended atomic.Bool
}

func (d *Reduction) keep(j *runner.Job) {
	d.found = make([]Found, len(j.Found))
	for i, f := range j.Found {
		d.found[i] = Found(f)
	}
}

// Collect returns the IDs found, in rising order. Call it once the command buffer has finished.
// If that has not run, it gives [ErrUnfinished], and may be called again.
func (d *Reduction) Collect() ([]Found, error) {
	err := d.task.Fetch()
	if err != nil && !errors.Is(err, runner.ErrCancelled) {
		return nil, err
	}
	if d.ended.Swap(true) {
		return nil, errors.New("the reduction has been collected or abandoned")
	}
	return d.found, nil
}

// Abandon drops a reduction whose command buffer has finished or will never be submitted.
// After Collect, or on nil, it does nothing.
func (d *Reduction) Abandon() {
	if d != nil && !d.ended.Swap(true) {
		d.task.Drop()
	}
}
