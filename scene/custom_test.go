package scene_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/scene"
)

type pickFunc func(*scene.Traversal)

func (f pickFunc) Pick(t *scene.Traversal, _ scene.Target) error {
	f(t)
	return nil
}

func dot(t *scene.Traversal) {
	t.Reserve(1)
	t.Point(mgl64.Vec3{})
}

// A tracer writes down its calls, and lifts its subtree.
type tracer struct {
	name  string
	trace *[]string
	lift  float64
	err   error
}

func (c *tracer) note(event string) { *c.trace = append(*c.trace, event+c.name) }

func (c *tracer) EnterPick(t *scene.Traversal) {
	c.note("(")
	t.Transform(mgl64.Translate3D(0, c.lift, 0))
}

func (c *tracer) Pick(t *scene.Traversal, _ scene.Target) error {
	c.note(t.Path().Node().Spec().Name + ":")
	dot(t)
	return c.err
}

func (c *tracer) LeavePick(*scene.Traversal) { c.note(")") }

func TestTraversalOrderAndCaching(t *testing.T) {
	var trace []string
	s := scene.New()
	traces := func(want string) {
		t.Helper()
		succeeds(t, s.Update())
		if got := strings.Join(trace, ""); got != strings.Repeat(want, int(scene.TargetAny)+1) {
			t.Errorf("traversed %s; want %s for each target", got, want)
		}
		trace = nil
	}
	outer := &tracer{name: "P", trace: &trace, lift: 1}
	p := must(s.Add(scene.Spec{Name: "p", Custom: outer}))
	group := must(p.Add(scene.Spec{Name: "g", Mesh: square}))
	a := must(group.Add(scene.Spec{Name: "a", Custom: &tracer{name: "A", trace: &trace}}))
	b := must(p.Add(scene.Spec{Name: "b", Custom: &tracer{name: "B", trace: &trace}}))
	traces("(Pp:P(Aa:A)A(Bb:B)B)P")
	succeeds(t, p.SetTransform(mgl64.Translate3D(5, 0, 0)), a.SetKey(1))
	traces("")
	succeeds(t, b.Changed(), a.Changed(), a.Changed())
	traces("(P(Aa:A)A(Bb:B)B)P")

	outer.lift = 2
	succeeds(t, p.SetStatus(scene.HideNode), p.Changed(), b.SetStatus(scene.HideSubtree), b.Changed())
	traces("(P)P")
	near(t, origin(shows(t, s, "/p/g /p/g/a")[0].Transform), mgl64.Vec3{5, 2, 0})
	succeeds(t, p.SetStatus(scene.Active), a.Changed(), a.Remove())
	traces("(Pp:P)P")
}

func TestEmittedMeshesCarryTheirNames(t *testing.T) {
	s, far := scene.New(), mgl64.Vec3{1e9, 0, 0}
	n := must(s.Add(scene.Spec{Name: "n", Custom: pickFunc(func(t *scene.Traversal) {
		t.Reserve(2)
		t.Name(1)
		t.Push(3)
		t.Push(1 << 40)
		t.Reserve(9)
		t.Name(8)
		t.Line(far, far.Add(mgl64.Vec3{0.25, 0, 0}))
		t.Pop()
		t.Pop()
		t.Material(scene.Material{Width: 4})
		t.Triangle(far, far.Add(mgl64.Vec3{0, 1, 0}), far.Add(mgl64.Vec3{0, 0, 1}))
	})}))
	succeeds(t, s.Root().Attach(n))
	objects := shows(t, s, "/n /n[1]")
	m := objects[0].Mesh
	var stacks []string
	for part := range m.Parts() {
		for index := range m.Primitives(part) {
			stacks = append(stacks, fmt.Sprint((*geom.Mesh)(m).NameStack(scene.TargetDrawn, part, geom.Face, index)))
		}
	}
	if !slices.Equal(stacks, []string{"[8 1099511627776 3]", "[1]"}) || m.Bounds().Max[0] != 1e9+0.25 || m.Parts()[1].Material.Width != 4 {
		t.Error(stacks, m.Bounds())
	}
	if objects[1].Mesh != m || placed(t, s)["/n"].Emitted[scene.TargetEdge] != placed(t, s)["/n"].Mesh {
		t.Error("equal emissions are held twice")
	}
}

func TestNameFaultsNameTheNodeAndKeepWhatItHad(t *testing.T) {
	for says, misuse := range map[string]pickFunc{
		"name 2 is not among the 2": func(t *scene.Traversal) { t.Reserve(2); t.Name(2) },
		"name 0 is not among the 0": func(t *scene.Traversal) { t.Reserve(0); t.Point(mgl64.Vec3{}) },
		"name 1 is used with":       func(t *scene.Traversal) { t.Reserve(2); t.Push(1); t.Name(1) },
		"nothing reserved":          func(t *scene.Traversal) { t.Point(mgl64.Vec3{}); t.Pop() },
		"reserved twice":            func(t *scene.Traversal) { t.Reserve(2); t.Push(1); t.Pop(); t.Reserve(2) },
		"-1 names":                  func(t *scene.Traversal) { t.Reserve(-1) },
		"more names are popped":     func(t *scene.Traversal) { t.Push(1); t.Pop(); t.Pop() },
		"only in EnterPick":         func(t *scene.Traversal) { t.Transform(mgl64.Ident4()) },
		"must be finite":            func(t *scene.Traversal) { dot(t); t.Point(mgl64.Vec3{math.NaN()}) },
	} {
		s, emit := scene.New(), pickFunc(dot)
		n := must(s.Add(scene.Spec{Name: "gizmo", Custom: pickFunc(func(t *scene.Traversal) { emit(t) })}))
		before := shows(t, s, "/gizmo")[0].Mesh
		emit = misuse
		succeeds(t, n.Changed())
		fails(t, s.Update(), says, fmt.Sprintf("/gizmo (node %d)", n.ID()))
		if shows(t, s, "/gizmo")[0].Mesh != before {
			t.Errorf("%s: the node lost its mesh", says)
		}
	}
}

func TestCustomNodesOtherFaults(t *testing.T) {
	s, broken := scene.New(), errors.New("no data")
	n := must(s.Add(scene.Spec{Custom: &tracer{trace: new([]string), err: broken}}))
	var kept *scene.Traversal
	must(n.Add(scene.Spec{Name: "child", Custom: pickFunc(func(t *scene.Traversal) { dot(t); kept = t })}))
	if err := s.Update(); !errors.Is(err, broken) {
		t.Error(err)
	}
	kept.Point(mgl64.Vec3{9, 9, 9})
	if box := shows(t, s, "/[0]/child")[0].Mesh.Bounds(); box != (scene.Box{}) {
		t.Error(box)
	}
	fails(t, n.SetMesh(square), "cannot have a Mesh")
	fails(t, errorOf(s.Add(scene.Spec{Custom: pickFunc(dot), Mesh: square})), "cannot have a Mesh")
}
