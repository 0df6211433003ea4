package renderer_test

import (
	"strings"
	"testing"
	"unsafe"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/vk"
)

// timelineRig lends a device of Vulkan 1.1 that has timeline semaphores as an extension. The engine of the examples has
// them from Vulkan 1.3.
func timelineRig(t *testing.T) *rig {
	t.Helper()
	plain := gputest.Open(t)
	host := plain.Host()
	handle := sure(plain.Instance.CreateDevice(vk.PhysicalDevice(host.PhysicalDevice), &vk.DeviceCreateInfo{
		SType: vk.StructureTypeDeviceCreateInfo,
		PNext: unsafe.Pointer(&vk.PhysicalDeviceTimelineSemaphoreFeatures{
			SType: vk.StructureTypePhysicalDeviceTimelineSemaphoreFeatures, TimelineSemaphore: vk.True,
		}),
		QueueCreateInfoCount: 1,
		PQueueCreateInfos: &vk.DeviceQueueCreateInfo{
			SType: vk.StructureTypeDeviceQueueCreateInfo, QueueFamilyIndex: host.QueueFamily,
			QueueCount: 1, PQueuePriorities: new(float32(1)),
		},
		EnabledExtensionCount: 1, PpEnabledExtensionNames: vk.CStrings([]string{"VK_KHR_timeline_semaphore"}),
	}))
	table := sure(plain.Instance.LoadDevice(handle))
	t.Cleanup(table.DestroyDevice)
	host.Device, host.Queue = uintptr(handle), uintptr(table.GetDeviceQueue(host.QueueFamily, 0))
	host.Int64Atomics = false
	g := &rig{t: t, device: sure(gpu.Adopt(host)), scene: scene.New(), view: flatView}
	return g.start(g.another())
}

// A timeline is an engine's semaphore, with the last value that was submitted.
type timeline struct {
	*rig
	semaphore vk.Semaphore
	value     uint64
}

func (g *rig) newTimeline() *timeline {
	kind := vk.SemaphoreTypeCreateInfo{
		SType: vk.StructureTypeSemaphoreTypeCreateInfo, SemaphoreType: vk.SemaphoreTypeTimeline,
	}
	info := vk.SemaphoreCreateInfo{SType: vk.StructureTypeSemaphoreCreateInfo, PNext: unsafe.Pointer(&kind)}
	return &timeline{rig: g, semaphore: sure(g.device.VK.CreateSemaphore(&info))}
}

func (l *timeline) destroy() { l.device.VK.DestroySemaphore(l.semaphore) }

// begin starts the frame of the next value, in a command buffer that has never been used.
func (l *timeline) begin() (*renderer.Frame, vk.CommandBuffer) {
	l.value++
	cmd := sure(l.commands().Begin()).Cmd
	return l.TimelineFrame(uintptr(cmd), uint64(l.semaphore), l.value), cmd
}

// finish submits a command buffer that signals a value, and waits until the queue is idle.
func (l *timeline) finish(cmd vk.CommandBuffer, value uint64) {
	l.check(l.device.VK.EndCommandBuffer(cmd))
	l.check(l.device.Submit([]vk.SubmitInfo{{
		SType: vk.StructureTypeSubmitInfo,
		PNext: unsafe.Pointer(&vk.TimelineSemaphoreSubmitInfo{
			SType:                     vk.StructureTypeTimelineSemaphoreSubmitInfo,
			SignalSemaphoreValueCount: 1, PSignalSemaphoreValues: &value,
		}),
		CommandBufferCount: 1, PCommandBuffers: &cmd, SignalSemaphoreCount: 1, PSignalSemaphores: new(l.semaphore),
	}}, 0))
	l.check(l.device.VK.QueueWaitIdle(vk.Queue(l.device.Host().Queue)))
}

// ask runs a frame with one query.
func (l *timeline) ask() promise {
	frame, cmd := l.begin()
	p := l.promises(frame.Record, wholeView)[0]
	l.expectEnd(renderer.ErrPending, p)
	l.finish(cmd, l.value)
	return p
}

func TestFramesEndByATimelineSemaphore(t *testing.T) {
	spy := gputest.Watch(t)
	g := timelineRig(t)
	g.add("sheet", sheet(7, 1))

	// Each query's memory has an event, and one serves them all.
	l := g.newTimeline()
	for range 12 {
		g.collect(l.ask())
	}
	if held := spy.Live()["Event"]; held != 1 {
		t.Errorf("the memory of %d queries is held, with one frame in flight", held)
	}

	// A frame that the timeline passes over has not run, and its memory is not given to another.
	frame, _ := l.begin()
	skipped := g.promises(frame.Record, wholeView)
	g.collect(l.ask())
	g.collect(l.ask())
	g.expectEnd(renderer.ErrPending, skipped...)
	frame.Abandon()
	g.expectEnd(renderer.ErrCancelled, skipped...)

	// A value that has been reached is refused, by a pass as by a renderer.
	pass := sure(pickpass.NewPass(pickpass.Host(g.device.Host()), g.scene))
	defer func() { succeed(pass.Close()) }()
	cmd := uintptr(sure(g.commands().Begin()).Cmd)
	_, err := pass.TimelineFrame(cmd, uint64(l.semaphore), l.value).DrawIDs(g.view, pickpass.Options{})
	expectMessage(t, err, "is at 15 already")
	_, err = g.TimelineFrame(cmd, uint64(l.semaphore), l.value).Record(g.view, wholeView)
	expectMessage(t, err, "is at 15 already")

	// The validation layer fails any use of a semaphore that has been destroyed.
	for range 30 {
		p := l.ask()
		l.destroy()
		g.collect(p)
		l = g.newTimeline()
	}
	l.destroy()
	if held := spy.Live()["Event"]; held > 8+2 {
		t.Errorf("the memory of %d queries is held, after 30 semaphores", held)
	}
}

func TestATimelineFrameSaysWhatItLacks(t *testing.T) {
	g := newRig(t)
	cmd := uintptr(sure(g.commands().Begin()).Cmd)
	binary := sure(g.device.VK.CreateSemaphore(&vk.SemaphoreCreateInfo{SType: vk.StructureTypeSemaphoreCreateInfo}))
	defer g.device.VK.DestroySemaphore(binary)
	for semaphore, want := range map[vk.Semaphore]string{0: "is null", binary: "has no timeline semaphores"} {
		_, err := g.TimelineFrame(cmd, uint64(semaphore), 1).Record(g.view, wholeView)
		expectMessage(t, err, want)
	}
}

func expectMessage(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}
