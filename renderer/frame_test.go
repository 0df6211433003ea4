package renderer_test

import (
	"errors"
	"math"
	"testing"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/vk"
)

// An engineFrame is a command buffer of the engine's, with the queries recorded in it.
type engineFrame struct {
	*renderer.Frame
	commands *gpu.Commands
	promises []promise
}

func (g *rig) record(queries ...renderer.Query) engineFrame {
	g.t.Helper()
	f := engineFrame{commands: g.commands()}
	f.Frame = g.Frame(uintptr(sure(f.commands.Begin()).Cmd))
	f.promises = g.promises(f.Record, queries...)
	return f
}

func (g *rig) finish(f engineFrame) {
	g.t.Helper()
	g.check(f.commands.Submit())
	sure(f.commands.Wait(gpu.Forever))
	f.Done()
	for _, p := range f.promises {
		g.collect(p)
	}
}

// onBothMemories runs a test with geometry that is written in place, and with geometry that is copied.
func onBothMemories(t *testing.T, test func(*rig)) {
	for name, staged := range map[string]bool{"unified": false, "staged": true} {
		t.Run(name, func(t *testing.T) { test(forcedRig(t, gpu.Profile{NoUnified: staged, Tuning: gputest.Unnarrowed})) })
	}
}

func TestFramesNeitherSubmitNorWait(t *testing.T) {
	spy := gputest.Watch(t)
	g := newRig(t)
	g.add("sheet", sheet(7, 1))
	f := g.record(everyWay(40, 55, byPrimitive)...)
	g.expectEnd(renderer.ErrPending, f.promises[0])
	if n := spy.Calls("vkQueueSubmit", "vkWaitForFences"); n != 0 {
		t.Errorf("recording made %d submits and waits", n)
	}
	g.finish(f)
	g.check(g.Close())
	if submits, others := spy.Calls("vkQueueSubmit"), spy.Calls("vkDeviceWaitIdle", "vkQueueWaitIdle", "vkDestroyDevice"); submits != 1 || others != 0 {
		t.Errorf("%d submits, of which one is the engine's, and %d calls that idle or destroy its device", submits, others)
	}
}

func TestAnAbandonedFrameUploadsNothing(t *testing.T) {
	onBothMemories(t, func(g *rig) {
		g.add("sheet", sheet(7, 1))
		queries := everyWay(40, 55, byPrimitive)
		lost := g.record(queries...)
		lost.Abandon()
		g.expectEnd(renderer.ErrCancelled, lost.promises[0])
		if _, err := lost.Record(g.view, queries[0]); err == nil {
			g.t.Error("recorded into an abandoned frame")
		}
		g.finish(g.record(queries...))
	})
}

func TestFramesDoNotRelyOnOneThatIsNotYetSubmitted(t *testing.T) {
	onBothMemories(t, func(g *rig) {
		queries := everyWay(40, 55, byPrimitive)
		for i, end := range []func(engineFrame){engineFrame.Abandon, g.finish} {
			g.empty()
			g.add("sheet", sheet(7+i, 1))
			first, second := g.record(queries...), g.record(queries...)
			g.expectAround(70, 20, "sheet", "sheet")
			g.finish(second)
			end(first)
			g.expectAround(20, 70, "sheet", "sheet")
		}
	})
}

func TestAFrameKeepsGeometryThatLeavesTheScene(t *testing.T) {
	onBothMemories(t, func(g *rig) {
		g.add("old", sheet(7, 1))
		f := g.record(everyWay(40, 55, byPrimitive)...)
		for i := range 3 {
			g.empty()
			g.add("new", sheet(5+i, 2))
			g.expectAround(40, 55, "new", "new")
		}
		g.finish(f)
	})
}

type countingLock struct{ locks, unlocks int }

func (l *countingLock) Lock()   { l.locks++ }
func (l *countingLock) Unlock() { l.unlocks++ }

func TestEachSubmitHoldsTheEnginesQueueLock(t *testing.T) {
	spy, lock := gputest.Watch(t), &countingLock{}
	g := &rig{t: t, device: gputest.Open(t), scene: scene.New(), view: flatView}
	host := renderer.Host(g.device.Host())
	host.QueueLock = lock
	g.start(renderer.New(g.scene, renderer.Options{Host: &host}))
	g.add("A", fullPanel(1))
	g.expectAround(50, 40, "A", "A")
	if n := spy.Calls("vkQueueSubmit"); n == 0 || *lock != (countingLock{n, n}) {
		t.Errorf("%d submits with %+v", n, lock)
	}
}

func TestAFrameThatIsDoneTooSoonSaysSoAndHarmsNothing(t *testing.T) {
	onBothMemories(t, func(g *rig) {
		g.add("sheet", sheet(7, 1))
		f := g.record(wholeView)
		f.Done()
		g.expectEnd(renderer.ErrFrameRunning, f.promises...)
		g.empty()
		g.add("other", sheet(5, 2))
		g.expect("other", wholeView)
		g.check(f.commands.Submit()) // which the validation layer would refuse, had anything been freed
		sure(f.commands.Wait(gpu.Forever))
	})
}

func TestAFencedFrameEndsByItself(t *testing.T) {
	g := newRig(t)
	g.add("sheet", sheet(7, 1))
	table, commands := g.device.VK, g.commands()
	fence := []vk.Fence{sure(table.CreateFence(&vk.FenceCreateInfo{SType: vk.StructureTypeFenceCreateInfo, Flags: vk.FenceCreateSignaledBit}))}
	defer table.DestroyFence(fence[0])
	wait := func() {
		_, err := table.WaitForFences(fence, vk.True, math.MaxUint64)
		g.check(err)
	}
	frame := func() promise {
		cmd := sure(commands.Begin()).Cmd
		p := g.promises(g.FencedFrame(uintptr(cmd), uint64(fence[0])).Record, wholeView)[0]
		g.expectEnd(renderer.ErrPending, p) // whatever the fence says of its last use
		g.check(errors.Join(table.EndCommandBuffer(cmd), table.ResetFences(fence)))
		g.check(g.device.Submit([]vk.SubmitInfo{{SType: vk.StructureTypeSubmitInfo, CommandBufferCount: 1, PCommandBuffers: &cmd}}, fence[0]))
		return p
	}
	g.collect(frame())
	wait()

	// An engine may wait for the fence and reset it before it asks for anything.
	held := g.DeviceMemory()
	for range 40 {
		missed := frame()
		wait()
		g.check(table.ResetFences(fence))
		g.collect(missed)
	}
	if g.DeviceMemory() > 2*held {
		t.Errorf("%d bytes have grown to %d", held, g.DeviceMemory())
	}
}
