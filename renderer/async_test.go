package renderer_test

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/internal/dev/reference"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// commands returns a command buffer of the engine's own.
func (g *rig) commands() *gpu.Commands {
	c := sure(g.device.NewCommands())
	g.t.Cleanup(c.Destroy)
	return c
}

// holdQueue keeps the queue from running anything more until the function it returns is called.
func (g *rig) holdQueue() (release func()) { return gputest.HoldSubmissions(g.t, g.device.VK) }

// A promise is a pending query, with what the reference said when it was asked.
type promise struct {
	*renderer.Pending
	answer *reference.Answer
}

func (g *rig) promises(ask func(scene.View, renderer.Query) (*renderer.Pending, error), queries ...renderer.Query) (all []promise) {
	g.t.Helper()
	picker := sure(reference.New(g.scene, g.told))
	for _, q := range queries {
		p, err := ask(g.view, q)
		g.check(err)
		all = append(all, promise{p, picker.Answer(g.view, q)})
	}
	return all
}

// collect waits for a promise, which must be kept.
func (g *rig) collect(p promise) *renderer.Result {
	g.t.Helper()
	result, err := p.Wait(g.t.Context())
	g.check(err)
	g.check(p.answer.Check(hitsOf(result), result.Truncated()))
	return result
}

func (g *rig) expectEnd(want error, all ...promise) {
	g.t.Helper()
	for _, p := range all {
		if result, err := p.Poll(); !errors.Is(err, want) || result != nil {
			g.t.Errorf("%v: got %v and %v, want %v", p.answer.Query, result, err, want)
		}
	}
}

func TestALateAnswerIsOfTheSceneAndViewAtSubmission(t *testing.T) {
	g := newRig(t)
	a := g.add("A", panel(40, 40, 60, 60, 3))
	release := g.holdQueue()
	all := g.promises(g.Submit, everyWay(50, 45)...)
	g.view = pannedView(30)
	succeed(a.SetTransform(mgl64.Translate3D(30, 0, 4)))
	succeed(a.SetMesh(sure(a.Spec().Mesh.WithPositions(0, panel(0, 0, 99, 99, 1).Positions))))
	succeed(errors.Join(a.SetName("renamed"), a.SetKey(5)))
	later := g.promises(g.Submit, aperture(50, 45))
	release()
	g.expectAt(hitsOf(g.collect(later[0]))[0], mgl64.Vec3{80.5, 45.5, 5}, 1e-9)
	g.expectAt(hitsOf(g.collect(all[0]))[0], mgl64.Vec3{50.5, 45.5, 3}, 1e-9)
	for _, p := range all {
		if got := namesOf(g.collect(p)); got != "A" {
			t.Errorf("%v: %q", p.answer.Query, got)
		}
	}
}

func TestADeletedObjectIsReportedAsRemoved(t *testing.T) {
	g := newRig(t)
	a := g.add("A", fullPanel(3))
	release := g.holdQueue()
	all := g.promises(g.Submit, everyWay(50, 40)...)
	succeed(a.Remove())
	g.add("C", panel(0, 0, 10, 10, 1), fullPanel(2))
	later := g.promises(g.Submit, everyWay(50, 40)...)
	release()
	for i := range all {
		old, now := hitsOf(g.collect(all[i]))[0].Path, hitsOf(g.collect(later[i]))[0].Path
		if old.Name() != "A" || !old.Removed() || now.Name() != "C" || now.Removed() {
			t.Errorf("%v: %s and then %s", all[i].answer.Query, old, now)
		}
	}
}

func TestSlicesAreNotKeptPastTheCall(t *testing.T) {
	g := newRig(t)
	g.add("sheet", sheet(4, 3))
	points, planes := []mgl64.Vec2{{10, 12}, {60, 13}, {30, 70}}, []mgl64.Vec4{{1, 0, 0, -20}}
	cut := func(q *renderer.Query) { q.Clip, q.ByPrimitive = planes, true }
	all := g.promises(g.Submit, asking(renderer.Batch(points), cut), asking(renderer.Lasso(points), cut, through, limit(3)))
	clear(points)
	planes[0] = mgl64.Vec4{-1, 0, 0, 0}
	for _, p := range all {
		g.collect(p)
	}
}

