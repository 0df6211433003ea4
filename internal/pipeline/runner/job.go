package runner

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/plan"
)

// A Job is the state of one query through launch, retrieve and release.
type Job struct {
	plan.Plan
	Planning time.Duration
	Times    script.Times

	// Set while the job is in flight.
	slot       *script.Slot
	number     uint64 // as the store counts queries
	frame      *Frame // nil if the runner has submitted it
	task       *Task  // nil if a blocking call is waiting for it
	recordedAt moment
	ran        bool // in a frame: its commands have run. Guarded by Runner.mu
	answered   bool // its answer has been read, which may be before its frame ends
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
	r.enter()
	defer r.leave()
	return r.run(ask, use)
}

// run is Run between enter and leave.
func (r *Runner) run(ask Ask, use func(*Job)) error {
	j, err := r.launch(ask, nil)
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
// there is one, or else in commands that it submits. The task may be nil.
func (r *Runner) launch(ask Ask, t *Task) (*Job, error) {
	if err := r.Err(); err != nil {
		return nil, err
	}
	r.reap()
	j := jobs.Get().(*Job)
	if t != nil {
		j.task, j.frame = t, t.frame
		j.Stop = t.ended
	}
	if err := r.fit(ask, j); err != nil {
		j.release()
		return nil, err
	}
	return j, nil
}

// fit tries ever more frugal ways to run a job, until one fits the device's memory.
func (r *Runner) fit(ask Ask, j *Job) error {
	if err := j.ask(ask); err != nil {
		return err
	}
	err := r.queue(j)
	if !errors.Is(err, gpu.ErrNoRoom) {
		return err
	}
	if freed := r.makeRoom(); freed || j.Reuse {
		err = j.retry(ask, r.queue)
		if !errors.Is(err, gpu.ErrNoRoom) {
			return err
		}
	}
	if j.frame != nil {
		return fmt.Errorf("%w; what is recorded in a frame must fit at once, while other calls work in parts", err)
	}
	return j.retry(ask, r.stream)
}

// ask fills in the job's request, unless its caller has given up, and so may have changed the query.
func (j *Job) ask(ask Ask) error {
	if j.task == nil {
		ask(&j.Request)
		return nil
	}
	return j.task.whileWanted(func() error {
		ask(&j.Request)
		return nil
	})
}

// retry runs the job afresh, without a capture.
func (j *Job) retry(ask Ask, run func(*Job) error) error {
	if err := j.ask(ask); err != nil {
		return err
	}
	j.Reuse = false
	return run(j)
}

// gate returns what the job's submissions must pass, or nil.
func (j *Job) gate() script.Gate {
	if j.task == nil {
		return nil
	}
	return j.task
}

// queue plans a job, and puts it in flight if it needs the device.
func (r *Runner) queue(j *Job) error {
	start := time.Now()
	var scene reading
	if err := scene.startFor(j, r.stage); err != nil {
		return err
	}
	defer scene.end()
	j.Narrow(r.stage, r.gpu)
	if j.Settled() && r.Tidy() {
		j.Planning = time.Since(start)
		return nil
	}

	r.recording.Lock()
	defer r.recording.Unlock()
	r.begin(j)
	err := j.Encode(r.store)
	scene.end() // so that edits do not wait for the driver
	j.Planning = time.Since(start)
	if err != nil {
		return err
	}
	if j.Script.Empty() {
		return j.Read(nil)
	}
	return r.takeOff(j)
}

// A reading is a hold on the stage that may be ended early, and is also ended by a deferred call.
type reading struct{ stage *stage.Stage }

func (h *reading) start(st *stage.Stage) error {
	err := st.Read()
	if err == nil {
		h.stage = st
	}
	return err
}

// startFor is start, unless the job's caller already holds the stage.
func (h *reading) startFor(j *Job, st *stage.Stage) error {
	if j.SceneHeld {
		return nil
	}
	return h.start(st)
}

func (h *reading) end() {
	if h.stage != nil {
		h.stage.Done()
		h.stage = nil
	}
}

func (j *Job) release() {
	j.Reset()
	j.Output, j.Times = plan.Output{}, script.Times{}
	j.frame, j.task, j.Stop = nil, nil, nil
	j.ran, j.answered = false, false
	jobs.Put(j)
}
