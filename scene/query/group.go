package query

import (
	"cmp"
	"math"
	"slices"
)

// A group is the results between a Begin and its End. They are indexed by path, so adding one costs the depth of its
// path, however many there are.
type group[T any] struct {
	members   []*member[T]
	places    map[place]occupancy[T]
	lastStart float64 // no member starts later
	bound     float64 // of Nearest, when the group was begun
}

type member[T any] struct {
	Result[T]
	evicted bool
}

type occupancy[T any] struct {
	atOrBelow int
	at        []*member[T]
}

func (r *Result[T]) place() place { return place{r.Path, r.Element} }

// hasAtOrBelow reports whether a member is at or below a place.
func (g *group[T]) hasAtOrBelow(p place) bool { return g.places[p].atOrBelow > 0 }

func (g *group[T]) add(r Result[T]) {
	if g.places == nil {
		g.places, g.lastStart = map[place]occupancy[T]{}, math.Inf(-1)
	}
	m := &member[T]{Result: r}
	g.members = append(g.members, m)
	g.lastStart = max(g.lastStart, r.Range.Start)
	for p := range m.place().withAncestors {
		o := g.places[p]
		o.atOrBelow++
		if p == m.place() {
			o.at = append(o.at, m)
		}
		g.places[p] = o
	}
}

func (g *group[T]) evict(m *member[T]) {
	if m.evicted {
		return
	}
	m.evicted = true
	for p := range m.place().withAncestors {
		o := g.places[p]
		o.atOrBelow--
		if o.atOrBelow == 0 {
			delete(g.places, p)
		} else {
			g.places[p] = o
		}
	}
}

func (g *group[T]) evictAncestors(of place) {
	for p := range of.withAncestors {
		if o := g.places[p]; len(o.at) > 0 {
			g.places[p] = occupancy[T]{atOrBelow: o.atOrBelow}
			for _, m := range o.at {
				g.evict(m)
			}
		}
	}
}

// evictBeyond drops the members that start after a distance.
func (g *group[T]) evictBeyond(bound float64) {
	if g.lastStart <= bound {
		return
	}
	g.lastStart = math.Inf(-1)
	g.members = slices.DeleteFunc(g.members, func(m *member[T]) bool {
		if m.Range.Start > bound {
			g.evict(m)
		} else {
			g.lastStart = max(g.lastStart, m.Range.Start)
		}
		return m.evicted
	})
}

func (g *group[T]) results() []Result[T] {
	var results []Result[T]
	for _, m := range g.members {
		if !m.evicted {
			results = append(results, m.Result)
		}
	}
	return results
}

// combine returns a group result for members, or the member itself if there is only one.
func combine[T any](members []Result[T]) Result[T] {
	if len(members) == 1 {
		return members[0]
	}
	all := Result[T]{Range: members[0].Range, Members: members}
	for _, m := range members {
		all.Type, all.Mask = all.Type|m.Type, all.Mask|cmp.Or(m.Mask, math.MaxUint64)
		all.Range = Range{min(all.Range.Start, m.Range.Start), max(all.Range.End, m.Range.End)}
	}
	return all
}
