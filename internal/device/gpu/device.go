package gpu

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/vkpick/vkpick/vk"
)

// Options configures Open. The zero value takes the best device.
type Options struct {
	// Device is part of a device's name, in any case, or its index in List.
	// It defaults to $VKPICK_DEVICE. Among several, the first that works is taken, in the loader's order but with
	// software drivers last.
	Device string
	// Validate, if set, turns on the validation layer with synchronization
	// validation. It receives each warning and error, on any goroutine.
	Validate func(message string)

	InstanceExtensions []string
	DeviceExtensions   []string
	// Suits, if set, returns why a device that has been created will not do. The next one is then tried.
	Suits func(*Device) error

	// Profile makes the device pass for another. It is for tests.
	Profile Profile
}

// Host is a set of raw handles, from any binding. The instance must have been
// created for Vulkan 1.1 or later.
type Host struct {
	Instance, PhysicalDevice, Device, Queue uintptr

	QueueFamily         uint32      // Queue's family, with graphics and compute
	GetInstanceProcAddr uintptr     // optional: the system's loader by default
	QueueLock           sync.Locker // optional: held during each use of Queue
	Int64Atomics        bool        // the device has shaderInt64 and shaderBufferInt64Atomics enabled
}

// Device is a Vulkan device with one queue. Its fields are read-only.
type Device struct {
	Info
	VK       *vk.DeviceTable
	Instance *vk.InstanceTable

	Software    bool      // it runs on the CPU
	Unified     bool      // DeviceLocal buffers are mapped, at no cost to the device
	DepthFormat vk.Format // D32 if it can be attached, or else X8_D24
	Limits      Limits
	Tuning      Tuning

	host               Host
	owned              *instance // nil if the device is lent
	memory             allocator
	hasBudgetExtension bool          // it has VK_EXT_memory_budget
	ownTexelCount      int           // Limits.TexelCount, before it was fitted to a budget
	fittedBudget       atomic.Uint64 // the budget that the limits were fitted to
	lost               atomic.Pointer[error]
	closed             atomic.Bool
}

// Open creates an instance and a device of its own.
func Open(o Options) (*Device, error) {
	in, err := newInstance(o.InstanceExtensions, o.Validate)
	if err != nil {
		return nil, err
	}
	d, err := openFirst(in, o)
	if err != nil {
		in.destroy()
		return nil, classify(err)
	}
	return d, nil
}

// openFirst returns the first device that can be created and suits, or else why each could not be had.
func openFirst(in *instance, o Options) (*Device, error) {
	all, err := describeAll(in.table)
	if err != nil {
		return nil, err
	}
	candidates, err := choose(all, cmp.Or(o.Device, os.Getenv("VKPICK_DEVICE")))
	if err != nil {
		return nil, err
	}
	var reasons []error
	for _, p := range candidates {
		d := &Device{Instance: in.table, owned: in}
		err := d.create(p, o)
		if err == nil && o.Suits != nil {
			err = o.Suits(d)
		}
		if err == nil {
			return d, nil
		}
		if d.VK != nil {
			d.VK.DestroyDevice()
		}
		reasons = append(reasons, err)
	}
	return nil, errors.Join(reasons...)
}

func (d *Device) create(p *physical, o Options) error {
	if err := p.usable(o.DeviceExtensions); err != nil {
		return err
	}
	extensions, err := chooseExtensions(p.extensions, o.DeviceExtensions, vk.KHRPortabilitySubsetExtensionName)
	if err != nil {
		return err
	}
	features := p.wantedFeatures(d.Instance)
	if features != nil {
		extensions = append(extensions, vk.KHRShaderAtomicInt64ExtensionName)
	}
	family := uint32(slices.IndexFunc(p.families, drawsAndComputes))
	handle, err := d.Instance.CreateDevice(p.handle, &vk.DeviceCreateInfo{
		SType:                vk.StructureTypeDeviceCreateInfo,
		PNext:                unsafe.Pointer(features),
		QueueCreateInfoCount: 1,
		PQueueCreateInfos: &vk.DeviceQueueCreateInfo{
			SType: vk.StructureTypeDeviceQueueCreateInfo, QueueFamilyIndex: family,
			QueueCount: 1, PQueuePriorities: new(float32(1)),
		},
		EnabledExtensionCount: uint32(len(extensions)), PpEnabledExtensionNames: vk.CStrings(extensions),
	})
	if err != nil {
		return fmt.Errorf("%s: %w", p.Name, err)
	}
	d.VK, err = d.Instance.LoadDevice(handle)
	if err != nil {
		return err
	}
	d.init(p, Host{
		Instance: uintptr(d.Instance.Handle), PhysicalDevice: uintptr(p.handle), Device: uintptr(handle),
		Queue: uintptr(d.VK.GetDeviceQueue(family, 0)), QueueFamily: family,
		GetInstanceProcAddr: d.owned.loader.GetInstanceProcAddr(), Int64Atomics: features != nil,
	})
	d.applyProfile(o.Profile)
	return nil
}

func (d *Device) init(p *physical, h Host) {
	if h.QueueLock == nil {
		h.QueueLock = new(sync.Mutex)
	}
	d.host, d.Info, d.Software = h, p.Info, p.Type == CPU
	d.Limits = limitsOf(&p.properties.Limits, p.families[h.QueueFamily])
	d.Tuning = tuningFor(p.Type)

	d.memory.vk, d.memory.atom = d.VK, p.properties.Limits.NonCoherentAtomSize
	d.Instance.GetPhysicalDeviceMemoryProperties(p.handle, &d.memory.properties)
	d.memory.budget.Store(math.MaxInt64)
	d.memory.largest = p.largestAllocation(d.Instance)
	d.Unified = p.Type == CPU || p.Type == Integrated
	d.hasBudgetExtension = hasExtension(p.extensions, vk.EXTMemoryBudgetExtensionName)

	d.DepthFormat = vk.FormatD32Sfloat
	if !d.canAttach(d.DepthFormat) {
		d.DepthFormat = fixedDepth
	}
}

// fixedDepth is the depth format of a device that cannot attach a float one.
const fixedDepth = vk.FormatX8D24UnormPack32

func (d *Device) canAttach(depth vk.Format) bool {
	return d.Supports(depth, vk.FormatFeatureDepthStencilAttachmentBit)
}

// Supports reports whether images of a format have a feature.
func (d *Device) Supports(f vk.Format, feature vk.FormatFeatureFlags) bool {
	var properties vk.FormatProperties
	d.Instance.GetPhysicalDeviceFormatProperties(d.physical(), f, &properties)
	return properties.OptimalTilingFeatures&feature != 0
}

func (d *Device) physical() vk.PhysicalDevice { return vk.PhysicalDevice(d.host.PhysicalDevice) }

// Host returns the device's handles with every field set, to lend or to use directly.
func (d *Device) Host() Host { return d.host }

// Close destroys the device and instance, unless they are lent. All that was
// made on the device must be destroyed first. A second call does nothing.
func (d *Device) Close() {
	if d == nil || d.closed.Swap(true) || d.owned == nil {
		return
	}
	d.VK.DestroyDevice()
	d.owned.destroy()
}
