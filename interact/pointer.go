package interact

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A Pointer turns the input of a mouse or a pen into events. The zero value works.
//
// Give it input as it arrives. Then, once a frame, answer [Pointer.Questions] with a picker, and read
// [Pointer.Events]. Answers may come frames later and in any order: events wait for them, and keep the order of the
// input.
type Pointer[H Hit] struct {
	// Slop is how far the pointer may move, in window units, and still count as in the same place. Zero is 4.
	Slop float64
	// DoubleClick is the longest time between the presses of a double click. Zero is 400 ms, and a negative time
	// turns double clicks off.
	DoubleClick time.Duration
	// Lasso makes the regions that start from now on lassos, and not boxes.
	Lasso bool
	// Drags says whether a press that has begun to move is a drag, and not a region. It is given the DragStart
	// that would follow. Nil takes every button but the left for a drag.
	Drags func(*Event[H]) bool

	// The state after all input so far. The embedded machine lags behind it while questions are unanswered.
	at       mgl64.Vec2
	inside   bool
	held     *input[H] // the press of the button that is down
	clicked  *input[H] // that of the last click, while another may follow it
	inputs   []*input[H]
	handlers map[pathKey]func(*Event[H])
	machine[H]
}

type inputKind uint8

const (
	hovered inputKind = iota // a move with no button down
	left
	pressed
	dragged // a move with one, beyond the slop
	released
	cancelled
)

// An input is a move, press or release that waits in the queue to become events.
type input[H Hit] struct {
	kind     inputKind
	at       mgl64.Vec2
	question *Question[H]

	// Of a press:
	button                Button
	modifiers             Modifiers
	when                  time.Time
	double, behind, moved bool
}

// A Question asks what is at a point: the visible hit or, with Through, a hit for each object or element there,
// nearest first. Every question must be answered, or no later event comes.
type Question[H Hit] struct {
	At      mgl64.Vec2
	Through bool
	// Hover says that no button was pressed. Such questions suit renderer.Query.Reuse.
	Hover bool

	hits            []H
	asked, answered bool
}

// Answer gives the hits. Nil is a miss: pass it too if the query failed. Only the first answer counts.
func (q *Question[H]) Answer(hits iter.Seq[H]) {
	if !q.answered && hits != nil {
		q.hits = slices.Collect(hits)
	}
	q.answered = true
}

func (p *Pointer[H]) slop() float64 { return cmp.Or(p.Slop, 4) }

func (p *Pointer[H]) near(to *input[H]) bool { return to != nil && p.at.Sub(to.at).Len() <= p.slop() }

func (p *Pointer[H]) enqueue(kind inputKind) *input[H] {
	// A hover that Questions has not returned yet is dropped once any later input arrives.
	if last := len(p.inputs) - 1; last >= 0 && p.inputs[last].kind == hovered && !p.inputs[last].question.asked {
		p.inputs = p.inputs[:last]
	}
	p.inputs = append(p.inputs, &input[H]{kind: kind, at: p.at})
	return p.inputs[len(p.inputs)-1]
}

// Move puts the pointer at window coordinates. Those that are not finite are ignored.
func (p *Pointer[H]) Move(x, y float64) {
	if !spatial.Usable(x, y) {
		return
	}
	p.at = mgl64.Vec2{x, y}
	p.inside = true
	if p.held != nil && (p.held.moved || !p.near(p.held)) {
		p.held.moved = true
		p.enqueue(dragged)
	}
	p.Refresh()
}

// Leave takes the pointer out of the window. A drag or region goes on.
func (p *Pointer[H]) Leave() {
	p.inside = false
	p.enqueue(left)
}

// Refresh asks again what is under the pointer. Call it when the scene or the view has changed.
func (p *Pointer[H]) Refresh() {
	if p.inside && p.held == nil {
		p.enqueue(hovered).question = &Question[H]{At: p.at, Hover: true}
	}
}

// Forget forgets the last click, so that the next is not a double click and does not cycle to a hit behind.
func (p *Pointer[H]) Forget() { p.clicked = nil }

// Press reports that a button went down at a time. It is ignored while another button is down.
//
// A left click without modifiers in the same place as the last is a double click if it is quick. Otherwise it cycles
// to the next hit behind, and from the last hit back to the first.
func (p *Pointer[H]) Press(b Button, m Modifiers, when time.Time) {
	if p.held != nil {
		return
	}
	in, last := p.enqueue(pressed), p.clicked
	in.button, in.modifiers, in.when = b, m, when
	p.held = in
	if p.near(last) && last.button == b {
		quick := p.DoubleClick >= 0 && when.Sub(last.when) <= cmp.Or(p.DoubleClick, 400*time.Millisecond)
		in.double = quick && !last.double && last.modifiers == m
		in.behind = !in.double && b == Left && m == Modifiers{}
	}
	in.question = &Question[H]{At: p.at, Through: in.behind}
}

// Release reports that a button went up.
func (p *Pointer[H]) Release(b Button) {
	if press := p.held; press != nil && press.button == b {
		p.end(released)
		if !press.moved {
			p.clicked = press
		}
	}
}

// Cancel ends a press without a click, as when the user hits Escape or the window loses the focus.
func (p *Pointer[H]) Cancel() {
	if p.held != nil {
		p.end(cancelled)
	}
}

func (p *Pointer[H]) end(kind inputKind) {
	p.held, p.clicked = nil, nil
	p.enqueue(kind)
	p.Refresh()
}

// Questions returns the questions that are new since its last call.
func (p *Pointer[H]) Questions() (questions []*Question[H]) {
	for _, in := range p.inputs {
		if q := in.question; q != nil && !q.asked {
			q.asked = true
			questions = append(questions, q)
		}
	}
	return questions
}

// Waiting reports whether events of a press are still to come. An editor that must keep keys in order with clicks
// holds them back until it is false.
func (p *Pointer[H]) Waiting() bool {
	ofPress := func(in *input[H]) bool { return in.kind != hovered && in.kind != left }
	return len(p.ready) > 0 || slices.ContainsFunc(p.inputs, ofPress)
}

// Events yields the events whose questions have been answered, after giving each to the handlers on its path. If the
// loop stops early, the rest stay for the next call.
func (p *Pointer[H]) Events() iter.Seq[*Event[H]] {
	return func(yield func(*Event[H]) bool) {
		for {
			switch {
			case len(p.ready) > 0:
				e := p.ready[0]
				p.ready = p.ready[1:]
				p.bubble(e)
				if !e.stopped && !yield(e) {
					return
				}
			case len(p.inputs) > 0 && (p.inputs[0].question == nil || p.inputs[0].question.answered):
				in := p.inputs[0]
				p.inputs = p.inputs[1:]
				p.process(in)
			default:
				return
			}
		}
	}
}
