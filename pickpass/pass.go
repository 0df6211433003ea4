package pickpass

import (
	"cmp"
	"context"
	"errors"

	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/plan"
	"github.com/vkpick/vkpick/internal/pipeline/runner"
	"github.com/vkpick/vkpick/scene"
)

// Options choose what a pass draws. They are a query's filter, renderer.Filter, and ByObject gives each object one ID
// instead of each primitive. The zero value draws what a user sees. Outlines ignore Target, Crease and ByObject.
type Options = pick.Filter

// A Cull says which faces are not there when seen from behind.
type Cull = pick.Cull

// The culling modes.
const (
	CullMaterial = pick.CullMaterial // those whose material is one-sided
	CullNone     = pick.CullNone
	CullBack     = pick.CullBack // all
)

// A Pass draws the IDs and outlines of one scene. Close it when done.
//
// It keeps the IDs of the last few views on the device. Until the scene, the view or the options change,
// later calls draw none of the scene again.
type Pass runner.Runner

func (p *Pass) runner() *runner.Runner { return (*runner.Runner)(p) }

// NewPass makes a pass on the engine's device.
func NewPass(host Host, s *scene.Scene) (*Pass, error) {
	if s == nil || s.Root() == nil {
		return nil, errors.New("the scene is nil, or was not made by scene.New")
	}
	r, err := host.newRunner(s, runner.Options{})
	return (*Pass)(r), err
}

// Close frees everything. The command buffers of its frames must have finished, or never be submitted.
// Closing again, or closing a nil pass, does nothing.
func (p *Pass) Close() error {
	if p != nil {
		p.runner().Close()
	}
	return nil
}

// A Frame is one submission of the engine's. It must end, by its fence or timeline semaphore, or with Done or Abandon.
// Otherwise it keeps its memory.
//
// While it records, its command buffer must be outside a render pass. Pipelines, descriptor sets, push
// constants, viewport and scissor are left changed, and all other dynamic state undefined. It never
// submits or waits, and a call that fails has written nothing.
type Frame runner.Frame

func (f *Frame) frame() *runner.Frame { return (*runner.Frame)(f) }

// Frame starts a frame on a VkCommandBuffer, which the engine submits once, to the queue that it lent. End it with
// [Frame.Done] or [Frame.Abandon]. [Pass.FencedFrame] is harder to get wrong.
func (p *Pass) Frame(commandBuffer uintptr) *Frame { return p.FencedFrame(commandBuffer, 0) }

// FencedFrame is [Pass.Frame] for a command buffer that will be submitted with a VkFence. It needs no Done: later
// frames end it, once it has finished. The fence is never given to Vulkan, so the engine may destroy it at any time.
func (p *Pass) FencedFrame(commandBuffer uintptr, fence uint64) *Frame {
	return (*Frame)(p.runner().NewFrame(commandBuffer, fence))
}

// TimelineFrame is [Pass.FencedFrame] for a command buffer whose submission signals a value of a timeline VkSemaphore,
// once all of its commands have finished. The semaphore is read only during this call, and must be short of that value.
func (p *Pass) TimelineFrame(commandBuffer uintptr, semaphore, value uint64) *Frame {
	return (*Frame)(p.runner().NewTimelineFrame(commandBuffer, semaphore, value))
}

// Done says that the command buffer has finished on the device.
func (f *Frame) Done() { f.frame().Done() }

// Abandon says that the command buffer will never be submitted. After Done it does nothing.
func (f *Frame) Abandon() { f.frame().Abandon() }

// record writes a request into the frame, and calls recorded, unless that is nil, with its job.
func (f *Frame) record(ask runner.Ask, recorded func(*runner.Job)) error {
	task := f.frame().Runner().NewTask(f.frame())
	task.Recorded = recorded
	return task.Start(context.Background(), ask)
}

// askPicture checks the arguments that ID passes and outlines share, and returns what fills in the request.
func askPicture(r *runner.Runner, v scene.View, opts Options, form plan.Form, out *plan.Output) (runner.Ask, error) {
	if r == nil {
		return nil, errors.New("the pass is nil")
	}
	lens := stage.View(v).Lens()
	if err := cmp.Or(pick.CheckLens(lens), pick.CheckFilter(&opts)); err != nil {
		return nil, err
	}
	asked := pick.Query{Filter: opts, ByPrimitive: !opts.ByObject}
	return func(q *plan.Request) {
		q.Start(&asked, lens, r.Precision())
		q.Form, q.Output = form, *out
		q.Reuse = true
	}, nil
}
