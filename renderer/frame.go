package renderer

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/vk"
)

// The states of a frame.
const (
	frameOpen uint32 = iota
	frameDone
	frameAbandoned
)

// A Frame is one submission of the engine's, with queries recorded into it. Every frame must end,
// by its fence or with Done or Abandon, or it keeps its queries' memory.
type Frame struct {
	renderer *Renderer
	commands vk.CommandBuffer
	fence    vk.Fence // null unless the frame ends by it

	recording sync.Mutex
	state     atomic.Uint32
	over      chan struct{}

	// Of a frame with a fence:
	ran  atomic.Bool           // a query of it has been seen to have run
	next atomic.Pointer[Frame] // a later use of that fence
}

// Frame starts a frame on a VkCommandBuffer of [Options.Host]'s queue family. The engine submits
// it, once, to the queue that it lent. [Renderer.FencedFrame] is harder to get wrong.
func (r *Renderer) Frame(commandBuffer uintptr) *Frame {
	return &Frame{renderer: r, commands: vk.CommandBuffer(commandBuffer), over: make(chan struct{})}
}

// Record writes a query, with the uploads that it needs, into the command buffer, which must be
// recording and outside a render pass. It leaves pipelines, descriptor sets, push constants,
// viewport and scissor changed. Binding its pipelines makes all other dynamic state undefined, so set
// that again too. It never submits or waits, and if it fails it has written nothing.
//
// A query that needs no device, such as one over empty space, has ended when Record returns.
func (f *Frame) Record(v scene.View, q Query) (*Pending, error) {
	f.recording.Lock()
	defer f.recording.Unlock()
	switch {
	case f.commands == 0:
		return nil, errors.New("the frame's command buffer is null")
	case f.state.Load() != frameOpen:
		return nil, errors.New("the frame is over: start another")
	}
	return f.renderer.start(context.Background(), v, &q, f)
}

// Done says that the command buffer has finished on the device, as the engine's fence or
// semaphore shows, and not that it has been recorded. The frame's queries can then be collected.
// Those that have not run by then end with [ErrFrameRunning].
func (f *Frame) Done() { f.end(frameDone) }

// Abandon says that the command buffer will never be submitted. The frame's queries end with
// [ErrCancelled], and nothing that it held is taken as uploaded. After Done it does nothing.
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
		return true, f.renderer.gpu.Err()
	}
	return false, nil
}
