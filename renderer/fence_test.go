package renderer_test

import (
	"errors"
	"math"
	"testing"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/vk"
)

// A fencedSlot is what an engine keeps for each of its frames in flight.
type fencedSlot struct {
	*rig
	commands *gpu.Commands
	fence    []vk.Fence
}

func (g *rig) newFencedSlot() fencedSlot {
	info := vk.FenceCreateInfo{SType: vk.StructureTypeFenceCreateInfo, Flags: vk.FenceCreateSignaledBit}
	return fencedSlot{g, g.commands(), []vk.Fence{sure(g.device.VK.CreateFence(&info))}}
}

func (s fencedSlot) wait() {
	_, err := s.device.VK.WaitForFences(s.fence, vk.True, math.MaxUint64)
	s.check(err)
}

// retire is what an engine does on a resize. The validation layer fails any later use of the fence.
func (s fencedSlot) retire() {
	s.wait()
	s.device.VK.DestroyFence(s.fence[0])
}

// submit records a query into a frame, and submits that.
func (s fencedSlot) submit() promise {
	s.wait()
	cmd := sure(s.commands.Begin()).Cmd
	p := s.promises(s.FencedFrame(uintptr(cmd), uint64(s.fence[0])).Record, wholeView)[0]
	s.check(errors.Join(s.device.VK.EndCommandBuffer(cmd), s.device.VK.ResetFences(s.fence)))
	work := vk.SubmitInfo{SType: vk.StructureTypeSubmitInfo, CommandBufferCount: 1, PCommandBuffers: &cmd}
	s.check(s.device.Submit([]vk.SubmitInfo{work}, s.fence[0]))
	return p
}

func TestAnEngineMayDestroyItsFencesOnceItIsIdle(t *testing.T) {
	spy := gputest.Watch(t)
	onBothMemories(t, func(g *rig) {
		g.add("sheet", sheet(7, 1))
		for range 30 {
			first, second := g.newFencedSlot(), g.newFencedSlot()
			early := first.submit()
			second.submit() // never collected
			first.retire()
			second.retire()
			g.collect(early)
		}
		// Each query's memory has an event. A frame ends after eight later ones, and a resize is sure to count as one.
		if held := spy.Live()["Event"]; held == 0 || held > 2*(8+2) {
			g.t.Errorf("the memory of %d queries is held, of 60", held)
		}
	})
}

func TestAFenceThatComesBackEndsItsLastFrame(t *testing.T) {
	g := newRig(t)
	g.add("sheet", sheet(7, 1))
	slot := g.newFencedSlot()
	defer slot.retire()
	var held int64
	for frame := range 8 {
		slot.commands = g.commands() // as in an engine that allocates a command buffer for each frame
		slot.submit()
		if frame == 2 {
			held = g.DeviceMemory()
		}
	}
	if g.DeviceMemory() > held {
		t.Errorf("%d bytes have grown to %d", held, g.DeviceMemory())
	}
}

func TestABlockingQueryEndsTheFramesThatRanBeforeIt(t *testing.T) {
	g := newRig(t)
	g.add("large", sheet(300, 1))
	slot := g.newFencedSlot()
	slot.submit()
	slot.retire()
	g.empty()
	g.add("small", fullPanel(1))
	g.expect("small", wholeView)
	held := g.DeviceMemory()
	g.expect("small", wholeView)
	if g.DeviceMemory() >= held {
		t.Errorf("the removed mesh is still among the %d bytes", held)
	}
}

// Vulkan lets the host read what the device wrote only after a fence or an event has shown the write to be over.
func TestAFramesAnswerIsNotReadBeforeItsEventIsSet(t *testing.T) {
	g, spy := newRig(t), gputest.Watch(t)
	g.add("sheet", sheet(7, 1))
	slot := g.newFencedSlot()
	p := slot.submit()
	slot.retire()
	spy.FailNext("vkGetEventStatus", vk.EventReset)
	g.expectEnd(renderer.ErrPending, p)
	g.collect(p)
}
