package pickpass

import (
	"errors"
	"fmt"
	"image"
	"sync"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/pipeline/plan"
	"github.com/vkpick/vkpick/internal/pipeline/runner"
	"github.com/vkpick/vkpick/vk"
)

// Errors to test for with [errors.Is].
var (
	// ErrClosed is the error of using a Reducer or a Pass, or collecting from it, after Close.
	ErrClosed = runner.ErrClosed
	// ErrInvalidQuery is wrapped by an error that names the argument at fault.
	ErrInvalidQuery = pick.ErrInvalid
	// ErrUnfinished is what [Reduction.Collect] gives if the command buffer has not run.
	ErrUnfinished = script.ErrUnfinished
	// ErrOutOfMemory fails one call. The reducer can go on.
	ErrOutOfMemory = gpu.ErrOutOfMemory
	// ErrDeviceLost says that the reducer must be closed, and a new one made on a new device.
	ErrDeviceLost = gpu.ErrDeviceLost
)

// maxIdle is how many free slots are kept for later reductions.
const maxIdle = 16

// A Reducer records reductions on one device. Close it when done.
type Reducer struct {
	mu     sync.Mutex
	gpu    *gpu.Device
	device *script.Device // nil once closed
	idle   []*script.Slot
	busy   map[*script.Slot]bool
}

// New makes a reducer on the engine's device.
func New(host Host) (*Reducer, error) {
	dev, err := gpu.Adopt(gpu.Host(host))
	if err != nil {
		return nil, err
	}
	device, err := script.NewDevice(dev, nil)
	if err != nil {
		dev.Close()
		return nil, err
	}
	return &Reducer{gpu: dev, device: device, busy: map[*script.Slot]bool{}}, nil
}

// Close frees everything. Command buffers that hold reductions must have finished, or never be
// submitted. A second Close does nothing, nor does that of a nil reducer.
func (r *Reducer) Close() error {
	if r == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.device == nil {
		return nil
	}
	for slot := range r.busy {
		slot.Destroy()
	}
	for _, slot := range r.idle {
		slot.Destroy()
	}
	r.device.Destroy()
	r.gpu.Close()
	r.device, r.idle, r.busy = nil, nil, nil
	return nil
}

// At records a search for the ID nearest a pixel, within a radius in pixels. Among equally near
// pixels the highest ID wins. A pixel outside the image finds nothing.
//
// The VkCommandBuffer must be recording, outside a render pass, after the commands that draw the
// image. Its compute pipeline, descriptor sets and push constants are left changed, unless the
// call fails. The reduction waits for earlier writes; a later write to the image must wait for the
// compute stage.
func (r *Reducer) At(commandBuffer uintptr, img Image, at image.Point, radius float64) (*Reduction, error) {
	if radius < 0 || !spatial.Usable(radius) {
		return nil, invalid(fmt.Errorf("the radius is %g, and must be finite and not negative", radius))
	}
	return r.record(commandBuffer, img, func(q *plan.Request) {
		q.Form, q.Points, q.Radius = plan.Spots, []image.Point{at}, min(radius, float64(img.Width+img.Height))
	})
}

// Rect records a count of the pixels of each ID in a rectangle, whose corners may be in any order.
// The command buffer is as for [Reducer.At].
func (r *Reducer) Rect(commandBuffer uintptr, img Image, rect image.Rectangle) (*Reduction, error) {
	area := spatial.RectOf(rect.Canon())
	return r.record(commandBuffer, img, func(q *plan.Request) {
		q.Form = plan.Area
		q.Region.SetRect(spatial.Point{X: area.X0, Y: area.Y0}, spatial.Point{X: area.X1, Y: area.Y1}, q.Lens.Viewport())
	})
}

// Lasso is [Reducer.Rect] for the pixels whose centres are inside a closed outline, by the
// even-odd rule.
func (r *Reducer) Lasso(commandBuffer uintptr, img Image, outline []mgl64.Vec2) (*Reduction, error) {
	points := make([]spatial.Point, len(outline))
	for i, p := range outline {
		if points[i] = (spatial.Point{X: p[0], Y: p[1]}); !spatial.Usable(p[:]...) {
			return nil, invalid(fmt.Errorf("the outline's point %d is %v, and must be finite", i, p))
		}
	}
	return r.record(commandBuffer, img, func(q *plan.Request) {
		q.Form = plan.Area
		q.Region.SetLasso(points, q.Lens.Viewport())
	})
}

func (r *Reducer) record(commandBuffer uintptr, img Image, ask func(*plan.Request)) (*Reduction, error) {
	if commandBuffer == 0 {
		return nil, errors.New("the command buffer is null")
	}
	if err := img.check(); err != nil {
		return nil, invalid(err)
	}
	q := plan.NewImage(image.Pt(img.Width, img.Height))
	ask(&q.Request)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.device == nil {
		return nil, ErrClosed
	}
	if err := r.gpu.Err(); err != nil {
		return nil, err
	}
	d := &Reduction{reducer: r, slot: r.acquireSlot(), plan: q}
	q.Encode(r.gpu, vk.ImageView(img.View), vk.ImageLayout(img.Layout))
	if err := d.slot.Record(vk.CommandBuffer(commandBuffer), &q.Script); err != nil {
		d.slot.Destroy()
		return nil, err
	}
	r.busy[d.slot] = true
	return d, nil
}

func (r *Reducer) releaseSlot(slot *script.Slot) {
	delete(r.busy, slot)
	if len(r.idle) == maxIdle {
		slot.Destroy()
		return
	}
	r.idle = append(r.idle, slot)
}

func (r *Reducer) acquireSlot() *script.Slot {
	last := len(r.idle) - 1
	if last < 0 {
		return r.device.NewSlot(false)
	}
	slot := r.idle[last]
	r.idle = r.idle[:last]
	return slot
}
