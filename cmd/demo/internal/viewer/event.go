package viewer

import (
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/interact"
	"github.com/vkpick/vkpick/scene"
)

// An Event is something that the user did.
type Event interface{ apply(*Viewer) }

// The events. Positions are window coordinates.
type (
	// Move puts the cursor somewhere.
	Move mgl64.Vec2
	// Leave takes it out of the window.
	Leave struct{}
	// Press pushes a button down.
	Press struct {
		interact.Button
		interact.Modifiers
		When time.Time
	}
	// Release lets it go.
	Release interact.Button
	// Scroll turns the wheel by some notches, away from the user if positive.
	Scroll float64
	// Key types a character, or Escape.
	Key rune
	// Resize gives the window's new size. An empty one is ignored.
	Resize scene.Viewport
)

func (e Move) apply(v *Viewer) {
	v.Cursor = mgl64.Vec2(e)
	v.changed = v.changed || v.Paints()
	v.pointer.Move(e[0], e[1])
}

func (Leave) apply(v *Viewer) { v.pointer.Leave() }

func (e Press) apply(v *Viewer) {
	v.Notice = ""
	v.changed = true
	v.pointer.Lasso = v.Lasso || v.Paints() // a stroke is a lasso that is left open
	if v.Measuring || v.Paints() {
		v.pointer.Forget()
	}
	v.pointer.Press(e.Button, e.Modifiers, e.When)
}

func (e Release) apply(v *Viewer) { v.pointer.Release(interact.Button(e)) }

func (e Scroll) apply(v *Viewer) { v.zoom(float64(e)) }

func (e Resize) apply(v *Viewer) {
	if view, err := v.camera.View(scene.Viewport(e)); err == nil {
		v.viewport = scene.Viewport(e)
		v.View = view
		v.touch()
	}
}
