package outline

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/cull"
	"github.com/vkpick/vkpick/internal/geom"
	"github.com/vkpick/vkpick/internal/itemset"
	"github.com/vkpick/vkpick/internal/script"
	"github.com/vkpick/vkpick/internal/stage"
)

// A Layer is one way in which highlighted primitives reach the stencil. tag.comp numbers them alike.
type Layer uint32

// The layers.
const (
	Scene  Layer = iota // those that own pixels among all the others
	Hidden              // those of one highlight that shows where it is hidden, drawn alone
	Wires               // edges and vertices, which a view of the scene lacks, drawn alone
)

// A Subset is what is drawn of one layer.
type Subset struct {
	Layer Layer
	// Goal is that under which its primitives are numbered.
	Goal geom.Goal
	cull.Subset
}

// fewInstances is the most of one placement that are walked one by one. The device sorts out more.
const fewInstances = 256

// A claimer gathers what the highlights claim of one layer.
type claimer struct {
	goal    geom.Goal
	section *stage.Section
	style   uint32 // of the highlight in hand, as a row has it
	claims  []claim
	// objects holds the instances that are claimed of each placement. It stops growing past fewInstances.
	objects map[*stage.Placement][]int
}

// Subsets yields the objects and the table of each layer that has any, in the order in which to tag them.
// The stage must be between Read and Done.
func Subsets(st *stage.Stage, section *stage.Section, highlights []Highlight) iter.Seq[*Subset] {
	return func(yield func(*Subset) bool) {
		offer := func(l Layer, goal geom.Goal, first, end int) bool {
			c := claimer{goal: goal, section: section, objects: map[*stage.Placement][]int{}}
			for i := first; i < end; i++ {
				c.claimHighlight(st, &highlights[i], i)
			}
			return len(c.objects) == 0 || yield(&Subset{l, goal, cull.Subset{Objects: c.listObjects(), Table: tableOf(c.claims)}})
		}
		more := offer(Scene, geom.Goal{}, 0, len(highlights))
		// Drawn together, one highlight would hide another.
		for i, h := range highlights {
			more = more && (h.Hidden == 0 || offer(Hidden, geom.Goal{}, i, i+1))
		}
		for _, goal := range wireGoals(highlights) {
			more = more && offer(Wires, goal, 0, len(highlights))
		}
	}
}

// wireGoals returns one for each crease angle that the highlights' edges and vertices have.
func wireGoals(highlights []Highlight) (goals []geom.Goal) {
	for _, h := range highlights {
		for g := range itemset.Unordered(h.Set) {
			if goal := g.Goal(); goal.HasMarks() && !slices.Contains(goals, goal) {
				goals = append(goals, goal)
			}
		}
	}
	slices.SortFunc(goals, func(a, b geom.Goal) int { return cmp.Compare(a.Crease, b.Crease) })
	return goals
}

func (c *claimer) claimHighlight(st *stage.Stage, h *Highlight, index int) {
	c.style = uint32(index+1)<<1 | script.Bit(h.Hidden > 0)
	for g := range itemset.Unordered(h.Set) {
		switch {
		case g.Goal() != c.goal:
		case g.Kind == geom.Object:
			c.claimObjects(st, g)
		default:
			g.Occurrence.Placements(st, false, func(p *stage.Placement) { c.claimElements(p, g) })
		}
	}
}

func (c *claimer) claimObjects(st *stage.Stage, g *itemset.Group) {
	if g.Has(0) {
		g.Occurrence.Placements(st, true, func(p *stage.Placement) { c.claimCopies(p, -1, math.MaxInt) })
		return
	}
	g.Occurrence.Placements(st, false, func(p *stage.Placement) {
		for first, count := range g.Runs() {
			c.claimCopies(p, first-1, first-1+count)
		}
	})
}

// claimCopies claims those that a placement has of a range of instances, where -1 is a single copy.
func (c *claimer) claimCopies(p *stage.Placement, first, end int) {
	least, most := p.Copies()
	if first, end = max(first, least), min(end, most); first < end && !p.Hidden {
		ordinal := p.First + uint64(max(first, 0))
		c.claims = append(c.claims, claim{cull.RowNumber(ordinal, 0), cull.RowNumber(ordinal+uint64(end-first), 0), every, c.style})
		c.noteObjects(p, first, end)
	}
}

func (c *claimer) noteObjects(p *stage.Placement, first, end int) {
	for i := first; i < end && len(c.objects[p]) <= fewInstances; i++ {
		c.objects[p] = append(c.objects[p], i)
	}
}

func (c *claimer) claimElements(p *stage.Placement, g *itemset.Group) {
	set, first := g.In(p, c.section)
	if set == nil || p.Hidden {
		return
	}
	start := cull.RowNumber(p.First+uint64(max(g.Instance, 0)), first)
	for _, w := range g.Positions(set) {
		c.claims = append(c.claims, claim{start + uint64(w.First), start + uint64(min(int(w.First)+32, set.Count)), w.Mask, c.style})
	}
	c.noteObjects(p, g.Instance, g.Instance+1)
}

func (c *claimer) listObjects() (objects []cull.Object) {
	for _, p := range slices.SortedFunc(maps.Keys(c.objects), func(p, q *stage.Placement) int { return cmp.Compare(p.First, q.First) }) {
		instances := c.objects[p]
		if slices.Sort(instances); len(instances) > fewInstances && p.Instances != nil {
			instances = []int{cull.EveryInstance}
		}
		for _, instance := range slices.Compact(instances) {
			objects = append(objects, cull.Object{Placement: p, Instance: instance})
		}
	}
	return objects
}
