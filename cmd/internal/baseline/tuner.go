package baseline

import (
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/plan"
	"github.com/vkpick/vkpick/internal/pipeline/runner"
	"github.com/vkpick/vkpick/scene"
)

// A Tuner runs queries under thresholds other than a device's own. Its runs share their pipelines.
type Tuner struct {
	gpu       *gpu.Device
	pipelines *script.Device
	budget    int64
}

// NewTuner returns a tuner that borrows a device. Budget is as renderer.Options.MaxDeviceMemory.
func NewTuner(device *gpu.Device, budget int64) (*Tuner, error) {
	pipelines, err := script.NewDevice(device, nil)
	if err != nil {
		return nil, err
	}
	return &Tuner{device, pipelines, budget}, nil
}

// Close frees the pipelines. Close the runs first.
func (t *Tuner) Close() { t.pipelines.Destroy() }

// A Run picks in one view of a scene, under one set of thresholds.
type Run struct {
	runner *runner.Runner
	view   scene.View
}

// Start starts a run, with nothing of the scene on the device.
func (t *Tuner) Start(s *scene.Scene, v scene.View, tuning gpu.Tuning) (*Run, error) {
	tuned, err := t.gpu.As(gpu.Profile{Tuning: tuning})
	if err != nil {
		return nil, err
	}
	r, err := runner.New(stage.Of(s), tuned, runner.Options{Budget: t.budget, Pipelines: t.pipelines.Borrow(tuned)})
	if err != nil {
		return nil, err
	}
	return &Run{r, v}, nil
}

// Ask runs a query that a renderer has accepted, and returns the number of its hits.
func (r *Run) Ask(q *pick.Query) (hits int, err error) {
	ask := func(to *plan.Request) { to.Start(q, stage.View(r.view).Lens(), r.runner.Precision()) }
	err = r.runner.Run(ask, func(j *runner.Job) { hits = j.Selection().Len })
	return hits, err
}

// Close frees what the run has put on the device.
func (r *Run) Close() { r.runner.Close() }
