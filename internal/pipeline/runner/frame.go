package runner

import (
	"errors"
	"slices"
	"sync/atomic"

	"github.com/vkpick/vkpick/vk"
)

// A Frame is one submission of the engine's. It ends with Done or Abandon, or if it has a fence, by itself: see
// progress.go.
type Frame struct {
	runner   *Runner
	commands vk.CommandBuffer
	fence    vk.Fence // only ever compared, since the engine may have destroyed it. Null if the engine calls Done
	serial   uint64

	over      chan struct{} // closed when the frame ends
	abandoned bool          // set before over is closed
	progress                // guarded by runner.mu
}

var frames atomic.Uint64

// NewFrame starts a frame. The fence may be null.
func (r *Runner) NewFrame(commandBuffer uintptr, fence uint64) *Frame {
	f := &Frame{
		runner:   r,
		commands: vk.CommandBuffer(commandBuffer),
		fence:    vk.Fence(fence),
		serial:   frames.Add(1),
		over:     make(chan struct{}),
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.watchFrames()
	r.endFramesIn(f.commands)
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

func (f *Frame) fenced() bool { return f != nil && f.fence != 0 }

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
