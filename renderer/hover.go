package renderer

import (
	"image"
	"sync"

	"github.com/vkpick/vkpick/internal/host/aperture"
	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/reuse"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/runner"
	"github.com/vkpick/vkpick/scene"
)

// hoverPixels is the most answers that a view keeps, at about a kilobyte each. When it has more, it starts again.
const hoverPixels = 1 << 14

// A hoverCache serves an At with Reuse. It keeps each answer that needed the device, for when the cursor is at that
// pixel again.
type hoverCache struct {
	stage *stage.Stage

	mu    sync.Mutex // guards views, and all that they keep
	views reuse.Cache[hoverSettings, hoverView]
}

// A hoverView is the answers in one version of the scene, seen in one way.
type hoverView map[image.Point]*Result

// hoverSettings are all that an answer depends on, beside the scene, the lens and the pixel.
type hoverSettings struct {
	filter Filter
	radius float64
	rank   Rank
	naming resolve.Naming
}

type (
	hoverKey   = reuse.Key[hoverSettings]
	hoverEntry = reuse.Entry[hoverSettings, hoverView]
)

// Same implements reuse.Settings.
func (s hoverSettings) Same(t hoverSettings) bool {
	return s.are(&t.filter, t.radius, t.rank, t.naming)
}

func (s *hoverSettings) are(filter *Filter, radius float64, rank Rank, naming resolve.Naming) bool {
	return s.radius == radius && s.rank == rank && s.naming == naming && pick.SameFilter(&s.filter, filter)
}

// clicks reports whether a query is a visible At that does not snap.
func clicks(q *Query) bool { return q.Region.Shape == ShapeAt && !q.Through && len(q.Snap) == 0 }

// recall returns the kept answer to a checked query, or nil.
func (c *hoverCache) recall(v scene.View, q *Query) (kept *Result) {
	if !q.Reuse || !clicks(q) {
		return nil
	}
	lens := stage.View(v).Lens()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.views.Find(c.stage.Version(), lens, func(e *hoverEntry) bool {
		if e.Settings.are(&q.Filter, q.Radius, q.Rank, resolve.NamingOf(q)) {
			kept = e.Kept[aperture.PixelAt(lens, q.Region.Point[0], q.Region.Point[1])]
		}
		return kept != nil
	})
	return kept
}

// reader returns what makes the result of a checked query that is about to be asked, and keeps it if that is wanted.
func (c *hoverCache) reader(v scene.View, q *Query) func(*runner.Job) *Result {
	if !q.Reuse || !clicks(q) {
		return resultOf
	}
	// The version is taken before the scene is read, so an edit in between can only waste the answer.
	key := hoverKey{Version: c.stage.Version(), Lens: stage.View(v).Lens()}
	key.Settings = hoverSettings{pick.Frozen(&q.Filter), q.Radius, q.Rank, resolve.NamingOf(q)}
	return func(j *runner.Job) *Result {
		result := resultOf(j)
		if !j.Settled() && !j.Borrows() {
			c.keep(&key, j.Points[0], &Result{selection: result.selection, stats: Stats{Reused: true}})
		}
		return result
	}
}

func (c *hoverCache) keep(key *hoverKey, pixel image.Point, answer *Result) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.views.Drop(func(e *hoverEntry) bool { return e.Version < key.Version || len(e.Kept) >= hoverPixels })
	view := c.views.Peek(key)
	if view == nil {
		view, _ = c.views.Add(key, nil)
		*view = hoverView{}
	}
	(*view)[pixel] = answer
}

func (c *hoverCache) clear() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.views = reuse.Cache[hoverSettings, hoverView]{}
}
