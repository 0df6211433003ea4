//go:build cgo && !darwin && !windows && wayland

package window

import (
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/vkpick/vkpick/cmd/demo/internal/surface"
)

func nativeOf(w *glfw.Window) (surface.Native, error) {
	return surface.Wayland(uintptr(unsafe.Pointer(glfw.GetWaylandDisplay())), uintptr(unsafe.Pointer(w.GetWaylandWindow()))), nil
}
