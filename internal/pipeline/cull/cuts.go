package cull

import (
	"slices"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// crossed reports whether a section plane may cut a solid in the box of a node.
func (s *space) crossed(node uint32) bool {
	bounds := s.tree.Nodes[node].Bounds()
	return slices.ContainsFunc(s.sections, func(plane spatial.Row) bool { return geom.MayCut(plane, &bounds) })
}

// walkCuts finds the caps and outlines that the search reaches. No block holds them, as they change with the planes.
func (c *Culler) walkCuts() {
	if c.search.Filter.Section == nil {
		return
	}
	for _, x := range c.search.Stage.Indexes() {
		toEye := c.Lens.ToEye.Shifted(x.Origin)
		c.overlay = x.Overlay
		c.walkCrossed(placements, &x.Tree, &toEye, 0, func(slot uint32) { c.cuts(x.Placements[slot]) })
	}
}

// walkCrossed calls reach with each item that the search reaches and a section plane may cross.
func (c *Culler) walkCrossed(l level, t *spatial.Tree, toEye *spatial.Affine, margin float64, reach func(item uint32)) {
	before := c.crossing
	c.crossing, c.unclipped = true, false
	c.walk(l, t, toEye, margin, 1, func(sub spatial.Subtree, _ *boxView) {
		for _, item := range t.Items(sub) {
			reach(item)
		}
	})
	c.crossing = before
}

// cuts walks the section cut of each copy of a placement.
func (c *Culler) cuts(p *stage.Placement) {
	switch in := p.Instances; {
	case c.search.Filter.Section == nil || c.search.Filter.Ignores(p) || p.Unclipped:
	case in == nil:
		c.cut(p, -1)
	default:
		toEye := c.Lens.ToEye.After(&p.World)
		toEye = toEye.Shifted(in.Origin)
		c.overlay = p.Overlay
		c.walkCrossed(instances, &in.Tree, &toEye, widestMargin(p), func(instance uint32) { c.cut(p, int(instance)) })
	}
}

// cut walks the cut of one object down to its chunks.
func (c *Culler) cut(p *stage.Placement, instance int) {
	f := c.search.Filter
	of, ok := c.startObject(p, instance)
	if !ok {
		return
	}
	cut := f.Section.Source(&p.State, instance, f.Goal, !p.Unpickable)
	if cut.Mesh == nil {
		return
	}
	own := p.Sources(f.Goal, !p.Unpickable)
	of.first = own[0].Count() + own[1].Count()
	c.unclipped, c.overlay = true, p.Overlay
	for part := range cut.Mesh.Parts() {
		c.part(&of, &cut, part)
	}
	span := of.first + cut.Count()
	c.Span = max(c.Span, span)
	if c.CutSpans == nil {
		c.CutSpans = map[uint64]uint32{}
	}
	c.CutSpans[p.First] = max(c.CutSpans[p.First], span)
}
