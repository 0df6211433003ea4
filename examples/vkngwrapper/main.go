// Vkngwrapper lends vkpick a device that was made with github.com/vkngwrapper/core/v3. It is a module
// of its own, as that binding needs cgo and a later Go than vkpick does.
package main

import (
	"errors"
	"fmt"
	"log"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
	"github.com/vkngwrapper/core/v3"
	"github.com/vkngwrapper/core/v3/common"
	"github.com/vkngwrapper/core/v3/core1_0"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	loader, err := core.CreateSystemDriver()
	if err != nil {
		return err
	}
	info := core1_0.InstanceCreateInfo{APIVersion: common.Vulkan1_1}
	offered, _, err := loader.AvailableExtensions()
	if err != nil {
		return err
	}
	info.EnabledExtensionNames = ifOffered(offered, "VK_KHR_portability_enumeration")
	if info.EnabledExtensionNames != nil {
		info.Flags = 1 // VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR, without which the loader hides MoltenVK
	}
	instance, _, err := loader.CreateInstance(nil, info)
	if err != nil {
		return err
	}
	defer instance.DestroyInstance(nil)

	devices, _, err := instance.EnumeratePhysicalDevices()
	if len(devices) == 0 {
		return errors.Join(errors.New("there is no Vulkan device"), err)
	}
	physical := devices[0]
	families := instance.GetPhysicalDeviceQueueFamilyProperties(physical)
	family := slices.IndexFunc(families, func(f *core1_0.QueueFamilyProperties) bool {
		const both = core1_0.QueueGraphics | core1_0.QueueCompute
		return f.QueueFlags&both == both
	})
	offered, _, err = instance.EnumerateDeviceExtensionProperties(physical)
	if err != nil {
		return err
	}
	device, _, err := instance.CreateDevice(physical, nil, core1_0.DeviceCreateInfo{
		QueueCreateInfos:      []core1_0.DeviceQueueCreateInfo{{QueueFamilyIndex: family, QueuePriorities: []float32{1}}},
		EnabledExtensionNames: ifOffered(offered, "VK_KHR_portability_subset"),
	})
	if err != nil {
		return err
	}
	defer device.DestroyDevice(nil)

	return pick(&renderer.Host{
		Instance:       uintptr(instance.Instance().Handle()),
		PhysicalDevice: uintptr(physical.Handle()),
		Device:         uintptr(device.Device().Handle()),
		Queue:          uintptr(device.GetQueue(family, 0).Handle()),
		QueueFamily:    uint32(family),
	})
}

func ifOffered(offered map[string]*core1_0.ExtensionProperties, name string) []string {
	if offered[name] == nil {
		return nil
	}
	return []string{name}
}

func pick(host *renderer.Host) (err error) {
	s := scene.New()
	mesh, err := scene.NewMesh(scene.Part{Positions: []mgl32.Vec3{{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}}})
	if err != nil {
		return err
	}
	if _, err := s.Add(scene.Spec{Name: "sail", Mesh: mesh}); err != nil {
		return err
	}
	view, err := scene.Camera{Eye: mgl64.Vec3{0, 0, 5}}.View(scene.Viewport{Width: 101, Height: 101})
	if err != nil {
		return err
	}
	r, err := renderer.New(s, renderer.Options{Host: host})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.Close()) }()
	hit, _, err := r.Pick(view, renderer.At(50, 50))
	if err == nil {
		fmt.Printf("%v at a distance of %.1f\n", hit.Path, hit.Distance)
	}
	return err
}
