package world

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// raysPerJob is how many rays are worth a goroutine.
const raysPerJob = 128

var casters = sync.Pool{New: func() any { return new(Caster) }}

// NewCaster returns a caster for a stage that is between Read and Done. Set its Query, and Close it when done.
func NewCaster(st *stage.Stage) *Caster {
	c, _ := casters.Get().(*Caster)
	c.Stage = st
	return c
}

// Close lets go of the scene, and of all that the caster has returned.
func (c *Caster) Close() {
	c.leave()
	clear(c.found)
	c.current.record.Forget()
	casters.Put(c)
}

// First returns the first hit of a ray, or nil, and the objects that it could not see. It does not allocate.
func (c *Caster) First(origin, direction spatial.Vec) (*Found, []stage.Ref) {
	unseen := c.answer(origin, direction, nil)
	if len(c.found) == 0 {
		return nil, unseen
	}
	return &c.found[0], unseen
}

// answer leaves the hits of a ray in found, nearest first, and appends the objects that it could not see.
func (c *Caster) answer(origin, direction spatial.Vec, unseen []stage.Ref) []stage.Ref {
	c.cast(origin, direction)
	if c.Through {
		c.dropRepeats()
		c.keepNearestOfEach()
	}
	if c.Any && len(c.found) > 0 {
		return c.appendUnseen(unseen, -1) // nothing could undo a hit
	}
	return c.appendUnseen(unseen, c.TMax)
}

// keepNearestOfEach leaves one hit for each object, element or feature ID, in order.
func (c *Caster) keepNearestOfEach() {
	if c.ByID {
		c.found = slices.DeleteFunc(c.found, func(f Found) bool { return f.featureID(c.Label).ID == geom.NoID })
	}
	unit := func(f, g *Found) int {
		if byObject := cmp.Compare(f.order.Object, g.order.Object); byObject != 0 || !c.ByPrimitive {
			return byObject
		}
		if c.ByID {
			a, b := f.featureID(c.Label), g.featureID(c.Label)
			return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Label, b.Label))
		}
		r, s := &f.record, &g.record
		return cmp.Or(cmp.Compare(f.order.Number>>32, g.order.Number>>32), cmp.Compare(r.Kind, s.Kind),
			cmp.Compare(r.Set.Index(r.Kind, f.place.Prim), s.Set.Index(s.Kind, g.place.Prim)))
	}
	slices.SortFunc(c.found, func(f, g Found) int { return cmp.Or(unit(&f, &g), f.compare(&g)) })
	c.found = slices.CompactFunc(c.found, func(f, g Found) bool { return unit(&f, &g) == 0 })
	slices.SortFunc(c.found, func(f, g Found) int { return f.compare(&g) })
}

func (f *Found) featureID(label string) resolve.IDKey {
	item := f.Item()
	return item.FeatureID(label).Key()
}

// Cast answers the rays of a region, on all cores if they are many. The stage must be between Read and Done.
func Cast(st *stage.Stage, q *Query, rays *pick.Region) Answer {
	return inShares(q, len(rays.Origins), raysPerJob, func(first, end int) share {
		c := NewCaster(st)
		defer c.Close()
		c.Query = *q
		return c.share(rays, first, end)
	})
}

// share answers a half-open range of some rays.
func (c *Caster) share(rays *pick.Region, first, end int) share {
	s, records := share{items: make([]resolve.Item, 0, end-first)}, make([]stage.Record, 0, end-first)
	near, far := c.Near, c.Far
	for i := first; i < end; i++ {
		if len(rays.Ranges) > 0 {
			c.Near, c.Far = max(near, rays.Ranges[i][0]), min(far, rays.Ranges[i][1])
		}
		inRange := c.Near <= min(c.Far, math.MaxFloat32) // which is false of NaN too
		if !pick.UsableRay(&rays.Origins[i], &rays.Directions[i]) || !inRange {
			continue
		}
		s.unseen = c.answer(rays.Origins[i], rays.Directions[i], s.unseen)
		kept := c.found
		if c.Limit > 0 && len(kept) > c.Limit {
			kept, s.truncated = kept[:c.Limit], true
		}
		for n := range kept {
			s.items = append(s.items, kept[n].Item())
			records = append(records, kept[n].record)
			s.items[len(s.items)-1].Point = i
		}
	}
	for i := range s.items {
		s.items[i].Record = &records[i]
	}
	return s
}
