package reference

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// A PairsAnswer is the hits of Pairs or NearestPair.
type PairsAnswer struct {
	renderer.Query
	within float64
	pairs  map[[2]scene.Path]*pair // all that may be hits
}

// A pair is two figures, with the distance between their surfaces.
type pair struct {
	a, b      *figure
	gap       float64 // infinite if it is far beyond the query's distance
	rounding  float64 // is no less than the default tolerance
	tolerance float64
}

// Pairs works out the answer to a query of Pairs or NearestPair. Its sets may have objects, and the faces, cells, lines
// and points that those draw.
func (p *Picker) Pairs(q renderer.Query) *PairsAnswer {
	answer := &PairsAnswer{Query: q, within: q.Region.Radius, pairs: map[[2]scene.Path]*pair{}}
	if q.Region.Shape == renderer.ShapeNearestPair {
		answer.within = cmp.Or(q.MaxDistance, infinity)
	}
	s := &search{Query: q, picker: p}
	others := s.figuresOf(q.Region.B.(*scene.Set))
	for _, a := range s.figuresOf(q.Region.A.(*scene.Set)) {
		for _, b := range others {
			reach := answer.within + a.rounding + b.rounding
			itself := a.object == b.object || q.ByGroup && a.group == b.group
			if itself && (a.whole || b.whole) || boxGap(&a.box, &b.box) > reach {
				continue
			}
			answer.pairs[[2]scene.Path{a.Path, b.Path}] = &pair{a, b, a.gapTo(b, reach), a.rounding + b.rounding, q.Tolerance}
		}
	}
	return answer
}

// distance returns the range in which the pair's distance lies.
func (p *pair) distance() span {
	d := exactly(p.gap)
	if p.gap > p.rounding {
		switch max(p.a.enters(p.b, p.rounding), p.b.enters(p.a, p.rounding)) {
		case yes:
			return exactly(0)
		case no:
			return d
		}
	}
	return d.with(exactly(0))
}

// allows reports whether the pair may have a relation. It judges by samples, so where those prove nothing it allows
// more than one.
func (p *pair) allows(relation renderer.Relation) bool {
	a, b, deep := p.a, p.b, 2*(p.tolerance+p.rounding)
	switch relation {
	case renderer.RelationApart:
		return p.gap > a.precision() && p.distance().hi > 0
	case renderer.RelationTouching:
		return p.gap <= p.rounding && !a.pierces(b, deep) && !b.pierces(a, deep) &&
			a.enters(b, deep) != yes && b.enters(a, deep) != yes
	case renderer.RelationInside:
		return !a.pierces(b, deep) && !b.pierces(a, deep) && (a.leaves(b, deep) != yes || b.leaves(a, deep) != yes)
	case renderer.RelationCrossing:
		if p.gap <= p.rounding {
			return !a.partsFrom(b, p.tolerance) && !b.partsFrom(a, p.tolerance)
		}
		aEnters, bEnters := a.enters(b, 0) != no, b.enters(a, 0) != no
		return aEnters && (bEnters || a.leaves(b, 0) != no) || bEnters && b.leaves(a, 0) != no
	}
	return false
}

func (p *pair) check(h *renderer.Hit) error {
	slack, apart := p.a.precision(), h.Relation == renderer.RelationApart
	aGap, bGap := p.a.gapToPoint(h.Position), p.b.gapToPoint(h.Other.Position)
	switch {
	case !p.allows(h.Relation):
		return fmt.Errorf("they are not %v: their surfaces are %g apart", h.Relation, p.gap)
	case !within(h.Position.Sub(h.Other.Position).Len()-h.Distance, slack):
		return fmt.Errorf("%v and %v are not %g apart", h.Position, h.Other.Position, h.Distance)
	case apart && !within(h.Distance-p.gap, slack), !apart && h.Distance != 0:
		return fmt.Errorf("they are said to be %v at %g, and their surfaces are %g apart", h.Relation, h.Distance, p.gap)
	case apart && max(aGap, bGap) > slack:
		return fmt.Errorf("the nearest points are %g and %g off the surfaces", aGap, bGap)
	case aGap > p.rounding && p.a.holds(h.Position) == no, bGap > p.rounding && p.b.holds(h.Position) == no:
		return fmt.Errorf("they do not share %v", h.Position)
	}
	return nil
}

// namesOf returns the paths that a pair's hit has.
func (a *PairsAnswer) namesOf(p *pair) [2]scene.Path {
	if a.ByGroup {
		return [2]scene.Path{p.a.group, p.b.group}
	}
	return [2]scene.Path{p.a.Path, p.b.Path}
}

// beats reports whether the pair is sure to come before a hit.
func (p *pair) beats(h *renderer.Hit) bool {
	lesser := []renderer.Relation{renderer.RelationApart, renderer.RelationTouching, renderer.RelationInside}
	upToHit := lesser[:slices.Index(lesser, h.Relation)+1]
	return p.distance().hi < h.Distance-p.a.precision() || len(upToHit) > 0 && !slices.ContainsFunc(upToHit, p.allows)
}

// Check returns an error unless the hits are right.
func (a *PairsAnswer) Check(hits []renderer.Hit, truncated bool) error {
	given, reach := map[[2]scene.Path]*renderer.Hit{}, a.within
	for i := range hits {
		h := &hits[i]
		named := [2]scene.Path{h.Path, h.Other.Path}
		p := a.pairs[[2]scene.Path{cmp.Or(h.Member, h.Path), cmp.Or(h.Other.Member, h.Other.Path)}]
		if p == nil || a.namesOf(p) != named || given[named] != nil || h.Distance > a.within {
			return fmt.Errorf("hit %d: %v and %v are no pair, or are given twice", i, h.Path, h.Other.Path)
		}
		if err := p.check(h); err != nil {
			return fmt.Errorf("hit %d, %v and %v: %w", i, h.Path, h.Other.Path, err)
		}
		given[named] = h
	}
	if !slices.IsSortedFunc(hits, func(x, y renderer.Hit) int { return cmp.Compare(x.Distance, y.Distance) }) {
		return fmt.Errorf("the %d hits are not in order", len(hits))
	}
	most := a.Limit
	if a.Region.Shape == renderer.ShapeNearestPair {
		most = 1
	}
	full := most > 0 && len(hits) == most
	if most > 0 && len(hits) > most || truncated && !full {
		return fmt.Errorf("there are %d hits (truncated %t) for a limit of %d", len(hits), truncated, most)
	}
	if truncated || full && a.Region.Shape == renderer.ShapeNearestPair {
		reach = hits[most-1].Distance
	}
	for paths, p := range a.pairs {
		if h := given[a.namesOf(p)]; h != nil {
			if a.ByGroup && p.beats(h) {
				return fmt.Errorf("%v and %v are nearer, or clash worse, than the hit of their groups", paths[0], paths[1])
			}
			continue
		}
		// What ties with the last hit may be left out by a limit, but what meets is within any distance.
		d, meets := p.distance().hi, reach == a.within && !truncated && !full
		if d < reach-p.a.precision() || meets && d <= p.a.precision()/2 {
			return fmt.Errorf("%v and %v are %g apart, and are not among the %d hits", paths[0], paths[1], d, len(hits))
		}
	}
	return nil
}
