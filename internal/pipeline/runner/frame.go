package runner

import (
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/vk"
)

// A Frame is one submission of the engine's. It ends with Done or Abandon, or if it has a signal, by itself: see
// progress.go.
type Frame struct {
	runner   *Runner
	commands vk.CommandBuffer
	signal   signal // zero if the engine calls Done
	serial   uint64
	refused  error // why nothing can be recorded, if the frame was started wrongly

	over      chan struct{} // closed when the frame ends
	abandoned bool          // set before over is closed
	progress                // guarded by runner.mu
}

// A signal is what the engine's submission of a frame signals: a fence, or a value of a timeline semaphore. The handles
// are kept only to be compared, since the engine may have destroyed them.
type signal struct {
	fence    vk.Fence
	timeline vk.Semaphore
	value    uint64
}

var frames atomic.Uint64

// NewFrame starts a frame. The fence may be null.
func (r *Runner) NewFrame(commandBuffer uintptr, fence uint64) *Frame {
	return r.newFrame(commandBuffer, signal{fence: vk.Fence(fence)}, 0)
}

// NewTimelineFrame starts a frame whose submission signals a value of a timeline semaphore. Only during this call is
// the semaphore sure to exist, so only here is it read.
func (r *Runner) NewTimelineFrame(commandBuffer uintptr, semaphore, value uint64) *Frame {
	s := signal{timeline: vk.Semaphore(semaphore), value: value}
	reached, err := r.readTimeline(s.timeline)
	if err == nil && reached >= value {
		err = fmt.Errorf("%w: the frame's timeline semaphore is at %d already, so its submission cannot signal %d",
			pick.ErrInvalid, reached, value)
	}
	f := r.newFrame(commandBuffer, s, reached)
	f.refused = err
	return f
}

// readTimeline returns the value that a timeline semaphore has reached, or 0 and an error.
func (r *Runner) readTimeline(semaphore vk.Semaphore) (reached uint64, err error) {
	if semaphore == 0 {
		return 0, fmt.Errorf("%w: the frame's timeline semaphore is null", pick.ErrInvalid)
	}
	err = r.WhileOpen(func() (err error) {
		reached, err = r.gpu.VK.GetSemaphoreCounterValue(semaphore)
		return r.gpu.Check(err)
	})
	if errors.Is(err, vk.ErrorExtensionNotPresent) {
		err = errors.New("the device has no timeline semaphores: they need Vulkan 1.2 or VK_KHR_timeline_semaphore")
	}
	if err != nil {
		return 0, err
	}
	return reached, nil
}

// newFrame starts a frame, and ends the earlier ones that it proves finished. If s has a timeline, that has reached a
// value.
func (r *Runner) newFrame(commandBuffer uintptr, s signal, reached uint64) *Frame {
	f := &Frame{
		runner:   r,
		commands: vk.CommandBuffer(commandBuffer),
		signal:   s,
		serial:   frames.Add(1),
		over:     make(chan struct{}),
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.watchFrames()
	r.endFramesIn(f.commands)
	r.endFramesUpTo(s.timeline, reached)
	return f
}

// Runner returns the runner that started the frame.
func (f *Frame) Runner() *Runner { return f.runner }

func (f *Frame) serialOrZero() uint64 {
	if f == nil {
		return 0
	}
	return f.serial
}

func (f *Frame) endsItself() bool { return f != nil && f.signal != signal{} }

func (f *Frame) ended() bool {
	select {
	case <-f.over:
		return true
	default:
		return false
	}
}

// Err returns why nothing can be recorded into the frame, or nil.
func (f *Frame) Err() error {
	switch {
	case f.commands == 0:
		return errors.New("the frame's command buffer is null")
	case f.refused != nil:
		return f.refused
	case f.ended():
		return errors.New("the frame is over: start another")
	}
	return nil
}

// Done says that the command buffer has finished on the device.
func (f *Frame) Done() { f.end(false) }

// Abandon says that the command buffer will never be submitted.
func (f *Frame) Abandon() { f.end(true) }

func (f *Frame) end(abandoned bool) {
	r := f.runner
	r.mu.Lock()
	defer r.mu.Unlock()
	if f.ended() {
		return
	}
	r.watched = slices.DeleteFunc(r.watched, func(other *Frame) bool { return other == f })
	f.abandoned = abandoned
	f.close()
}

// close marks the frame as ended. The caller holds runner.mu, and takes the frame out of runner.watched.
func (f *Frame) close() {
	f.waiting = nil
	close(f.over)
}

// failure returns the error with which the queries of an ended frame end, or nil.
func (f *Frame) failure() error {
	if f.abandoned {
		return ErrCancelled
	}
	return f.runner.gpu.Err()
}
