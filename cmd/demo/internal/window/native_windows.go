//go:build cgo

package window

import (
	"unsafe"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/vkpick/vkpick/cmd/demo/internal/surface"
)

func nativeOf(w *glfw.Window) (surface.Native, error) {
	return surface.Win32(uintptr(unsafe.Pointer(w.GetWin32Window()))), nil
}
