package sight

import (
	"sync"

	"github.com/vkpick/vkpick/internal/host/aperture"
	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A Look is a visible At or Batch that is asked of the host alone, with no plan for a device round it.
type Look struct {
	Clicks

	aperture aperture.Aperture
	filter   stage.Filter
	clicker  Clicker // of First
}

var looks = sync.Pool{New: func() any { return new(Look) }}

// hostPrecision only sizes the margins within which lines and points are looked for.
var hostPrecision = aperture.Precision{SubPixelBits: 8}

// NewLook starts a checked query, on a stage that is between Read and Done. Close it when done.
func NewLook(q *pick.Query, st *stage.Stage, lens *spatial.Lens, steps int) *Look {
	l, _ := looks.Get().(*Look)
	l.aperture.Set(lens, &q.Filter, hostPrecision)
	l.filter = stage.FilterOf(q)
	l.filter.Scope = st.Scope(pick.SetsOf(&q.Filter))
	if q.Caps {
		l.filter.Section = st.Section(new(stage.PlanesOf(q.Clip)))
	}
	l.Stage, l.Aperture, l.Filter = st, &l.aperture, &l.filter
	l.Locator.Set(&l.aperture, l.filter.Target, resolve.NamingOf(q))
	l.Pixels, l.Steps = aperture.AppendPixels(l.Pixels[:0], lens, &q.Region), steps
	return l
}

// First is Clicker.Click for an At. It does not allocate.
func (l *Look) First() (hit *resolve.Item, settled bool) {
	if l.Pixels[0] == aperture.Outside {
		return nil, true
	}
	l.clicker.start(&l.Clicks)
	return l.clicker.Click(l.Pixels[0])
}

// Close lets go of the scene, and of what First has returned.
func (l *Look) Close() {
	l.clicker.stop()
	l.Stage, l.filter = nil, stage.Filter{}
	looks.Put(l)
}
