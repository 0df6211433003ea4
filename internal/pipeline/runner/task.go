package runner

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/parallel"
)

const (
	// waitSlice is how long Wait blocks on a fence before it looks at its context again.
	waitSlice = 2 * time.Millisecond
	// eventInterval is how often Wait looks at the event of a query in a frame. Vulkan lets no host block on an event.
	eventInterval = 200 * time.Microsecond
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
	ended   chan struct{} // closing it also stops the job's work on the host
	// borrowing is held while the task uses what is its own only until Start returns: the query, and the device's queue.
	borrowing sync.Mutex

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

// Start records the query into the task's frame, or submits it. If ctx ends first, it ends the task and returns at
// once. The work stops soon after, but an index that it is building is finished, for other queries.
func (t *Task) Start(ctx context.Context, ask Ask) error {
	err := parallel.Await(ctx, func() error { return t.start(ask) })
	if err != nil {
		t.borrowing.Lock()
		defer t.borrowing.Unlock()
		t.End(err)
	}
	return err
}

// whileWanted calls do unless the task has ended, and keeps Start from returning meanwhile.
func (t *Task) whileWanted(do func() error) error {
	t.borrowing.Lock()
	defer t.borrowing.Unlock()
	if err := t.outcome.Load(); err != nil {
		return *err
	}
	return do()
}

// Pass implements script.Gate.
func (t *Task) Pass(commands *gpu.Commands) error { return t.whileWanted(commands.Submit) }

func (t *Task) start(ask Ask) error {
	if t.frame != nil {
		if err := t.frame.Err(); err != nil {
			return err
		}
	}
	t.runner.enter()
	defer t.runner.leave()
	t.collecting.Lock()
	defer t.collecting.Unlock()
	j, err := t.runner.launch(ask, t)
	if err != nil {
		return err
	}
	if t.Recorded != nil {
		t.Recorded(j)
	}
	if t.job == nil {
		t.conclude(j, nil)
		j.release()
	}
	return nil
}

// Poll returns the outcome, or ErrPending. It never waits for the device.
func (t *Task) Poll() error { return t.outcomeWithin(0) }

// outcomeWithin is Poll, but gives a submitted query some time to end.
func (t *Task) outcomeWithin(timeout time.Duration) error {
	if t.outcome.Load() == nil {
		t.runner.open.RLock()
		defer t.runner.open.RUnlock()
		t.collect(timeout)
	}
	if err := t.outcome.Load(); err != nil {
		return *err
	}
	return ErrPending
}

// Wait returns the outcome when there is one, or ctx's error if that ends first, even while the answer is being read.
func (t *Task) Wait(ctx context.Context) error {
	for t.outcome.Load() == nil {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if t.frame == nil && t.stillRuns() {
			continue
		}
		err := parallel.Await(ctx, func() error { return t.outcomeWithin(waitSlice) })
		if !errors.Is(err, ErrPending) {
			return err
		}
		if t.frame != nil {
			t.awaitFrame(ctx)
		}
	}
	return *t.outcome.Load()
}

// stillRuns gives the device a slice of time to end a submitted query, and reports whether it is sure that it has not.
func (t *Task) stillRuns() bool {
	t.runner.open.RLock()
	defer t.runner.open.RUnlock()
	if !t.collecting.TryLock() {
		return false
	}
	defer t.collecting.Unlock()
	if t.job == nil || t.runner.closed.Load() {
		return false
	}
	done, err := t.finished(waitSlice)
	return !done && err == nil
}

// Fetch ends a task that has a frame to itself, and that frame, if its commands have run. It returns the outcome, or
// else script.ErrUnfinished.
func (t *Task) Fetch() error {
	if err := t.runner.WhileOpen(t.answerNow); err != nil {
		return err
	}
	t.endFrame(t.frame.Done)
	return t.Poll()
}

func (t *Task) answerNow() error {
	t.collecting.Lock()
	defer t.collecting.Unlock()
	if t.outcome.Load() != nil {
		return nil
	}
	if ran, err := t.job.slot.Ran(); !ran {
		return cmp.Or(err, script.ErrUnfinished)
	}
	t.conclude(t.job, t.runner.checkFinished(t.job.read()))
	return nil
}

// Drop cancels a task that has a frame to itself, and abandons that frame.
func (t *Task) Drop() {
	t.End(ErrCancelled)
	t.endFrame(t.frame.Abandon)
}

// endFrame ends the task's frame, and frees its job at once.
func (t *Task) endFrame(end func()) {
	end()
	t.runner.open.RLock()
	defer t.runner.open.RUnlock()
	t.collect(waitSlice)
}

// awaitFrame blocks, with no lock held, until a query in a frame may have ended.
func (t *Task) awaitFrame(ctx context.Context) {
	var nextLook <-chan time.Time
	if t.frame.endsItself() {
		nextLook = time.After(eventInterval)
	}
	select {
	case <-nextLook:
	case <-t.frame.over:
	case <-t.ended:
	case <-ctx.Done():
	}
}

// collect retrieves the job if its commands end within a timeout, and reports whether it has left the task. Without a
// timeout it does not wait for another goroutine that is collecting. The caller holds Runner.open.
func (t *Task) collect(timeout time.Duration) bool {
	if timeout > 0 {
		t.collecting.Lock()
	} else if !t.collecting.TryLock() {
		return false
	}
	defer t.collecting.Unlock()
	j := t.job
	if j == nil || t.runner.closed.Load() {
		return true
	}
	if t.frame.endsItself() {
		t.answerIfRun(j)
	}
	done, err := t.finished(timeout)
	if !done && err == nil {
		return false
	}
	t.conclude(j, t.runner.retrieve(j, err))
	t.job = nil
	if j.slot == nil {
		j.release()
	}
	return true
}

// answerIfRun ends a task in a frame as soon as its commands have run. The job stays in flight with its frame.
func (t *Task) answerIfRun(j *Job) {
	if t.outcome.Load() == nil && t.runner.hasRun(j) {
		t.conclude(j, t.runner.checkFinished(j.read()))
	}
}

// conclude ends the task with a failure, or else with its job's answer.
func (t *Task) conclude(j *Job, failure error) {
	if failure == nil && t.outcome.Load() == nil && t.Answered != nil {
		t.Answered(j)
	}
	t.End(failure)
}

func (t *Task) finished(timeout time.Duration) (bool, error) {
	switch {
	case t.frame == nil:
		return t.job.slot.Wait(timeout)
	case t.frame.ended():
		return true, t.frame.failure()
	}
	return false, nil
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

// oldestTask returns the oldest task in flight, or nil. It skips the tasks of open frames,
// which may stay open for long.
func (r *Runner) oldestTask() *Task {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, j := range r.inFlight {
		if t := j.task; t != nil && (t.frame == nil || t.frame.ended()) {
			return t
		}
	}
	return nil
}