func TestSubmitAndPollReturnWhileTheQueueIsHeld(t *testing.T) {
	g := newRig(t)
	g.add("A", sheet(3, 1))
	release := g.holdQueue()
	var all []promise
	for i := range 5 {
		g.add(fmt.Sprint("new ", i), sheet(20, 2))
		all = append(all, g.promises(g.Submit, everyWay(45, 40)...)...)
	}
	first := all[0]
	g.expectEnd(renderer.ErrPending, first, all[len(all)/2])

	soon, stop := context.WithTimeout(t.Context(), time.Millisecond)
	defer stop()
	if _, err := first.Wait(soon); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("waiting past the deadline: %v", err)
	}
	g.expectEnd(renderer.ErrPending, first)
	if n := g.collect(g.promises(g.Submit, aperture(-5, -5))[0]).Len(); n != 0 {
		t.Errorf("%d hits outside the view", n)
	}
	release()
	for i := range all {
		g.collect(all[len(all)-1-i])
	}
}

func TestAQueryEndsOnce(t *testing.T) {
	g := newRig(t)
	g.add("A", fullPanel(1))
	release := g.holdQueue()
	all := g.promises(g.Submit, aperture(50, 40), aperture(50, 40))
	cancelled, kept := all[0], all[1]
	cancelled.Cancel()
	cancelled.Cancel()
	g.expectEnd(renderer.ErrCancelled, cancelled)
	if _, err := cancelled.Wait(t.Context()); !errors.Is(err, renderer.ErrCancelled) {
		t.Errorf("waiting for what was cancelled: %v", err)
	}
	release()
	result := g.collect(kept)
	kept.Cancel()
	g.expect("A", aperture(10, 20))
	g.expectEnd(renderer.ErrCancelled, cancelled)
	if again := g.collect(kept); again != result {
		t.Error("a second wait gives another result")
	}
}

func TestAResultOutlivesLaterQueriesAndItsRenderer(t *testing.T) {
	g := newRig(t)
	g.add("sheet", sheet(9, 1))
	all := g.promises(g.Submit, everyWay(33, 44, byPrimitive)...)
	for _, p := range all {
		g.collect(p)
	}
	g.empty()
	g.add("other", sheet(4, 2))
	g.expectAround(70, 20, "other", "other")
	g.check(g.Close())
	for _, p := range all {
		g.collect(p)
	}
}

func TestReuseIsDroppedByAnyChange(t *testing.T) {
	g := newRig(t)
	a, b := g.add("A", panel(40, 40, 60, 60, 1)), g.add("B", fullPanel(9))
	q := asking(aperture(50, 45), reuse)
	for i, step := range []struct {
		change func() error
		want   string
	}{
		{func() error { return nil }, "A"},
		{func() error { g.view = pannedView(20); return nil }, "B"},
		{func() error { return a.SetTransform(mgl64.Translate3D(20, 0, 0)) }, "A"},
		{func() error { return a.SetStatus(scene.HideNode) }, "B"},
		{func() error { return a.SetStatus(scene.Active) }, "A"},
		{func() error { q.Clip = []mgl64.Vec4{{0, 0, 1, -5}}; return nil }, "B"},
		{func() error { q.Clip[0][3] = 0; return nil }, "A"},
		{func() error { q.MinDistance = 5; return nil }, "B"},
		{func() error { q.MinDistance, q.Target = 0, scene.TargetVertex; return nil }, ""},
		{func() error { q.Target = scene.TargetDrawn; return a.SetName("a") }, "a"},
		{func() error { return a.SetMask(2) }, "a"},
		{func() error { q.Mask = 1; return nil }, "B"},
		{func() error { return b.SetMesh(sure(scene.NewMesh(dots(mgl32.Vec3{})))) }, ""},
		{func() error { q.Mask = 0; return nil }, "a"},
		{func() error { g.view = sure(flatCamera.View(scene.Viewport{Width: 60, Height: 200})); return nil }, ""},
	} {
		g.check(step.change())
		first, second := g.run(q), g.run(q)
		if namesOf(first) != step.want || namesOf(second) != step.want || first.Stats().Reused {
			t.Errorf("step %d: %q and then %q, want %q; reused: %t", i, namesOf(first), namesOf(second), step.want, first.Stats().Reused)
		}
		if step.want != "" && !second.Stats().Reused {
			t.Errorf("step %d: nothing was reused", i)
		}
	}
}

func TestAnAnswerThatArrivesAfterAnEditIsNotReused(t *testing.T) {
	g := newRig(t)
	a := g.add("A", fullPanel(1))
	hover := asking(aperture(50, 45), reuse)
	early := g.promises(g.Submit, hover)[0]
	succeed(a.Remove())
	g.add("B", fullPanel(1))
	late := g.promises(g.Submit, hover)[0]
	g.collect(late)
	g.collect(early)
	g.expect("B", hover)
}
