package gpu

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/vkpick/vkpick/vk"
)

// Type is a kind of device.
type Type int

// The kinds of device.
const (
	Discrete Type = iota
	Integrated
	Virtual
	CPU
	Other
)

func (t Type) String() string {
	return [...]string{"discrete GPU", "integrated GPU", "virtual GPU", "CPU", "other"}[t]
}

func typeOf(t vk.PhysicalDeviceType) Type {
	switch t {
	case vk.PhysicalDeviceTypeDiscreteGPU:
		return Discrete
	case vk.PhysicalDeviceTypeIntegratedGPU:
		return Integrated
	case vk.PhysicalDeviceTypeVirtualGPU:
		return Virtual
	case vk.PhysicalDeviceTypeCPU:
		return CPU
	}
	return Other
}

// Info describes a device.
type Info struct {
	Name   string
	Driver string // name and version
	Type   Type
}

// List describes the machine's devices, in the order that Options.Device counts them.
func List() ([]Info, error) {
	in, err := newInstance(nil, nil)
	if err != nil {
		return nil, err
	}
	defer in.destroy()
	all, err := describeAll(in.table)
	if err != nil {
		return nil, classify(err)
	}
	infos := make([]Info, len(all))
	for i, p := range all {
		infos[i] = p.Info
	}
	return infos, nil
}

// physical is what a physical device says of itself.
type physical struct {
	Info
	handle     vk.PhysicalDevice
	properties vk.PhysicalDeviceProperties
	extensions []vk.ExtensionProperties
	families   []vk.QueueFamilyProperties
}

func describeAll(t *vk.InstanceTable) ([]*physical, error) {
	handles, err := t.EnumeratePhysicalDevices()
	// The loader fails in this way when its drivers all lack their hardware.
	if errors.Is(err, vk.ErrorInitializationFailed) || err == nil && len(handles) == 0 {
		return nil, ErrNoDriver
	}
	all := make([]*physical, len(handles))
	for i := 0; i < len(handles) && err == nil; i++ {
		all[i], err = describe(t, handles[i])
	}
	return all, err
}

func describe(t *vk.InstanceTable, handle vk.PhysicalDevice) (p *physical, err error) {
	p = &physical{handle: handle}
	t.GetPhysicalDeviceProperties(handle, &p.properties)
	p.extensions, err = t.EnumerateDeviceExtensionProperties(handle, nil)
	if err != nil {
		return nil, err
	}
	p.families, err = t.GetPhysicalDeviceQueueFamilyProperties(handle)
	if err != nil {
		return nil, err
	}
	p.Info = Info{
		Name:   vk.GoString(&p.properties.DeviceName[0]),
		Driver: fmt.Sprintf("version %#x", p.properties.DriverVersion),
		Type:   typeOf(p.properties.DeviceType),
	}
	if p.hasVulkan11() && hasExtension(p.extensions, vk.KHRDriverPropertiesExtensionName) {
		driver := &vk.PhysicalDeviceDriverProperties{SType: vk.StructureTypePhysicalDeviceDriverProperties}
		t.GetPhysicalDeviceProperties2(handle, &vk.PhysicalDeviceProperties2{
			SType: vk.StructureTypePhysicalDeviceProperties2, PNext: unsafe.Pointer(driver),
		})
		p.Driver = strings.TrimSpace(vk.GoString(&driver.DriverName[0]) + " " + vk.GoString(&driver.DriverInfo[0]))
	}
	return p, nil
}

func (p *physical) hasVulkan11() bool { return p.properties.ApiVersion >= vk.APIVersion11 }

// wantedFeatures returns the chain that enables 64-bit atomics, or nil if the device lacks them.
func (p *physical) wantedFeatures(t *vk.InstanceTable) *vk.PhysicalDeviceFeatures2 {
	if !hasExtension(p.extensions, vk.KHRShaderAtomicInt64ExtensionName) {
		return nil
	}
	atomics := &vk.PhysicalDeviceShaderAtomicInt64Features{SType: vk.StructureTypePhysicalDeviceShaderAtomicInt64Features}
	features := &vk.PhysicalDeviceFeatures2{SType: vk.StructureTypePhysicalDeviceFeatures2, PNext: unsafe.Pointer(atomics)}
	t.GetPhysicalDeviceFeatures2(p.handle, features)
	if features.Features.ShaderInt64 == 0 || atomics.ShaderBufferInt64Atomics == 0 {
		return nil
	}
	features.Features, atomics.ShaderSharedInt64Atomics = vk.PhysicalDeviceFeatures{ShaderInt64: vk.True}, vk.False
	return features
}

func drawsAndComputes(family vk.QueueFamilyProperties) bool {
	const both = vk.QueueGraphicsBit | vk.QueueComputeBit
	return family.QueueFlags&both == both
}

// usable returns why the device cannot be used with the given extensions, or nil.
func (p *physical) usable(extensions []string) error {
	if !p.hasVulkan11() {
		return fmt.Errorf("%s has only Vulkan 1.0, and 1.1 is needed: update its driver", p.Name)
	}
	if !slices.ContainsFunc(p.families, drawsAndComputes) {
		return fmt.Errorf("%s has no queue for both graphics and compute", p.Name)
	}
	if _, err := chooseExtensions(p.extensions, extensions, ""); err != nil {
		return fmt.Errorf("%s %w", p.Name, err)
	}
	return nil
}

// choose returns the devices that want selects. They keep the loader's order, which is how a user chooses a GPU for
// all programs, except that software drivers come last.
func choose(all []*physical, want string) ([]*physical, error) {
	matches := slices.DeleteFunc(slices.Clone(all), func(p *physical) bool {
		return !strings.Contains(strings.ToLower(p.Name), strings.ToLower(want))
	})
	// One or two digits are an index; more, such as 4090, are part of a name.
	if i, err := strconv.Atoi(want); err == nil && len(want) <= 2 {
		matches = nil
		if i >= 0 && i < len(all) {
			matches = []*physical{all[i]}
		}
	}
	if len(matches) == 0 {
		names := make([]string, len(all))
		for i, p := range all {
			names[i] = fmt.Sprintf("%d %q", i, p.Name)
		}
		return nil, fmt.Errorf("no Vulkan device matches %q: choose from %s", want, strings.Join(names, ", "))
	}
	var hardware, software []*physical
	for _, p := range matches {
		if p.Type == CPU {
			software = append(software, p)
		} else {
			hardware = append(hardware, p)
		}
	}
	return append(hardware, software...), nil
}
