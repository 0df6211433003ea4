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
	// It defaults to $VKPICK_DEVICE. Among several, the lowest Type wins.
	Device string
	// Validate, if set, turns on the validation layer with synchronization
	// validation. It receives each warning and error, on any goroutine.
	Validate func(message string)

	InstanceExtensions []string
	DeviceExtensions   []string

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
	hasBudgetExtension bool // it has VK_EXT_memory_budget
	lost               atomic.Pointer[error]
	closed             atomic.Bool
}

// Open creates an instance and a device of its own.
func Open(o Options) (*Device, error) {
	in, err := newInstance(o.InstanceExtensions, o.Validate)
	if err != nil {
		return nil, err
	}
	d := &Device{Instance: in.table, owned: in}
	if err := d.create(o); err != nil {
		d.Close()
		return nil, classify(err)
	}
	d.applyProfile(o.Profile)
	return d, nil
}

func (d *Device) create(o Options) error {
	all, err := describeAll(d.Instance)
	if err != nil {
		return err
	}
	p, err := choose(all, cmp.Or(o.Device, os.Getenv("VKPICK_DEVICE")), o.DeviceExtensions)
	if err != nil {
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
		return err
	}
	if d.VK, err = d.Instance.LoadDevice(handle); err != nil {
		return err
	}
	d.init(p, Host{
		Instance: uintptr(d.Instance.Handle), PhysicalDevice: uintptr(p.handle), Device: uintptr(handle),
		Queue: uintptr(d.VK.GetDeviceQueue(family, 0)), QueueFamily: family,
		GetInstanceProcAddr: d.owned.loader.GetInstanceProcAddr(), Int64Atomics: features != nil,
	})
	return nil
}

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
	if d.Instance, err = loader.LoadInstance(vk.Instance(h.Instance)); err != nil {
		return err
	}
	p, err := describeBorrowed(d.Instance, h)
	if err != nil {
		return err
	}
	if d.VK, err = d.Instance.LoadDevice(vk.Device(h.Device)); err != nil {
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
		return nil, fmt.Errorf("QueueFamily %d of %s lacks graphics or compute: lend a queue with both", h.QueueFamily, p.Name)
	}
	return p, p.usable(nil)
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
	d.memory.budget, d.memory.largest = math.MaxInt64, p.largestAllocation(d.Instance)
	d.Unified, d.hasBudgetExtension = p.Type == CPU || p.Type == Integrated, hasExtension(p.extensions, vk.EXTMemoryBudgetExtensionName)

	if d.DepthFormat = vk.FormatD32Sfloat; !d.canAttach(d.DepthFormat) {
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
	d.Instance.GetPhysicalDeviceFormatProperties(vk.PhysicalDevice(d.host.PhysicalDevice), f, &properties)
	return properties.OptimalTilingFeatures&feature != 0
}

// Host returns the device's handles with every field set, to lend or to use directly.
func (d *Device) Host() Host { return d.host }

// Close destroys the device and instance, unless they are lent. All that was
// made on the device must be destroyed first. A second call does nothing.
func (d *Device) Close() {
	if d == nil || d.closed.Swap(true) || d.owned == nil {
		return
	}
	if d.VK != nil {
		d.VK.DestroyDevice()
	}
	d.owned.destroy()
}
