//go:build !darwin && !windows

package surface

import (
	"fmt"

	"github.com/ebitengine/purego"
)

// X11 returns a window of an Xlib display. It goes through XCB, as some drivers have no surface for Xlib itself.
func X11(display, window uintptr) (Native, error) {
	var connectionOf uintptr
	library, err := purego.Dlopen("libX11-xcb.so.1", purego.RTLD_NOW)
	if err == nil {
		connectionOf, err = purego.Dlsym(library, "XGetXCBConnection")
	}
	if err != nil {
		return Native{}, fmt.Errorf("a window on X11 needs libX11-xcb: %w", err)
	}
	connection, _, _ := purego.SyscallN(connectionOf, display)
	info := createInfo{sType: 1000005000, handles: [2]uintptr{connection, window}}
	return Native{"VK_KHR_xcb_surface", "vkCreateXcbSurfaceKHR", info}, nil
}
