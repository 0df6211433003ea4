package renderer

import (
	"iter"

	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/bitset"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/itemset"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/runner"
	"github.com/vkpick/vkpick/scene"
)

// A Result is the hits of a query. It never changes, and outlives its renderer. Millions of
// primitives are held as ranges, and a [Hit] is built only when it is asked for.
// A nil Result, as comes with an error, has no hits.
type Result struct {
	selection *resolve.Selection
	stats     Stats
	unseen    []stage.Ref
	slicer    resolve.Slicer
}

// all returns the selection, or an empty one.
func (r *Result) all() *resolve.Selection {
	if r == nil || r.selection == nil {
		return new(resolve.Selection)
	}
	return r.selection
}

// Len returns the number of hits, which is 0 for a miss.
func (r *Result) Len() int { return r.all().Len }

// Truncated reports whether Query.Limit left hits out.
func (r *Result) Truncated() bool { return r.all().Truncated }

// Unseen returns the objects that a [World] could not look into, and that might have changed the hits: each
// has a part whose positions are in the engine's buffer, within bounds that the query reached.
func (r *Result) Unseen() (objects []scene.Path) {
	for i := 0; r != nil && i < len(r.unseen); i++ {
		objects = append(objects, scene.Path(r.unseen[i]))
	}
	return objects
}

// Stats returns what the query cost.
func (r *Result) Stats() Stats {
	if r == nil {
		return Stats{}
	}
	return r.stats
}

// Hits yields the hits: best first for [At], a [Ray] or with a limit, in the order of the points or rays for a
// [Batch], [Rays] or [NearestEach], and otherwise object by object.
func (r *Result) Hits() iter.Seq[Hit] {
	return func(yield func(Hit) bool) {
		var hit Hit
		r.all().Each(func(item *resolve.Item) bool {
			hit.set(item, &r.selection.Locator)
			return yield(hit)
		})
	}
}

// Elements is some of the hits of one kind in one part of an object. Its fields are those of [Hit].
type Elements struct {
	Path   scene.Path
	Key    uint64
	Mesh   *scene.Mesh
	Part   int
	Kind   scene.Kind
	Crease float64
	Cut    bool
	Label  string // of the set of feature IDs, with KindFeatureID
	// Indices holds the Index of each hit, until the loop's next turn. It is empty for KindObject.
	Indices []int
}

// Elements yields what the hits name, in the order of [Result.Hits] but many at a time and without
// placing them. It is the way to read a selection of millions. One part may take several turns.
// For a query ByFeatureID, it yields the feature IDs, and for one ByGroup the groups, with KindObject.
func (r *Result) Elements() iter.Seq[Elements] {
	return func(yield func(Elements) bool) {
		if r.all().ByID {
			r.eachFeatureID(yield)
			return
		}
		r.all().EachIndices(func(of *stage.Record, object bool, indices []int) bool {
			e := Elements{Path: scene.Path(of.Ref), Key: of.Key, Mesh: (*scene.Mesh)(of.Mesh), Indices: indices}
			if r.selection.ByGroup {
				e.Path, e.Key = groupOf(of)
				e.Indices = nil
			} else if !object {
				e.Part, e.Kind, e.Crease, e.Cut = int(of.Part), scene.Kind(of.Kind), of.Set.Crease(), of.Cut()
			}
			return yield(e)
		})
	}
}

// eachFeatureID yields those of the hits that have one.
func (r *Result) eachFeatureID(yield func(Elements) bool) {
	var index [1]int
	for h := range r.Hits() {
		if !h.HasFeatureID {
			continue
		}
		index[0] = h.FeatureID.ID
		e := Elements{Path: h.Path, Key: h.Key, Mesh: h.Mesh, Kind: scene.KindFeatureID, Indices: index[:]}
		e.Label = h.FeatureID.Label
		if !yield(e) {
			return
		}
	}
}

// Set returns the items of the hits, to be selected or highlighted. A query that asks for no elements, by ByPrimitive,
// a Target or a Snap, gives objects, even where its hits name the element under a point or a ray.
func (r *Result) Set() *scene.Set {
	set := new(scene.Set)
	for e := range r.Elements() {
		if e.Kind == scene.KindObject || r.selection.OfObjects {
			set.Add(scene.Item{Path: e.Path})
		} else {
			e.addTo(set)
		}
	}
	return set
}

// addTo adds the elements to a set. It takes features from the mesh that was hit, which the node may no longer have.
func (e *Elements) addTo(set *scene.Set) {
	object := stage.Ref(e.Path)
	k := itemset.Key{
		Occurrence: object.Tag().Occurrence(), Instance: object.Instance(),
		Part: e.Part, Kind: geom.Kind(e.Kind), Cut: e.Cut, Crease: e.Crease, Label: e.Label,
	}
	if !k.OfFeatures() {
		for _, index := range e.Indices {
			itemset.AddRun((*itemset.Set)(set), k, index, 1)
		}
		return
	}
	var numbers bitset.Set
	for _, index := range e.Indices {
		numbers.Add(index)
	}
	k, members := itemset.Hold(k, (*geom.Mesh)(e.Mesh), &numbers)
	itemset.Add((*itemset.Set)(set), k, members)
}

// First returns the first hit, and whether there is one.
func (r *Result) First() (Hit, bool) {
	for hit := range r.Hits() {
		return hit, true
	}
	return Hit{}, false
}

func resultOf(j *runner.Job) *Result { return &Result{selection: j.Selection(), stats: statsOf(j)} }
