package resolve

import (
	"cmp"
	"container/heap"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/model/stage"
)

// A Standing orders points: by distance, and then as ties go. It also serves as a bound for many points, none of which
// stands before it.
type Standing struct {
	Distance float64
	Arity    int
	// Object rises with the object, and Primitive with the primitive in the object.
	Object, Primitive uint64
}

func (s *Standing) compare(t *Standing) int {
	if byDistance := CompareDistances(s.Distance, t.Distance); byDistance != 0 {
		return byDistance
	}
	return cmp.Or(cmp.Compare(s.Arity, t.Arity), cmp.Compare(s.Object, t.Object), cmp.Compare(s.Primitive, t.Primitive))
}

// A Unit is what gets one hit: a group, an object, an element of one of its pieces, or one of its feature IDs.
type Unit struct {
	Object  stage.Ref
	Piece   uint64
	Element int
	ID      IDKey
}

// WholeUnit returns the unit of an object in a query that is not by element. Its group may be nil.
func (n *Naming) WholeUnit(object stage.Ref, group *stage.Group) Unit {
	if n.ByGroup && group != nil {
		return Unit{Object: group.Ref}
	}
	return Unit{Object: object}
}

// A Ranking keeps the nearest units of those that it is offered, each at its nearest point. A search asks it which
// subtrees are still worth a visit.
type Ranking struct {
	limit   int
	entries entries // at most limit+1, as the last tells whether the answer is cut short; a heap once there are that many
	byUnit  map[Unit]*entry

	unit Unit   // the one that has been entered
	own  *entry // its entry, or nil
}

type entry struct {
	Standing
	index  int // in the heap
	unit   Unit
	item   Item
	record stage.Record
}

// Start empties the ranking, which will then keep a number of units, and the next one.
func (r *Ranking) Start(limit int) {
	if r.byUnit == nil {
		r.byUnit = map[Unit]*entry{}
	}
	clear(r.byUnit)
	r.limit, r.entries = limit, r.entries[:0]
	r.unit, r.own = Unit{}, nil
}

func (r *Ranking) full() bool { return len(r.entries) > r.limit }

// Admits reports whether a point with some standing could change the ranking, whatever its unit.
func (r *Ranking) Admits(s *Standing) bool { return !r.full() || s.compare(&r.entries[0].Standing) < 0 }

// Farthest returns the distance beyond which nothing could change the ranking.
func (r *Ranking) Farthest() float64 {
	if !r.full() {
		return math.Inf(1)
	}
	return r.entries[0].Distance
}

// Enter sets the unit that Improves and Offer are about.
func (r *Ranking) Enter(unit Unit) { r.unit, r.own = unit, r.byUnit[unit] }

// FarthestOfUnit is Farthest for the points of the unit.
func (r *Ranking) FarthestOfUnit() float64 {
	if r.own != nil {
		return r.own.Distance
	}
	return r.Farthest()
}

// Improves reports whether a point of the unit with some standing would change the ranking.
func (r *Ranking) Improves(s *Standing) bool {
	if r.own != nil {
		return s.compare(&r.own.Standing) < 0
	}
	return r.Admits(s)
}

// Offer keeps a copy of a placed item of the unit, and of its record, if it improves the ranking.
func (r *Ranking) Offer(item *Item, s *Standing) {
	if !r.Improves(s) {
		return
	}
	wasFull := r.full()
	if r.own == nil {
		r.makeRoom()
	}
	r.own.Standing, r.own.item, r.own.record = *s, *item, *item.Record
	switch {
	case wasFull:
		heap.Fix(&r.entries, r.own.index)
	case r.full():
		heap.Init(&r.entries)
	}
}

// makeRoom gives the unit a new entry, or that of the farthest unit.
func (r *Ranking) makeRoom() {
	if r.full() {
		r.own = r.entries[0]
		delete(r.byUnit, r.own.unit)
	} else {
		r.own = &entry{index: len(r.entries)}
		r.entries = append(r.entries, r.own)
	}
	r.own.unit = r.unit
	r.byUnit[r.unit] = r.own
}

// AddPixels adds to the pixels of the unit's item, if it has one. Offer replaces them, so this comes after the last.
func (r *Ranking) AddPixels(pixels int) {
	if r.own != nil {
		r.own.item.Pixels += pixels
	}
}

// Finish appends at most limit items, nearest first, and reports whether there were more. The items own their records.
func (r *Ranking) Finish(items []Item, limit int) (_ []Item, truncated bool) {
	slices.SortFunc(r.entries, func(e, f *entry) int { return e.compare(&f.Standing) })
	kept := r.entries[:min(limit, len(r.entries))]
	items = slices.Grow(items, len(kept))
	for _, e := range kept {
		e.item.Record = &e.record
		items = append(items, e.item)
	}
	return items, len(kept) < len(r.entries)
}

// entries are a heap.Interface with the farthest on top. They are never pushed or popped.
type entries []*entry

func (h *entries) Len() int           { return len(*h) }
func (h *entries) Less(i, j int) bool { return (*h)[i].compare(&(*h)[j].Standing) > 0 }
func (h *entries) Push(any)           {}
func (h *entries) Pop() any           { return nil }

func (h *entries) Swap(i, j int) {
	all := *h
	all[i], all[j] = all[j], all[i]
	all[i].index, all[j].index = i, j
}
