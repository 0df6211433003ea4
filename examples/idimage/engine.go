package main

import (
	"log"
	"slices"

	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/vk"
)

// An engine is the first device, with one queue.
type engine struct {
	host     pickpass.Host
	device   *vk.DeviceTable
	cleanups []func()
}

func openEngine() *engine {
	loader := must(vk.Load(0))
	instance := must(loader.LoadInstance(must(loader.CreateInstance(&vk.InstanceCreateInfo{
		SType:            vk.StructureTypeInstanceCreateInfo,
		PApplicationInfo: &vk.ApplicationInfo{SType: vk.StructureTypeApplicationInfo, ApiVersion: vk.APIVersion11},
	}))))
	physicals := must(instance.EnumeratePhysicalDevices())
	if len(physicals) == 0 {
		log.Fatal("no Vulkan device")
	}
	families := must(instance.GetPhysicalDeviceQueueFamilyProperties(physicals[0]))
	family := uint32(slices.IndexFunc(families, func(f vk.QueueFamilyProperties) bool {
		const both = vk.QueueGraphicsBit | vk.QueueComputeBit
		return f.QueueFlags&both == both
	}))
	queue := vk.DeviceQueueCreateInfo{
		SType:            vk.StructureTypeDeviceQueueCreateInfo,
		QueueFamilyIndex: family,
		QueueCount:       1,
		PQueuePriorities: new(float32(1)),
	}
	device := must(instance.LoadDevice(must(instance.CreateDevice(physicals[0], &vk.DeviceCreateInfo{
		SType: vk.StructureTypeDeviceCreateInfo, QueueCreateInfoCount: 1, PQueueCreateInfos: &queue,
	}))))
	return &engine{
		host: pickpass.Host{
			Instance: uintptr(instance.Handle), PhysicalDevice: uintptr(physicals[0]), Device: uintptr(device.Handle),
			Queue: uintptr(device.GetDeviceQueue(family, 0)), QueueFamily: family,
		},
		device: device, cleanups: []func(){instance.DestroyInstance, device.DestroyDevice},
	}
}

// keep registers an object to be destroyed when the engine closes.
func keep[H ~uint64](e *engine, destroy func(H), handle H) H {
	e.cleanups = append(e.cleanups, func() { destroy(handle) })
	return handle
}

func (e *engine) close() {
	for _, cleanup := range slices.Backward(e.cleanups) {
		cleanup()
	}
}

func (e *engine) begin() (cmd vk.CommandBuffer) {
	d := e.device
	pool := keep(e, d.DestroyCommandPool, must(d.CreateCommandPool(&vk.CommandPoolCreateInfo{
		SType: vk.StructureTypeCommandPoolCreateInfo, QueueFamilyIndex: e.host.QueueFamily,
	})))
	check(d.AllocateCommandBuffers(&vk.CommandBufferAllocateInfo{
		SType: vk.StructureTypeCommandBufferAllocateInfo, CommandPool: pool, CommandBufferCount: 1,
	}, &cmd))
	check(d.BeginCommandBuffer(cmd, &vk.CommandBufferBeginInfo{SType: vk.StructureTypeCommandBufferBeginInfo}))
	return cmd
}

func (e *engine) submitAndWait(cmd vk.CommandBuffer) {
	queue := vk.Queue(e.host.Queue)
	check(e.device.EndCommandBuffer(cmd))
	submit := vk.SubmitInfo{SType: vk.StructureTypeSubmitInfo, CommandBufferCount: 1, PCommandBuffers: &cmd}
	check(e.device.QueueSubmit(queue, []vk.SubmitInfo{submit}, 0))
	check(e.device.QueueWaitIdle(queue))
}
