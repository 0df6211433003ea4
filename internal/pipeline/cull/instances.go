package cull

import (
	"slices"

	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/host/sight"
	"github.com/vkpick/vkpick/internal/host/walk"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// enterInstances chooses how to go through the instances of the walker's placement, and reports whether that is by their
// tree.
func (c *Culler) enterInstances(at *level, t *spatial.Tree) bool {
	p, store := c.Placement, c.search.Store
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
		light = store.IsLight(pieces.Set)
	}
	if light {
		at.blockSize = store.BlockSize(t)
		c.addContexts(p)
	}
	return true
}

// addInstances visits a block of instances with each piece of their placement.
func (c *Culler) addInstances(n walk.Node, v *sight.BoxView) {
	store := c.search.Store
	for i := c.levels[walk.Instances].context; i < len(c.contexts); i++ {
		of := &c.contexts[i]
		if of.whole == nil {
			of.whole = store.Whole(of.set)
		}
		copies := visit{block: store.Instances(c.Placement.Instances, n.Subtree), chunk: of.whole, context: int32(i)}
		c.add(copies, walk.Instances, n.Box, v)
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
	const hidden, unpickable = 1, 2
	first := len(c.excepted)
	for instance, o := range p.Overrides {
		switch pickable, _ := c.search.Filter.Picks(&p.State, instance); {
		case o.Hidden:
			c.excepted = append(c.excepted, uint32(instance)<<2|hidden)
		case pickable && !usually:
			c.excepted = append(c.excepted, uint32(instance)<<2)
		case !pickable && usually:
			c.excepted = append(c.excepted, uint32(instance)<<2|unpickable)
		}
	}
	if len(c.excepted) == first {
		return -1
	}
	slices.Sort(c.excepted[first:])
	c.exceptions = append(c.exceptions, exceptions{first: first, end: len(c.excepted)})
	return len(c.exceptions) - 1
}
