package displaylist_test

import (
	"image/color"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
	list "github.com/vkpick/vkpick/scene/displaylist"
)

// A word is an element in a form that the plain interpreter can read.
type word struct {
	op        string
	n         int
	move      mgl64.Vec3
	condition list.Condition
	when      bool
	ignored   bool
}

var ops = []string{
	"primitive", "primitive", "primitive", "primitive", "label", "call", "call", "execute", "execute", "return", "control",
	"concat", "concat", "set", "color", "add", "add", "remove", "extent", "extent", "cull size",
}

const plainSegments = 4

func anyWord(random *rand.Rand, segment int) word {
	w := word{op: ops[random.IntN(len(ops))], n: random.IntN(3), ignored: random.IntN(12) == 0}
	w.move = mgl64.Vec3{float64(random.IntN(9) - 4), float64(random.IntN(9) - 4), float64(random.IntN(9)-4) / 4}
	if w.op == "return" || random.IntN(3) == 0 {
		w.condition, w.when = list.Condition(random.IntN(3)), random.IntN(4) > 0
	}
	if w.op == "call" || w.op == "execute" {
		w.n = segment + 1 + w.n%2 // the last of these do not exist
	}
	return w
}

func (w word) element() list.Element {
	m, half := mgl64.Translate3D(w.move.Elem()), float64(w.n+1)
	e := map[string]list.Element{
		"primitive": list.Primitive(strconv.Itoa(w.n), tile), "label": list.Label(w.n + 1), "control": list.PickControl(list.PickAction(w.n)),
		"call": list.CondCall(w.condition, w.when, w.n), "execute": list.CondExecute(w.condition, w.when, w.n), "return": list.CondReturn(w.condition, w.when),
		"concat": list.Concat(m), "set": list.SetMatrix(m), "color": list.Color(color.NRGBA{R: uint8(w.n), A: 255}),
		"add": list.AddNames(w.n), "remove": list.RemoveNames(w.n), "cull size": list.CullSize(4 * half),
		"extent": list.Extent(scene.Box{Min: mgl64.Vec3{-half, -half, 0}, Max: mgl64.Vec3{half, half, 0}}),
	}[w.op]
	if w.ignored {
		return e.PickIgnored()
	}
	return e
}

// A plainNetwork is interpreted afresh for each question, as a display list once was.
type plainNetwork struct {
	segments          [plainSegments + 3][]word
	ignored           [plainSegments + 3]bool
	pickable, visible list.Filter
	viewX             float64
}

type plainState struct {
	red             uint8
	names           [3]bool
	cull, half, atX float64
}

// A sighting is a primitive as a traversal met it.
type sighting struct {
	rows  []list.Row
	at    mgl64.Vec3
	state plainState
}

func (s *plainState) actedOnBy(f list.Filter) bool {
	has := func(name int) bool { return s.names[name] }
	return (slices.ContainsFunc(f.Include, has) && !slices.ContainsFunc(f.Exclude, has)) != f.Only
}

// traverse draws segment 1, or picks from it. A pick takes the calls that drawing took.
func (p *plainNetwork) traverse(taken map[string]bool, picking bool) (met []sighting) {
	state, at := plainState{red: 255}, mgl64.Vec3{}
	var run func(segment int, above []list.Row, key string) (aborted bool)
	run = func(segment int, above []list.Row, key string) bool {
		label, labelAt := 0, 0
		for i, w := range p.segments[segment] {
			rows := append(slices.Clone(above), list.Row{Segment: segment, Label: label, Offset: i + 1 - labelAt, Position: i + 1})
			here := key + "/" + strconv.Itoa(i)
			if !picking {
				taken[here] = w.when == (state.half > 0 && (w.condition == list.Prune && math.Abs(state.atX-p.viewX) > 50+state.half ||
					w.condition == list.Cull && 2*math.Sqrt2*state.half < state.cull))
			}
			if picking && (p.ignored[segment] || w.ignored) && w.op != "label" && w.op != "return" {
				continue
			}
			switch saved := state; w.op {
			case "primitive":
				met = append(met, sighting{rows, at, state})
			case "label":
				label, labelAt = w.n+1, i+1
			case "call", "execute":
				if taken[here] && run(w.n, rows, here) {
					return true
				}
				if w.op == "execute" {
					state = saved
				}
			case "return":
				if taken[here] {
					return false
				}
			case "control":
				if picking && w.n > 0 {
					return list.PickAction(w.n) == list.PickAbort
				}
			case "concat":
				at = at.Add(w.move)
			case "set":
				at = w.move
			case "color":
				state.red = uint8(w.n)
			case "add", "remove":
				state.names[w.n] = w.op == "add"
			case "extent":
				state.half, state.atX = float64(w.n+1), at[0]
			case "cull size":
				state.cull = 4 * float64(w.n+1)
			}
		}
		return false
	}
	run(1, nil, "")
	return met
}

