package resolve

import (
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// Naming holds a query's options for what its hits name.
type Naming struct {
	// Label chooses the set of feature IDs. ByID makes one hit for each ID of each object.
	Label string
	ByID  bool
	// ByGroup makes one hit for each group, and GroupLimit, unless zero, keeps only that many.
	ByGroup    bool
	GroupLimit int
	// OfObjects says that the query asks for no elements, so that a hit on one stands for its object in a set.
	OfObjects bool
}

// NamingOf returns a query's options for what its hits name.
func NamingOf(q *pick.Query) Naming {
	naming := Naming{Label: q.FeatureLabel, ByID: q.ByFeatureID, ByGroup: q.ByGroup}
	naming.OfObjects = !q.ByPrimitive && !q.ByFeatureID && q.Target == geom.TargetDrawn && len(q.Snap) == 0
	if q.ByGroup {
		naming.GroupLimit = q.Limit
	}
	return naming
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

// Key returns the feature ID's key. For the zero FeatureID, the key's ID is geom.NoID.
func (f FeatureID) Key() IDKey {
	if f.Set == nil {
		return IDKey{ID: geom.NoID}
	}
	return IDKey{f.Set.Label, f.ID}
}

// FeatureID returns the feature ID at the point.
func (p *Place) FeatureID(label string) FeatureID {
	ids := p.Record.IDs().Part(int(p.Record.Part), label)
	return featureID(ids.Set, ids.At(p.Record.Set, p.Prim, p.Weights))
}

// FeatureID returns the feature ID that the item was grouped by, or else the one at its point. An element with no point
// gives the ID at its middle. An object with no point gives an ID only if all of it has the same one.
func (item *Item) FeatureID(label string) FeatureID {
	switch {
	case item.Group.Set != nil:
		return item.Group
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

// A grouper makes one hit for each feature ID of an object, one object at a time.
type grouper struct {
	*assembler
	occluders *occluders // made when first needed
	shadow    shadow     // that last hid a point
	ranker    *ranker    // takes the hits, if only the nearest are kept

	ids     geom.PartIDs   // of the current record
	item    Item           // the current primitive
	hits    map[IDKey]int  // the index in items of each ID's hit
	last    int            // the index that was last looked up, or -1
	outside map[IDKey]bool // the IDs with a point outside the region, which Window drops
}

// keepFeatureIDs groups the primitives that were found by their feature IDs.
func (a *assembler) keepFeatureIDs() {
	a.records = slices.Clone(a.inputRecords) // for the items to point into
	g := grouper{assembler: a, item: a.newItem(a.located || a.q.Ray)}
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
		a.trim()
	}
	if a.q.Ray {
		a.sortItems()
	}
	a.Len = len(a.items)
}

func (g *grouper) addObject(found, leaving []Span) {
	first := len(g.items)
	g.hits, g.outside, g.last = nil, nil, -1
	g.eachPrimitive(found, g.addFound)
	if len(g.items) > first || g.q.Through {
		g.eachPrimitive(leaving, g.addLeaving)
	}
	kept := slices.DeleteFunc(g.items[first:], func(item Item) bool { return g.outside[item.Group.Key()] })
	g.items = g.items[:first+len(kept)]
}

// eachPrimitive makes each primitive that may have an ID the current one, and calls do. It does not load the corners.
func (g *grouper) eachPrimitive(spans []Span, do func(pixels int)) {
	var r *stage.Record
	for _, s := range spans {
		if r != &g.records[s.Record] {
			r = &g.records[s.Record]
			g.ids = r.IDs().Part(int(r.Part), g.Label)
		}
		end := s.End()
		if !g.ids.Varies && g.ids.Only == geom.NoID {
			continue
		} else if !g.ids.Varies && !g.q.Ray {
			end = s.First + 1 // all have the same ID, so one is enough
		}
		for _, prim := range r.Set.Clusters().Order[s.First:end] {
			if g.q.Stop.Stopped() {
				return
			}
			g.item.Record, g.item.Prim = r, prim
			do(int(s.Pixels))
		}
	}
}

func (g *grouper) addFound(pixels int) {
	p := &g.item.Place
	switch id, single := g.ids.Of(p.Record.Set, p.Prim); {
	case g.q.Ray:
		p.SetPrim(p.Record, p.Prim)
		if g.place(p) {
			g.add(g.ids.At(p.Record.Set, p.Prim, p.Weights), 0)
		}
	case !single:
		p.SetPrim(p.Record, p.Prim)
		g.addMixed(pixels)
	case id != geom.NoID:
		if g.item.Located && g.wants(id, math.Inf(-1)) {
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

// drop notes that an ID of the current record has a point outside the region.
func (g *grouper) drop(id uint32) {
	if g.outside == nil {
		g.outside = map[IDKey]bool{}
	}
	g.outside[IDKey{g.ids.Set.Label, id}] = true
}

// findHit returns the index in items of the hit for an ID of the current record, if there is one yet. It tries the last
// hit first, as neighbouring primitives tend to share an ID.
func (g *grouper) findHit(id uint32) (i int, has bool) {
	if g.last >= 0 && g.items[g.last].Group == (FeatureID{g.ids.Set, id}) {
		return g.last, true
	}
	i, has = g.hits[IDKey{g.ids.Set.Label, id}]
	if has {
		g.last = i
	}
	return i, has
}

// wants reports whether another point with this ID, at a distance of least or more, could add a hit or change one.
func (g *grouper) wants(id uint32, least float64) bool {
	if g.ranker != nil {
		return g.ranker.wantsID(id, least)
	}
	_, has := g.findHit(id)
	return !has
}

// add adds pixels to an ID's hit, which it creates if need be. It moves the hit to the current point if that ranks
// better.
func (g *grouper) add(id uint32, pixels int) {
	if id == geom.NoID {
		return
	}
	if g.ranker != nil {
		g.ranker.addID(id, pixels)
		return
	}
	g.item.Group, g.item.Pixels = FeatureID{g.ids.Set, id}, pixels
	i, has := g.findHit(id)
	if !has {
		if g.hits == nil {
			g.hits = map[IDKey]int{}
		}
		g.hits[g.item.Group.Key()], g.items = len(g.items), append(g.items, g.item)
		return
	}
	g.items[i].Pixels += pixels
	if g.q.Ray && compare(g.rankWithin(), &g.item.Place, &g.items[i].Place) < 0 {
		g.items[i].Place, g.items[i].Group = g.item.Place, g.item.Group
	}
}
