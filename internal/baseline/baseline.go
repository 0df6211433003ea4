// Package baseline has the two yardsticks of the benchmark: the least that a pick on the device
// can cost, and what it costs the usual way. Both run straight on the passes.
package baseline

import (
	"errors"
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/cull"
	"github.com/vkpick/vkpick/internal/gpu"
	"github.com/vkpick/vkpick/internal/passes"
	"github.com/vkpick/vkpick/internal/spatial"
	"github.com/vkpick/vkpick/internal/stage"
	"github.com/vkpick/vkpick/scene"
)

// A rig draws one list of everything in a view, on a device of its own.
type rig struct {
	gpu      *gpu.Device
	device   *passes.Device
	slot     *passes.Slot
	commands *gpu.Commands

	request cull.Request
	culler  cull.Culler
	work    passes.Work
}

func (r *rig) open(s *scene.Scene, v scene.View, device string) (err error) {
	lens := stage.View(v).Lens()
	if lens == nil {
		return errors.New("the view is zero")
	}
	if r.gpu, err = gpu.Open(gpu.Options{Device: device}); err != nil {
		return err
	}
	if r.device, err = passes.NewDevice(r.gpu); err != nil {
		return err
	}
	r.slot = r.device.NewSlot(false)
	if r.commands, err = r.gpu.NewCommands(); err != nil {
		return err
	}
	ends := lens.Ends()
	r.request = cull.Request{
		Lens: lens, Form: cull.Area, CullNone: true, Mask: math.MaxUint64, Planes: ends[:],
		Near: math.Inf(-1), Far: math.Inf(1), Device: r.device.Traits(),
	}
	r.request.Sift = cull.SiftNever
	r.request.Region.SetRect(spatial.Point{}, spatial.Point{X: float64(lens.Width), Y: float64(lens.Height)}, lens.Viewport())
	if err := stage.Of(s).Read(); err != nil {
		return err
	}
	defer stage.Of(s).Done()
	r.culler.Cull(stage.Of(s), &r.request)
	return nil
}

// record submits a draw of the rectangle round some pixels, and a reduction that reads them.
func (r *rig) record(pixels ...image.Point) error {
	r.request.Form, r.request.Points = cull.Spots, pixels
	r.work.Start(&r.request, &r.culler.List)
	recorder, err := r.commands.Begin()
	if err != nil {
		return err
	}
	if err := r.slot.Record(recorder.Cmd, &r.work); err != nil {
		return err
	}
	return r.commands.Submit()
}

// read waits, and returns what is at the first pixel: 0 for nothing.
func (r *rig) read() (uint32, error) {
	if _, err := r.commands.Wait(gpu.Forever); err != nil {
		return 0, err
	}
	if err := r.slot.Read(&r.work); err != nil {
		return 0, err
	}
	r.work.Commit()
	if spot := r.work.Spots[0]; spot.Record >= 0 {
		return spot.Position + 1, nil
	}
	return 0, nil
}

// Close frees the device.
func (r *rig) Close() {
	r.commands.Destroy()
	if r.device != nil {
		r.slot.Destroy()
		r.device.Destroy()
	}
	if r.gpu != nil {
		r.gpu.Close()
	}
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
	// The first recording may upload the triangle. The second, which is kept, does not.
	for range 2 {
		if err := f.record(image.Pt(4, 4)); err != nil {
			return err
		}
		if id, err := f.read(); err != nil || id == 0 {
			return errors.Join(errors.New("the floor's triangle was not picked"), err)
		}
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

// A Naive draws the IDs of all that is in view, at full size, for each pick.
type Naive struct{ rig }

// NewNaive takes the scene as it is now.
func NewNaive(s *scene.Scene, v scene.View, device string) (*Naive, error) {
	n := &Naive{}
	if err := n.open(s, v, device); err != nil {
		n.Close()
		return nil, err
	}
	return n, nil
}

// Pick draws the frame and returns a number for the primitive at a pixel, or 0 for none.
func (n *Naive) Pick(x, y int) (uint32, error) {
	lens := n.request.Lens
	if err := n.record(image.Pt(x, y), image.Point{}, image.Pt(lens.Width-1, lens.Height-1)); err != nil {
		return 0, err
	}
	return n.read()
}
