package renderer

import (
	"iter"
	"slices"
	"time"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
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
}

// Stats says what a query cost.
type Stats struct {
	// Cull is the host's time to bring the scene's index up to date, walk the top of it, and plan the passes.
	Cull time.Duration
	// Drawn and Tested count the primitives that culling left for the rasterisers and for the through pass.
	Drawn, Tested int
	// BytesUploaded counts geometry and objects that were not yet on the device, and BytesRead the answer.
	BytesUploaded, BytesRead int
	// BytesWritten counts all that the host wrote for the device: BytesUploaded, and the query's
	// own parameters and lists.
	BytesWritten int
	// Reused reports that the answer came from kept IDs: see [Query.Reuse].
	Reused bool
	// Upload, Draw, Reduce and Through are times on the device, with [Options.Timestamps].
	Upload, Draw, Reduce, Through time.Duration
	// DeviceCull is another: that of culling there, with the depth pyramid.
	DeviceCull time.Duration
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

// Truncated reports whether [Query.Limit] left hits out.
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
// [Batch] or [Rays], and otherwise object by object.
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
// For a query ByFeatureID, it yields the feature IDs.
func (r *Result) Elements() iter.Seq[Elements] {
	return func(yield func(Elements) bool) {
		if r.all().ByID {
			r.eachFeatureID(yield)
			return
		}
		r.all().EachIndices(func(of *stage.Record, object bool, indices []int) bool {
			e := Elements{Path: scene.Path(of.Ref), Key: of.Key, Mesh: (*scene.Mesh)(of.Mesh), Indices: indices}
			if !object {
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
		index[0] = h.FeatureID.ID
		if h.HasFeatureID && !yield(Elements{Path: h.Path, Key: h.Key, Mesh: h.Mesh, Kind: scene.KindFeatureID, Label: h.FeatureID.Label, Indices: index[:]}) {
			return
		}
	}
}

// Set returns the items of the hits, to be selected or highlighted. Those of [At] and [Batch] are elements,
// unless the query is ByFeatureID.
func (r *Result) Set() *scene.Set {
	set := new(scene.Set)
	for e := range r.Elements() {
		if e.Kind == scene.KindObject {
			set.Add(scene.Item{Path: e.Path})
		}
		for _, index := range e.Indices {
			set.Add(scene.Item{Path: e.Path, Part: e.Part, Kind: e.Kind, Index: index, Crease: e.Crease, Cut: e.Cut, Label: e.Label})
		}
	}
	return set
}

// First returns the first hit, and whether there is one.
func (r *Result) First() (Hit, bool) {
	for hit := range r.Hits() {
		return hit, true
	}
	return Hit{}, false
}

func resultOf(j *runner.Job) *Result { return &Result{selection: j.Selection(), stats: statsOf(j)} }

func statsOf(j *runner.Job) Stats {
	stats := Stats{
		Cull: j.Planning, Drawn: j.Stats.Drawn, Tested: j.Stats.Tested, BytesUploaded: j.Delivery.Bytes, BytesRead: j.Stats.BytesRead, Reused: j.Stats.Reused,
		Upload: j.Times[script.Uploading], DeviceCull: j.Times[script.Culling], Draw: j.Times[script.Drawing],
		Reduce: j.Times[script.Reducing], Through: j.Times[script.Testing],
	}
	if stats.BytesWritten = stats.BytesUploaded; !j.Script.Empty() {
		stats.BytesWritten += 4 * len(j.Script.Input)
	}
	return stats
}

// setFirst resolves a visible At without allocating, and reports whether it has a hit.
func (h *Hit) setFirst(j *runner.Job) bool {
	var item resolve.Item
	locator := j.Locator()
	if !locator.Spot(&item, j.Answer.Records, j.Answer.Spots[0], j.Points[0]) {
		return false
	}
	h.set(&item, &locator)
	return true
}

func (h *Hit) set(item *resolve.Item, query *resolve.Locator) {
	r := item.Record
	*h = Hit{} // and not a full literal, which is built aside and then copied
	h.Path, h.Key, h.Mask, h.Overlay, h.Mesh = scene.Path(r.Ref), r.Key, r.Mask, r.Overlay, (*scene.Mesh)(r.Mesh)
	h.Vertices, h.Slots = [3]int{-1, -1, -1}, [3]int{-1, -1, -1}
	h.Target, h.Pixels, h.Point = query.Target, item.Pixels, item.Point
	if item.Located {
		h.locate(item, query.Lens)
	}
	if h.Snap = item.Snap; h.Snap != SnapNone {
		h.Position = query.Lens.ToWorld.Point(item.Snapped)
	}
	if id := item.FeatureID(query.Label); id.Set != nil {
		h.FeatureID, h.HasFeatureID = scene.FeatureID{ID: int(id.ID), Label: id.Set.Label, Key: id.Set.Key}, true
	}
	if item.Object {
		if h.Barycentric = (spatial.Vec{}); query.ByID {
			h.Kind, h.Index = scene.KindFeatureID, h.FeatureID.ID
		}
		return
	}
	h.Part, h.Kind, h.Index = int(r.Part), scene.Kind(r.Kind), r.Set.Index(r.Kind, item.Prim)
	if h.Crease, h.Cut = r.Set.Crease(), r.Cut(); r.Kind == geom.Edge {
		if centre, axis, radius := resolve.Circle(r, item.Prim); radius > 0 {
			h.Circle = EdgeCircle{query.Lens.ToWorld.Point(centre), query.Lens.ToWorld.Direction(axis), radius}
		}
	}
	var corners [3]uint32
	corners[0], corners[1], corners[2] = r.Set.Corners(item.Prim)
	for i, v := range corners[:r.Set.Arity] {
		if !h.Cut {
			h.Vertices[i], h.Slots[i] = int(r.Set.Part.VertexNumber(v)), int(v)
		}
		if item.Located {
			query.Lens.ToWorld.SetPoint(&h.Corners[i], &item.Corners[i])
		}
	}
	if r.Kind == geom.Edge && h.Vertices[0] > h.Vertices[1] {
		slices.Reverse(h.Vertices[:2])
		slices.Reverse(h.Slots[:2])
		slices.Reverse(h.Corners[:2])
		slices.Reverse(h.Barycentric[:2])
	}
}

func (h *Hit) locate(p *resolve.Item, lens *spatial.Lens) {
	eye := p.Eye()
	lens.ToWorld.SetPoint(&h.Position, &eye)
	h.Located, h.Barycentric = true, p.Weights
	h.Distance, h.Offset = p.Distance, p.Offset/lens.Scale
	if p.Record.Set.Arity == 3 {
		normal := p.Normal()
		h.Normal, h.Back = lens.ToWorld.Direction(normal), normal.Dot(lens.Sight(eye.Sub(p.From))) > 0
	}
	if u, v, ok := p.UVs(); ok {
		h.UV[0], h.UV[1], h.HasUV = u.Dot(p.Weights), v.Dot(p.Weights), true
	}
}
