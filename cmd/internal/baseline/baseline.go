// Package baseline has the two yardsticks of the benchmark: the least that a pick on the device
// can cost, and what it costs to draw the whole view for it. Both run straight on the passes.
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
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/plan"
	"github.com/vkpick/vkpick/internal/pipeline/viewblock"
	"github.com/vkpick/vkpick/scene"
)

// A rig picks in one view of a scene, on a device of its own.
type rig struct {
	gpu      *gpu.Device
	device   *script.Device
	store    *residency.Store
	slot     *script.Slot
	commands *gpu.Commands

	stage *stage.Stage
	plan  plan.Plan
}

func (r *rig) open(s *scene.Scene, v scene.View, device string) (err error) {
	lens := stage.View(v).Lens()
	if lens == nil {
		return errors.New("the view is zero")
	}
	if r.gpu, err = gpu.Open(gpu.Options{Device: device}); err != nil {
		return err
	}
	if r.device, err = script.NewDevice(r.gpu, nil); err != nil {
		return err
	}
	r.stage, r.store, r.slot = stage.Of(s), residency.New(r.gpu, stage.Of(s)), r.device.NewSlot(false)
	ends := lens.Ends()
	r.plan.Request = plan.Request{
		Aperture: aperture.Aperture{Lens: lens, Planes: ends[:], Near: math.Inf(-1), Far: math.Inf(1), Precision: viewblock.PrecisionOf(r.gpu)},
		Filter:   stage.Filter{CullNone: true, Mask: math.MaxUint64},
	}
	r.commands, err = r.gpu.NewCommands()
	return err
}

// pick returns a number for the primitive at a pixel, or 0 for none. Its commands can be run again.
func (r *rig) pick(pixel image.Point) (uint32, error) {
	if err := r.encode(pixel); err != nil || r.plan.Script.Empty() {
		return 0, err
	}
	recorder, err := r.commands.Begin()
	if err != nil {
		return 0, err
	}
	if err := r.slot.Record(recorder.Cmd, &r.plan.Script); err != nil {
		return 0, err
	}
	if err := r.commands.Submit(); err != nil {
		return 0, err
	}
	r.plan.Delivery.Commit()
	if _, err := r.commands.Wait(gpu.Forever); err != nil {
		return 0, err
	}
	words, _, err := r.slot.Read()
	if err != nil {
		return 0, err
	}
	if err := r.plan.Read(words); err != nil || r.plan.Answer.Spots[0].Record < 0 {
		return 0, err
	}
	return r.plan.Answer.Spots[0].Position + 1, nil
}

func (r *rig) encode(pixel image.Point) error {
	if err := r.stage.Read(); err != nil {
		return err
	}
	defer r.stage.Done()
	r.plan.Points = []image.Point{pixel}
	r.plan.Narrow(r.stage, r.gpu)
	r.store.Begin(math.MaxUint64)
	return r.plan.Encode(r.store)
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
type Floor struct{ rig }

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
	if id, err := f.pick(image.Pt(4, 4)); err != nil || id == 0 {
		return errors.Join(errors.New("the floor's triangle was not picked"), err)
	}
	return nil
}

// Pick submits and waits.
func (f *Floor) Pick() error {
	if err := f.commands.Resubmit(); err != nil {
		return err
	}
	_, err := f.commands.Wait(gpu.Forever)
	return err
}

// A Naive draws the IDs of the whole view for each pick.
type Naive struct{ rig }

// NewNaive opens a device as renderer.Options.Device names it.
func NewNaive(s *scene.Scene, v scene.View, device string) (*Naive, error) {
	n := &Naive{}
	if err := n.open(s, v, device); err != nil {
		n.Close()
		return nil, err
	}
	n.plan.WholeView = true
	return n, nil
}

// Pick draws the frame and returns a number for the primitive at a pixel, or 0 for none.
func (n *Naive) Pick(x, y int) (uint32, error) { return n.pick(image.Pt(x, y)) }
