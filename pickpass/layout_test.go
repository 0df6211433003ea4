package pickpass_test

import (
	"image"
	"image/color"
	"testing"
	"unsafe"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/vk"
)

// withSynchronization2 returns a second device of a validated instance, with that feature enabled.
func withSynchronization2(t *testing.T) *gpu.Device {
	first := gputest.Open(t)
	host := first.Host()
	feature := &struct {
		sType   vk.StructureType
		next    unsafe.Pointer
		enabled vk.Bool32
	}{sType: 1000314007, enabled: vk.True} // VkPhysicalDeviceSynchronization2Features
	table := must(first.Instance.LoadDevice(must(first.Instance.CreateDevice(vk.PhysicalDevice(host.PhysicalDevice), &vk.DeviceCreateInfo{
		SType: vk.StructureTypeDeviceCreateInfo, PNext: unsafe.Pointer(feature), QueueCreateInfoCount: 1,
		PQueueCreateInfos: &vk.DeviceQueueCreateInfo{
			SType: vk.StructureTypeDeviceQueueCreateInfo, QueueFamilyIndex: host.QueueFamily, QueueCount: 1, PQueuePriorities: new(float32(1)),
		},
		EnabledExtensionCount: 1, PpEnabledExtensionNames: vk.CStrings([]string{"VK_KHR_synchronization2"}),
	}))))
	t.Cleanup(table.DestroyDevice)
	host.Device, host.Queue, host.Int64Atomics = uintptr(table.Handle), uintptr(table.GetDeviceQueue(host.QueueFamily, 0)), false
	return must(gpu.Adopt(host))
}

func TestTheLayoutsOfSynchronization2(t *testing.T) {
	e := newEngine(withSynchronization2(t), 30, 10, halves)
	defer e.close()
	e.ids.Layout = uint32(vk.ImageLayoutReadOnlyOptimal)
	reducer := must(pickpass.New(e.host()))
	defer func() { check(reducer.Close()) }()
	at := must(reducer.At(e.draw(), e.ids, image.Pt(25, 5), 0))
	e.submitAndWait()
	if found := must(at.Collect()); len(found) != 1 || found[0].ID != 9 {
		t.Errorf("found %v", found)
	}

	s := scene.New()
	sail := must(s.Add(scene.Spec{Mesh: must(scene.NewMesh(scene.Part{Positions: []mgl32.Vec3{{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}}))}))
	pass := must(pickpass.NewPass(e.host(), s))
	m := must(e.device.NewImage(40, 40, vk.FormatR8G8B8A8Unorm, vk.ImageUsageColorAttachmentBit|vk.ImageUsageTransferSrcBit))
	pixels := must(e.device.NewBuffer(4*40*40, vk.BufferUsageTransferDstBit, gpu.Readback))
	defer m.Destroy()
	defer pixels.Destroy()
	defer func() { check(pass.Close()) }()

	const layout = vk.ImageLayoutAttachmentOptimal
	rec := must(e.commands.Begin())
	rec.Transition(m, gpu.NoAccess, vk.ImageLayoutUndefined, gpu.ColorWrite, layout)
	canvas := pickpass.Canvas{View: uint64(m.View), Format: uint32(m.Format), Layout: uint32(layout), Width: 40, Height: 40}
	red := pickpass.Highlight{Set: scene.SetOf(scene.Item{Path: sail.Paths()[0]}), Fill: color.NRGBA{R: 255, A: 255}}
	check(pass.Frame(uintptr(rec.Cmd)).DrawOutlines(canvas, viewFrom(0), pickpass.Options{}, red))
	rec.Transition(m, gpu.ColorWrite, layout, gpu.TransferRead, vk.ImageLayoutTransferSrcOptimal)
	rec.VK.CmdCopyImageToBuffer(rec.Cmd, m.Handle, vk.ImageLayoutTransferSrcOptimal, pixels.Handle, []vk.BufferImageCopy{{
		ImageSubresource: vk.ImageSubresourceLayers{AspectMask: m.Aspect, LayerCount: 1},
		ImageExtent:      vk.Extent3D{Width: 40, Height: 40, Depth: 1},
	}})
	rec.Barrier(gpu.TransferWrite, gpu.HostRead)
	e.submitAndWait()
	check(pixels.Invalidate())
	if middle := pixels.Words()[20*40+20]; middle != 0xff0000ff {
		t.Errorf("the middle is %#x", middle)
	}
}
