package interact_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/interact"
	"github.com/vkpick/vkpick/scene"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

type hit struct{ path scene.Path }

func (h hit) Item() scene.Item { return scene.Item{Path: h.path} }

// A desk has /box/lid over /box/base left of x = 100, /cup from there to 200, and nothing beyond.
type desk struct {
	interact.Pointer[hit]
	scene *scene.Scene
	now   time.Time
	log   []string
}

func newDesk() *desk {
	d := &desk{scene: scene.New()}
	box := must(d.scene.Add(scene.Spec{Name: "box"}))
	must(box.Add(scene.Spec{Name: "lid"}))
	must(box.Add(scene.Spec{Name: "base"}))
	must(d.scene.Add(scene.Spec{Name: "cup"}))
	return d
}

func (d *desk) path(text string) scene.Path { return must(d.scene.Lookup(text)) }

func (d *desk) answer(q *interact.Question[hit]) {
	var hits []hit
	switch {
	case q.At.X() < 50 || q.At.X() < 100 && q.Through:
		hits = []hit{{d.path("/box/lid")}, {d.path("/box/base")}}
	case q.At.X() < 100:
		hits = []hit{{d.path("/box/base")}}
	case q.At.X() < 200:
		hits = []hit{{d.path("/cup")}}
	}
	q.Answer(slices.Values(hits))
}

func (d *desk) take() {
	for e := range d.Events() {
		if e.Kind != interact.Hover {
			d.log = append(d.log, strings.TrimSpace(fmt.Sprint(e.Kind, " ", e.Hit.path)))
		}
	}
}

// settle answers all questions, and returns what has happened since it last did.
func (d *desk) settle() string {
	for _, q := range d.Questions() {
		d.answer(q)
	}
	d.take()
	defer func() { d.log = nil }()
	return strings.Join(d.log, ", ")
}

func (d *desk) click(after time.Duration, m interact.Modifiers) {
	d.now = d.now.Add(after)
	d.Press(interact.Left, m, d.now)
	d.Release(interact.Left)
}

func (d *desk) drag(b interact.Button, xs ...float64) {
	d.Move(xs[0], 0)
	d.Press(b, interact.Modifiers{}, d.now)
	for i, x := range xs[1:] {
		d.Move(x, float64(10*(i+1)))
	}
}

func expect(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestSlowClicksStepBehindAndQuickOnesAreDouble(t *testing.T) {
	d := newDesk()
	d.Move(10, 10)
	for _, pause := range []time.Duration{0, time.Second, time.Millisecond, time.Second} {
		d.click(pause, interact.Modifiers{})
		d.Move(11, 11)
	}
	expect(t, d.settle(), "Enter /box/lid, Click /box/lid, Click /box/base, DoubleClick /box/base, Click /box/lid")
	d.click(time.Second, interact.Modifiers{Shift: true})
	d.Forget()
	d.click(0, interact.Modifiers{})
	d.Move(300, 0)
	d.click(0, interact.Modifiers{})
	d.Move(math.NaN(), 0)
	expect(t, d.settle(), "Click /box/lid, Click /box/lid, Leave /box/lid, Click")
}

func TestEventsBubbleUpThePath(t *testing.T) {
	d := newDesk()
	for _, text := range []string{"/", "/box", "/box/lid"} {
		d.Handle(d.path(text), func(e *interact.Event[hit]) {
			if e.Kind != interact.Hover {
				d.log = append(d.log, fmt.Sprint(e.Kind, "@", text))
			}
			if e.Kind == interact.Click && e.Current.Name() == "box" {
				e.Stop()
			}
		})
	}
	d.Move(10, 0)
	d.click(0, interact.Modifiers{})
	expect(t, d.settle(), "Enter@/box/lid, Enter@/box, Enter@/, Enter /box/lid, Click@/box/lid, Click@/box")
	d.Move(70, 0)
	expect(t, d.settle(), "Leave@/box/lid, Leave /box/lid, Enter /box/base")
	d.Handle(d.path("/"), nil)
	d.Leave()
	expect(t, d.settle(), "Leave@/box, Leave /box/base")
}

func TestAPressThatMovesIsADragOrARegion(t *testing.T) {
	d := newDesk()
	d.Drags = func(e *interact.Event[hit]) bool { return e.Hit.path == d.path("/cup") }
	d.drag(interact.Left, 150, 160, 10)
	d.Press(interact.Right, interact.Modifiers{}, d.now)
	d.Release(interact.Right)
	d.Release(interact.Left)
	expect(t, d.settle(), "Enter /cup, DragStart /cup, Drag /cup, Drag /cup, DragEnd /cup, Leave /cup, Enter /box/lid")

	for lasso, want := range map[bool]string{false: "{false [[300 0] [250 0] [250 20] [300 20]] false}", true: "{true [[300 0] [320 10] [250 20]] true}"} {
		d.Lasso = lasso
		d.drag(interact.Left, 300, 320, 250)
		d.Cancel()
		for _, q := range d.Questions() {
			q.Answer(nil)
		}
		all := slices.Collect(d.Events())
		end := all[len(all)-2] // a Hover follows it
		if expect(t, fmt.Sprint(end.Region), want); end.Kind != interact.RegionEnd || !end.Cancelled {
			t.Errorf("it ends with %+v", end)
		}
	}
}

func TestALongLassoStaysWithinAQuerysLimit(t *testing.T) {
	d := newDesk()
	d.Lasso = true
	d.drag(interact.Left, make([]float64, 40_000)...)
	d.Questions()[0].Answer(nil)
	var outline []mgl64.Vec2
	for e := range d.Events() {
		outline = e.Region.Outline
	}
	if n := len(outline); n > 1<<14 || outline[0] != (mgl64.Vec2{}) || outline[n-1].Y() != 399_990 {
		t.Errorf("%d points, from %v to %v", n, outline[0], outline[n-1])
	}
}

func TestLateAnswersNeverReorderEvents(t *testing.T) {
	play := func(seed uint64, late bool) string {
		d, random, delays := newDesk(), rand.New(rand.NewPCG(seed, 1)), rand.New(rand.NewPCG(seed, 2))
		var open []*interact.Question[hit]
		for range 60 {
			switch b := interact.Button(random.IntN(2)); random.IntN(5) {
			case 0:
				d.Press(b, interact.Modifiers{}, d.now)
			case 1:
				d.Release(b)
			case 2:
				d.click(time.Duration(random.IntN(800))*time.Millisecond, interact.Modifiers{})
			default:
				d.Move(float64(60*random.IntN(5)), 0)
			}
			open = slices.DeleteFunc(append(open, d.Questions()...), func(q *interact.Question[hit]) bool {
				now := !late || delays.IntN(6) == 0
				if now {
					d.answer(q)
				}
				return now
			})
			d.take()
		}
		for _, q := range open {
			d.answer(q)
		}
		return d.settle()
	}
	for seed := range uint64(50) {
		want := play(seed, false)
		if expect(t, play(seed, true), want); strings.Count(want, ",") < 10 {
			t.Errorf("too little happened: %s", want)
		}
	}
}
