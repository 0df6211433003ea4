package renderer_test

import (
	"errors"
	"fmt"
	"image/color"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/steptest"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
	list "github.com/vkpick/vkpick/scene/displaylist"
)

// A drawingBoard looks down z from 100 at a square of 200 units, with a pixel for each: the
// point (x, y) of the world is at (x, 200-y) in the window.
type drawingBoard struct {
	*testing.T
	*renderer.Renderer
	scene *scene.Scene
	view  scene.View
}

func newDrawingBoard(t *testing.T) *drawingBoard {
	b := &drawingBoard{T: t, scene: scene.New()}
	camera := scene.Camera{Eye: mgl64.Vec3{100, 100, 100}, Target: mgl64.Vec3{100, 100, 0}, Ortho: 200, Far: 200}
	var errs [2]error
	b.view, errs[0] = camera.View(scene.Viewport{Width: 200, Height: 200})
	device, pipelines := steptest.Device(t, gpu.Profile{})
	b.Renderer, errs[1] = renderer.NewOn(b.scene, device, pipelines, renderer.Options{})
	b.check(errs[:]...)
	t.Cleanup(func() { b.check(b.Close()) })
	return b
}

func (b *drawingBoard) check(errs ...error) {
	b.Helper()
	if err := errors.Join(errs...); err != nil {
		b.Fatal(err)
	}
}

// card returns a square of two triangles round (x, 100, z).
func (b *drawingBoard) card(x, z, half float32) scene.Part {
	return scene.Part{
		Positions: []mgl32.Vec3{{x - half, 100 - half, z}, {x + half, 100 - half, z}, {x + half, 100 + half, z}, {x - half, 100 + half, z}},
		Indices:   []uint32{0, 1, 2, 0, 2, 3},
	}
}

func (b *drawingBoard) mesh(parts ...scene.Part) *scene.Mesh {
	m, err := scene.NewMesh(parts...)
	b.check(err)
	return m
}

func (b *drawingBoard) add(spec scene.Spec) *scene.Node {
	n, err := b.scene.Add(spec)
	b.check(err)
	return n
}

func (b *drawingBoard) primitive(name string, x, z float32) list.Element {
	return list.Primitive(name, b.mesh(b.card(x, z, 5)))
}

// show makes segments 1, 2 and so on, and shows the first. Earlier displays stay in the scene.
func (b *drawingBoard) show(segments ...[]list.Element) (*list.Network, *list.Display) {
	n := new(list.Network)
	for i, elements := range segments {
		b.check(n.Segment(i + 1).Append(elements...))
	}
	d, err := n.Show(b.scene, 1)
	b.check(err)
	return n, d
}

// between is an aperture on the middle row.
func between(x0, x1 float64, mode renderer.PickMode) renderer.SegmentQuery {
	return renderer.SegmentQuery{Min: mgl64.Vec2{x0, 99}, Max: mgl64.Vec2{x1, 101}, Mode: mode}
}

// picks checks a pick path. A miss is "".
func (b *drawingBoard) picks(d *list.Display, q renderer.SegmentQuery, want string) {
	b.Helper()
	hit, found, err := b.PickSegment(b.view, d, q)
	got := strings.NewReplacer("[", "", "]", "", " ", "").Replace(fmt.Sprint(hit.Rows))
	if err != nil || got != want || found != (want != "") || hit.Depth() != strings.Count(want, "(") {
		b.Errorf("%v to %v in mode %d picks %q, %t, %v; want %q", q.Min, q.Max, q.Mode, got, found, err, want)
	}
}

func TestS1LabelsAndOffsets(t *testing.T) {
	b, colour := newDrawingBoard(t), list.Color(color.NRGBA{R: 255, A: 255})
	_, d := b.show([]list.Element{
		colour, b.primitive("A", 20, 0), list.Label(10), b.primitive("B", 40, 0), colour, b.primitive("C", 60, 0),
		list.Label(20), list.Label(30), b.primitive("D", 80, 0),
	})
	for x, want := range map[float64]string{20: "(1,0,2)", 40: "(1,10,1)", 60: "(1,10,3)", 80: "(1,30,1)", 100: ""} {
		b.picks(d, between(x-1, x+1, renderer.PickFirst), want)
	}
}

func TestS2CallsAndTraversalOrder(t *testing.T) {
	const left, right = "(1,5,2)(2,0,1)", "(1,5,5)(2,0,1)"
	b := newDrawingBoard(t)
	for z, nearest := range map[float64]string{9: left, -9: right} {
		_, d := b.show([]list.Element{
			list.Label(5), list.Push(mgl64.Translate3D(-10, 0, z)), list.Call(2), list.Pop(),
			list.Push(mgl64.Translate3D(10, 0, -z)), list.Execute(2), list.Pop(), b.primitive("Q", 150, 0),
		}, []list.Element{b.primitive("P", 50, 0), list.Label(7)})
		b.picks(d, between(39, 41, renderer.PickFirst), left)
		b.picks(d, between(59, 61, renderer.PickFirst), right)
		b.picks(d, between(149, 151, renderer.PickFirst), "(1,5,7)")
		b.picks(d, between(30, 70, renderer.PickFirst), left)
		b.picks(d, between(30, 70, renderer.PickLast), right)
		b.picks(d, between(30, 70, renderer.PickNearest), nearest)
		b.picks(d, between(30, 69.8, renderer.PickClosest), left)
		b.picks(d, between(30.2, 70, renderer.PickClosest), right)
		b.picks(d, between(30, 70, renderer.PickClosest), nearest)
	}
}

