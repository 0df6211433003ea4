package renderer

import (
	"context"

	"github.com/vkpick/vkpick/internal/pipeline/runner"
	"github.com/vkpick/vkpick/scene"
)

// A Frame is one submission of the engine's, with queries recorded into it. Every frame must end,
// by its fence or timeline semaphore, or with Done or Abandon. Otherwise it keeps its queries' memory.
type Frame struct {
	renderer *Renderer
	frame    *runner.Frame
}

// Frame starts a frame on a VkCommandBuffer of [Options.Host]'s queue family. The engine submits
// it, once, to the queue that it lent. [Renderer.FencedFrame] is harder to get wrong.
func (r *Renderer) Frame(commandBuffer uintptr) *Frame { return r.FencedFrame(commandBuffer, 0) }

// FencedFrame is [Renderer.Frame] for a command buffer that will be submitted with a VkFence. It needs no Done. Its
// queries can be collected as soon as they have run, and their memory is reused once later frames or queries show
// that it has finished.
//
// The fence only tells one frame in flight from another, and is never given to Vulkan. So the engine may wait for it,
// reset it or destroy it whenever it likes.
func (r *Renderer) FencedFrame(commandBuffer uintptr, fence uint64) *Frame {
	return &Frame{r, r.runner.NewFrame(commandBuffer, fence)}
}

// TimelineFrame is [Renderer.FencedFrame] for a command buffer whose submission signals a value of a timeline
// VkSemaphore, once all of its commands have finished. The device needs Vulkan 1.2 or VK_KHR_timeline_semaphore. If the
// semaphore has reached that value already, the frame refuses to record.
//
// The semaphore is read during this call, to end the earlier frames that it has passed, and at no other time. So the
// engine may destroy it whenever it likes.
func (r *Renderer) TimelineFrame(commandBuffer uintptr, semaphore, value uint64) *Frame {
	return &Frame{r, r.runner.NewTimelineFrame(commandBuffer, semaphore, value)}
}

// Record writes a query, with the uploads that it needs, into the command buffer, which must be
// recording and outside a render pass. It leaves pipelines, descriptor sets, push constants,
// viewport and scissor changed. Binding its pipelines makes all other dynamic state undefined, so set
// that again too. It never submits or waits, and if it fails it has written nothing.
//
// A query that needs no device, such as a plain click, has ended when Record returns.
func (f *Frame) Record(v scene.View, q Query) (*Pending, error) {
	if err := f.frame.Err(); err != nil {
		return nil, err
	}
	return f.renderer.start(context.Background(), v, &q, f.frame)
}

// Done says that the command buffer has finished on the device, as the engine's fence or
// semaphore shows, and not that it has been recorded. The frame's queries can then be collected.
// Those that have not run by then end with [ErrFrameRunning].
func (f *Frame) Done() { f.frame.Done() }

// Abandon says that the command buffer will never be submitted. The frame's queries end with
// [ErrCancelled], and nothing that it held is taken as uploaded. After Done it does nothing.
func (f *Frame) Abandon() { f.frame.Abandon() }
