package renderer

import (
	"cmp"
	"context"
	"fmt"

	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/query"
)

// Build runs a query and gives its hits to a builder, in a group for each object. A result has
// the type of its hit's Kind, and the hit's Distance as its range.
//
// First the builder's checks narrow the query's mask, distances and target, so that the GPU is
// given less. As with those fields, what is left out hides nothing unless it blocks. A region is taken
// ByPrimitive if the filter needs elements.
func (r *Renderer) Build(v scene.View, q Query, b *query.Builder[Hit]) (Stats, error) {
	return r.BuildContext(context.Background(), v, q, b)
}

// BuildContext is [Renderer.Build] with a context, as for [Renderer.SelectContext].
func (r *Renderer) BuildContext(ctx context.Context, v scene.View, q Query, b *query.Builder[Hit]) (Stats, error) {
	if b == nil {
		return Stats{}, errNoBuilder
	}
	if err := r.check(v, &q); err != nil {
		return Stats{}, err
	}
	if pick.Areas.Has(q.Region.Shape) {
		takeElements(&q, b)
		q.Limit = cmp.Or(q.Limit, pick.Unlimited)
	}
	if !narrow(&q, b) {
		return Stats{}, nil
	}
	result, err := r.SelectContext(ctx, v, q)
	if err != nil {
		return Stats{}, err
	}
	return result.Stats(), addHits(ctx, b, result, q.MinDistance)
}

// Build is [Renderer.Build] for a query without a view. If it returns [ErrUnseen], the builder still has all the hits
// that were found.
func (w World) Build(q Query, b *query.Builder[Hit]) error {
	if b == nil {
		return errNoBuilder
	}
	if err := w.check(&q); err != nil {
		return err
	}
	if pick.Volumes.Has(q.Region.Shape) {
		takeElements(&q, b)
		q.Locate = true
	}
	if !narrow(&q, b) {
		return nil
	}
	if !pick.Casts.Has(q.Region.Shape) {
		q.MinDistance = 0 // the builder still applies it
	}
	result, err := w.answer(&q)
	if err != nil {
		return err
	}
	return cmp.Or(addHits(context.Background(), b, result, 0), unseenError(result.unseen))
}

var errNoBuilder = fmt.Errorf("%w: the builder is nil", ErrInvalidQuery)

// takeElements makes a query ByPrimitive, if whole objects would not do for a builder.
func takeElements(q *Query, b *query.Builder[Hit]) {
	needsElements := !b.CheckType(query.TypeObject) || b.Filter().AllOf&^query.TypeObject != 0
	if needsElements && !q.ByFeatureID && !q.ByGroup {
		q.ByPrimitive = true
	}
}

// addHits gives the hits of a result to a builder, in a group for each object.
func addHits(ctx context.Context, b *query.Builder[Hit], result *Result, minDistance float64) error {
	for _, hits := range hitsByObject(ctx, result) {
		b.Begin()
		for i := 0; i < len(hits) && ctx.Err() == nil; i++ {
			b.Add(resultOfHit(hits[i], minDistance))
		}
		if err := cmp.Or(b.End(), ctx.Err()); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// hitsByObject returns nothing if ctx ends.
func hitsByObject(ctx context.Context, result *Result) (objects [][]Hit) {
	places := map[scene.Path]int{}
	for h := range result.Hits() {
		if ctx.Err() != nil {
			return nil
		}
		i, ok := places[h.Path]
		if !ok {
			i = len(objects)
			places[h.Path] = i
			objects = append(objects, nil)
		}
		objects[i] = append(objects[i], h)
	}
	return objects
}

func resultOfHit(h Hit, minDistance float64) query.Result[Hit] {
	r := query.Result[Hit]{Type: 1 << h.Kind, Mask: h.Mask, Path: h.Path, Value: h}
	r.Range = query.Range{Start: h.Distance, End: h.Distance}
	if minDistance != 0 {
		r.Range.End = max(h.Distance, minDistance) // it may start nearer, but it reaches the range
	}
	if h.Kind != scene.KindObject {
		r.Element = query.Element{Part: h.Part, Kind: h.Kind, Index: h.Index, Cut: h.Cut}
	}
	return r
}

// narrow leaves out of the query what a builder could never keep, and reports whether
// anything is left.
func narrow(q *Query, b *query.Builder[Hit]) bool {
	var mask uint64
	for bit := uint64(1); bit != 0; bit <<= 1 {
		if b.CheckMask(bit) {
			mask |= bit
		}
	}
	// An object may meet two masks in different bits, so they cannot be intersected.
	if q.Mask == 0 || mask&^q.Mask == 0 {
		q.Mask = mask
	}
	if !narrowDistances(q, b.Distance()) {
		return false
	}
	if q.ByPrimitive && len(q.Snap) == 0 {
		return narrowTarget(q, b)
	}
	return true
}

func narrowDistances(q *Query, open query.Range) bool {
	// A range is closed, and the GPU's distances are not exact, so widen it a little. The builder applies the exact
	// range.
	const slack = 1e-5
	if start := open.Start * (1 - slack); start > 0 && start > q.MinDistance {
		q.MinDistance = start
	}
	if end := open.End * (1 + slack); end > 0 && (q.MaxDistance == 0 || end < q.MaxDistance) {
		q.MaxDistance = end
	}
	return !open.Empty() && (q.MinDistance == 0 || q.MaxDistance == 0 || q.MinDistance <= q.MaxDistance)
}

// targetTypes lists what each target finds, the narrowest first. TargetFace is absent: it alone finds the sides of
// cells, so it is no subset of another.
var targetTypes = []struct {
	target scene.Target
	types  query.Type
}{
	{scene.TargetCell, query.TypeCell},
	{scene.TargetVertex, query.TypeVertex | query.TypePoint},
	{scene.TargetEdge, query.TypeEdge | query.TypeLine},
	{scene.TargetDrawn, query.TypeFace | query.TypeCell | query.TypeLine | query.TypePoint | query.TypeCap},
}

func narrowTarget(q *Query, b *query.Builder[Hit]) bool {
	var wanted query.Type
	for kind := scene.KindFace; kind <= scene.KindCap; kind++ {
		if b.CheckType(1 << kind) {
			wanted |= 1 << kind
		}
	}
	for _, t := range targetTypes {
		switch {
		case q.Target == t.target:
			return wanted&t.types != 0
		case q.Target == scene.TargetAny && wanted&^t.types == 0 && (q.Crease == 0 || t.target != scene.TargetDrawn):
			q.Target = t.target
			return wanted != 0
		}
	}
	return q.Target != scene.TargetFace || wanted&(query.TypeFace|query.TypeCap) != 0
}
