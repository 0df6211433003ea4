package stage

import (
	"slices"
	"sync"

	"github.com/vkpick/vkpick/internal/model/bitset"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/pick"
)

// keptScopes is the number of pairs of sets whose scopes a stage caches, until its next edit.
const keptScopes = 8

// Members are the contents of a pick.Set.
type Members interface {
	// Objects visits the half-open ranges of instances that the set has whole, as [State.Copies] counts them.
	Objects(on *Stage, visit func(p *Placement, first, end int))
	// Elements visits the elements that the set has, which visit must not keep.
	Elements(on *Stage, visit func(p *Placement, instance int, e Elements))
}

// Elements are some elements of one kind in one part of an object, or else some of its feature IDs.
type Elements struct {
	Part   int
	Kind   geom.Kind
	Cut    bool
	Crease float64 // under which those of a cut are numbered. Others are never features
	Label  string  // of feature IDs
	// Indices are as hits report them.
	Indices *bitset.Set
}

// A Scope is what a query's Only and Except leave of one version of a stage. It keeps nothing of the sets, and is safe
// for concurrent use. A nil Scope leaves everything.
type Scope struct {
	unnamed share // of a placement that neither set names
	named   map[Tag]*naming

	mu   sync.RWMutex
	kept map[treeKey]*Kept
}

// A naming is what the sets have of one placement.
type naming struct {
	placement    *Placement
	only, except bitset.Set // the whole objects, by instance + 1. With no Only, only has all
	elements     map[int]*namedElements
	share        share
}

// namedElements are what the sets have of one object.
type namedElements struct{ only, except []Elements }

// A treeKey names a tree, with the object that it is in if that matters.
type treeKey struct {
	order  *uint32   // the start of its Order
	set    *geom.Set // if it is over primitives
	object Ref
}

// Drop implements geom.Dropper.
func (*Scope) Drop() {}

// Scope returns the scope of a query's sets. The stage must be between Read and Done.
func (s *Stage) Scope(sets pick.Sets) *Scope {
	if sets == (pick.Sets{}) {
		return nil
	}
	return s.scopes.Get(sets, keptScopes, func() *Scope { return s.newScope(sets) })
}

func (s *Stage) newScope(sets pick.Sets) *Scope {
	c := &Scope{unnamed: wholly, named: map[Tag]*naming{}, kept: map[treeKey]*Kept{}}
	if sets.HasOnly {
		c.unnamed = nothing
	}
	if only, ok := pick.MembersOf(sets.Only).(Members); ok {
		only.Objects(s, func(p *Placement, first, end int) { addObjects(&c.name(p).only, first, end) })
		only.Elements(s, func(p *Placement, instance int, e Elements) { addElements(&c.name(p).of(instance).only, e) })
	}
	if except, ok := pick.MembersOf(sets.Except).(Members); ok {
		except.Objects(s, func(p *Placement, first, end int) { addObjects(&c.name(p).except, first, end) })
		except.Elements(s, func(p *Placement, instance int, e Elements) { addElements(&c.name(p).of(instance).except, e) })
	}
	for _, n := range c.named {
		n.share = n.shareOfAll()
	}
	return c
}

func addObjects(objects *bitset.Set, first, end int) {
	objects.EditRun(bitset.Union, first+1, end-first)
}

func addElements(list *[]Elements, e Elements) {
	e.Indices = e.Indices.Clone()
	*list = append(*list, e)
}

func (c *Scope) name(p *Placement) *naming {
	n := c.named[p.Tag]
	if n == nil {
		n = &naming{placement: p}
		c.named[p.Tag] = n
		if first, end := p.Copies(); c.unnamed == wholly {
			addObjects(&n.only, first, end)
		}
	}
	return n
}

func (n *naming) of(instance int) *namedElements {
	if n.elements == nil {
		n.elements = map[int]*namedElements{}
	}
	if n.elements[instance] == nil {
		n.elements[instance] = new(namedElements)
	}
	return n.elements[instance]
}

// shareOf is the rule for an object: Except wins, and whatever Only lacks is not there.
func (n *naming) shareOf(instance int) share {
	whole, e := n.only.Has(instance+1), n.elements[instance]
	switch {
	case n.except.Has(instance + 1), !whole && (e == nil || e.only == nil):
		return nothing
	case whole && (e == nil || e.except == nil):
		return wholly
	}
	return partly
}

// shareOfAll returns the share of the placement. With instances it may say partly for nothing.
func (n *naming) shareOfAll() share {
	p := n.placement
	if !p.Instanced {
		return n.shareOf(-1)
	}
	switch all := bitset.Run(1, p.Transforms.Len()); {
	case n.except.HasAll(all):
		return nothing
	case n.only.HasAll(all) && n.except.Empty() && n.elements == nil:
		return wholly
	}
	return partly
}

func (c *Scope) shareOfAll(p *Placement) share {
	if n := c.named[p.Tag]; n != nil {
		return n.share
	}
	return c.unnamed
}

func (c *Scope) shareOf(tag Tag, instance int) share {
	if n := c.named[tag]; n != nil {
		return n.shareOf(instance)
	}
	return c.unnamed
}

// HasAll reports whether all of a placement is there.
func (c *Scope) HasAll(p *Placement) bool { return c == nil || c.shareOfAll(p) == wholly }

