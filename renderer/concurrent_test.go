package renderer_test

import (
	"errors"
	"sync"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/reference"
	"github.com/vkpick/vkpick/renderer"
)

func TestConcurrentQueriesOnTwoRenderersGetTheirOwnAnswers(t *testing.T) {
	g := newRig(t)
	g.add("sheet", sheet(12, 1))
	other := sure(g.another())
	defer func() { g.check(other.Close()) }()
	var group sync.WaitGroup
	for i := range 6 {
		r, picker := []*renderer.Renderer{g.Renderer, other}[i%2], sure(reference.New(g.scene, g.told))
		group.Go(func() {
			for _, q := range everyWay(float64(10+13*i), float64(80-11*i), byPrimitive) {
				result, err := r.Select(g.view, q)
				if err == nil {
					err = picker.Answer(g.view, q).Check(hitsOf(result), result.Truncated())
				}
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
}

func TestConcurrentEditsAreSeenWholeOrNotAtAll(t *testing.T) {
	g := newRig(t)
	a := g.add("A", sheet(4, 10))
	var group sync.WaitGroup
	group.Go(func() {
		for i := range 200 {
			succeed(a.SetTransform(mgl64.Translate3D(0, 0, float64(i%2))))
			guest := g.add("guest", sheet(2, 5))
			g.DeviceMemory()
			_, _, err := g.Pick(g.view, renderer.At(1, 1))
			succeed(errors.Join(err, guest.Remove()))
		}
	})
	for _, way := range []option{plain, reuse, through} {
		group.Go(func() {
			for i := range 200 {
				h, _, err := g.Pick(g.view, asking(renderer.At(float64(i%100), 40), way))
				if name, d := h.Path.Name(), float32(h.Distance); err != nil || (name != "guest" || d != 5) && (name != "A" || d != 10 && d != 11) {
					t.Errorf("%s at %g, %v", h.Path, d, err)
				}
			}
		})
	}
	group.Wait()
}

func TestConcurrentWaitersAndACancelAgreeOnTheOutcome(t *testing.T) {
	g := newRig(t)
	g.add("A", fullPanel(1))
	for range 40 {
		p := sure(g.Submit(g.view, renderer.At(50, 40)))
		var results [3]*renderer.Result
		var errs [3]error
		var group sync.WaitGroup
		for i := range results {
			group.Go(func() { results[i], errs[i] = p.Wait(t.Context()) })
		}
		group.Go(p.Cancel)
		group.Wait()
		for i, result := range results {
			if result != results[0] || result == nil && !errors.Is(errs[i], renderer.ErrCancelled) || result != nil && namesOf(result) != "A" {
				t.Fatalf("%v, %v", results, errs)
			}
		}
	}
}

func TestConcurrentCloseEndsEveryCall(t *testing.T) {
	g := newRig(t)
	g.add("A", fullPanel(1))
	var started, group sync.WaitGroup
	for _, q := range everyWay(50, 40)[:6] {
		started.Add(1)
		ready := sync.OnceFunc(started.Done)
		group.Go(func() {
			for {
				h, _, err := g.Pick(g.view, q)
				if ready(); errors.Is(err, renderer.ErrClosed) {
					return
				} else if err != nil || h.Path.Name() != "A" {
					t.Errorf("%v: %s, %v", q, h.Path, err)
					return
				}
			}
		})
	}
	started.Wait()
	g.check(g.Close())
	group.Wait()
}
