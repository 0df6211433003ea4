// Package baseline has the yardsticks of the benchmark: the least that a pick on the device can cost, what it costs
// to draw the whole view for it, and what a query costs under other thresholds. They run below the API.
package baseline

import (
	"errors"
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/host/aperture"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/plan"
	"github.com/vkpick/vkpick/internal/pipeline/viewblock"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/vk"
)

// A rig picks in one view of a scene, on a device of its own.
type rig struct {
	gpu      *gpu.Device
	device   *script.Device
	store    *residency.Store
	slot     *script.Slot
	commands *gpu.Commands
	recorded vk.CommandBuffer // by the last run

	stage    *stage.Stage
	aperture aperture.Aperture
	filter   stage.Filter
}

func (r *rig) open(s *scene.Scene, v scene.View, device string) (err error) {
	lens := stage.View(v).Lens()
	if lens == nil {
		return errors.New("the view is zero")
	}
	r.gpu, err = gpu.Open(gpu.Options{Device: device})
	if err != nil {
		return err
	}
	r.device, err = script.NewDevice(r.gpu, nil)
	if err != nil {
		return err
	}
	r.stage = stage.Of(s)
	r.store = residency.New(r.gpu, r.stage)
	r.slot = r.device.NewSlot(false)
	ends := lens.Ends()
	r.aperture = aperture.Aperture{
		Lens: lens, Planes: ends[:], Near: math.Inf(-1), Far: math.Inf(1), Precision: viewblock.PrecisionOf(r.gpu),
	}
	r.filter = stage.Filter{Cull: pick.CullNone, Mask: math.MaxUint64}
	r.commands, err = r.gpu.NewCommands()
	return err
}

// run runs a script, and returns its answer. Its commands stay recorded.
func (r *rig) run(s *script.Script, d *residency.Delivery) ([]uint32, error) {
	recorder, err := r.commands.Begin()
	if err != nil {
		return nil, err
	}
	r.recorded = recorder.Cmd
	if err := r.slot.Record(r.recorded, s); err != nil {
		return nil, err
	}
	if err := r.commands.Submit(); err != nil {
		return nil, err
	}
	d.Commit()
	if _, err := r.commands.Wait(gpu.Forever); err != nil {
		return nil, err
	}
	words, _, err := r.slot.Read()
	return words, err
}

// encode starts a query, and calls write while the stage may be read.
func (r *rig) encode(write func() error) error {
	if err := r.stage.Read(); err != nil {
		return err
	}
	defer r.stage.Done()
	r.store.Begin(math.MaxUint64)
	return write()
}

// Close frees the device.
func (r *rig) Close() {
	r.commands.Destroy()
	if r.device != nil {
		r.slot.Destroy()
		r.store.Destroy()
		r.device.Destroy()
	}
	r.gpu.Close()
}

// A Floor submits one ID pass of one triangle and one reduction, recorded beforehand.
type Floor struct {
	rig
	submit [1]vk.SubmitInfo
	fence  [1]vk.Fence
}

// NewFloor opens a device as renderer.Options.Device names it.
func NewFloor(device string) (*Floor, error) {
	f := &Floor{}
	if err := f.prepare(device); err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

func (f *Floor) prepare(device string) error {
	s := scene.New()
	mesh, err := scene.NewMesh(scene.Part{Positions: []mgl32.Vec3{{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}})
	if err != nil {
		return err
	}
	if _, err := s.Add(scene.Spec{Mesh: mesh}); err != nil {
		return err
	}
	v, err := scene.Camera{Eye: mgl64.Vec3{0, 0, 5}}.View(scene.Viewport{Width: 8, Height: 8})
	if err != nil {
		return err
	}
	if err := f.open(s, v, device); err != nil {
		return err
	}
	if err := f.click(image.Pt(4, 4)); err != nil {
		return err
	}
	f.submit[0] = vk.SubmitInfo{SType: vk.StructureTypeSubmitInfo, CommandBufferCount: 1, PCommandBuffers: &f.recorded}
	f.fence[0], err = f.gpu.VK.CreateFence(&vk.FenceCreateInfo{SType: vk.StructureTypeFenceCreateInfo})
	return err
}

// click records and runs a click on the device, which must hit.
func (f *Floor) click(pixel image.Point) error {
	p := plan.Plan{Request: plan.Request{Aperture: f.aperture, Filter: f.filter, Points: []image.Point{pixel}}}
	p.Unsettled = true
	err := f.encode(func() error {
		p.Narrow(f.stage, f.gpu)
		return p.Encode(f.store)
	})
	if err != nil {
		return err
	}
	words, err := f.run(&p.Script, &p.Delivery)
	if err != nil {
		return err
	}
	if err := p.Read(words); err != nil || p.Answer.Spots[0].Record < 0 {
		return errors.Join(errors.New("the floor's triangle was not picked"), err)
	}
	return nil
}

// Pick submits and waits.
func (f *Floor) Pick() error {
	if err := f.gpu.VK.ResetFences(f.fence[:]); err != nil {
		return err
	}
	if err := f.gpu.Submit(f.submit[:], f.fence[0]); err != nil {
		return err
	}
	_, err := f.gpu.VK.WaitForFences(f.fence[:], vk.True, math.MaxUint64)
	return err
}

// Close frees the device.
func (f *Floor) Close() {
	if f.fence[0] != 0 {
		f.gpu.VK.DestroyFence(f.fence[0])
	}
	f.rig.Close()
}
