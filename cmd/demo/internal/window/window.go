//go:build cgo

package window

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"log"
	"runtime"
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/vkpick/vkpick/cmd/demo/internal/surface"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/vk"
)

// GLFW must be called from the main thread.
func init() { runtime.LockOSThread() }

// A Window is hidden until Show. Only the main goroutine may use it.
type Window struct {
	glfw   *glfw.Window
	native surface.Native
	scale  float64 // overrides the screen's, unless 0
}

// Open makes a window whose size is in window units. A scale of 0 takes the screen's.
func Open(width, height int, scale float64) (*Window, error) {
	if !connect() {
		return nil, ErrNoDisplay
	}
	glfw.WindowHint(glfw.ClientAPI, glfw.NoAPI)
	glfw.WindowHint(glfw.Visible, glfw.False)
	if scale == 0 {
		glfw.WindowHint(glfw.ScaleToMonitor, glfw.True)
	}
	made, err := glfw.CreateWindow(width, height, "vkpick", nil, nil)
	if made == nil {
		glfw.Terminate()
		return nil, fmt.Errorf("cannot open a window: %w", cmp.Or(err, errors.ErrUnsupported))
	}
	w := &Window{glfw: made, scale: scale}
	w.native, err = nativeOf(made)
	if err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

// connect starts GLFW. Without a display the binding only logs, and panics at the next call.
func connect() (ok bool) {
	defer log.SetOutput(log.Writer())
	log.SetOutput(io.Discard)
	defer func() { ok = recover() == nil && ok }()
	err := glfw.Init()
	glfw.DefaultWindowHints()
	return err == nil
}

// Extensions lists the instance extensions that a swapchain on the window needs.
func (w *Window) Extensions() []string {
	return []string{vk.KHRSurfaceExtensionName, w.native.Extension}
}

// Viewport returns the window's size in pixels, with its scale.
func (w *Window) Viewport() scene.Viewport {
	width, height := w.glfw.GetFramebufferSize()
	scale, _ := w.glfw.GetContentScale()
	return scene.Viewport{Width: width, Height: height, Scale: cmp.Or(w.scale, float64(scale), 1)}
}

// Minimised reports whether there is nothing to draw on.
func (w *Window) Minimised() bool {
	width, height := w.glfw.GetFramebufferSize()
	return width == 0 || height == 0 || w.glfw.GetAttrib(glfw.Iconified) == glfw.True
}

// SetTitle names the window.
func (w *Window) SetTitle(title string) { w.glfw.SetTitle(title) }

// Show puts the window on the screen.
func (w *Window) Show() { w.glfw.Show() }

// Closed reports whether the user has asked to close the window.
func (w *Window) Closed() bool { return w.glfw.ShouldClose() }

// Wait passes events to the listener. It first sleeps until there is one, or for a timeout.
func (w *Window) Wait(timeout time.Duration) {
	switch {
	case timeout <= 0:
		glfw.PollEvents()
	case timeout == gpu.Forever:
		glfw.WaitEvents()
	default:
		glfw.WaitEventsTimeout(timeout.Seconds())
	}
}

// Close destroys the window. Destroy its swapchain first.
func (w *Window) Close() {
	w.glfw.Destroy()
	glfw.Terminate()
}
