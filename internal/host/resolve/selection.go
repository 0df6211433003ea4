package resolve

import (
	"image"
	"slices"

	"github.com/vkpick/vkpick/internal/model/bitset"
	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A Selection is the answer to a query. It owns its memory, and never changes.
//
// It holds ranges of primitives, so its size grows with the region's outline and not with its area. Each expands the
// ranges into elements, and computes their points, as it goes.
type Selection struct {
	Len       int
	Truncated bool
	Locator

	records []stage.Record
	spans   []Span
	items   []Item // replaces spans when the hits had to be placed at once, as for sorting
	objects bool
	located bool
	volume  *Volume // nil unless the query has one
}

// An Item is one hit.
type Item struct {
	Place
	Object  bool // it stands for the whole object
	Located bool // all of Place is set, and not only its Record and Prim
	// Group, unless zero, is the feature ID that it was grouped by. With Object, the item stands for everything in the
	// object that has that ID.
	Group  FeatureID
	Pixels int
	Point  int
	// From is the point in eye space that it was seen from, which is the origin if the query has a view.
	From spatial.Vec
	// Snap is the kind of point that a snap found, and Snapped is that point in eye space.
	Snap    pick.Snap
	Snapped spatial.Vec
	// Pair is nil unless the item is one of two objects. Of its Place, it then has only the Record and the Distance.
	Pair *Pair
}

// A Pair is how an item's object lies to another.
type Pair struct {
	Other     *stage.Record
	Positions [2]spatial.Vec // the nearest points of the two, in the world
	Relation  pick.Relation
}

// Each calls yield with every item, until that returns false. The item is reused.
func (s *Selection) Each(yield func(*Item) bool) { s.each(s.located, yield) }

func (s *Selection) each(locate bool, yield func(*Item) bool) {
	for i := range s.items {
		if !yield(&s.items[i]) {
			return
		}
	}
	item := s.newItem(locate)
	var seen bitset.Set
	for i, span := range s.spans {
		r := &s.records[span.Record]
		if i > 0 && s.spans[i-1].Record != span.Record {
			seen = bitset.Set{}
		}
		item.Record, item.Pixels = r, int(span.Pixels)
		order, shares := r.Set.Clusters().Order, r.Set.Shares() && !s.objects
		for at := span.First; at < span.End(); at++ {
			item.Prim = order[at]
			if shares && !seen.Add(r.Set.Index(r.Kind, item.Prim)) {
				continue
			}
			if locate {
				item.Set(r, at)
				s.placeNearest(&item.Place)
			}
			if !yield(&item) {
				return
			}
		}
	}
}

func (s *Selection) newItem(located bool) Item {
	item := Item{Object: s.objects, Located: located}
	if s.volume != nil {
		item.From = s.volume.Centre
	}
	return item
}

// placeNearest places a selected primitive at its nearest point in the region or the volume.
func (s *Selection) placeNearest(p *Place) {
	if s.volume != nil {
		s.volume.Place(p)
	} else {
		s.Nearest(p)
	}
}

// maxIndices keeps each slice that EachIndices yields within the L1 cache.
const maxIndices = 2048

// EachIndices calls yield with the items' element indices, in order and in batches of one record each, until yield
// returns false. An item that stands for a whole object has no indices. The slice is reused.
func (s *Selection) EachIndices(yield func(r *stage.Record, object bool, indices []int) bool) {
	indices := make([]int, 0, min(s.Len, maxIndices))
	if s.items != nil || s.objects {
		s.each(false, func(item *Item) bool {
			if r := item.Record; !item.Object {
				return yield(r, false, append(indices, r.Set.Index(r.Kind, item.Prim)))
			}
			return yield(item.Record, true, nil)
		})
		return
	}
	for group := range groups(s.spans, sameRecord) {
		r, seen := &s.records[group[0].Record], new(bitset.Set)
		order, shares := r.Set.Clusters().Order, r.Set.Shares()
		for _, span := range group {
			for prims := order[span.First:span.End()]; len(prims) > 0; {
				if len(indices) == maxIndices {
					if !yield(r, false, indices) {
						return
					}
					indices = indices[:0]
				}
				from, n := len(indices), min(len(prims), maxIndices-len(indices))
				indices = r.Set.AppendIndices(indices, r.Kind, prims[:n])
				prims = prims[n:]
				if shares {
					indices = indices[:from+len(slices.DeleteFunc(indices[from:], func(i int) bool { return !seen.Add(i) }))]
				}
			}
		}
		if len(indices) > 0 && !yield(r, false, indices) {
			return
		}
		indices = indices[:0]
	}
}

// First returns the item of a selection from OneForEach for the first point that has one, or nil.
func (s *Selection) First() *Item {
	if len(s.items) == 0 {
		return nil
	}
	return &s.items[0]
}

// Spot makes an item of the primitive that won near a cursor, and reports whether there is one.
func (l *Locator) Spot(item *Item, records []stage.Record, spot Spot, cursor image.Point) bool {
	if spot.Record < 0 {
		return false
	}
	item.Located = true
	item.Set(&records[spot.Record], spot.Position)
	return l.Visible(&item.Place, spot.Pixel(), cursor)
}

// AtPoints makes a selection with one item for each point that hit something.
func AtPoints(l Locator, answer *Answer, points []image.Point) *Selection {
	return OneForEach(l, len(answer.Spots), func(lo, hi int, keep func(int, *Item)) {
		var item Item
		for i := lo; i < hi; i++ {
			if l.Spot(&item, answer.Records, answer.Spots[i], points[i]) {
				keep(i, &item)
			}
		}
	})
}

// pointsPerJob is how many points are worth a goroutine.
const pointsPerJob = 128

// OneForEach makes a selection with at most one item for each of n points, on all cores if they are many. find is given
// ranges of the points, and calls keep with each item, or nil. That copies the item and its record.
func OneForEach(l Locator, n int, find func(lo, hi int, keep func(point int, item *Item))) *Selection {
	s := &Selection{Locator: l, items: make([]Item, n), records: make([]stage.Record, n)}
	s.Planes = slices.Clone(s.Planes)
	keep := func(point int, item *Item) {
		if item != nil {
			s.items[point], s.records[point] = *item, *item.Record
			s.items[point].Record, s.items[point].Point = &s.records[point], point
		}
	}
	parallel.Ranges(n, pointsPerJob, func(lo, hi int) { find(lo, hi, keep) })
	s.items = slices.DeleteFunc(s.items, func(item Item) bool { return item.Record == nil })
	s.Len = len(s.items)
	return s
}

// ownItems copies the records that the items point at.
func (s *Selection) ownItems() {
	s.Len, s.records = len(s.items), make([]stage.Record, len(s.items))
	for i := range s.items {
		s.records[i] = *s.items[i].Record
		s.items[i].Record = &s.records[i]
	}
}

// ownSpans copies spans, which are grouped by record, and their records.
func (s *Selection) ownSpans(spans []Span, records []stage.Record) {
	distinct := 0
	for range groups(spans, sameRecord) {
		distinct++
	}
	s.spans, s.records = slices.Clone(spans), make([]stage.Record, 0, distinct)
	for group := range groups(s.spans, sameRecord) {
		s.records = append(s.records, records[group[0].Record])
		for i := range group {
			group[i].Record = int32(len(s.records) - 1)
		}
	}
}
