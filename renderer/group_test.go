package renderer_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/interact"
	"github.com/vkpick/vkpick/internal/dev/reference"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

func byGroup(q *renderer.Query) { q.ByGroup, q.ByPrimitive = true, false }

// addGroup adds a group with a child for each part, named a, b and so on.
func addGroup(parent *scene.Node, name string, key uint64, parts ...scene.Part) *scene.Node {
	group := sure(parent.Add(scene.Spec{Name: name, Identity: name, Key: key}))
	for i, p := range parts {
		sure(group.Add(scene.Spec{Name: string(rune('a' + i)), Mesh: sure(scene.NewMesh(p))}))
	}
	return group
}

func groupsOf(r *renderer.Result) string {
	var all []string
	for _, h := range hitsOf(r) {
		all = append(all, fmt.Sprintf("%v key %d pixels %d", h.Path, h.Key, h.Pixels))
	}
	return strings.Join(all, ", ")
}

func TestAGroupIsOneHitWithThePixelsOfItsMembers(t *testing.T) {
	g := newRig(t)
	door := addGroup(g.scene.Root(), "door", 7, panel(10, 10, 20, 20, 9))
	g.add("wall", panel(50, 50, 55, 55, 6))
	addGroup(door, "handle", 8, panel(70, 70, 72, 72, 7))
	sure(door.Add(scene.Spec{Name: "leaf", Mesh: sure(scene.NewMesh(panel(20, 10, 30, 20, 5)))}))
	all := renderer.Rect(0, 0, 100, 100)
	for want, q := range map[string]renderer.Query{
		"/door key 7 pixels 200, /wall key 0 pixels 25, /door/handle key 8 pixels 4": all,
		"/door key 7 pixels 200, /wall key 0 pixels 25":                              asking(all, limit(2)),
		"/door key 7 pixels 0": asking(renderer.At(20, 15), through, radius(3)),
	} {
		if got := groupsOf(g.run(q, byGroup)); got != want {
			t.Errorf("%v: got %s, want %s", q, got, want)
		}
	}
	click := g.run(renderer.At(25, 15), byGroup)
	hit, _ := click.First()
	if item := (scene.Item{Path: door.Paths()[0]}); hit.Item() != item || hit.Member.Name() != "leaf" || !click.Set().Has(item) {
		t.Errorf("a click gives %v by way of %v", hit.Item(), hit.Member)
	}
	if _, err := g.Select(g.view, asking(all, byGroup, byPrimitive)); !errors.Is(err, renderer.ErrInvalidQuery) {
		t.Errorf("by group and by primitive gives %v", err)
	}
}

func TestAWindowTakesOnlyWholeGroups(t *testing.T) {
	g := newRig(t)
	inside := func(z float32) scene.Part { return panel(20+z, 20, 21+z, 30, z) }
	root := g.scene.Root()
	addGroup(root, "whole", 0, inside(1), inside(2), panel(21, 20, 22, 30, 50))
	addGroup(root, "across", 0, inside(3), panel(50, 40, 70, 50, 5))
	addGroup(root, "beside", 0, inside(4), panel(70, 70, 80, 80, 5))
	addGroup(root, "offscreen", 0, inside(5), wire(mgl32.Vec3{500, 0, 5}, mgl32.Vec3{510, 0, 5}))
	succeed(addGroup(root, "hidden", 0, inside(6), panel(70, 70, 80, 80, 5)).Children()[1].SetStatus(scene.HideNode))
	addGroup(root, "cut", 0, inside(7), panel(70, 70, 80, 80, 200))
	copies := addGroup(root, "copies", 0, inside(8)).Children()[0]
	succeed(copies.SetInstances([]mgl64.Mat4{{}, mgl64.Translate3D(0, 900, 0)}))
	cutFar := clipped(mgl64.Vec4{0, 0, -1, 100})
	expect := func(want string) {
		t.Helper()
		for _, mode := range []option{plain, through, subpixel, limit(9)} {
			g.expect(want, renderer.Rect(10, 10, 60, 60), byGroup, window, cutFar, mode)
		}
		box := asking(renderer.Box(mgl64.Vec3{10, 10, 0}, mgl64.Vec3{60, 60, 300}), byGroup, window, cutFar)
		if got := namesOf(sure(renderer.World{Scene: g.scene}.Select(box))); got != want {
			t.Errorf("a box takes %q, want %q", got, want)
		}
	}
	expect("cut hidden whole")
	succeed(copies.SetInstance(1, mgl64.Translate3D(0, 9, 0)))
	succeed(sure(g.scene.Lookup("/beside/b")).Node().Remove())
	succeed(sure(g.scene.Lookup("/offscreen/b")).Node().SetIdentity("its own"))
	addGroup(sure(g.scene.Lookup("/whole")).Node(), "", 0, panel(-50, 0, -40, 10, 5))
	expect("beside copies cut hidden offscreen")
}