// interpret returns what is drawn, and which of that can be picked, in order.
func (p *plainNetwork) interpret() (shown, pickable []sighting) {
	taken := map[string]bool{}
	shown = slices.DeleteFunc(p.traverse(taken, false), func(s sighting) bool { return s.state.actedOnBy(p.visible) })
	picked := p.traverse(taken, true)
	return shown, slices.DeleteFunc(slices.Clone(shown), func(s sighting) bool {
		return !slices.ContainsFunc(picked, func(q sighting) bool { return slices.Equal(q.rows, s.rows) && !q.state.actedOnBy(p.pickable) })
	})
}

// A pair is a real network and a plain one that get the same edits.
type pair struct {
	plainNetwork
	network *list.Network
	display *list.Display
	random  *rand.Rand
}

func newPair(t *testing.T, s *scene.Scene, seed uint64) *pair {
	p := &pair{network: new(list.Network), random: rand.New(rand.NewPCG(seed, 3))}
	for i := range 9 * plainSegments {
		segment := 1 + i%plainSegments
		w := anyWord(p.random, segment)
		p.segments[segment] = append(p.segments[segment], w)
		noError(t, p.network.Segment(segment).Append(w.element()))
	}
	var err error
	p.display, err = p.network.Show(s, 1)
	noError(t, err)
	p.display.SetView(overhead(0))
	return p
}

func (p *pair) edit(t *testing.T) {
	id := 1 + p.random.IntN(plainSegments)
	words, s, w := &p.segments[id], p.network.Segment(id), anyWord(p.random, id)
	filter := list.Filter{Include: p.random.Perm(3)[:p.random.IntN(3)], Exclude: p.random.Perm(3)[:p.random.IntN(2)], Only: p.random.IntN(5) == 0}
	switch at, kind := p.random.IntN(len(*words)+1), p.random.IntN(13); {
	case kind < 3 || at == len(*words):
		*words = slices.Insert(*words, at, w)
		noError(t, s.Insert(at, w.element()))
	case kind < 5:
		*words = slices.Delete(*words, at, at+1)
		noError(t, s.Delete(at+1, 1))
	case kind < 8:
		(*words)[at] = w
		noError(t, s.Replace(at+1, w.element()))
	case kind == 8:
		p.ignored[id] = id > 1 && !p.ignored[id]
		s.SetPickIgnored(p.ignored[id])
	case kind == 9:
		p.pickable = filter
		p.display.SetPickFilter(filter)
	case kind == 10:
		p.visible = filter
		p.display.SetInvisibilityFilter(filter)
	default:
		p.viewX = float64(p.random.IntN(2)) * (47.25 + float64(p.random.IntN(8)))
		p.display.SetView(overhead(p.viewX))
	}
}

func TestEditedDisplaysMatchAPlainInterpreter(t *testing.T) {
	total, unpickable := 0, 0
	for seed := range uint64(150) {
		p := newPair(t, scene.New(), seed)
		for step := range 20 {
			for range 1 + p.random.IntN(3) {
				p.edit(t)
			}
			shown, pickable := p.interpret()
			objects := drawn(t, p.display)
			slices.SortFunc(objects, func(a, b scene.Object) int {
				byPosition := func(a, b list.Row) int { return a.Position - b.Position }
				return slices.CompareFunc(p.display.Rows(a.Path), p.display.Rows(b.Path), byPosition)
			})
			same := slices.EqualFunc(objects, shown, func(o scene.Object, s sighting) bool {
				picked := slices.ContainsFunc(pickable, func(q sighting) bool { return slices.Equal(q.rows, s.rows) })
				return slices.Equal(p.display.Rows(o.Path), s.rows) && o.Transform.Col(3).Vec3() == s.at &&
					o.Mesh.Parts()[0].Material.Color.R == s.state.red && o.Path.Node().Spec().Unpickable != picked
			})
			if !same {
				t.Fatalf("seed %d, step %d: %v is shown as %v; want %v", seed, step, p.plainNetwork, objects, shown)
			}
			total, unpickable = total+len(shown), unpickable+len(shown)-len(pickable)
		}
	}
	if unpickable < total/10 || unpickable > total*9/10 {
		t.Errorf("%d of %d primitives were unpickable, which tests little", unpickable, total)
	}
}
