package runner

import (
	"errors"
	"sync"
	"sync/atomic"

	"github.com/vkpick/vkpick/vk"
)

// The states of a frame.
const (
	frameOpen uint32 = iota
	frameDone
	frameAbandoned
)

// A Frame is one submission of the engine's. It ends by its fence, or with Done or Abandon.
type Frame struct {
	runner   *Runner
	commands vk.CommandBuffer
	fence    vk.Fence // null unless the frame ends by it
	serial   uint64

	recording sync.Mutex
	state     atomic.Uint32
	over      chan struct{}

	// Of a frame with a fence:
	ran  atomic.Bool           // a query of it has been seen to have run
	next atomic.Pointer[Frame] // a later use of that fence
}

var frames atomic.Uint64

// NewFrame starts a frame. The fence may be null.
func (r *Runner) NewFrame(commandBuffer uintptr, fence uint64) *Frame {
	f := &Frame{runner: r, commands: vk.CommandBuffer(commandBuffer), fence: vk.Fence(fence), serial: frames.Add(1), over: make(chan struct{})}
	if fence != 0 {
		r.watchFences(f)
	}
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

// Err returns why nothing can be recorded into the frame, or nil.
func (f *Frame) Err() error {
	switch {
	case f.commands == 0:
		return errors.New("the frame's command buffer is null")
	case f.state.Load() != frameOpen:
		return errors.New("the frame is over: start another")
	}
	return nil
}

// Done says that the command buffer has finished on the device.
func (f *Frame) Done() { f.end(frameDone) }

// Abandon says that the command buffer will never be submitted.
func (f *Frame) Abandon() { f.end(frameAbandoned) }

func (f *Frame) end(state uint32) {
	f.recording.Lock()
	defer f.recording.Unlock()
	if f.state.CompareAndSwap(frameOpen, state) {
		close(f.over)
	}
}

func (f *Frame) finished() (bool, error) {
	switch f.state.Load() {
	case frameAbandoned:
		return true, ErrCancelled
	case frameDone:
		return true, f.runner.gpu.Err()
	}
	return false, nil
}
