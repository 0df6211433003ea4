package resolve

import (
	"slices"

	"github.com/vkpick/vkpick/internal/cull"
	"github.com/vkpick/vkpick/internal/geom"
)

// Naming is what a query asks of feature IDs.
type Naming struct {
	// Label chooses among the sets of them, and ByID makes a hit of each ID of each object.
	Label string
	ByID  bool
}

// A FeatureID is an ID and its set. The zero value is none.
type FeatureID struct {
	Set *geom.IDSet
	ID  uint32
}

func featureID(set *geom.IDSet, id uint32) FeatureID {
	if id == geom.NoID {
		return FeatureID{}
	}
	return FeatureID{set, id}
}

// An IDKey tells the feature IDs of one object apart.
type IDKey struct {
	Label string
	ID    uint32
}

// Key returns one whose ID is geom.NoID if there is none.
func (f FeatureID) Key() IDKey {
	if f.Set == nil {
		return IDKey{ID: geom.NoID}
	}
	return IDKey{f.Set.Label, f.ID}
}

// FeatureID returns the one at the place.
func (p *Place) FeatureID(label string) FeatureID {
	ids := p.Record.IDs().Part(int(p.Record.Part), label)
	return featureID(ids.Set, ids.At(p.Record.Set, p.Prim, p.Weights))
}

// FeatureID returns the one that the item stands for, or else that at its place. Without a place, an element
// has that at its middle, and an object the one that it has all over.
func (item *Item) FeatureID(label string) FeatureID {
	switch {
	case item.Stands.Set != nil:
		return item.Stands
	case item.Located:
		return item.Place.FeatureID(label)
	case item.Object:
		ids := item.Record.IDs().Whole(label)
		return featureID(ids.Set, ids.Only)
	}
	middle := Place{Record: item.Record, Prim: item.Prim}
	for i := range item.Record.Set.Arity {
		middle.Weights[i] = 1 / float64(item.Record.Set.Arity)
	}
	return middle.FeatureID(label)
}

// A grouper makes the hits of one object after another, one for each feature ID.
type grouper struct {
	*assembler
	occluders *occluders // made when first needed

	ids     geom.PartIDs   // of the record in hand
	item    Item           // the primitive in hand
	places  map[IDKey]int  // among the items
	last    int            // the place that was last looked up, or -1
	outside map[IDKey]bool // those that Window drops
}

// keepFeatureIDs groups the primitives that were found by their feature IDs.
func (a *assembler) keepFeatureIDs() {
	a.records = slices.Clone(a.list) // for the items to point into
	g := grouper{assembler: a, item: a.newItem(a.located || a.ranks())}
	g.item.Object = !a.q.Ray
	found, leaving := a.found, a.leaving
	for len(found)+len(leaving) > 0 {
		object := slices.MinFunc(slices.Concat(found[:min(len(found), 1)], leaving[:min(len(leaving), 1)]), compareSpans)
		take := func(spans *[]Span) []Span {
			n := 0
			for n < len(*spans) && a.sameObject(object, (*spans)[n]) {
				n++
			}
			taken := (*spans)[:n]
			*spans = (*spans)[n:]
			return taken
		}
		g.addObject(take(&found), take(&leaving))
		if a.q.Limit > 0 && len(a.items)/2 > a.q.Limit {
			a.order()
		}
	}
	if a.ranks() {
		a.order()
	}
	a.Len = len(a.items)
}

func (g *grouper) addObject(found, leaving []Span) {
	first := len(g.items)
	g.places, g.outside, g.last = nil, nil, -1
	g.eachPrimitive(found, g.addFound)
	if len(g.items) > first || g.q.Through {
		g.eachPrimitive(leaving, g.addLeaving)
	}
	kept := slices.DeleteFunc(g.items[first:], func(item Item) bool { return g.outside[item.Stands.Key()] })
	g.items = g.items[:first+len(kept)]
}

// eachPrimitive puts each that may have an ID in hand, without its corners. One that owns pixels is alone in its span.
func (g *grouper) eachPrimitive(spans []Span, do func(pixels int)) {
	var r *cull.Record
	for _, s := range spans {
		if r != &g.records[s.Record] {
			r = &g.records[s.Record]
			g.ids = r.IDs().Part(int(r.Part), g.Label)
		}
		end := s.End()
		if !g.ids.Varies && g.ids.Only == geom.NoID {
			continue
		} else if !g.ids.Varies && !g.ranks() {
			end = s.First + 1 // which speaks for the rest
		}
		for _, prim := range r.Set.Clusters().Order[s.First:end] {
			g.item.Record, g.item.Prim = r, prim
			do(int(s.Pixels))
		}
	}
}

func (g *grouper) addFound(pixels int) {
	p := &g.item.Place
	switch id, single := g.ids.Of(p.Record.Set, p.Prim); {
	case g.q.Ray:
		if p.SetPrim(p.Record, p.Prim); g.place(p) {
			g.add(g.ids.At(p.Record.Set, p.Prim, p.Weights), 0)
		}
	case !single:
		p.SetPrim(p.Record, p.Prim)
		g.addMixed(pixels)
	case id != geom.NoID:
		if g.item.Located && g.wants(id) {
			p.SetPrim(p.Record, p.Prim)
			g.placeNearest(p)
		}
		g.add(id, pixels)
	}
}

func (g *grouper) addLeaving(int) {
	p := &g.item.Place
	if id, single := g.ids.Of(p.Record.Set, p.Prim); single {
		g.drop(id)
		return
	}
	p.SetPrim(p.Record, p.Prim)
	g.addLeavingPatches()
}

// drop notes that an ID of the record in hand has a point outside the region.
func (g *grouper) drop(id uint32) {
	if g.outside == nil {
		g.outside = map[IDKey]bool{}
	}
	g.outside[IDKey{g.ids.Set.Label, id}] = true
}

// placeOf returns where the hit of an ID of the record in hand is, if it has one yet. Neighbours tend to share one.
func (g *grouper) placeOf(id uint32) (place int, has bool) {
	if g.last >= 0 && g.items[g.last].Stands == (FeatureID{g.ids.Set, id}) {
		return g.last, true
	}
	if place, has = g.places[IDKey{g.ids.Set.Label, id}]; has {
		g.last = place
	}
	return place, has
}

// wants reports whether another place of an ID could change its hit.
func (g *grouper) wants(id uint32) bool {
	_, has := g.placeOf(id)
	return !has || g.ranks()
}

// add counts some pixels for an ID, and offers it the place in hand.
func (g *grouper) add(id uint32, pixels int) {
	if id == geom.NoID {
		return
	}
	g.item.Stands, g.item.Pixels = FeatureID{g.ids.Set, id}, pixels
	i, has := g.placeOf(id)
	if !has {
		if g.places == nil {
			g.places = map[IDKey]int{}
		}
		g.places[g.item.Stands.Key()], g.items = len(g.items), append(g.items, g.item)
		return
	}
	if g.items[i].Pixels += pixels; g.ranks() && g.compare(g.rankWithin(), &g.item.Place, &g.items[i].Place) < 0 {
		g.items[i].Place, g.items[i].Stands = g.item.Place, g.item.Stands
	}
}
