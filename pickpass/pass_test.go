package pickpass_test

import (
	"errors"
	"image"
	"image/color"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/vk"
)

// A studio has one triangle in the middle of a view, and a canvas.
type studio struct {
	rig
	scene     *scene.Scene
	canvas    pickpass.Canvas
	highlight pickpass.Highlight
}

func newStudio(t *testing.T) *studio {
	s := &studio{rig: newRig(t, 30, 10, halves), scene: scene.New()}
	node := must(s.scene.Add(scene.Spec{Name: "sail", Mesh: must(scene.NewMesh(scene.Part{Positions: []mgl32.Vec3{{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}}))}))
	m := must(s.device.NewImage(40, 40, vk.FormatB8G8R8A8Unorm, vk.ImageUsageColorAttachmentBit))
	t.Cleanup(m.Destroy)
	s.canvas = pickpass.Canvas{View: uint64(m.View), Format: uint32(m.Format), Layout: uint32(vk.ImageLayoutGeneral), Width: 40, Height: 40}
	s.highlight = pickpass.Highlight{Set: scene.SetOf(scene.Item{Path: node.Paths()[0]}), Outline: color.NRGBA{R: 255, A: 255}, Width: 2, Hidden: 0.5}
	must(s.commands.Begin()).Transition(m, gpu.NoAccess, vk.ImageLayoutUndefined, gpu.ColorWrite, vk.ImageLayoutGeneral)
	s.submitAndWait()
	return s
}

func viewFrom(x float64) scene.View {
	return must(scene.Camera{Eye: mgl64.Vec3{x, 0, 5}}.View(scene.Viewport{Width: 40, Height: 40}))
}

func TestAPassDrawsEachViewOnceAndHoldsItsMemorySteady(t *testing.T) {
	s := newStudio(t)
	pass := must(pickpass.NewPass(s.host(), s.scene))
	s.highlight.Hidden = 0
	spy := gputest.Watch(t)
	log := spy.LogCommands()
	// frame returns whether it has drawn the scene.
	frame := func(view scene.View, submit bool) bool {
		cmd, before := uintptr(must(s.commands.Begin()).Cmd), spy.Calls("vkCmdDispatchIndirect")
		f := pass.Frame(cmd)
		defer f.Abandon()
		ids, drawn := must(f.DrawIDs(view, pickpass.Options{})), spy.Calls("vkCmdDispatchIndirect")
		check(gputest.CheckBarriers(log.Take()))
		check(f.DrawOutlines(s.canvas, view, pickpass.Options{}, s.highlight))
		if spy.Calls("vkCmdDispatchIndirect") > drawn {
			t.Error("the outline drew the scene again in the same frame")
		}
		check(gputest.CheckBarriers(log.Take()))
		if submit {
			at := must(s.At(cmd, ids.Image, image.Pt(20, 20), 0))
			s.submitAndWait()
			log.Take()
			f.Done()
			if owner, _ := ids.Lookup(must(at.Collect())[0].ID); owner.String() != "/sail face 0" || len(owner.Corners) != 3 {
				t.Errorf("the middle is %v", owner)
			}
		}
		return drawn > before
	}
	if abandoned, first, second := frame(viewFrom(0), false), frame(viewFrom(0), true), frame(viewFrom(0), true); !abandoned || !first || second {
		t.Errorf("three frames drew the scene: %t, %t, %t", abandoned, first, second)
	}
	for i := range 6 {
		frame(viewFrom(float64(i+1)/10), true)
	}
	made := spy.Calls("vkCreateBuffer") + spy.Calls("vkCreateImage")
	for i := range 12 {
		frame(viewFrom(-float64(i+1)/10), true)
	}
	if n := spy.Calls("vkCreateBuffer") + spy.Calls("vkCreateImage") - made; n > 0 {
		t.Errorf("a moving camera made %d buffers and images", n)
	}
	check(pass.Close())
	is(t, errorOf(pass.ReadIDs(viewFrom(0), pickpass.Options{})), pickpass.ErrClosed)
}

func TestEachVulkanCallOfAPassMayFail(t *testing.T) {
	s := newStudio(t)
	pass := must(pickpass.NewPass(s.host(), s.scene))
	defer func() { check(pass.Close()) }()
	spy := gputest.Watch(t)
	for n := 1; ; n++ {
		f := pass.Frame(uintptr(must(s.commands.Begin()).Cmd))
		spy.FailNth(n, vk.ErrorOutOfHostMemory)
		err := errors.Join(errorOf(f.DrawIDs(viewFrom(0), pickpass.Options{})), f.DrawOutlines(s.canvas, viewFrom(0), pickpass.Options{}, s.highlight))
		if f.Abandon(); spy.Disarm() == "" {
			if is(t, err, nil); n < 10 {
				t.Errorf("only %d calls were made to fail", n-1)
			}
			break
		}
		is(t, err, pickpass.ErrOutOfMemory)
	}
	if m := must(pass.ReadOutlines(viewFrom(0), pickpass.Options{}, s.highlight)); m.RGBAAt(20, 31).R < 128 || m.RGBAAt(20, 20).A > 0 {
		t.Errorf("afterwards the outline is %v, and the inside %v", m.RGBAAt(20, 31), m.RGBAAt(20, 20))
	}
}
