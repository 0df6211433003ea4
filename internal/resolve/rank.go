package resolve

import (
	"cmp"
	"slices"

	"github.com/vkpick/vkpick/internal/cull"
	"github.com/vkpick/vkpick/internal/reduce"
)

// rank places every primitive, keeps the best of each element or object, and orders those.
func (a *assembler) rank() {
	together := sameRecord
	if !a.q.ByPrimitive {
		together = a.sameObject
	}
	for group := range groups(a.found, together) {
		a.addBest(group, a.rankWithin())
		// Dropping the farthest as they come keeps memory to the limit.
		if a.q.Limit > 0 && len(a.items)/2 > a.q.Limit {
			a.order()
		}
	}
	a.order()
	a.ownItems()
}

// ranks reports whether each hit is placed at its best point, and the hits are ordered.
func (a *assembler) ranks() bool { return a.q.Ray || a.q.Limit > 0 }

// rankWithin returns how the primitives of one hit are ranked.
func (a *assembler) rankWithin() reduce.Rank {
	switch {
	case !a.q.Ray:
		return reduce.ByDepth
	case a.q.Rank == reduce.BySnap:
		return reduce.BySnap
	}
	return reduce.ByCursor
}

func (a *assembler) addBest(group []Span, rank reduce.Rank) {
	places := map[int]int{}
	item := a.newItem(true)
	for _, s := range group {
		r := &a.list[s.Record]
		unique := a.q.ByPrimitive && !r.Set.Shares() && !a.q.Subpixel
		for at := s.First; at < s.End(); at++ {
			if item.Set(r, at); !a.place(&item.Place) {
				continue
			}
			key := 0
			if item.Pixels = int(s.Pixels); a.q.ByPrimitive {
				key = index(r, at)
			}
			i, seen := places[key]
			switch {
			case unique:
				if a.items = append(a.items, item); a.q.Limit > 0 && len(a.items)/2 > a.q.Limit {
					a.order()
				}
			case !seen:
				places[key], a.items = len(a.items), append(a.items, item)
			default:
				if a.items[i].Pixels += item.Pixels; a.compare(rank, &item.Place, &a.items[i].Place) < 0 {
					a.items[i].Place = item.Place
				}
			}
		}
	}
}

// place locates a primitive, and reports whether it is a hit.
func (a *assembler) place(p *Place) bool {
	if !a.q.Ray {
		a.placeNearest(p)
		return true
	}
	return a.under(p, a.q.Region.Centre, a.q.Region.Radius) && p.Distance >= a.q.Near && p.Distance <= a.q.Far
}

func (a *assembler) order() {
	slices.SortStableFunc(a.items, func(s, t Item) int { return a.compare(a.q.Rank, &s.Place, &t.Place) })
	if a.q.Limit > 0 && len(a.items) > a.q.Limit {
		a.items, a.Truncated = a.items[:a.q.Limit], true
	}
}

// compare is negative if p ranks before q. Ties that remain go by the order of the list.
func (a *assembler) compare(rank reduce.Rank, p, q *Place) int {
	arity := cmp.Compare(p.Record.Set.Arity, q.Record.Set.Arity)
	offset, depth := compareOffsets(p.Offset, q.Offset), CompareDistances(p.Distance, q.Distance)
	if a.q.Ray {
		depth = cmp.Or(compareLayers(p.Record, q.Record), depth)
	}
	switch rank {
	case reduce.ByDepth:
		return cmp.Or(depth, offset, arity)
	case reduce.BySnap:
		return cmp.Or(arity, offset, depth)
	}
	return cmp.Or(offset, depth, arity)
}

// compareOffsets does not let rounding decide between a vertex and the face that it is on.
func compareOffsets(a, b float64) int { return cmp.Compare(float32(1+a), float32(1+b)) }

// compareLayers puts the overlay first.
func compareLayers(r, s *cull.Record) int {
	switch {
	case r.Overlay == s.Overlay:
		return 0
	case r.Overlay:
		return -1
	}
	return 1
}

// CompareDistances takes as equal what differs only by the rounding of float64.
func CompareDistances(a, b float64) int {
	if d := a - b; d*d <= 1e-26*a*a {
		return 0
	}
	return cmp.Compare(a, b)
}
