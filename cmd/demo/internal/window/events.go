//go:build cgo

package window

import (
	"time"

	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
	"github.com/vkpick/vkpick/interact"
)

// A Listener hears what happens to a window, during [Window.Wait].
type Listener struct {
	Event func(viewer.Event)
	Drop  func(path string)
	// Expose says that the window's contents must be shown again.
	Expose func()
}

var buttons = map[glfw.MouseButton]interact.Button{
	glfw.MouseButtonLeft: interact.Left, glfw.MouseButtonRight: interact.Right, glfw.MouseButtonMiddle: interact.Middle,
}

// Listen sets the window's listener.
func (w *Window) Listen(l Listener) {
	w.listenToMouse(l.Event)
	w.listenToKeys(l.Event)
	w.glfw.SetFramebufferSizeCallback(func(_ *glfw.Window, width, height int) {
		viewport := w.Viewport() // which may be newer than the events that are yet to come
		viewport.Width, viewport.Height = width, height
		l.Event(viewer.Resize(viewport))
	})
	w.glfw.SetContentScaleCallback(func(*glfw.Window, float32, float32) { l.Event(viewer.Resize(w.Viewport())) })
	w.glfw.SetRefreshCallback(func(*glfw.Window) { l.Expose() })
	w.glfw.SetDropCallback(func(_ *glfw.Window, paths []string) {
		if len(paths) > 0 {
			l.Drop(paths[0])
		}
	})
}

func (w *Window) listenToMouse(post func(viewer.Event)) {
	w.glfw.SetCursorPosCallback(func(_ *glfw.Window, x, y float64) { post(w.moveTo(x, y)) })
	w.glfw.SetCursorEnterCallback(func(_ *glfw.Window, entered bool) {
		if !entered {
			post(viewer.Leave{})
		}
	})
	w.glfw.SetScrollCallback(func(_ *glfw.Window, _, notches float64) { post(viewer.Scroll(notches)) })
	w.glfw.SetMouseButtonCallback(func(_ *glfw.Window, which glfw.MouseButton, action glfw.Action, mods glfw.ModifierKey) {
		held := interact.Modifiers{
			Shift: mods&glfw.ModShift != 0,
			Ctrl:  mods&(glfw.ModControl|glfw.ModSuper) != 0,
			Alt:   mods&glfw.ModAlt != 0,
		}
		switch button, known := buttons[which]; {
		case known && action == glfw.Press:
			post(viewer.Press{Button: button, Modifiers: held, When: time.Now()})
		case known:
			post(viewer.Release(button))
		}
	})
}

func (w *Window) listenToKeys(post func(viewer.Event)) {
	w.glfw.SetCharCallback(func(_ *glfw.Window, char rune) { post(viewer.Key(char)) })
	w.glfw.SetKeyCallback(func(_ *glfw.Window, key glfw.Key, _ int, action glfw.Action, _ glfw.ModifierKey) {
		if key == glfw.KeyEscape && action == glfw.Press {
			post(viewer.Escape)
		}
	})
}

// moveTo converts GLFW's coordinates, which are points on macOS and pixels elsewhere.
func (w *Window) moveTo(x, y float64) viewer.Move {
	viewport := w.Viewport()
	width, _ := w.glfw.GetSize()
	units := float64(viewport.Width) / float64(max(width, 1)) / viewport.Scale
	return viewer.Move{x * units, y * units}
}
