package viewer

import (
	"github.com/vkpick/vkpick/interact"
	"github.com/vkpick/vkpick/renderer"
)

type pointerEvent = interact.Event[renderer.Hit]

// selects reports whether a press is for selecting, and not for moving the camera.
func selects(e *pointerEvent) bool { return e.Button == interact.Left && !e.Alt }

// startPointer sets up the pointer. Every repeated click selects the next object behind, as the demo has no use for
// double clicks.
func (v *Viewer) startPointer() {
	v.pointer = &interact.Pointer[renderer.Hit]{
		DoubleClick: -1, Drags: func(e *pointerEvent) bool { return !selects(e) || v.gizmo.has(e.Hit.Path) },
	}
}

// follow acts on what the pointer has done. The gizmo has taken its own events before.
func (v *Viewer) follow() {
	for e := range v.pointer.Events() {
		switch e.Kind {
		case interact.Hover, interact.Leave:
			v.setHover(e)
		case interact.Click:
			v.click(e)
		case interact.Drag:
			v.steer(e)
		case interact.RegionMove:
			v.Region = &e.Region
			v.Hover = nil
			v.previewStale = true
			v.changed = true
		case interact.RegionEnd:
			v.Region = nil
			v.Preview = nil
			v.previewStale = false
			v.selectRegion(&e.Region, e.Mode())
		}
	}
}

func (v *Viewer) setHover(e *pointerEvent) {
	found := e.Found && e.Kind == interact.Hover
	v.changed = v.changed || v.Hover != nil || found
	v.Hover = nil
	if found {
		v.Hover = &e.Hit
	}
}

func (v *Viewer) steer(e *pointerEvent) {
	v.Hover = nil
	if e.Button == interact.Middle || e.Shift {
		v.pan(e.At, e.Step)
	} else {
		v.orbit(e.Step)
	}
}
