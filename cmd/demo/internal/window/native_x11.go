//go:build cgo && !darwin && !windows && !wayland

package window

import (
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/vkpick/vkpick/cmd/demo/internal/surface"
)

func nativeOf(w *glfw.Window) (surface.Native, error) {
	return surface.X11(uintptr(unsafe.Pointer(glfw.GetX11Display())), uintptr(w.GetX11Window()))
}
