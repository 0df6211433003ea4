package pairs

import (
	"cmp"
	"slices"
	"sync"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/itemset"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// An object is one of a set's objects, or those of its elements that the set has.
type object struct {
	placement *stage.Placement
	instance  int
	elements  []*itemset.Group // nil if the set has the whole object
	bounds    spatial.Bounds

	build sync.Once
	built *body
}

// ordinal is the object's place in the order that breaks ties.
func (o *object) ordinal() uint64 { return o.placement.First + uint64(max(o.instance, 0)) }

// A unit is what a hit names: a group, or else an object by its ordinal.
type unit struct {
	group   *stage.Group
	ordinal uint64
}

func (q *Query) unitOf(o *object) unit {
	if q.ByGroup && o.placement.Group != nil {
		return unit{group: o.placement.Group}
	}
	return unit{ordinal: o.ordinal()}
}

// objectsOf returns the objects of a set that the query can pick, each once, by rising ordinal.
func (q *Query) objectsOf(set *itemset.Set, st *stage.Stage) []*object {
	var all []*object
	for g := range itemset.Unordered(set) {
		if g.Kind == geom.Object {
			g.Objects(st, func(p *stage.Placement, first, end int) {
				for instance := first; instance < end; instance++ {
					all = q.appendObject(all, p, instance, nil)
				}
			})
			continue
		}
		g.Occurrence.Placements(st, false, func(p *stage.Placement) {
			if first, end := p.Copies(); g.Instance >= first && g.Instance < end {
				all = q.appendObject(all, p, g.Instance, []*itemset.Group{g})
			}
		})
	}
	slices.SortStableFunc(all, func(a, b *object) int { return cmp.Compare(a.ordinal(), b.ordinal()) })
	objects := all[:0]
	for _, o := range all {
		if n := len(objects); n > 0 && objects[n-1].ordinal() == o.ordinal() {
			objects[n-1].merge(o)
		} else {
			objects = append(objects, o)
		}
	}
	return objects
}

// merge adds what a set has of the same object under another key.
func (o *object) merge(other *object) {
	if o.elements == nil || other.elements == nil {
		o.elements = nil
	} else {
		o.elements = append(o.elements, other.elements...)
	}
}

// appendObject appends an object if the query can pick it. Its bounds reach as far as it may touch another.
func (q *Query) appendObject(to []*object, p *stage.Placement, instance int, elements []*itemset.Group) []*object {
	if pickable, there := q.Picks(&p.State, instance); !pickable || !there || p.Mesh == nil {
		return to
	}
	if p.LentInstances() != nil {
		return appendUnseen(to, p)
	}
	o := &object{placement: p, instance: instance, elements: elements}
	toWorld := q.transform(o)
	o.bounds.SetMapped(new(p.Mesh.Bounds()), &toWorld)
	if o.bounds.Empty() || toWorld.Collapses() {
		return to
	}
	o.bounds = grown(o.bounds, mostRounding(&o.bounds))
	return append(to, o)
}

// appendUnseen appends one object for all the instances of a placement whose matrices are in the engine's buffer.
func appendUnseen(to []*object, p *stage.Placement) []*object {
	if p.Empty() || len(to) > 0 && to[len(to)-1].placement == p {
		return to
	}
	o := &object{placement: p, instance: -1, bounds: p.Bounds()}
	o.build.Do(func() { o.built = &body{unseen: o.bounds} })
	return append(to, o)
}

// mostRounding is more than the rounding and the precision of any body within some bounds.
func mostRounding(b *spatial.Bounds) float64 {
	return 2*geom.MaxSlack*b.Max.Sub(b.Min).Len() + 0x1p-47*(b.Min.Len()+b.Max.Len())
}

func grown(b spatial.Bounds, by float64) spatial.Bounds {
	step := spatial.Vec{by, by, by}
	return spatial.Bounds{Min: b.Min.Sub(step), Max: b.Max.Add(step)}
}

func (q *Query) transform(o *object) spatial.Affine {
	if q.Lens != nil {
		return o.placement.Seen(o.instance, q.Lens)
	}
	return o.placement.Transform(o.instance)
}

// bodyOf returns the body of an object, which the first call makes.
func (q *Query) bodyOf(o *object) *body {
	o.build.Do(func() {
		b, toWorld := &body{unseen: spatial.EmptyBounds()}, q.transform(o)
		add := func(share *itemset.Share) {
			if q.SkipTranslucent && share.Set.Part.Translucent {
				return
			}
			p := q.pieceOf(o, share)
			if p == nil || p.chosen != nil {
				b.mesh = nil // what lacks a face is no closed solid
			}
			if p != nil {
				b.add(p, &toWorld)
			}
		}
		if o.elements == nil {
			b.mesh = o.placement.Mesh.Deformed()
			for i, part := range b.mesh.Parts() {
				add(&itemset.Share{Set: part.Drawn, Part: i, Places: itemset.Places{All: true}})
			}
		}
		for _, g := range o.elements {
			for share := range g.Shares(o.placement, q.Section) {
				add(share)
			}
		}
		b.finish()
		o.built = b
	})
	return o.built
}

// pieceOf returns what the query's Only and Except leave of a share of an object, or nil if that is nothing.
func (q *Query) pieceOf(o *object, share *itemset.Share) *piece {
	p, state := &piece{set: share.Set, part: share.Part}, &o.placement.State
	asked := stage.Piece{Mesh: state.Mesh, Set: share.Set, Part: int32(share.Part)}
	kept := q.Scope.Primitives(stage.NewRef(state.Tag, o.instance), state.FeatureIDs, &asked)
	if share.All && kept == nil {
		return p
	}
	tree := share.Set.Clusters()
	if share.All {
		for run := range kept.In(tree.Root()) {
			p.chosen = append(p.chosen, tree.Items(run)...)
		}
	}
	for position := range share.Each {
		if kept.Has(position) {
			p.chosen = append(p.chosen, tree.Order[position])
		}
	}
	if p.chosen == nil {
		return nil
	}
	return p
}