// cached returns what find gives for a tree, which it asks about once.
func (c *Scope) cached(key treeKey, find func() *Kept) *Kept {
	c.mu.RLock()
	kept, known := c.kept[key]
	c.mu.RUnlock()
	if !known {
		kept = find()
		c.mu.Lock()
		c.kept[key] = kept
		c.mu.Unlock()
	}
	return kept
}

// Placements returns what is there of an index that is not empty.
func (c *Scope) Placements(x *Index) *Kept {
	if c == nil {
		return nil
	}
	return c.cached(treeKey{order: &x.Tree.Order[0]}, func() *Kept {
		k := newKeeper(&x.Tree, c.unnamed)
		for _, n := range c.named {
			if p := n.placement; p.index == x.kind {
				k.set(x.positions.of(&x.Tree)[p.slot], n.share)
			}
		}
		return k.done().fitIfFew(&x.Tree)
	})
}

// Instances returns what is there of the instances of a placement that a filter does not ignore.
func (c *Scope) Instances(p *Placement) *Kept {
	if c.HasAll(p) {
		return nil
	}
	n, t := c.named[p.Tag], &p.Instances.Tree
	return c.cached(treeKey{order: &t.Order[0], object: NewRef(p.Tag, -1)}, func() *Kept {
		positions := p.Instances.positions.of(t)
		usual, unusual := nothing, &n.only
		if n.only.HasAll(bitset.Run(1, len(positions))) {
			usual, unusual = wholly, &n.except
		}
		k := newKeeper(t, usual)
		for number := range unusual.All {
			k.set(positions[number-1], n.shareOf(number-1))
		}
		for instance := range n.elements {
			k.set(positions[instance], n.shareOf(instance))
		}
		return k.done().fitIfFew(t)
	})
}

// divides returns the naming of an object of which only some elements are there, and otherwise nil.
func (c *Scope) divides(object Ref) *naming {
	if n := c.named[object.Tag()]; n != nil && n.elements != nil && n.shareOf(object.Instance()) == partly {
		return n
	}
	return nil
}

// Parts returns what is there of a mesh with a PartIndex, in an object that is there.
func (c *Scope) Parts(object Ref, mesh *geom.Mesh) *Kept {
	if c == nil || c.divides(object) == nil {
		return nil
	}
	n, t := c.divides(object), &mesh.PartIndex().Tree
	return c.cached(treeKey{order: &t.Order[0], object: object}, func() *Kept {
		usual, e := nothing, n.elements[object.Instance()]
		if n.only.Has(object.Instance() + 1) {
			usual = wholly
		}
		k, named := newKeeper(t, usual), map[int]bool{}
		for _, elements := range slices.Concat(e.only, e.except) {
			if elements.Kind == geom.FeatureID || elements.Cut { // these are not numbered as the mesh's parts are
				return newKeeper(t, partly).done()
			}
			named[elements.Part] = true
		}
		for position, part := range t.Order {
			if named[int(part)] {
				k.set(uint32(position), partly)
			}
		}
		return k.done()
	})
}

// Primitives returns what is there of a piece, in an object that is there and has some feature IDs. It needs no lock.
func (c *Scope) Primitives(object Ref, nodeIDs *geom.IDSets, piece *Piece) *Kept {
	if c == nil || c.divides(object) == nil {
		return nil
	}
	n, set := c.divides(object), piece.Set
	return c.cached(treeKey{set: set, object: object}, func() *Kept {
		ids := geom.ObjectIDs{Mesh: piece.Mesh, Node: nodeIDs, Instance: object.Instance()}
		e, there := n.elements[object.Instance()], bitset.Run(0, set.Count)
		if !n.only.Has(object.Instance() + 1) {
			there = positionsOf(e.only, piece, ids)
		}
		there.Subtract(positionsOf(e.except, piece, ids))
		return keeper{set.Count, there, there}.done()
	})
}

// positionsOf is the rule for elements: it returns the positions of a piece's primitives that are among some.
func positionsOf(list []Elements, piece *Piece, ids geom.ObjectIDs) *bitset.Set {
	set, positions := piece.Set, new(bitset.Set)
	if set.IsCentres() { // a centre goes with the first segment of its arc
		arcs := *piece
		arcs.Set = set.Features.Edges()
		segments := positionsOf(list, &arcs, ids)
		for position, prim := range set.Clusters().Order {
			arc := set.Index(geom.Point, prim)
			if segments.Has(int(arcs.Set.Positions(geom.Edge, arc, arc+1)[0])) {
				positions.Add(position)
			}
		}
		return positions
	}
	for _, e := range list {
		switch {
		case e.Kind == geom.FeatureID:
			new(ids.Part(int(piece.Part), e.Label)).AddPositions(positions, set, e.Indices)
		case e.Part == int(piece.Part) && e.Cut == piece.Cut() && (!e.Cut || e.Crease == set.Crease()):
			set.AddPositions(positions, e.Kind, e.Indices)
		}
	}
	return positions
}

// KeptOf returns what is there of a record's piece.
func (c *Scope) KeptOf(r *Record) *Kept { return c.Primitives(r.Ref, r.NodeIDs, &r.Piece) }
