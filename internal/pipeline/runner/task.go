package runner

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// waitSlice is how long Wait sleeps on a fence before it looks at its context again.
	waitSlice = 2 * time.Millisecond
	// pollInterval is the pause between polls where there is nothing to block on.
	pollInterval = 200 * time.Microsecond
)

// A Task is a query that may still be running. It ends once. One that is never collected is cleaned
// up by later queries.
type Task struct {
	// Recorded, if set, is called before Start returns, unless that fails. Answered, if set, is called
	// before the task ends without an error. Neither may keep the job.
	Recorded, Answered func(*Job)

	runner *Runner
	frame  *Frame // nil if the runner submits it
	large  bool   // its answer may take long to read

	outcome atomic.Pointer[error]
	ended   chan struct{}

	collecting sync.Mutex
	job        *Job // nil once it has been collected
}

// NewTask returns a task that has not started. The frame may be nil.
func (r *Runner) NewTask(f *Frame) *Task {
	return &Task{runner: r, frame: f, ended: make(chan struct{})}
}

// End sets the task's outcome, unless it has one already.
func (t *Task) End(err error) {
	if t.outcome.CompareAndSwap(nil, &err) {
		close(t.ended)
	}
}

func (t *Task) answer(j *Job) {
	if t.Answered != nil {
		t.Answered(j)
	}
	t.End(nil)
}

// Start records the query into the task's frame, or submits it.
func (t *Task) Start(ctx context.Context, ask Ask) error {
	if f := t.frame; f != nil {
		f.recording.Lock()
		defer f.recording.Unlock()
		if err := f.Err(); err != nil {
			return err
		}
	}
	t.runner.open.RLock()
	defer t.runner.open.RUnlock()
	t.collecting.Lock()
	defer t.collecting.Unlock()
	j, err := t.runner.launch(ctx, ask, t)
	if err != nil {
		return err
	}
	if t.Recorded != nil {
		t.Recorded(j)
	}
	if t.job == nil {
		t.answer(j)
		j.release()
	}
	return nil
}

// Poll returns the outcome, or ErrPending. It never waits for the device.
func (t *Task) Poll() error { return t.poll(0) }

func (t *Task) poll(timeout time.Duration) error {
	if t.outcome.Load() == nil {
		t.runner.open.RLock()
		t.watchFence(nil)
		t.collect(timeout)
		t.runner.open.RUnlock()
	}
	if err := t.outcome.Load(); err != nil {
		return *err
	}
	return ErrPending
}

// Wait returns the outcome when there is one, or ctx's error if that ends first.
func (t *Task) Wait(ctx context.Context) error {
	for timeout := time.Duration(0); ; timeout = waitSlice {
		if err := t.poll(timeout); !errors.Is(err, ErrPending) {
			return err
		}
		if err := ctx.Err(); err != nil {
			return err
		}
		if t.frame != nil && t.frame.fence != 0 {
			time.Sleep(pollInterval)
		} else if t.frame != nil {
			select {
			case <-t.frame.over:
			case <-t.ended:
			case <-ctx.Done():
			}
		}
	}
}

// collect retrieves the job if its commands end within a timeout, and reports whether the task is over. The
// caller holds Runner.open.
func (t *Task) collect(timeout time.Duration) bool {
	if timeout > 0 {
		t.collecting.Lock()
	} else if !t.collecting.TryLock() {
		return false
	}
	defer t.collecting.Unlock()
	j, r := t.job, t.runner
	if j == nil || r.closed.Load() {
		return true
	}
	done, err := t.finished(timeout)
	if !done && err == nil {
		return false
	}
	if err = r.retrieve(j, err); err != nil || t.outcome.Load() != nil {
		t.End(err)
	} else {
		t.answer(j)
	}
	if t.job = nil; j.slot == nil {
		j.release()
	}
	return true
}

func (t *Task) finished(timeout time.Duration) (bool, error) {
	if t.frame != nil {
		return t.frame.finished()
	}
	return t.job.slot.Wait(timeout)
}

// reap collects the oldest queries that have ended, whether or not anyone asks for them. A large answer
// is left to another goroutine, so that it does not hold up the query that is starting.
func (r *Runner) reap() {
	for t := r.oldestTask(); t != nil; t = r.oldestTask() {
		if t.large && t.outcome.Load() == nil {
			go t.Poll() //nolint:errcheck // t keeps the outcome
			return
		}
		if !t.collect(0) {
			return
		}
	}
}

// oldestTask returns the oldest task in flight, or nil. It skips the tasks of open frames, which may stay open for long.
func (r *Runner) oldestTask() *Task {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, j := range r.inFlight {
		if t := j.task; t != nil && (t.frame == nil || t.frame.state.Load() != frameOpen) {
			return t
		}
	}
	return nil
}
