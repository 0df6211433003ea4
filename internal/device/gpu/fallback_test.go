package gpu_test

import (
	"errors"
	"testing"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/vk"
)

func twins(t *testing.T) *gputest.Spy {
	spy := gputest.Watch(t)
	const all = vk.MemoryPropertyDeviceLocalBit | vk.MemoryPropertyHostVisibleBit | vk.MemoryPropertyHostCoherentBit
	spy.Imitate(gputest.Machine{Heaps: []gputest.Heap{{Size: 1 << 30, Flags: all}}, Twins: true})
	t.Setenv("VKPICK_DEVICE", "")
	return spy
}

func TestOpenTriesTheNextDeviceIfOneCannotBeCreated(t *testing.T) {
	spy := twins(t)
	spy.FailNext("vkCreateDevice", vk.ErrorInitializationFailed)
	gputest.Open(t)
	if n := spy.Calls("vkCreateDevice"); n != 2 {
		t.Errorf("%d devices were tried", n)
	}
}

func TestOpenTriesTheNextDeviceIfOneDoesNotSuit(t *testing.T) {
	spy := twins(t)
	refusals := []error{errors.New("no display"), nil, errors.New("too dim"), errors.New("too loud")}
	options := gpu.Options{Validate: gputest.Validate(t), Suits: func(*gpu.Device) error {
		err := refusals[0]
		refusals = refusals[1:]
		return err
	}}
	must(gpu.Open(options)).Close()
	_, err := gpu.Open(options)
	wantError(t, err, "too dim\ntoo loud")
	if live := spy.Live(); len(live) != 0 {
		t.Errorf("leaked %v", live)
	}
}

func TestAdoptRefusesAnInstanceOfVulkan10(t *testing.T) {
	loader := must(vk.Load(0))
	// An instance that names no version is of 1.0.
	instance := must(loader.LoadInstance(must(loader.CreateInstance(&vk.InstanceCreateInfo{SType: vk.StructureTypeInstanceCreateInfo}))))
	defer instance.DestroyInstance()
	physical := must(instance.EnumeratePhysicalDevices())[0]
	device := must(instance.LoadDevice(must(instance.CreateDevice(physical, &vk.DeviceCreateInfo{
		SType: vk.StructureTypeDeviceCreateInfo, QueueCreateInfoCount: 1,
		PQueueCreateInfos: &vk.DeviceQueueCreateInfo{
			SType: vk.StructureTypeDeviceQueueCreateInfo, QueueCount: 1, PQueuePriorities: new(float32(1)),
		},
	}))))
	defer device.DestroyDevice()
	_, err := gpu.Adopt(gpu.Host{
		Instance: uintptr(instance.Handle), PhysicalDevice: uintptr(physical),
		Device: uintptr(device.Handle), Queue: uintptr(device.GetDeviceQueue(0, 0)),
	})
	wantError(t, err, "1.1 is needed")
}
