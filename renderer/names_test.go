package renderer_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

type emitting func(*scene.Traversal, scene.Target)

func (f emitting) Pick(t *scene.Traversal, target scene.Target) error {
	f(t, target)
	return nil
}

// click snaps to what is at the point (x, y) of the world.
func (b *drawingBoard) click(x, y float64, target scene.Target, through bool) (renderer.Hit, bool) {
	b.Helper()
	q := renderer.At(x, 200-y)
	q.Target, q.Through, q.Radius, q.Rank, q.ByPrimitive = target, through, 2, renderer.RankSnap, true
	hit, found, err := b.Pick(b.view, q)
	b.check(err)
	return hit, found
}

func (b *drawingBoard) names(x, y float64, target scene.Target, want ...uint64) {
	b.Helper()
	if hit, _ := b.click(x, y, target, false); !slices.Equal(hit.Names(), want) {
		b.Errorf("(%g, %g) under %s has the names %v, want %v", x, y, target, hit.Names(), want)
	}
}

func TestA1NameStack(t *testing.T) {
	b := newDrawingBoard(t)
	pushed := uint64(3)
	custom := emitting(func(t *scene.Traversal, _ scene.Target) {
		t.Reserve(2)
		t.Push(pushed)
		t.Reserve(2)
		t.Name(1)
		t.Triangle(mgl64.Vec3{0, 0, 0}, mgl64.Vec3{90, 0, 0}, mgl64.Vec3{0, 90, 0})
		t.Pop()
	})
	n := b.add(scene.Spec{Custom: custom})
	b.names(20, 20, scene.TargetFace, 1, 3, n.ID())
	before, _ := b.click(20, 20, scene.TargetDrawn, false)
	pushed = 4
	b.names(20, 20, scene.TargetFace, 1, 3, n.ID())
	b.check(n.Changed())
	b.names(20, 20, scene.TargetFace, 1, 4, n.ID())
	if names := before.Names(); names[1] != 3 || b.scene.Node(names[2]) != n {
		t.Error(names)
	}
}

func TestA2ASquareHasElevenNames(t *testing.T) {
	b := newDrawingBoard(t)
	id := b.add(scene.Spec{Mesh: b.mesh(b.card(100.5, 0, 40.5))}).ID()
	b.names(80, 120, scene.TargetAny, 1, id)
	b.names(100, 59.5, scene.TargetAny, 2, id)
	b.names(60, 59.5, scene.TargetAny, 7, id)
	b.names(60, 140.5, scene.TargetAny, 10, id)
	if got := b.named(scene.TargetAny); len(got) != 11 {
		t.Error(got)
	}
}

// named returns the distinct names that are visible in the window.
func (b *drawingBoard) named(target scene.Target) (names []string) {
	q := renderer.Rect(0, 0, 200, 200)
	q.Target, q.ByPrimitive = target, true
	result, err := b.Select(b.view, q)
	b.check(err)
	for _, stack := range result.Named() {
		names = append(names, fmt.Sprint(stack[:len(stack)-1]))
	}
	slices.Sort(names)
	return names
}

func TestA3ACustomNodeChoosesItsOffsets(t *testing.T) {
	b := newDrawingBoard(t)
	corners := []mgl64.Vec3{{20.5, 20.5, 0}, {80.5, 20.5, 0}, {80.5, 80.5, 0}, {20.5, 80.5, 0}}
	id := b.add(scene.Spec{Custom: emitting(func(t *scene.Traversal, target scene.Target) {
		offset := 0
		if target == scene.TargetAny {
			offset = len(corners)
		}
		t.Reserve(offset + len(corners))
		for i, c := range corners {
			if target == scene.TargetAny || target == scene.TargetVertex {
				t.Name(i)
				t.Point(c)
			}
			if target == scene.TargetAny || target == scene.TargetEdge {
				t.Name(offset + i)
				t.Line(c, corners[(i+1)%4])
			}
		}
	})}).ID()
	b.names(20.5, 80.5, scene.TargetAny, 3, id)
	b.names(50, 20.5, scene.TargetAny, 4, id)
	b.names(50, 20.5, scene.TargetEdge, 0, id)
	b.names(50, 20.5, scene.TargetFace)
}

func TestARegionGivesEachNameOnce(t *testing.T) {
	b := newDrawingBoard(t)
	b.add(scene.Spec{Custom: emitting(func(t *scene.Traversal, _ scene.Target) {
		t.Reserve(2)
		for name := range 2 {
			y := 50.5 + 50*float64(name)
			t.Name(name)
			t.Line(mgl64.Vec3{10, y, 0}, mgl64.Vec3{60, y, 0})
			t.Triangle(mgl64.Vec3{60, y - 9, 0}, mgl64.Vec3{80, y, 0}, mgl64.Vec3{60, y + 9, 0})
		}
	})})
	if got := b.named(scene.TargetDrawn); !slices.Equal(got, []string{"[0]", "[1]"}) {
		t.Error(got)
	}
}

func TestA4ARearCorner(t *testing.T) {
	b := newDrawingBoard(t)
	// The cube is sheared, so that the view sees its corner 0, at the rear, through its front.
	rear, front := b.card(120.5, -30, 30).Positions, b.card(100.5, 30, 30).Positions
	for i := range rear {
		rear[i] = rear[i].Add(mgl32.Vec3{0, 20.5, 0})
	}
	b.add(scene.Spec{Mesh: b.mesh(scene.Part{
		Shape: scene.Polygons, Positions: append(rear, front...), Corners: []uint32{4, 4, 4, 4, 4, 4},
		Indices: []uint32{0, 3, 2, 1, 4, 5, 6, 7, 0, 1, 5, 4, 1, 2, 6, 5, 2, 3, 7, 6, 3, 0, 4, 7},
	})})
	for _, c := range []struct {
		target  scene.Target
		through bool
		want    string
	}{{scene.TargetVertex, true, "vertex 0"}, {scene.TargetVertex, false, ""}, {scene.TargetFace, false, "face 1"}, {scene.TargetCell, false, ""}} {
		hit, found := b.click(90.5, 90.5, c.target, c.through)
		if found != (c.want != "") || found && fmt.Sprint(hit.Kind, " ", hit.Index) != c.want {
			t.Errorf("%s, through %t: %t, %s %d; want %q", c.target, c.through, found, hit.Kind, hit.Index, c.want)
		}
	}
}

func TestA5Status(t *testing.T) {
	b := newDrawingBoard(t)
	b.add(scene.Spec{Name: "Z", Mesh: b.mesh(b.card(50, 0, 9))})
	p := b.add(scene.Spec{Name: "P", Mesh: b.mesh(b.card(50, 0, 9)), Transform: mgl64.Translate3D(0, 0, 20)})
	_, err := p.Add(scene.Spec{Name: "C", Mesh: b.mesh(b.card(50, -10, 9))})
	b.check(err)
	for _, c := range []struct {
		status     scene.Status
		unpickable bool
		want       string
	}{{scene.Active, false, "P"}, {scene.HideChildren, false, "P"}, {scene.HideNode, false, "C"}, {scene.Active, true, "C"}, {scene.HideSubtree, false, "Z"}} {
		b.check(p.SetStatus(c.status), p.SetUnpickable(c.unpickable))
		if hit, _ := b.click(50, 100, scene.TargetDrawn, false); hit.Path.Name() != c.want {
			t.Errorf("%+v: %s", c, hit.Path)
		}
	}
}
