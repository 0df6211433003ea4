package sight

import (
	"image"
	"sync"
	"sync/atomic"

	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// Clicks is some pixels whose owners the host is to find.
type Clicks struct {
	Search
	Locator resolve.Locator
	// Pixels that are outside the view miss.
	Pixels []image.Point
	// Steps is the budget for the lines and points of each pixel.
	Steps int
	// MustHit leaves a pixel unsettled if it has no hit, as when a radius round it would then have to be searched.
	MustHit bool
}

// Settle returns the hits, found on all cores if they are many. It gives up, and returns nil, at the first pixel that
// the ID pass must decide.
func (q *Clicks) Settle() *resolve.Selection {
	var unsettled atomic.Bool
	hits := q.each(func(c *Clicker, pixel image.Point) *resolve.Item {
		if unsettled.Load() {
			return nil
		}
		hit, settled := c.Click(pixel)
		if !settled || hit == nil && q.MustHit {
			unsettled.Store(true)
		}
		return hit
	})
	if unsettled.Load() || q.Stop.Stopped() {
		return nil
	}
	return hits
}

// Answer is Settle for where there is no device. It returns what the host can see, and the objects that it cannot.
func (q *Clicks) Answer() (hits *resolve.Selection, unseen []stage.Ref) {
	var mu sync.Mutex
	hits = q.each(func(c *Clicker, pixel image.Point) *resolve.Item {
		hit, _ := c.Click(pixel)
		if len(c.Unseen) > 0 {
			mu.Lock()
			defer mu.Unlock()
			unseen, c.Unseen = append(unseen, c.Unseen...), nil
		}
		return hit
	})
	return hits, unseen
}

var clickers = sync.Pool{New: func() any { return new(Clicker) }}

// each makes a selection of what click returns for each pixel in the view.
func (q *Clicks) each(click func(*Clicker, image.Point) *resolve.Item) *resolve.Selection {
	view := q.Aperture.Viewport()
	return resolve.OneForEach(q.Locator, len(q.Pixels), func(lo, hi int, keep func(point int, hit *resolve.Item)) {
		c, _ := clickers.Get().(*Clicker)
		c.start(q)
		defer clickers.Put(c)
		defer c.stop()
		for i := lo; i < hi && !q.Stop.Stopped(); i++ {
			if q.Pixels[i].In(view) {
				keep(i, click(c, q.Pixels[i]))
			}
		}
	})
}
