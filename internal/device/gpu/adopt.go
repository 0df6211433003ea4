package gpu

import (
	"errors"
	"fmt"
	"slices"

	"github.com/vkpick/vkpick/vk"
)

// Adopt works on a device that the host lends, and never idles or destroys it.
// Vulkan has no way to check that a non-zero instance, device or queue is real.
func Adopt(h Host) (*Device, error) {
	d := &Device{}
	if err := d.adopt(h); err != nil {
		return nil, fmt.Errorf("the host's Vulkan device: %w", classify(err))
	}
	return d, nil
}

func (d *Device) adopt(h Host) error {
	if i := slices.Index([]uintptr{h.Instance, h.PhysicalDevice, h.Device, h.Queue}, 0); i >= 0 {
		return fmt.Errorf("its %s handle is null", []string{"Instance", "PhysicalDevice", "Device", "Queue"}[i])
	}
	loader, err := vk.Load(h.GetInstanceProcAddr)
	if err != nil {
		return fmt.Errorf("%w: lend the host's GetInstanceProcAddr", err)
	}
	h.GetInstanceProcAddr = loader.GetInstanceProcAddr()
	d.Instance, err = loader.LoadInstance(vk.Instance(h.Instance))
	if err != nil {
		return err
	}
	// Vulkan cannot say which version an instance was created for, but there are two signs of 1.0. Most drivers
	// withhold the commands of 1.1, and the loader leaves the properties of 1.1 unwritten.
	if !d.Instance.HasVulkan11(vk.Device(h.Device)) {
		return errOldInstance
	}
	p, err := describeBorrowed(d.Instance, h)
	if err != nil {
		return err
	}
	if p.largestAllocation(d.Instance) == 0 {
		return errOldInstance
	}
	d.VK, err = d.Instance.LoadDevice(vk.Device(h.Device))
	if err != nil {
		return err
	}
	d.init(p, h)
	return nil
}

func describeBorrowed(t *vk.InstanceTable, h Host) (*physical, error) {
	handles, err := t.EnumeratePhysicalDevices()
	if err != nil {
		return nil, err
	}
	if !slices.Contains(handles, vk.PhysicalDevice(h.PhysicalDevice)) {
		return nil, errors.New("its PhysicalDevice does not belong to its Instance")
	}
	p, err := describe(t, vk.PhysicalDevice(h.PhysicalDevice))
	if err != nil {
		return nil, err
	}
	if int(h.QueueFamily) >= len(p.families) {
		return nil, fmt.Errorf("QueueFamily %d is past the %d families of %s", h.QueueFamily, len(p.families), p.Name)
	}
	if !drawsAndComputes(p.families[h.QueueFamily]) {
		return nil, fmt.Errorf("QueueFamily %d of %s lacks graphics or compute: lend a queue with both",
			h.QueueFamily, p.Name)
	}
	return p, p.usable(nil)
}

var errOldInstance = errors.New("it has only Vulkan 1.0, and 1.1 is needed: " +
	"create its instance with an apiVersion of VK_API_VERSION_1_1 or later, on a driver that has it")