func TestAHitNamesItsGroupAsItWasWhenAsked(t *testing.T) {
	g := newRig(t)
	door := addGroup(g.scene.Root(), "door", 7, panel(10, 10, 20, 20, 5), panel(20, 10, 30, 20, 5))
	q := asking(renderer.Rect(0, 0, 50, 50), byGroup, window)
	earlier := sure(g.Submit(g.view, q))
	succeed(errors.Join(door.SetName("gate"), door.SetKey(9)))
	later := sure(g.Submit(g.view, q))
	succeed(door.SetIdentity(""))
	got := groupsOf(sure(earlier.Wait(t.Context()))) + "; " + groupsOf(sure(later.Wait(t.Context())))
	if want := "/door key 7 pixels 200; /gate key 9 pixels 200"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	g.expect("a b", q)
}

func TestThePointerGoesByGroupIfItsAnswersDo(t *testing.T) {
	g := newRig(t)
	addGroup(g.scene.Root(), "door", 0, panel(0, 0, 50, 50, 5), panel(50, 0, 100, 50, 5), panel(50, 0, 100, 50, 6))
	addGroup(g.scene.Root(), "wall", 0, fullPanel(9))
	pointer := interact.Pointer[renderer.Hit]{DoubleClick: -1}
	click := func() {
		pointer.Press(interact.Left, interact.Modifiers{}, time.Time{})
		pointer.Release(interact.Left)
	}
	var events []string
	for _, input := range []func(){func() { pointer.Move(20, 20) }, func() { pointer.Move(70, 20) }, click, click} {
		input()
		for _, question := range pointer.Questions() {
			q := renderer.At(question.At.Elem())
			q.Through, q.Reuse, q.ByGroup = question.Through, question.Hover, true
			question.Answer(g.run(q).Hits())
		}
		for e := range pointer.Events() {
			if e.Kind != interact.Hover {
				events = append(events, fmt.Sprint(e.Kind, " ", e.Hit.Item()))
			}
		}
	}
	if got, want := strings.Join(events, ", "), "Enter /door, Click /door, Click /wall"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// addGroups makes groups of some nodes, and adds groups of small things, a few of which stray far from the rest.
func (d *dice) addGroups() {
	for _, n := range d.nodes {
		succeed(n.SetIdentity(anyOf(d, "", "large")))
	}
	small := mgl64.Scale3D(0.15, 0.15, 0.15)
	for range 12 {
		group := sure(d.top.Add(scene.Spec{Name: "group", Identity: "small", Key: d.Uint64(), Transform: d.placement(2.5)}))
		for range 2 + d.IntN(2) {
			spec := scene.Spec{Mesh: d.mesh(), Transform: d.placement(anyOf(d, 0.3, 0.3, 0.3, 2, 20)).Mul4(small)}
			spec.Mask, spec.Unclipped = anyOf[uint64](d, 0, 0, 1, 2), d.oneIn(6)
			if d.oneIn(5) {
				spec.Instances = d.instances()
			}
			d.nodes = append(d.nodes, sure(group.Add(spec)))
		}
	}
}

func TestRandomGroupsAgreeWithTheReference(t *testing.T) {
	newRig(t).playRandomScenes((*seedCount+1)/2, func(seed uint64) *dice {
		return &dice{Rand: rand.New(rand.NewPCG(seed, 60)), groups: true, editor: seed%2 == 1, cad: seed%4 == 2}
	})
}

func TestRandomGroupsInTheWorldAgreeWithBruteForce(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seedCount; seed++ {
		d := &dice{Rand: rand.New(rand.NewPCG(seed, 61)), groups: true, editor: seed%3 == 1, cad: seed%3 == 2}
		d.shift = mgl32.Vec2{0.00314, 0.00173}
		w, told := worldOf(), reference.Options{Masks: map[scene.Path]uint64{}}
		d.fill(w.Scene)
		for what := scene.TargetDrawn; what <= scene.TargetAny; what++ {
			w.View = d.view()
			told.View = w.View
			queries := d.worldQueries(what)
			for i := range queries {
				byGroup(&queries[i])
			}
			checkWorld(t, fmt.Sprint("-seed ", seed), w, told, queries)
			_ = d.edit(told.Masks) // a refused edit changes nothing
		}
	}
}

// BenchmarkCliffOfGroups compares a window by group with one by object, on 100,000 crates in groups of four.
func BenchmarkCliffOfGroups(b *testing.B) {
	y, mesh := newYard(b), sure(scene.NewMesh(crate))
	for first := 0; first < yardCrates; first += 4 {
		group := sure(y.scene.Add(scene.Spec{Identity: fmt.Sprint(first)}))
		for i := range 4 {
			sure(group.Add(scene.Spec{Mesh: mesh, Transform: mgl64.Translate3D(placeOf(first + i).Elem())}))
		}
	}
	for name, side := range map[string]float64{"small": 64, "large": 1000} {
		selecting := func(unit option) func() float64 {
			q := asking(renderer.Rect(400, 40, 400+side, 40+side), window, through, unit)
			return usual(3, func() { sure(y.Select(y.view, q)) })
		}
		b.Run(name, func(b *testing.B) { report(b, 3, selecting(byGroup), selecting(plain)) })
	}
}
