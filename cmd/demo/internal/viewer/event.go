package viewer

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

// An Event is something that the user did.
type Event interface{ apply(*Viewer) }

// A Button is one of the mouse's.
type Button uint8

// The buttons.
const (
	Left Button = iota
	Right
	Middle
)

// Held says which modifier keys are down.
type Held struct{ Shift, Ctrl, Alt bool }

// The events. Positions are window coordinates.
type (
	// Move puts the cursor somewhere.
	Move mgl64.Vec2
	// Leave takes it out of the window.
	Leave struct{}
	// Press pushes a button down.
	Press struct {
		Button
		Held
	}
	// Release lets it go.
	Release Button
	// Scroll turns the wheel by some notches, away from the user if positive.
	Scroll float64
	// Key types a character, or Escape.
	Key rune
	// Resize gives the window's new size. An empty one is ignored.
	Resize scene.Viewport
)

func (e Move) apply(v *Viewer) {
	from := v.Cursor
	v.Cursor, v.inside, v.hoverStale = mgl64.Vec2(e), true, true
	if v.gesture != nil {
		v.drag(v.Cursor.Sub(from))
	}
}

func (Leave) apply(v *Viewer) { v.inside, v.hoverStale = false, true }

func (e Press) apply(v *Viewer) {
	if v.gesture == nil {
		v.gesture, v.Notice, v.changed = &gesture{Press: e, start: v.Cursor}, "", true
	}
}

func (e Release) apply(v *Viewer) {
	if v.gesture != nil && v.gesture.Button == Button(e) {
		v.endGesture()
	}
}

func (e Scroll) apply(v *Viewer) { v.zoom(float64(e)) }

func (e Resize) apply(v *Viewer) {
	if view, err := v.camera.View(scene.Viewport(e)); err == nil {
		v.viewport, v.View = scene.Viewport(e), view
		v.touch()
	}
}
