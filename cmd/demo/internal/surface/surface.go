// Package surface makes the Vulkan surface of a native window, through the loader that the library has
// found. GLFW 3.3 would look for the loader itself, and on macOS misses the one in /usr/local/lib.
package surface

import (
	"fmt"
	"structs"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/vk"
)

// A Native is a window as its system knows it.
type Native struct {
	Extension string // of the instance, beside VK_KHR_surface
	command   string
	info      createInfo
}

// A createInfo has the layout that the systems' create infos share. Metal's ends after one handle.
type createInfo struct {
	_       structs.HostLayout
	sType   vk.StructureType
	_       uintptr // pNext
	_       uint32  // flags
	handles [2]uintptr
}

// Wayland returns a surface of Wayland.
func Wayland(display, surface uintptr) Native {
	info := createInfo{sType: 1000006000, handles: [2]uintptr{display, surface}}
	return Native{"VK_KHR_wayland_surface", "vkCreateWaylandSurfaceKHR", info}
}

// Create makes the surface, on an instance that has the extension.
func (n Native) Create(host gpu.Host) (vk.SurfaceKHR, error) {
	name := vk.CString(n.command)
	command, _, _ := purego.SyscallN(host.GetInstanceProcAddr, host.Instance, uintptr(unsafe.Pointer(name)))
	if command == 0 {
		return 0, fmt.Errorf("the Vulkan instance lacks %s", n.command)
	}
	info, made := &n.info, new(vk.SurfaceKHR)
	result, _, _ := purego.SyscallN(command,
		host.Instance, uintptr(unsafe.Pointer(info)), 0, uintptr(unsafe.Pointer(made)))
	if vk.Result(result) != vk.Success {
		return 0, fmt.Errorf("cannot make a Vulkan surface on the window: %w", vk.Result(result))
	}
	return *made, nil
}
