package cull

import (
	"slices"

	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/host/sight"
	"github.com/vkpick/vkpick/internal/host/walk"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// enterInstances chooses how to go through the instances of the walker's placement, and reports whether that is by
// their tree.
func (c *Culler) enterInstances(at *level, t *spatial.Tree) bool {
	p, store := c.Placement, c.search.Store
	if p.LentInstances() != nil {
		c.addLentInstances(t)
		return false
	}
	if c.search.Lent.Only && !c.hasLentParts(p) {
		return false
	}
	if p.Only != nil {
		shown, _ := slices.BinarySearch(p.Only, p.Transforms.Len())
		for _, instance := range p.Only[:shown] {
			c.Object(p, instance)
		}
		return false
	}
	// Make jobs over all the instances of each part, unless jobs over the parts of each instance are quicker.
	light := !store.HasManyParts(&p.State, c.Filter.Goal) || p.Transforms.Len() > len(p.Mesh.Parts())
	for pieces := p.Pieces(c.Filter.Goal, !p.Unpickable); light && pieces.Next(); {
		light = pieces.Set.Count <= store.ChunkSize()
	}
	if light {
		at.blockSize = store.BlockSize(t)
		c.addContexts(p)
		at.endContext = len(c.contexts)
	}
	return true
}

// addInstances visits a block of instances with each piece of their placement.
func (c *Culler) addInstances(n walk.Node, v *sight.BoxView) {
	store, at, p := c.search.Store, &c.levels[walk.Instances], c.Placement
	list, mixed := -1, !c.Kept[walk.Instances].Whole().Hold(n.Subtree)
	if mixed {
		list = c.addExceptionsIn(n.Subtree)
	}
	for i := at.context; i < at.endContext; i++ {
		block, index := store.Instances(p.Instances, n.Subtree), i
		if mixed {
			index = c.withExceptions(i, list)
		}
		switch of := &c.contexts[i]; {
		case of.set.Part.Buffer != nil:
			c.addLentCopies(block, index, n.Box, v)
		case !c.search.Lent.Only:
			if of.whole == nil {
				of.whole = store.Whole(of.set)
			}
			c.add(visit{block: block, chunk: of.whole, context: int32(index)}, walk.Instances, n.Box, v)
		}
	}
	for instance, partly := range c.notWhole(walk.Instances, n.Subtree) {
		if partly {
			c.Object(p, int(instance))
		}
	}
}

// addContexts adds a context for each piece of an instanced placement.
func (c *Culler) addContexts(p *stage.Placement) {
	pickable, _ := c.Filter.Picks(&p.State, -1)
	shared := residency.TransformFlags(&p.World) | residency.Unpickable.If(!pickable) | residency.StateFlags(&p.State)
	except := c.addExceptions(p, pickable)
	pieces := p.Pieces(c.Filter.Goal, !p.Unpickable)
	for pieces.Next() {
		if c.Filter.SkipTranslucent && pieces.Set.Part.Translucent || c.through() && pieces.Blocks {
			continue
		}
		c.contexts = append(c.contexts, context{
			toEye: c.Lens.ToEye.After(&p.World), stretch: p.World.Stretch(), origin: pieces.Set.Part.Origin,
			ordinal: p.First, first: pieces.First, flags: shared | residency.PieceFlags(&pieces.Piece),
			exceptions: except, set: pieces.Set,
		})
	}
	c.Span = max(c.Span, pieces.End())
}

// addExceptions lists the instances that are hidden, or whose pickability differs from usually. It returns the list's
// index in c.exceptions, or -1 if there are none.
func (c *Culler) addExceptions(p *stage.Placement, usually bool) int {
	first := len(c.excepted)
	for instance := range p.Overrides {
		c.addOverride(p, instance, usually)
	}
	return c.closeExceptions(first)
}

// addExceptionsIn is addExceptions for one block of the walker's placement. It also hides the instances that the
// query's sets do not leave whole.
func (c *Culler) addExceptionsIn(block spatial.Subtree) int {
	p, first := c.Placement, len(c.excepted)
	for instance := range c.notWhole(walk.Instances, block) {
		c.excepted = append(c.excepted, instance<<2|isHidden)
	}
	if len(p.Overrides) > 0 {
		usually, _ := c.Filter.Picks(&p.State, -1)
		for run := range c.Kept[walk.Instances].Whole().In(block) {
			for _, instance := range p.Instances.Tree.Items(run) {
				c.addOverride(p, int(instance), usually)
			}
		}
	}
	return c.closeExceptions(first)
}

// The bits of an exception, as in task.glsl.
const isHidden, isUnpickable = 1, 2

func (c *Culler) addOverride(p *stage.Placement, instance int, usually bool) {
	switch pickable, _ := c.Filter.Picks(&p.State, instance); {
	case p.Overrides[instance].Hidden:
		c.excepted = append(c.excepted, uint32(instance)<<2|isHidden)
	case pickable && !usually:
		c.excepted = append(c.excepted, uint32(instance)<<2)
	case !pickable && usually:
		c.excepted = append(c.excepted, uint32(instance)<<2|isUnpickable)
	}
}
