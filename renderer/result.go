package renderer

import (
	"iter"
	"time"

	"github.com/vkpick/vkpick/internal/cull"
	"github.com/vkpick/vkpick/internal/geom"
	"github.com/vkpick/vkpick/internal/resolve"
	"github.com/vkpick/vkpick/internal/script"
	"github.com/vkpick/vkpick/internal/spatial"
	"github.com/vkpick/vkpick/scene"
)

// A Result is the hits of a query. It never changes, and outlives its renderer. Millions of
// primitives are held as ranges, and a [Hit] is built only when it is asked for.
// A nil Result, as comes with an error, has no hits.
type Result struct {
	selection *resolve.Selection
	stats     Stats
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

// Stats returns what the query cost.
func (r *Result) Stats() Stats {
	if r == nil {
		return Stats{}
	}
	return r.stats
}

// Hits yields the hits: best first for [At] or with a limit, in the order of the points for a
// [Batch], and otherwise object by object.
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
	Path scene.Path
	Key  uint64
	Mesh *scene.Mesh
	Part int
	Kind scene.Kind
	// Indices holds the Index of each hit, until the loop's next turn. It is empty for KindObject.
	Indices []int
}

// Elements yields what the hits name, in the order of [Result.Hits] but many at a time and without
// placing them. It is the way to read a selection of millions. One part may take several turns.
func (r *Result) Elements() iter.Seq[Elements] {
	return func(yield func(Elements) bool) {
		r.all().EachIndices(func(of *cull.Record, object bool, indices []int) bool {
			e := Elements{Path: scene.Path(of.Ref), Key: of.Key, Mesh: (*scene.Mesh)(of.Mesh), Indices: indices}
			if !object {
				e.Part, e.Kind = int(of.Part), scene.Kind(of.Kind)
			}
			return yield(e)
		})
	}
}

// First returns the first hit, and whether there is one.
func (r *Result) First() (Hit, bool) {
	for hit := range r.Hits() {
		return hit, true
	}
	return Hit{}, false
}

func (j *job) result() *Result {
	p, times := &j.plan, &j.times
	stats := Stats{
		Cull: j.planning, Drawn: p.Stats.Drawn, Tested: p.Stats.Tested, BytesUploaded: p.Delivery.Bytes, BytesRead: p.Stats.BytesRead,
		Upload: times[script.Uploading], DeviceCull: times[script.Culling], Draw: times[script.Drawing],
		Reduce: times[script.Reducing], Through: times[script.Testing],
	}
	if stats.BytesWritten = stats.BytesUploaded; !p.Script.Empty() {
		stats.BytesWritten += 4 * len(p.Script.Input)
	}
	if j.fill.cache != nil {
		return j.keepTile().result(j.fill.cursor, stats)
	}
	return &Result{p.Selection(), stats}
}

// hit resolves a visible At without allocating.
func (j *job) hit(hit *Hit) bool {
	if j.fill.cache != nil {
		return j.keepTile().hit(hit, j.fill.cursor)
	}
	var item resolve.Item
	locator := j.plan.Locator()
	if !locator.Spot(&item, j.plan.Answer.Records, j.plan.Answer.Spots[0], j.plan.Points[0]) {
		return false
	}
	hit.set(&item, &locator)
	return true
}

func (h *Hit) set(item *resolve.Item, query *resolve.Locator) {
	r := item.Record
	*h = Hit{
		Path: scene.Path(r.Ref), Key: r.Key, Mask: r.Mask, Overlay: r.Overlay, Mesh: (*scene.Mesh)(r.Mesh),
		Vertices: [3]int{-1, -1, -1}, Target: scene.Target(query.Target), Pixels: item.Pixels, Point: item.Point,
	}
	if item.Located {
		h.locate(&item.Place, query.Lens)
	}
	if item.Object {
		h.Barycentric = spatial.Vec{}
		return
	}
	h.Part, h.Kind, h.Index = int(r.Part), scene.Kind(r.Kind), r.Set.Index(r.Kind, item.Prim)
	var corners [3]uint32
	corners[0], corners[1], corners[2] = r.Set.Corners(item.Prim)
	for i, v := range corners[:r.Set.Arity] {
		h.Vertices[i] = int(r.Set.Part.VertexNumber(v))
	}
	if v, w := &h.Vertices, &h.Barycentric; r.Kind == geom.Edge && v[0] > v[1] {
		v[0], v[1], w[0], w[1] = v[1], v[0], w[1], w[0]
	}
}

func (h *Hit) locate(p *resolve.Place, lens *spatial.Lens) {
	eye := p.Eye()
	h.Located, h.Position, h.Barycentric = true, lens.ToWorld.Point(eye), p.Weights
	h.Distance, h.Offset = p.Distance, p.Offset/lens.Scale
	if p.Record.Set.Arity == 3 {
		normal := p.Normal()
		h.Normal, h.Back = lens.ToWorld.Direction(normal), normal.Dot(lens.Sight(eye)) > 0
	}
	if u, v, ok := p.UVs(); ok {
		h.UV[0], h.UV[1], h.HasUV = u.Dot(p.Weights), v.Dot(p.Weights), true
	}
}
