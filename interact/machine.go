package interact

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

// A machine is the pointer's state after the inputs whose questions have been answered.
type machine[H Hit] struct {
	ready []*Event[H]

	over       Event[H]  // the last Hover
	click      Event[H]  // the last Click
	press      *input[H] // nil unless a button is down
	gesture    Event[H]  // the press's last event, or before it has one, what all of them share
	moving     bool
	regionDrag *regionDrag // nil unless the press has become a region
}

func (m *machine[H]) emit(kind Kind, e Event[H]) {
	e.Kind = kind
	m.ready = append(m.ready, &e)
}

// process makes the events of an input whose question, if any, has been answered.
func (p *Pointer[H]) process(in *input[H]) {
	e := Event[H]{At: in.at}
	if q := in.question; q != nil && len(q.hits) > 0 {
		e.Hit, e.Found = q.hits[0], true
	}
	switch in.kind {
	case hovered:
		p.emitCrossing(e)
		p.emit(Hover, e)
	case left:
		p.emitCrossing(e)
	case pressed:
		p.emitCrossing(e)
		e.Button, e.Modifiers, e.From = in.button, in.modifiers, in.at
		p.press, p.gesture = in, e
		p.moving = false
		p.regionDrag = nil
	case dragged:
		p.drag(in)
	default:
		p.release(in)
	}
}

// emitCrossing emits Leave and Enter if the pointer is now over another object.
func (m *machine[H]) emitCrossing(to Event[H]) {
	from := m.over
	m.over = to
	if keyOf(from.path()) == keyOf(to.path()) {
		return
	}
	from.At = to.At
	from.other, to.other = to.path(), from.path()
	if from.Found {
		m.emit(Leave, from)
	}
	if to.Found {
		m.emit(Enter, to)
	}
}

func (p *Pointer[H]) drag(in *input[H]) {
	e := &p.gesture
	if !p.moving {
		p.start()
	}
	e.Step = in.at.Sub(e.At)
	e.At = in.at
	if p.regionDrag == nil {
		p.emit(Drag, *e)
		return
	}
	p.regionDrag.extend(in.at, p.slop())
	e.Region = p.regionDrag.Region
	e.Region.Outline = slices.Clip(e.Region.Outline)
	p.emit(RegionMove, *e)
}

func (p *Pointer[H]) start() {
	p.moving = true
	e := p.gesture
	e.Kind = DragStart
	drags := e.Button != Left
	if p.Drags != nil {
		drags = p.Drags(&e)
	}
	if drags {
		p.emit(DragStart, p.gesture)
		return
	}
	p.regionDrag = &regionDrag{Region: Region{Lasso: p.Lasso, Outline: []mgl64.Vec2{e.From}}}
}

func (m *machine[H]) release(in *input[H]) {
	e, press := m.gesture, m.press
	m.press = nil
	e.At, e.Step = in.at, mgl64.Vec2{}
	e.Cancelled = in.kind == cancelled
	switch {
	case m.regionDrag != nil:
		m.emit(RegionEnd, e)
	case m.moving:
		m.emit(DragEnd, e)
	case e.Cancelled:
	case press.double:
		e.Hit, e.Found = m.click.Hit, m.click.Found
		m.emit(DoubleClick, e)
	default:
		if hits := press.question.hits; press.behind && m.click.Found && e.Found {
			next := (indexOf(hits, m.click.Hit.Item()) + 1) % len(hits)
			e.Hit, e.Behind = hits[next], next > 0
		}
		m.click = e
		m.emit(Click, e)
	}
}

// indexOf returns the index of the hit on an element, or else of a hit on the same object, as the pointer may have
// slipped to another element. It is -1 if there is neither.
func indexOf[H Hit](hits []H, item scene.Item) int {
	if i := slices.IndexFunc(hits, func(h H) bool { return h.Item() == item }); i >= 0 {
		return i
	}
	return slices.IndexFunc(hits, func(h H) bool { return keyOf(h.Item().Path) == keyOf(item.Path) })
}
