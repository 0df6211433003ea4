package runner

import (
	"slices"

	"github.com/vkpick/vkpick/vk"
)

// This file follows the frames that end by themselves. All of it runs under Runner.mu.
//
// An event of our own shows that a query has run, and its answer can then be read. But its memory cannot be used again
// until the engine's whole command buffer has finished, and the engine's fence is not ours to read. So a frame that has
// run ends when later work proves that it has finished:
//
//   - a new frame is recorded into the same command buffer,
//   - a later frame has run with the same fence,
//   - its timeline semaphore has reached its value, when another frame is started with that semaphore,
//   - a later submission of our own has ended, or
//   - maxFramesInFlight frames have run since, one after another. This covers an engine that has made new fences and
//     command buffers, as on a resize.
//
// "Later" means recorded after the frame was seen to have run. Only then is it certain to be in a later submission.

// maxFramesInFlight is more frames than an engine has on its queue at once.
const maxFramesInFlight = 8

// A moment orders what the runner has seen. It rises each time that a query in a frame is seen to have run.
type moment uint64

// progress is how far a frame is known to have come.
type progress struct {
	waiting []*Job // its queries that have not been seen to have run, in their order
	ranAt   moment // when the first was seen to have run, or 0

	successors  int    // how many frames have run since, one after another
	successorAt moment // when the last of those was seen to have run, or else ranAt
}

// ranBefore reports whether the frame had been seen to have run when a job was recorded.
func (p *progress) ranBefore(j *Job) bool { return p.ranAt != 0 && p.ranAt <= j.recordedAt }

// watch starts to follow a job that has been recorded into a frame that ends by itself.
func (r *Runner) watch(j *Job) {
	f := j.frame
	if f.ended() {
		return
	}
	if !slices.Contains(r.watched, f) {
		r.watched = append(r.watched, f)
	}
	f.waiting = append(f.waiting, j)
}

// watchFrames finds the queries that have run since the last call, and ends the frames that those prove finished.
func (r *Runner) watchFrames() {
	for j := r.nextToHaveRun(); j != nil; j = r.nextToHaveRun() {
		r.now++
		r.deliver(j)
		f := j.frame
		f.waiting = f.waiting[1:]
		if f.ranAt == 0 {
			f.ranAt, f.successorAt = r.now, r.now
		}
		r.countSuccessor(j)
		r.endFrames(func(earlier *Frame) bool {
			sameFence := f.signal.fence != 0 && earlier.signal.fence == f.signal.fence
			return (sameFence && earlier.ranBefore(j)) || earlier.successors >= maxFramesInFlight
		})
	}
	if r.gpu.Err() != nil {
		r.endFrames(func(*Frame) bool { return true })
	}
}

// nextToHaveRun returns a waiting job whose event is set, or nil.
func (r *Runner) nextToHaveRun() *Job {
	for _, f := range r.watched {
		if len(f.waiting) == 0 {
			continue
		}
		// The device remembers that it was lost, and after any other error the next call asks again.
		if ran, _ := f.waiting[0].slot.Ran(); ran {
			return f.waiting[0]
		}
	}
	return nil
}

// countSuccessor counts a job that has just been seen to have run, for each frame whose last successor it follows.
func (r *Runner) countSuccessor(j *Job) {
	for _, f := range r.watched {
		if f.ranAt != 0 && f.successorAt <= j.recordedAt {
			f.successors++
			f.successorAt = r.now
		}
	}
}

// endFramesIn ends the frames that have run in a command buffer which is being recorded again.
func (r *Runner) endFramesIn(commands vk.CommandBuffer) {
	r.endFrames(func(f *Frame) bool { return f.ranAt != 0 && f.commands == commands })
}

// endFramesUpTo ends the frames that have run and whose values a timeline has reached. The value alone is no proof: the
// engine may have passed over a frame, or signalled the semaphore from the host.
func (r *Runner) endFramesUpTo(timeline vk.Semaphore, reached uint64) {
	r.endFrames(func(f *Frame) bool {
		return timeline != 0 && f.signal.timeline == timeline && f.signal.value <= reached && len(f.waiting) == 0
	})
}

// endFramesBefore ends the frames that had run when a submission of our own, which has now ended, was recorded.
func (r *Runner) endFramesBefore(j *Job) {
	r.endFrames(func(f *Frame) bool { return f.ranBefore(j) })
}

func (r *Runner) endFrames(finished func(*Frame) bool) {
	for _, f := range r.watched {
		if finished(f) {
			f.close()
		}
	}
	r.watched = slices.DeleteFunc(r.watched, (*Frame).ended)
}
