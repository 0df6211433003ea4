package renderer_test

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/query"
)

// stall makes the next read of a scene cancel a context, and then take as long as indexing may: until release.
func stall(t *testing.T, s *scene.Scene) (ctx context.Context, release func()) {
	ctx, cancel := context.WithCancel(t.Context())
	st, released := stage.Of(s), make(chan struct{})
	prepare := st.Prepare
	st.Prepare = func() error {
		cancel()
		select {
		case <-released:
		case <-time.After(20 * time.Second):
			t.Error("the call did not return when its context ended")
		}
		return prepare()
	}
	return ctx, func() { close(released) }
}

func TestAContextEndsACallThatIsAtWorkOnTheHost(t *testing.T) {
	whole := renderer.Rect(0, 0, 100, 100)
	selecting := func(q renderer.Query) func(context.Context, *rig) error {
		return func(ctx context.Context, g *rig) error {
			_, err := g.SelectContext(ctx, g.view, q)
			return err
		}
	}
	for name, call := range map[string]func(context.Context, *rig) error{
		"a snap":   selecting(with(renderer.At(5, 5), snapping(renderer.SnapFace))),
		"a hover":  selecting(with(renderer.At(5, 5), reuse)),
		"a region": selecting(with(whole, reuse)),
		"Prepare":  func(ctx context.Context, g *rig) error { return g.Prepare(ctx, renderer.PrepareOptions{}) },
		"Build": func(ctx context.Context, g *rig) error {
			_, err := g.BuildContext(ctx, g.view, whole, new(query.Builder[renderer.Hit]))
			return err
		},
	} {
		g := newRig(t)
		g.add("A", fullPanel(1))
		ctx, release := stall(t, g.scene)
		if err := call(ctx, g); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: %v", name, err)
		}
		release()
		for _, q := range []renderer.Query{renderer.At(5, 5), whole} {
			if got := namesOf(sure(g.Select(g.view, with(q, reuse)))); got != "A" {
				t.Errorf("after %s, %v finds %q", name, q, got)
			}
		}
	}
}

// A watchedLock is a queue's lock that tells of each use.
type watchedLock struct {
	sync.Locker
	used atomic.Pointer[func()]
}

func (l *watchedLock) Lock() {
	l.Locker.Lock()
	if used := l.used.Load(); used != nil {
		(*used)()
	}
}

func TestACallThatHasGivenUpLeavesTheEnginesQueueAndTheQueryAlone(t *testing.T) {
	g := newRig(t)
	g.add("A", sheet(200, 1))
	host := renderer.Host(g.device.Host())
	queue := &watchedLock{Locker: host.QueueLock}
	host.QueueLock = queue
	for delay := 20 * time.Microsecond; delay < 50*time.Millisecond; delay *= 3 {
		r := sure(renderer.New(g.scene, renderer.Options{Host: &host}))
		ctx, cancel := context.WithTimeout(t.Context(), delay)
		q := renderer.Lasso([]mgl64.Vec2{{0, 0}, {90, 5}, {40, 90}})
		result, err := r.SelectContext(ctx, g.view, q)
		cancel()
		queue.used.Store(new(func() { t.Errorf("the queue was used after a call of %v had returned", delay) }))
		clear(q.Region.Points)
		if err == nil && result.Len() != 1 || err != nil && !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("within %v: %d hits, %v", delay, result.Len(), err)
		}
		g.check(r.Close())
		queue.used.Store(nil)
	}
}

func BenchmarkAbandonedOverWholeQuery(b *testing.B) {
	for name, c := range map[string]struct {
		q    renderer.Query
		part scene.Part
	}{
		"snap":        {with(renderer.At(50, 50), snapping(renderer.SnapIntersection)), gridLines(12000, 0.5, 1)},
		"ranked":      {with(renderer.Rect(0, 0, 100, 100), through, byPrimitive, limit(9)), sheet(700, 1)},
		"feature IDs": {with(renderer.Rect(0, 0, 100, 100), through, byFeatureID, limit(1<<20)), distinctWall(512)},
	} {
		b.Run(name, func(b *testing.B) {
			y := newYard(b, c.part)
			whole := func() { sure(y.Select(flatView, c.q)) }
			whole()
			deadline := time.Duration(timed(whole) / 4)
			// Close waits for whatever the call has left at work.
			abandoned := func() float64 {
				r := sure(renderer.New(y.scene, renderer.Options{}))
				sure(r.Select(flatView, c.q))
				ctx, cancel := context.WithTimeout(b.Context(), deadline)
				defer cancel()
				return timed(func() {
					_, _ = r.SelectContext(ctx, flatView, c.q)
					succeed(r.Close())
				})
			}
			report(b, 0.5, abandoned, usual(1, whole))
		})
	}
}

// distinctWall fills flatView with a texture that has another ID in every texel.
func distinctWall(side int) scene.Part {
	wall, ids := fullPanel(9), make([]uint32, side*side)
	for i := range ids {
		ids[i] = uint32(i)
	}
	texture := sure(scene.NewFeatureIDTexture(ids, side, scene.WrapClamp, scene.WrapClamp))
	wall.FeatureIDs = []scene.FeatureIDSet{{Texture: texture, UVs: wall.UVs}}
	return wall
}
