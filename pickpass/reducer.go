package pickpass

import (
	"errors"
	"fmt"
	"image"
	"sync"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/cull"
	"github.com/vkpick/vkpick/internal/gpu"
	"github.com/vkpick/vkpick/internal/passes"
	"github.com/vkpick/vkpick/internal/spatial"
	"github.com/vkpick/vkpick/vk"
)

// ErrClosed is the error of using a Reducer, or collecting from it, after Close.
var ErrClosed = errors.New("the reducer is closed")

// Host is the raw handles of an engine's device, from any Vulkan binding. The instance must have
// been created for Vulkan 1.1 or later. No optional feature or extension is needed, or used.
type Host struct {
	// Instance, PhysicalDevice, Device and Queue are the VkInstance and so on.
	Instance, PhysicalDevice, Device, Queue uintptr
	// QueueFamily is Queue's family. It must have graphics and compute.
	QueueFamily uint32
	// GetInstanceProcAddr is the engine's vkGetInstanceProcAddr. Zero takes the system's loader.
	GetInstanceProcAddr uintptr
	// QueueLock, if set, is held round each use of Queue.
	QueueLock sync.Locker
}

// An Image is the engine's IDs: one sample of VK_FORMAT_R32_UINT for each pixel, with sampled
// usage. ID 0 is the background.
type Image struct {
	View uint64 // the VkImageView
	// Layout is the VkImageLayout that the image is in: general, or shader-read-only.
	Layout        uint32
	Width, Height int
}

func (m Image) check() error {
	const maxSize = 1 << 15
	switch layout := vk.ImageLayout(m.Layout); {
	case m.View == 0:
		return errors.New("the image's View is null")
	case layout != vk.ImageLayoutGeneral && layout != vk.ImageLayoutShaderReadOnlyOptimal:
		return fmt.Errorf("the image's Layout is %d, and must be general or shader-read-only", m.Layout)
	case min(m.Width, m.Height) <= 0 || max(m.Width, m.Height) > maxSize:
		return fmt.Errorf("the image is %dx%d, and its sides must be from 1 to %d pixels", m.Width, m.Height, maxSize)
	}
	return nil
}

// A Reducer records reductions on one device. Close it when done.
type Reducer struct {
	mu     sync.Mutex
	gpu    *gpu.Device
	device *passes.Device // nil once closed
	idle   []*passes.Slot
	busy   map[*passes.Slot]bool
}

// New makes a reducer on the engine's device.
func New(host Host) (*Reducer, error) {
	dev, err := gpu.Adopt(gpu.Host(host))
	if err != nil {
		return nil, err
	}
	device, err := passes.NewDevice(dev)
	if err != nil {
		dev.Close()
		return nil, err
	}
	return &Reducer{gpu: dev, device: device, busy: map[*passes.Slot]bool{}}, nil
}

// Close frees everything. Command buffers that hold reductions must have finished, or never be
// submitted. A second Close does nothing.
func (r *Reducer) Close() error {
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

// Nearest records a search for the ID nearest a pixel, within a radius in pixels. Among equally
// near pixels the highest ID wins. A pixel outside the image finds nothing.
//
// The VkCommandBuffer must be recording, outside a render pass, after the commands that draw the
// image. Its compute pipeline, descriptor sets and push constants are left changed.
func (r *Reducer) Nearest(commandBuffer uintptr, img Image, at image.Point, radius float64) (*Reduction, error) {
	if radius < 0 || !spatial.Usable(radius) {
		return nil, fmt.Errorf("the radius is %g, and must be finite and not negative", radius)
	}
	return r.record(commandBuffer, img, func(q *cull.Request) {
		q.Form, q.Points, q.Radius = cull.Spots, []image.Point{at}, min(radius, float64(img.Width+img.Height))
	})
}

// Distinct records a count of the pixels of each ID in a rectangle. The command buffer is as for
// [Reducer.Nearest].
func (r *Reducer) Distinct(commandBuffer uintptr, img Image, rect image.Rectangle) (*Reduction, error) {
	area := spatial.RectOf(rect)
	return r.record(commandBuffer, img, func(q *cull.Request) {
		q.Form = cull.Area
		q.Region.SetRect(spatial.Point{X: area.X0, Y: area.Y0}, spatial.Point{X: area.X1, Y: area.Y1}, q.Lens.Viewport())
	})
}

// DistinctInLasso is [Reducer.Distinct] for the pixels whose centres are inside a closed outline,
// by the even-odd rule.
func (r *Reducer) DistinctInLasso(commandBuffer uintptr, img Image, outline []mgl64.Vec2) (*Reduction, error) {
	points := make([]spatial.Point, len(outline))
	for i, p := range outline {
		if points[i] = (spatial.Point{X: p[0], Y: p[1]}); !spatial.Usable(p[:]...) {
			return nil, fmt.Errorf("the outline's point %d is %v, and must be finite", i, p)
		}
	}
	return r.record(commandBuffer, img, func(q *cull.Request) {
		q.Form = cull.Area
		q.Region.SetLasso(points, q.Lens.Viewport())
	})
}

func (r *Reducer) record(commandBuffer uintptr, img Image, ask func(*cull.Request)) (*Reduction, error) {
	if commandBuffer == 0 {
		return nil, errors.New("the command buffer is null")
	}
	if err := img.check(); err != nil {
		return nil, err
	}
	q := passes.ImageRequest(image.Pt(img.Width, img.Height))
	ask(q)
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.device == nil {
		return nil, ErrClosed
	}
	d := &Reduction{reducer: r, slot: r.takeSlot()}
	if err := d.slot.RecordImage(vk.CommandBuffer(commandBuffer), &d.work, q, vk.ImageView(img.View), vk.ImageLayout(img.Layout)); err != nil {
		d.slot.Destroy()
		return nil, err
	}
	r.busy[d.slot] = true
	return d, nil
}

func (r *Reducer) takeSlot() *passes.Slot {
	last := len(r.idle) - 1
	if last < 0 {
		return r.device.NewSlot(false)
	}
	slot := r.idle[last]
	r.idle = r.idle[:last]
	return slot
}
