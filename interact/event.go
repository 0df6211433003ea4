package interact

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/stage"
	"github.com/vkpick/vkpick/scene"
)

// A Hit is what a picker finds, such as a renderer.Hit.
type Hit interface{ Item() scene.Item }

// A Button is one of the pointer's. Any further ones may have the numbers that follow.
type Button uint8

// The usual buttons.
const (
	Left Button = iota
	Right
	Middle
)

// Modifiers says which keys are held.
type Modifiers struct{ Shift, Ctrl, Alt bool }

// Mode returns the usual one: Shift adds, Ctrl removes, and both toggle.
func (m Modifiers) Mode() Mode {
	switch {
	case m.Shift && m.Ctrl:
		return Toggle
	case m.Shift:
		return Add
	case m.Ctrl:
		return Remove
	}
	return Replace
}

// A Kind says what happened.
type Kind uint8

// The kinds of event.
const (
	Enter       Kind = iota // the pointer has come onto an object
	Leave                   // it has gone off the object of Hit
	Hover                   // it is over Hit, or over nothing
	Click                   // a button went down and up in one place
	DoubleClick             // it did so again at once. This takes the place of a second Click, and has the first one's Hit
	DragStart               // it has moved with a button down. Hit is what was under the press, as in the next four
	Drag                    // it has moved again
	DragEnd                 // the button is up
	RegionMove              // the box or lasso has changed
	RegionEnd               // the button is up, and the region is to be selected
)

// String returns the name of the constant.
func (k Kind) String() string {
	names := []string{"Enter", "Leave", "Hover", "Click", "DoubleClick", "DragStart", "Drag", "DragEnd", "RegionMove", "RegionEnd"}
	if int(k) < len(names) {
		return names[k]
	}
	return fmt.Sprintf("Kind(%d)", uint8(k))
}

// An Event is something that the pointer did. Positions are window coordinates.
type Event[H Hit] struct {
	Kind Kind
	At   mgl64.Vec2
	// Hit is what it concerns, if Found.
	Hit   H
	Found bool

	// These are those of the press. From is where that was, and Step how far a drag has come since its last event.
	Button Button
	Modifiers
	From, Step mgl64.Vec2
	// Behind says that a Click has stepped on from the hit of the last one.
	Behind bool
	Region Region
	// Cancelled says that [Pointer.Cancel] has ended the drag or region, which should be undone.
	Cancelled bool

	// Current is the path whose handler is being called.
	Current scene.Path

	other   scene.Path // of Enter and Leave: the object that was left or entered instead
	stopped bool
}

// Stop keeps the event from the handlers further up the path, and from [Pointer.Events].
func (e *Event[H]) Stop() { e.stopped = true }

// path returns that of the hit, or the zero one.
func (e *Event[H]) path() scene.Path {
	if !e.Found {
		return scene.Path{}
	}
	return e.Hit.Item().Path
}

// A place names a path whatever is renamed.
type place struct {
	occurrence stage.Occurrence
	instance   int
}

func placeOf(p scene.Path) place {
	if ref := stage.Ref(p); ref.Tag() != nil {
		return place{ref.Tag().Occurrence(), ref.Instance()}
	}
	return place{}
}

// Handle sets the function that gets the events on a path and on all below it, or with nil, removes it.
// An event goes from its hit up to the root. Enter and Leave go only as far as the pointer has come
// into, or gone out of.
func (p *Pointer[H]) Handle(path scene.Path, handler func(*Event[H])) {
	if p.handlers == nil {
		p.handlers = map[place]func(*Event[H]){}
	}
	if p.handlers[placeOf(path)] = handler; handler == nil {
		delete(p.handlers, placeOf(path))
	}
}

func (p *Pointer[H]) bubble(e *Event[H]) {
	for path, ok := e.path(), e.Found && len(p.handlers) > 0; ok && !e.stopped && !path.Contains(e.other); path, ok = path.Parent() {
		if handler := p.handlers[placeOf(path)]; handler != nil {
			e.Current = path
			handler(e)
		}
	}
	e.Current = scene.Path{}
}

// A Region is a box or a lasso.
type Region struct {
	Lasso bool
	// Outline is the lasso, or the four corners of the box, from where it started.
	Outline []mgl64.Vec2
	// Window says that it was dragged to the right, which by custom selects only what is wholly inside. A
	// lasso goes by its start.
	Window bool
}

// maxOutline is the most points that a query's lasso may have.
const maxOutline = 1 << 14

// A sweep is a region while it is dragged.
type sweep struct {
	Region
	headed bool // a lasso has gone far enough sideways to have a direction
}

// extend never changes the points of an outline that an event has.
func (s *sweep) extend(to mgl64.Vec2, slop float64) {
	start := s.Outline[0]
	if !s.headed {
		s.Window, s.headed = to.X() >= start.X(), s.Lasso && max(to.X()-start.X(), start.X()-to.X()) > slop
	}
	switch {
	case !s.Lasso:
		s.Outline = []mgl64.Vec2{start, {to.X(), start.Y()}, to, {start.X(), to.Y()}}
	case to.Sub(s.Outline[len(s.Outline)-1]).Len() <= slop:
	case len(s.Outline) < maxOutline:
		s.Outline = append(s.Outline, to)
	default:
		var thinned []mgl64.Vec2
		for pair := range slices.Chunk(s.Outline, 2) {
			thinned = append(thinned, pair[0])
		}
		s.Outline = append(thinned, to) //nolint:gocritic // it replaces the outline
	}
}
