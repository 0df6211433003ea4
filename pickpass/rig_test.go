package pickpass_test

import (
	"errors"
	"image"
	"testing"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/vk"
)

// must is for steps that only set a test up.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// A painting gives the ID of each pixel.
type painting func(x, y int) uint32

// An engine has an image of IDs, and a command buffer in which it paints them.
type engine struct {
	device   *gpu.Device
	commands *gpu.Commands
	pixels   *gpu.Buffer
	image    *gpu.Image
	ids      pickpass.Image
}

func newEngine(d *gpu.Device, width, height int, paint painting) *engine {
	e := &engine{
		device: d, commands: must(d.NewCommands()),
		pixels: must(d.NewBuffer(uint64(4*width*height), vk.BufferUsageTransferSrcBit, gpu.Upload)),
		image:  must(d.NewImage(width, height, vk.FormatR32Uint, vk.ImageUsageTransferDstBit|vk.ImageUsageSampledBit)),
	}
	e.ids = pickpass.Image{View: uint64(e.image.View), Layout: uint32(vk.ImageLayoutShaderReadOnlyOptimal), Width: width, Height: height}
	for i := range width * height {
		e.pixels.Words()[i] = paint(i%width, i/width)
	}
	return e
}

func (e *engine) host() pickpass.Host { return pickpass.Host(e.device.Host()) }

// draw starts a frame. No barrier of its own reaches the compute stage: that is left to the reducer.
func (e *engine) draw() (commandBuffer uintptr) {
	rec := must(e.commands.Begin())
	rec.Transition(e.image, gpu.ComputeRead, vk.ImageLayoutUndefined, gpu.TransferWrite, vk.ImageLayoutTransferDstOptimal)
	rec.VK.CmdCopyBufferToImage(rec.Cmd, e.pixels.Handle, e.image.Handle, vk.ImageLayoutTransferDstOptimal, []vk.BufferImageCopy{{
		ImageSubresource: vk.ImageSubresourceLayers{AspectMask: e.image.Aspect, LayerCount: 1},
		ImageExtent:      vk.Extent3D{Width: uint32(e.image.Width), Height: uint32(e.image.Height), Depth: 1},
	}})
	rec.Transition(e.image, gpu.TransferWrite, vk.ImageLayoutTransferDstOptimal, gpu.TransferWrite, vk.ImageLayout(e.ids.Layout))
	return uintptr(rec.Cmd)
}

func (e *engine) submitAndWait() {
	check(e.commands.Submit())
	must(e.commands.Wait(gpu.Forever))
}

func (e *engine) close() {
	e.commands.Destroy()
	e.image.Destroy()
	e.pixels.Destroy()
}

// A rig is a reducer on a validated engine.
type rig struct {
	*engine
	*pickpass.Reducer
}

func newRig(t *testing.T, width, height int, paint painting) rig {
	e := newEngine(gputest.Open(t), width, height, paint)
	r := must(pickpass.New(e.host()))
	t.Cleanup(func() {
		e.close()
		check(r.Close())
	})
	return rig{e, r}
}

func (g rig) whole() image.Rectangle { return image.Rect(0, 0, g.ids.Width, g.ids.Height) }

func errorOf[T any](_ T, err error) error { return err }

func is(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("the error is %v, want %v", err, want)
	}
}

// halves has 7 left of x = 10, and 9 from x = 20 on.
func halves(x, _ int) uint32 {
	switch {
	case x < 10:
		return 7
	case x >= 20:
		return 9
	}
	return 0
}
