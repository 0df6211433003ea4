package pickpass

import (
	"errors"
	"image"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/pipeline/plan"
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
	reducer *Reducer
	slot    *script.Slot // nil once it has ended
	plan    *plan.Image
}

// Collect returns the IDs found, in rising order. Call it once the command buffer has finished.
// If that has not run, it gives [ErrUnfinished], and may be called again.
func (d *Reduction) Collect() ([]Found, error) {
	d.reducer.mu.Lock()
	defer d.reducer.mu.Unlock()
	switch {
	case d.reducer.device == nil:
		return nil, ErrClosed
	case d.slot == nil:
		return nil, errors.New("the reduction has been collected or abandoned")
	}
	words, _, err := d.slot.Read()
	if err != nil {
		return nil, err
	}
	ids, err := d.plan.Read(words)
	if err != nil {
		return nil, err
	}
	d.end()
	found := make([]Found, len(ids))
	for i := range ids {
		found[i] = Found(ids[i])
	}
	return found, nil
}

// Abandon drops a reduction whose command buffer has finished or will never be submitted.
// After Collect, or on nil, it does nothing.
func (d *Reduction) Abandon() {
	if d == nil {
		return
	}
	d.reducer.mu.Lock()
	defer d.reducer.mu.Unlock()
	if d.reducer.device != nil && d.slot != nil {
		d.end()
	}
}

func (d *Reduction) end() {
	d.reducer.releaseSlot(d.slot)
	d.slot = nil
}
