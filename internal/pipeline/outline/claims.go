package outline

import (
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/itemset"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
)

// A claimer gathers the claims that highlights make on whole primitives.
type claimer struct {
	View
	goal    geom.Goal
	style   uint32 // of the current highlight
	claims  []claim
	objects objectSet
}

// styleOf returns what a table holds for the highlight with an index.
func styleOf(h *Highlight, index int) uint32 { return uint32(index+1)<<1 | script.Bit(h.Hidden > 0) }

// wholePrimitives claims what some highlights have under a goal. First is the index of the first among them all.
func wholePrimitives(v View, goal geom.Goal, highlights []Highlight, first int) *claimer {
	c := &claimer{View: v, goal: goal, objects: objectSet{}}
	for i := range highlights {
		c.style = styleOf(&highlights[i], first+i)
		for g := range itemset.Unordered(highlights[i].Set) {
			c.claimGroup(g)
		}
	}
	return c
}

// subsets cuts the claims into subsets of at most room words.
func (c *claimer) subsets(l Layer, room int) []Subset {
	if len(c.claims) == 0 {
		return nil
	}
	return subsetsOf(l, c.goal, c.claims, c.objects.sorted(), room)
}

// subsetsOf cuts claims on some sorted objects into subsets of at most room words.
func subsetsOf(l Layer, goal geom.Goal, claims []claim, objects []cull.Object, room int) (subsets []Subset) {
	for _, table := range splitTable(tableOf(claims), rowsWithin(room)) {
		subsets = append(subsets, Subset{Layer: l, Goal: goal, Subset: subsetOf(table, objects)})
	}
	return subsets
}

func (c *claimer) claimGroup(g *itemset.Group) {
	switch {
	case g.Goal() != c.goal:
	case g.Kind != geom.Object:
		g.Occurrence.Placements(c.Stage, false, func(p *stage.Placement) { c.claimElements(p, g) })
	default:
		g.Objects(c.Stage, c.claimCopies)
	}
}

func (c *claimer) claim(first, end uint64, mask uint32) {
	c.claims = append(c.claims, claim{first, end, mask, c.style})
}

// claimCopies claims the instances of p in [first, end). The instance -1 is a placement without instances.
func (c *claimer) claimCopies(p *stage.Placement, first, end int) {
	if first >= end || p.Hidden {
		return
	}
	ordinal := p.First + uint64(max(first, 0))
	c.claim(cull.RowNumber(ordinal, 0), cull.RowNumber(ordinal+uint64(end-first), 0), every)
	c.objects.add(p, first, end)
}

func (c *claimer) claimElements(p *stage.Placement, g *itemset.Group) {
	if p.Hidden {
		return
	}
	before := len(c.claims)
	for s := range g.Shares(p, c.Section) {
		c.claimShare(s, startOf(p, g, s))
	}
	if len(c.claims) > before {
		c.objects.add(p, g.Instance, g.Instance+1)
	}
}

// startOf returns the row number of the first primitive of a share's set.
func startOf(p *stage.Placement, g *itemset.Group, s *itemset.Share) uint64 {
	return cull.RowNumber(p.First+uint64(max(g.Instance, 0)), s.First)
}

// claimShare claims the primitives of a share that are highlighted whole.
func (c *claimer) claimShare(s *itemset.Share, start uint64) {
	if s.All {
		c.claim(start, start+uint64(s.Set.Count), every)
	}
	for _, w := range s.Words {
		c.claim(start+uint64(w.First), start+uint64(min(int(w.First)+32, s.Set.Count)), w.Mask)
	}
	if divisible(s) {
		return
	}
	for _, at := range s.Partly {
		c.claim(start+uint64(at), start+uint64(at)+1, every)
	}
}
