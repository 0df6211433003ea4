package reference

import (
	"fmt"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// An Answer holds what a query must and may select.
type Answer struct {
	*search

	points []*Answer // of Batch

	candidates []candidate // of a visible At
	mustHit    bool
	snapPoints map[renderer.Snap][]snapPoint // of a snap

	units  map[element]*expectation // of other queries
	pixels count
}

// An expectation is what must or may hold for one object or element that may be selected.
type expectation struct {
	selected   verdict
	pixels     count
	distance   minimum
	candidates []candidate // of a through At
}

// A count is known to lie between two numbers.
type count struct{ least, most int }

func (c *count) add(v verdict) {
	if v == yes {
		c.least++
	}
	if v != no {
		c.most++
	}
}

func (c count) String() string { return fmt.Sprintf("%d to %d", c.least, c.most) }

func (c count) holds(n int) bool { return c.least <= n && n <= c.most }

// Answer works out the answer to a query. A visible query costs memory for every pixel of its
// bounding rectangle.
func (p *Picker) Answer(v scene.View, q renderer.Query) *Answer {
	a := &Answer{search: p.search(v, q), units: map[element]*expectation{}}
	switch {
	case a.is(renderer.ShapeBatch):
		for _, point := range q.Region.Points {
			one := q
			one.Region = renderer.At(point.Elem()).Region
			a.points = append(a.points, p.Answer(v, one))
		}
	case a.region.empty:
	case len(q.Snap) > 0:
		a.findSnapPoints()
	case a.is(renderer.ShapeAt) && q.Through:
		a.pickThrough()
	case a.is(renderer.ShapeAt):
		a.pickVisible()
	case q.Through:
		a.selectThrough()
	default:
		a.selectVisible()
	}
	if q.Window && q.ByGroup {
		a.keepWindowOfGroups()
	} else if q.Window {
		a.keepWindow()
	}
	return a
}

func (a *Answer) expect(unit element, selected verdict) *expectation {
	e := a.units[unit]
	if e == nil {
		e = &expectation{distance: noMinimum}
		a.units[unit] = e
	}
	e.selected = max(e.selected, selected)
	return e
}

// addDistance includes a piece in the nearest distance, by which Limit orders hits.
func (e *expectation) addDistance(p *piece, counts verdict) {
	nearest, _ := p.distancesInBounds()
	if len(p.s.crop(p.inner, p.s.region.bounds.grown(-p.s.band))) == 0 {
		counts = min(counts, maybe)
	}
	e.distance.add(nearest, counts)
}

// Count returns how many hits are certain, and how many more are possible within the band. The hit of a visible At is
// certain if it can be only one element.
func (a *Answer) Count() (sure, open int) {
	var c count
	for _, e := range a.units {
		c.add(e.selected)
	}
	if len(a.candidates) > 0 {
		v := decide(a.mustHit, true)
		for i := range a.candidates {
			v = min(v, decide(a.candidates[i].element == a.candidates[0].element, true))
		}
		c.add(v)
	}
	for _, kind := range a.Snap {
		v := a.anyEligible(kind)
		c.add(v)
		if v != no {
			break
		}
	}
	sure, open = c.least, c.most-c.least
	for _, point := range a.points {
		s, o := point.Count()
		sure, open = sure+s, open+o
	}
	return sure, open
}

func (e element) String() string {
	if e.list == nil {
		return e.object.Path.String()
	}
	return fmt.Sprintf("%s part %d %s %d", e.object.Path, e.list.number, e.list.kind, e.index)
}
