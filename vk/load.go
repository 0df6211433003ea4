package vk

import (
	"cmp"
	"fmt"
	"strings"
	"unsafe"

	"github.com/vkpick/vkpick/internal/device/ffi"
)

// Loader holds the commands that need no instance.
type Loader struct {
	getProcAddr ffi.Proc
	procs       [len(loaderProcs)]ffi.Proc
}

// InstanceTable holds the commands of one instance and its physical devices.
type InstanceTable struct {
	Handle      Instance
	getProcAddr ffi.Proc // vkGetDeviceProcAddr
	procs       [len(instanceProcs)]ffi.Proc
}

// DeviceTable holds the commands of one device, its queues and its command buffers.
type DeviceTable struct {
	Handle Device
	procs  [len(deviceProcs)]ffi.Proc
}

// Load finds commands through the vkGetInstanceProcAddr at the given address,
// or through the system's Vulkan loader if the address is 0.
func Load(getInstanceProcAddr uintptr) (*Loader, error) {
	if getInstanceProcAddr == 0 {
		var err error
		getInstanceProcAddr, err = ffi.SystemLoader()
		if err != nil {
			return nil, err
		}
	}
	l := &Loader{getProcAddr: ffi.Proc{Name: "vkGetInstanceProcAddr", Addr: getInstanceProcAddr}, procs: loaderProcs}
	if err := resolve(l.procs[:], &l.getProcAddr, 0); err != nil {
		return nil, err
	}
	return l, nil
}

// GetInstanceProcAddr returns the address of the function that l finds commands with.
func (l *Loader) GetInstanceProcAddr() uintptr { return l.getProcAddr.Addr }

// LoadInstance finds the commands of an instance, whoever created it. With the
// error for a missing command comes a table of the rest, to destroy the instance with.
func (l *Loader) LoadInstance(instance Instance) (*InstanceTable, error) {
	t := &InstanceTable{Handle: instance, procs: instanceProcs}
	t.getProcAddr.Name = "vkGetDeviceProcAddr"
	t.getProcAddr.Addr = find(&l.getProcAddr, uintptr(instance), t.getProcAddr.Name)
	err := resolve(t.procs[:], &l.getProcAddr, uintptr(instance))
	if err == nil && t.getProcAddr.Addr == 0 {
		err = missing(t.getProcAddr.Name)
	}
	return t, err
}

// LoadDevice finds the commands of a device, whoever created it. With the
// error for a missing command comes a table of the rest, to destroy the device with.
func (t *InstanceTable) LoadDevice(device Device) (*DeviceTable, error) {
	d := &DeviceTable{Handle: device, procs: deviceProcs}
	return d, resolve(d.procs[:], &t.getProcAddr, uintptr(device))
}

// HasVulkan11 reports whether a device offers the commands of Vulkan 1.1.
func (t *InstanceTable) HasVulkan11(device Device) bool {
	return find(&t.getProcAddr, uintptr(device), "vkTrimCommandPool") != 0
}

// promoted has the commands of versions after Vulkan 1.1, each with the name that it has in an extension.
var promoted = map[string]string{"vkGetSemaphoreCounterValue": "vkGetSemaphoreCounterValueKHR"}

// resolve fills in every address that it can. Only an extension's, or a later version's, may be missing.
func resolve(procs []ffi.Proc, getProcAddr *ffi.Proc, owner uintptr) (err error) {
	for i := range procs {
		p := &procs[i]
		p.Addr = find(getProcAddr, owner, p.Name)
		if alias, ok := promoted[p.Name]; ok {
			p.Addr = cmp.Or(find(getProcAddr, owner, alias), p.Addr)
		} else if p.Addr == 0 && !strings.HasSuffix(p.Name, "KHR") && !strings.HasSuffix(p.Name, "EXT") {
			err = missing(p.Name)
		}
	}
	return err
}

func find(getProcAddr *ffi.Proc, owner uintptr, name string) uintptr {
	addr, _ := getProcAddr.Begin().Int(uint64(owner)).Ptr(unsafe.Pointer(CString(name))).Do()
	return addr
}

func missing(name string) error {
	return fmt.Errorf("%s is missing, and Vulkan 1.1 is needed: %w", name, ErrorIncompatibleDriver)
}
