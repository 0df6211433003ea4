package outline

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/itemset"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
)

// A Layer is one way in which highlighted primitives reach the stencil. tag.comp numbers them alike.
type Layer uint32

// The layers.
const (
	Scene  Layer = iota // primitives that own pixels in a view of the whole scene
	Hidden              // the primitives of one highlight that shows through what hides it, drawn alone
	Wires               // edges and vertices, which a view of the scene lacks, drawn alone
)

// A Subset is what is drawn of one layer.
type Subset struct {
	Layer Layer
	// Goal is the goal under which the subset's primitives are numbered.
	Goal geom.Goal
	cull.Subset
	// Patches, unless nil, says which part of each triangle is highlighted. The table then holds offsets into
	// Patches instead of styles.
	Patches *Patches
}

// fewInstances is the most instances of one placement that the host lists. Beyond it, all are drawn and the
// device filters them.
const fewInstances = 256

// A claimer gathers the claims that the highlights make on one layer.
type claimer struct {
	goal    geom.Goal
	section *stage.Section
	// patches is nil unless only parts of triangles are claimed.
	patches *Patches
	style   uint32 // of the current highlight: (index+1)<<1 | shows when hidden
	claims  []claim
	// objects holds the instances that are claimed of each placement. It stops growing past fewInstances.
	objects map[*stage.Placement][]int
}

// Subsets yields the objects and the table of each layer that has any, in the order in which to tag them.
// The stage must be between Read and Done.
func Subsets(st *stage.Stage, section *stage.Section, lens *spatial.Lens, highlights []Highlight) iter.Seq[*Subset] {
	return func(yield func(*Subset) bool) {
		offer := func(l Layer, goal geom.Goal, patches *Patches, first, end int) bool {
			c := claimer{goal: goal, section: section, patches: patches, objects: map[*stage.Placement][]int{}}
			for i := first; i < end; i++ {
				c.claimHighlight(st, &highlights[i], i)
			}
			return len(c.objects) == 0 || yield(&Subset{l, goal, cull.Subset{Objects: c.listObjects(), Table: tableOf(c.claims)}, patches})
		}
		more := offer(Scene, geom.Goal{}, nil, 0, len(highlights))
		// Drawn together, one highlight would hide another. Two may also have different parts of one triangle.
		for i, h := range highlights {
			more = more && (h.Hidden == 0 || offer(Hidden, geom.Goal{}, nil, i, i+1))
			for _, label := range idLabels(&h) {
				more = more && offer(Scene, geom.Goal{}, newPatches(lens, label), i, i+1)
				more = more && (h.Hidden == 0 || offer(Hidden, geom.Goal{}, newPatches(lens, label), i, i+1))
			}
		}
		for _, goal := range wireGoals(highlights) {
			more = more && offer(Wires, goal, nil, 0, len(highlights))
		}
	}
}

// wireGoals returns a goal for each crease angle among the highlighted edges and vertices.
func wireGoals(highlights []Highlight) (goals []geom.Goal) {
	for _, h := range highlights {
		for g := range itemset.Unordered(h.Set) {
			if goal := g.Goal(); goal.HasWireframe() && !slices.Contains(goals, goal) {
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
		case g.Goal() != c.goal, c.patches != nil && (g.Kind != geom.FeatureID || g.Label != c.patches.label):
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

// claimCopies claims the instances of p in [first, end). The instance -1 is a placement without instances.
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
	before := len(c.claims)
	for s := range g.Shares(p, c.section) {
		start := cull.RowNumber(p.First+uint64(max(g.Instance, 0)), s.First)
		switch {
		case p.Hidden:
		case c.patches == nil:
			c.claimShare(s, start)
		case divisible(s):
			for at, place := range c.patches.add(p, g, s, c.style) {
				c.claims = append(c.claims, claim{start + uint64(at), start + uint64(at) + 1, every, place})
			}
		}
	}
	if len(c.claims) > before {
		c.noteObjects(p, g.Instance, g.Instance+1)
	}
}

// claimShare claims the primitives of a share that are highlighted whole. Start is the row number of the
// share's first primitive.
func (c *claimer) claimShare(s *itemset.Share, start uint64) {
	if s.All {
		c.claims = append(c.claims, claim{start, start + uint64(s.Set.Count), every, c.style})
	}
	for _, w := range s.Words {
		c.claims = append(c.claims, claim{start + uint64(w.First), start + uint64(min(int(w.First)+32, s.Set.Count)), w.Mask, c.style})
	}
	for i := 0; i < len(s.Partly) && !divisible(s); i++ {
		c.claims = append(c.claims, claim{start + uint64(s.Partly[i]), start + uint64(s.Partly[i]) + 1, every, c.style})
	}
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
