package cull

import (
	"slices"

	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/host/aperture"
	"github.com/vkpick/vkpick/internal/host/sight"
	"github.com/vkpick/vkpick/internal/host/walk"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A level is how the culler goes through the current tree of one level of the walk.
type level struct {
	blockSize  int  // a subtree with no more items is left to the device; 0 if the host goes on to each item
	context    int  // the first that its blocks use
	endContext int  // of a placement's instances
	backed     bool // the search's backdrop applies
}

// WantsMesh implements walk.Probe.
func (c *Culler) WantsMesh() bool {
	if !c.Pickable && c.through() {
		return false
	}
	flags := residency.TransformFlags(&c.ToWorld) | residency.Unpickable.If(!c.Pickable)
	c.mesh = context{
		toEye: c.ToSpace, stretch: c.ToWorld.Stretch(), ordinal: c.Ordinal(), first: c.BeforeMesh(),
		flags: flags | residency.StateFlags(&c.Placement.State), exceptions: -1,
	}
	span := c.mesh.first + c.Source.Count()
	c.Span = max(c.Span, span)
	if c.InCut() {
		if c.CutSpans == nil {
			c.CutSpans = map[uint64]uint32{}
		}
		c.CutSpans[c.Placement.First] = max(c.CutSpans[c.Placement.First], span)
	}
	return true
}

// WantsPiece implements walk.Probe.
func (c *Culler) WantsPiece() bool {
	first := c.mesh.first + c.BeforePiece()
	if c.search.Lent.Only && !c.Piece.Borrowed() {
		return false
	}
	if c.through() && c.Piece.Blocks || !c.search.Subset.meets(c.mesh.ordinal, first, uint32(c.Piece.Set.Count)) {
		return false
	}
	of := c.mesh
	of.toEye = of.toEye.Shifted(c.Piece.Set.Part.Origin)
	of.first = first
	of.set = c.Piece.Set
	of.flags |= residency.PieceFlags(&c.Piece)
	c.contexts = append(c.contexts, of)
	return true
}

// seeksCuts reports whether the walk is looking for the objects that a section plane may cut.
func (c *Culler) seeksCuts(l walk.Level) bool { return c.Meshes == walk.CutOnly && l < walk.Parts }

// Enter implements walk.Probe.
func (c *Culler) Enter(l walk.Level, t *spatial.Tree) bool {
	s := c.EnterSpace(l, t, 2*aperture.Grace, c.seeksCuts(l) || !c.Unclipped(l))
	at := &c.levels[l]
	*at = level{context: len(c.contexts), backed: c.search.Backdrop.Known() && !c.Overlay(l)}
	if at.backed {
		c.search.Backdrop.Enter(s, c.Lens)
	}
	switch {
	case l == walk.Primitives:
	case l == walk.Pivots: // which no block holds, and no plane gives a cap
		return c.Meshes != walk.CutOnly
	case c.Meshes == walk.CutOnly:
		return l != walk.Instances || !c.Placement.Unclipped && c.Placement.LentInstances() == nil
	case l == walk.Instances:
		return c.enterInstances(at, t)
	case c.search.Lent.Only: // no block of placements or parts has items for those
	case l == walk.Parts:
		c.contexts = append(c.contexts, c.mesh)
		at.blockSize = c.search.Store.BlockSize(t)
	default:
		at.blockSize = c.search.Store.BlockSize(t)
	}
	return true
}

// Gap implements walk.Probe. The order of the walk does not matter, as the jobs are sorted later.
func (c *Culler) Gap(walk.Level, walk.Node) float64 { return 0 }

// Opens implements walk.Probe. It makes a visit of each block or chunk that the search reaches, and does not open it.
func (c *Culler) Opens(l walk.Level, n walk.Node) bool {
	if l == walk.Primitives {
		return c.opensPrimitives(n)
	}
	s, size := &c.Spaces[l], c.levels[l].blockSize
	s.Widen(n.Width)
	var v sight.BoxView
	c.look(l, n.Box, &v)
	// Parts outside the region can still disqualify an object from a window selection.
	switch {
	case v.Clipped || !c.reaches(&v) && (!c.search.Outside || l != walk.Parts):
	case c.seeksCuts(l):
		bounds := n.Box.Bounds()
		return slices.ContainsFunc(s.Sections, func(plane spatial.Row) bool { return geom.MayCut(plane, &bounds) })
	case size == 0 || n.Len() > size && !s.Tree.IsLeaf(n.Subtree) || !c.takesBlock(l, n.Subtree):
		return true
	case l == walk.Placements:
		c.addPlacements(n, &v)
	case l == walk.Instances:
		c.addInstances(n, &v)
	default:
		c.addParts(n, &v)
	}
	return false
}

// Test implements walk.Probe. The culler opens no leaf of primitives.
func (c *Culler) Test(walk.Node) {}

// look projects and clips a box. What is behind the backdrop counts as clipped.
func (c *Culler) look(l walk.Level, box *spatial.Box, v *sight.BoxView) {
	c.Project(&c.Spaces[l], box, v)
	v.Clipped = v.Clipped || c.levels[l].backed && c.search.Backdrop.Hides(&c.Spaces[l], box)
}

func (c *Culler) reaches(v *sight.BoxView) bool {
	if c.through() {
		return !v.Clipped && c.Locate(v.Rect) != spatial.Outside
	}
	return !v.Clipped && v.Rect.Meets(c.Focus)
}

// addPlacements visits a block of placements, and notes those that it holds no items for, to be walked later.
func (c *Culler) addPlacements(n walk.Node, v *sight.BoxView) {
	b := c.search.Store.Placements(c.Index, c.Filter.Goal, n.Subtree)
	c.Span = max(c.Span, b.Span)
	first := len(c.excepted)
	for slot, partly := range c.notWhole(walk.Placements, n.Subtree) {
		p := c.Index.Placements[slot]
		if !p.Empty() {
			c.excepted = append(c.excepted, uint32(p.First)<<2|isHidden)
		}
		if partly {
			c.addLoose(p)
		}
	}
	c.add(visit{block: b, context: int32(c.withExceptions(0, c.closeExceptions(first)))}, walk.Placements, n.Box, v)
	for _, slot := range b.Loose {
		if p := c.Index.Placements[slot]; c.Filter.Scope.HasAll(p) {
			c.addLoose(p)
		}
	}
}

// addLoose notes a placement to be walked later, if the search reaches it.
func (c *Culler) addLoose(p *stage.Placement) {
	var v sight.BoxView
	box := new(p.Bounds()).Box(c.Index.Origin)
	c.look(walk.Placements, &box, &v)
	if c.reaches(&v) && !c.Filter.Ignores(p) {
		c.notePose(p)
		c.loose = append(c.loose, p)
	}
}

// addParts visits a block of parts, and walks those that it holds no items for.
func (c *Culler) addParts(n walk.Node, v *sight.BoxView) {
	b := c.search.Store.Parts(c.Source, c.mesh.flags&residency.Overlay, n.Subtree)
	c.add(visit{block: b, context: int32(c.levels[walk.Parts].context)}, walk.Parts, n.Box, v)
	for _, part := range b.Loose {
		c.Part(int(part))
	}
}

// opensPrimitives takes the set of the newest context down to its chunks.
func (c *Culler) opensPrimitives(n walk.Node) bool {
	index, store, s := len(c.contexts)-1, c.search.Store, &c.Spaces[walk.Primitives]
	of := &c.contexts[index]
	if !c.search.Subset.meets(of.ordinal, of.first+n.First, uint32(n.Len())) {
		return false
	}
	var v sight.BoxView
	c.look(walk.Primitives, n.Box, &v)
	switch {
	case v.Clipped || c.settle(of, n.Subtree, &v, c.Filter.OneSided(&c.Piece)):
		return false
	case c.Piece.Borrowed():
		c.addLentPiece(index, n.Box, &v)
		return false
	case n.Len() > store.ChunkSize() && !s.Tree.IsLeaf(n.Subtree):
		return true
	case c.levels[walk.Primitives].backed && c.search.Backdrop.HidesLeaves(s, n.Subtree):
		return false
	}
	if c.search.Subset != nil {
		v.Rect = c.subsetRect(of, n.Subtree, v.Rect)
		if !v.Rect.Meets(c.Focus) {
			return false
		}
	}
	c.runs = s.Tree.AppendCut(c.runs[:0], n.Subtree, store.ChunkSize())
	for _, run := range c.runs {
		if kept := c.Kept[walk.Primitives]; kept.Meets(run) {
			chunk := store.Portion(of.set, run, kept.Some())
			c.add(visit{chunk: chunk, context: int32(index)}, walk.Primitives, n.Box, &v)
		}
	}
	return false
}

// settle reports whether its bounds alone decide a subtree of a set, and adds it to Settled if it must be reported. So
// the through pass costs only what lies along the region's outline.
func (c *Culler) settle(of *context, sub spatial.Subtree, v *sight.BoxView, oneSided bool) bool {
	if !c.through() {
		return c.ignores(v.Rect)
	}
	side := c.Locate(v.Rect)
	switch {
	case c.ignoresSide(side):
		return true
	case side == spatial.Across || !v.Whole || of.flags&residency.Borrowed != 0 || side == spatial.Inside && oneSided:
		return false
	}
	for run := range c.Kept[walk.Primitives].In(sub) {
		c.Settled = append(c.Settled, Run{of.ordinal, of.first + run.First, uint32(run.Len()), side == spatial.Outside})
	}
	return true
}

// ignores reports whether the search has no use for primitives that lie within some bounds on screen.
func (c *Culler) ignores(r spatial.Rect) bool {
	if c.through() {
		return c.ignoresSide(c.Locate(r))
	}
	return !r.Meets(c.Focus)
}

func (c *Culler) ignoresSide(side spatial.Side) bool {
	return side == spatial.Inside && !c.search.Inside || side == spatial.Outside && !c.search.Outside
}
