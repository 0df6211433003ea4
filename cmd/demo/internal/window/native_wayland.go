//go:build cgo && !darwin && !windows && wayland

package window

import (
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/vkpick/vkpick/cmd/demo/internal/surface"
)

func nativeOf(w *glfw.Window) (surface.Native, error) {
	display, window := unsafe.Pointer(glfw.GetWaylandDisplay()), unsafe.Pointer(w.GetWaylandWindow())
	return surface.Wayland(uintptr(display), uintptr(window)), nil
}
