package interact

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/scene"
)

// A Hit is what a picker finds, such as a renderer.Hit.
type Hit interface{ Item() scene.Item }

// A Button is a button of the pointer. Further buttons may use the numbers after Middle.
type Button uint8

// The usual buttons.
const (
	Left Button = iota
	Right
	Middle
)

// Modifiers says which keys are held.
type Modifiers struct{ Shift, Ctrl, Alt bool }

// Mode returns the usual selection mode for the keys: Shift adds, Ctrl removes, both toggle, and neither replaces.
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
	DoubleClick             // a quick second click. It replaces the second Click, and has the first one's Hit
	DragStart               // it has moved with a button down. Here and below, Hit is what was under the press
	Drag                    // it has moved again
	DragEnd                 // the button is up
	RegionMove              // the box or lasso has changed
	RegionEnd               // the button is up, and the region is to be selected
)

// String returns the name of the constant.
func (k Kind) String() string {
	names := []string{
		"Enter", "Leave", "Hover", "Click", "DoubleClick", "DragStart", "Drag", "DragEnd", "RegionMove", "RegionEnd",
	}
	if int(k) < len(names) {
		return names[k]
	}
	return fmt.Sprintf("Kind(%d)", uint8(k))
}

// An Event is something that the pointer did. Positions are window coordinates.
type Event[H Hit] struct {
	Kind Kind
	At   mgl64.Vec2
	// Hit is what the event concerns, if Found.
	Hit   H
	Found bool

	// Button and Modifiers are those of the press. From is where the press was, and Step how far a drag has moved
	// since its last event.
	Button Button
	Modifiers
	From, Step mgl64.Vec2
	// Behind says that a repeated Click has cycled to a hit behind that of the last Click.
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

// path returns the path of the hit, or the zero Path.
func (e *Event[H]) path() scene.Path {
	if !e.Found {
		return scene.Path{}
	}
	return e.Hit.Item().Path
}

// A pathKey identifies an occurrence or an instance. Unlike a Path, it survives renaming.
type pathKey struct {
	occurrence stage.Occurrence
	instance   int
}

func keyOf(p scene.Path) pathKey {
	if ref := stage.Ref(p); ref.Tag() != nil {
		return pathKey{ref.Tag().Occurrence(), ref.Instance()}
	}
	return pathKey{}
}

// Handle sets the handler for events at or below a path. Nil removes it. An event bubbles from its hit up to the
// root. Enter and Leave bubble only through the nodes that the pointer has entered or left.
func (p *Pointer[H]) Handle(path scene.Path, handler func(*Event[H])) {
	if handler == nil {
		delete(p.handlers, keyOf(path))
		return
	}
	if p.handlers == nil {
		p.handlers = map[pathKey]func(*Event[H]){}
	}
	p.handlers[keyOf(path)] = handler
}

func (p *Pointer[H]) bubble(e *Event[H]) {
	if !e.Found || len(p.handlers) == 0 {
		return
	}
	for path, ok := e.path(), true; ok && !e.stopped && !path.Contains(e.other); path, ok = path.Parent() {
		if handler := p.handlers[keyOf(path)]; handler != nil {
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
	// Window says that the region was dragged to the right, which by convention selects only what is wholly inside. A
	// lasso takes the direction in which it started.
	Window bool
}

// maxOutline is the most points that a query's lasso may have.
const maxOutline = 1 << 14

// A regionDrag is a region while it is dragged.
type regionDrag struct {
	Region
	hasDirection bool // a lasso has gone far enough sideways to have a direction
}

// extend moves the region's free end. It never overwrites points that an earlier event's Outline shares.
func (s *regionDrag) extend(to mgl64.Vec2, slop float64) {
	start := s.Outline[0]
	if !s.hasDirection {
		sideways := to.X() - start.X()
		s.Window = sideways >= 0
		s.hasDirection = s.Lasso && max(sideways, -sideways) > slop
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