func TestS3NameSetsAndFilters(t *testing.T) {
	b := newDrawingBoard(t)
	for _, c := range []struct {
		x              list.Element
		sense0, sense1 string
	}{{list.Call(2), "", "(1,0,2)"}, {list.Execute(2), "(1,0,2)", "(1,0,1)(2,0,2)"}} {
		n, d := b.show([]list.Element{c.x, b.primitive("A", 50, 0)}, []list.Element{list.AddNames(3), b.primitive("B", 50, 5)})
		d.SetPickFilter(list.Filter{Include: []int{3}})
		b.picks(d, between(49, 51, renderer.PickFirst), c.sense0)
		d.SetPickFilter(list.Filter{Include: []int{3}, Only: true})
		b.picks(d, between(49, 51, renderer.PickLast), c.sense1)

		d.SetPickFilter(list.Filter{})
		b.check(n.Segment(2).Append(list.Push(mgl64.Translate3D(30, 0, 0))))
		b.picks(d, between(79, 81, renderer.PickFirst), "(1,0,2)")
	}
}

func TestS4PruneAndCull(t *testing.T) {
	b := newDrawingBoard(t)
	extent := func(x, width, height float64) list.Element {
		return list.Extent(scene.Box{Min: mgl64.Vec3{x, 10, 0}, Max: mgl64.Vec3{x + width, 10 + height, 0}})
	}
	n, d := b.show([]list.Element{
		list.CullSize(100), {}, list.CondReturn(list.Prune, true), list.CondExecute(list.Cull, true, 2),
		list.CondReturn(list.Cull, true), b.primitive("Fine", 50, 0),
	}, []list.Element{b.primitive("Coarse", 50, 0)})
	for _, c := range []struct {
		extent list.Element
		want   string
	}{{extent(120, 30, 40), "(1,0,4)(2,0,1)"}, {extent(20, 90, 120), "(1,0,6)"}, {extent(201, 30, 40), ""}, {extent(20, 60, 80), "(1,0,6)"}} {
		b.check(n.Segment(1).Replace(2, c.extent))
		b.picks(d, between(49, 51, renderer.PickFirst), c.want)
		b.picks(d, between(48, 50, renderer.PickLast), c.want)
	}
}

func TestS5PickControl(t *testing.T) {
	b := newDrawingBoard(t)
	for action, want := range map[list.PickAction]string{list.PickContinue: "(1,0,1)(2,0,2)", list.PickReturn: "(1,0,2)", list.PickAbort: ""} {
		_, d := b.show([]list.Element{list.Call(2), b.primitive("A", 50, 0)}, []list.Element{list.PickControl(action), b.primitive("B", 50, 0)})
		b.picks(d, between(49, 51, renderer.PickFirst), want)
		objects, err := b.scene.AppendObjects(nil)
		if b.check(err, d.Close()); len(objects) != 2 {
			t.Errorf("action %d draws %v", action, objects)
		}
	}
}

func TestAnApertureFindsTheHiddenAndTheTinyInItsDepthRange(t *testing.T) {
	b := newDrawingBoard(t)
	_, d := b.show([]list.Element{b.primitive("lid", 50, 20), list.Primitive("speck", b.mesh(b.card(50, 10, 0.01))), b.primitive("floor", 50, 0)})
	q := between(49, 51, renderer.PickFirst)
	q.MinDistance, q.MaxDistance = 85, 95
	b.picks(d, q, "(1,0,2)")

	var offered []string
	q = between(49, 51, renderer.PickFirst)
	for calls, want := range map[string]string{"lid": "(1,0,1)", "lid speck floor": "(1,0,2)"} {
		offered, q.Callback = nil, func(h renderer.SegmentHit) (accept, stop bool) {
			offered = append(offered, h.Path.Name())
			return h.Path.Name() != "floor", strings.HasSuffix(calls, h.Path.Name())
		}
		if b.picks(d, q, want); strings.Join(offered, " ") != calls {
			t.Error(offered)
		}
	}
}

func TestBadSegmentPicksAreErrors(t *testing.T) {
	b := newDrawingBoard(t)
	n, d := b.show([]list.Element{b.primitive("A", 50, 0)})
	foreign, err := n.Show(scene.New(), 1)
	b.check(err)
	for _, d := range []*list.Display{nil, foreign, d} {
		q := between(49, 51, renderer.PickFirst)
		if d != nil && d != foreign {
			q.Mode = 9
		}
		if _, _, err := b.PickSegment(b.view, d, q); !errors.Is(err, renderer.ErrInvalidQuery) {
			t.Error(err)
		}
	}
	b.check(n.Segment(1).Remove())
	if _, _, err := b.PickSegment(b.view, d, between(49, 51, renderer.PickFirst)); !errors.Is(err, list.ErrNoSegment) {
		t.Error(err)
	}
}
