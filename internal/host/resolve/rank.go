package resolve

import (
	"cmp"
	"slices"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// rankUnderCursor places every primitive of a through query at a point, keeps the best of each element or object, and
// sorts those.
func (a *assembler) rankUnderCursor() {
	together := sameRecord
	if !a.q.ByPrimitive {
		together = a.sameObject
	}
	for group := range groups(a.found, together) {
		a.addBest(group)
		a.trim()
	}
	a.sortItems()
	a.ownItems()
}

// rankWithin returns how the primitives of one hit are ranked.
func (a *assembler) rankWithin() geom.Rank {
	if a.q.Rank == geom.BySnap {
		return geom.BySnap
	}
	return geom.ByCursor
}

func (a *assembler) addBest(group []Span) {
	indexOf := map[int]int{}
	item := a.newItem(true)
	for _, s := range group {
		r := &a.inputRecords[s.Record]
		unique := a.q.ByPrimitive && !r.Set.Shares()
		for at := s.First; at < s.End() && !a.q.Stop.Stopped(); at++ {
			item.Set(r, at)
			if !a.place(&item.Place) {
				continue
			}
			key := 0
			if a.q.ByPrimitive {
				key = elementAt(r, at)
			}
			i, seen := indexOf[key]
			switch {
			case unique:
				a.items = append(a.items, item)
				a.trim()
			case !seen:
				indexOf[key] = len(a.items)
				a.items = append(a.items, item)
			case compare(a.rankWithin(), &item.Place, &a.items[i].Place) < 0:
				a.items[i].Place = item.Place
			}
		}
	}
}

// place locates a primitive under the cursor, and reports whether it is a hit.
func (a *assembler) place(p *Place) bool {
	return a.underCursor(p, a.q.Region.Centre, a.q.Region.Radius) && p.Distance >= a.q.Near && p.Distance <= a.q.Far
}

// trim drops the worst items once there are over twice the limit, so that memory stays proportional to the limit.
func (a *assembler) trim() {
	if a.q.Limit > 0 && len(a.items)/2 > a.q.Limit {
		a.sortItems()
	}
}

func (a *assembler) sortItems() {
	if a.q.Stop.Stopped() {
		a.items = nil
	}
	slices.SortStableFunc(a.items, func(s, t Item) int { return compare(a.q.Rank, &s.Place, &t.Place) })
	if a.q.Limit > 0 && len(a.items) > a.q.Limit {
		a.items, a.Truncated = a.items[:a.q.Limit], true
	}
}

// compare is negative if p ranks before q. The sort is stable, so ties keep the order of the records.
func compare(rank geom.Rank, p, q *Place) int {
	dimension := cmp.Compare(p.Record.Set.Dimension(), q.Record.Set.Dimension())
	offset := compareOffsets(p.Offset, q.Offset)
	depth := cmp.Or(compareLayers(p.Record, q.Record), CompareDistances(p.Distance, q.Distance))
	switch rank {
	case geom.ByDepth:
		return cmp.Or(depth, offset, dimension)
	case geom.BySnap:
		return cmp.Or(dimension, offset, depth)
	}
	return cmp.Or(offset, depth, dimension)
}

// compareOffsets compares in float32, so that rounding does not decide between a vertex and the face that it is on.
func compareOffsets(a, b float64) int { return cmp.Compare(float32(1+a), float32(1+b)) }

// compareLayers puts the overlay first.
func compareLayers(r, s *stage.Record) int {
	switch {
	case r.Overlay == s.Overlay:
		return 0
	case r.Overlay:
		return -1
	}
	return 1
}

// CompareDistances treats distances as equal if they differ only by float64 rounding.
func CompareDistances(a, b float64) int {
	if d := a - b; d*d <= 1e-26*a*a && d*d <= 1e-26*b*b {
		return 0
	}
	return cmp.Compare(a, b)
}
