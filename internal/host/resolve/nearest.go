package resolve

import (
	"cmp"
	"container/heap"
	"slices"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A ranker finds the nearest hits among the spans of a region or a volume. It takes the records nearest first, and
// descends each one's hierarchy, so that it places few primitives.
type ranker struct {
	grouper
	Ranking
	outsides map[stage.Ref]map[IDKey]bool // each object's grouper.outside
	idPixels map[Unit]int

	record   *stage.Record
	tree     *spatial.Tree
	relative spatial.Affine // from the tree's boxes to eye space, less the point that distances are measured from
	standing Standing       // of the current primitive
	oneUnit  bool           // all of the record belongs to the unit that has been entered
}

// keepNearest keeps the nearest hits, in order, each at its nearest point.
func (a *assembler) keepNearest() {
	r := &ranker{grouper: grouper{assembler: a, item: a.newItem(true)}}
	limit := cmp.Or(a.GroupLimit, a.q.Limit)
	r.Start(limit)
	if a.q.ByID {
		r.startIDs()
	}
	r.searchRecords()
	if a.q.Stop.Stopped() {
		return
	}
	r.countPixels()
	a.items, a.Truncated = r.Finish(nil, limit)
	a.Len = len(a.items)
}

// startIDs has the grouper pass its points on, and finds the feature IDs that Window drops.
func (r *ranker) startIDs() {
	r.ranker, r.item.Object = r, true
	r.records = r.inputRecords
	r.outsides, r.idPixels = map[stage.Ref]map[IDKey]bool{}, map[Unit]int{}
	for group := range groups(r.leaving, r.sameObject) {
		r.outside = nil
		r.eachPrimitive(group, r.addLeaving)
		r.outsides[r.records[group[0].Record].Ref] = r.outside
	}
	r.records = nil
	if r.q.Through { // a primitive that leaves may still have an ID that does not
		r.found = sorted(append(r.found, r.leaving...))
	}
}

// A prospect is one record's range of the spans, and a bound of its primitives.
type prospect struct {
	Standing
	first, end int32
}

func (r *ranker) searchRecords() {
	queue := make(prospects, 0, len(r.inputRecords))
	first := 0
	for group := range groups(r.found, sameRecord) {
		r.setRecord(group[0].Record)
		if bound, inRange := r.boundOf(r.tree.Root()); inRange {
			queue = append(queue, prospect{bound, int32(first), int32(first + len(group))})
		}
		first += len(group)
	}
	if r.objects && len(queue) <= r.limit || r.q.ByID && !r.q.Through { // no record can be passed over
		for i := range queue {
			r.search(&queue[i])
		}
		return
	}
	for heap.Init(&queue); len(queue) > 0 && r.Admits(&queue[0].Standing); heap.Pop(&queue) {
		r.search(&queue[0])
	}
}

func (r *ranker) setRecord(index int32) {
	r.record = &r.inputRecords[index]
	r.tree = &r.record.Set.Clusters().Tree
	r.relative = r.record.ToEye
	for i := range r.relative {
		r.relative[i].W -= r.item.From[i]
	}
	r.standing = Standing{Arity: r.record.Set.Arity, Object: uint64(index)}
}

// boundOf returns a bound of a subtree's primitives, and whether any may be within the range of distances.
func (r *ranker) boundOf(sub spatial.Subtree) (bound Standing, inRange bool) {
	nearest, farthest := r.Lens.Distances(&r.tree.Nodes[sub.Node].Box, &r.relative)
	bound = r.standing
	bound.Distance, bound.Primitive = nearest, uint64(sub.First)
	return bound, !r.q.Through || r.volume != nil || nearest <= r.q.Far && farthest >= r.q.Near
}

func (r *ranker) search(p *prospect) {
	spans := r.found[p.first:p.end]
	r.setRecord(spans[0].Record)
	unit := r.WholeUnit(r.record.Ref, r.record.Group)
	r.oneUnit = r.objects
	if r.q.ByID {
		r.ids, r.outside = r.record.IDs().Part(int(r.record.Part), r.Label), r.outsides[r.record.Ref]
		if !r.ids.Varies && !r.stands(r.ids.Only) {
			return
		}
		r.oneUnit = !r.ids.Varies
		unit = r.unitOfID(r.ids.Only)
	}
	r.Enter(unit)
	r.descend(r.tree.Root(), &p.Standing, spans)
}

// worthSearching reports whether primitives of the record with some bound may change the answer.
func (r *ranker) worthSearching(bound *Standing) bool {
	switch {
	case r.q.ByID && !r.q.Through: // the pixels of each are yet to be counted
		return true
	case r.oneUnit:
		return r.Improves(bound)
	}
	return r.Admits(bound)
}

// descend visits, near side first, the primitives of a subtree that are in some spans. The first span has some.
func (r *ranker) descend(sub spatial.Subtree, bound *Standing, spans []Span) {
	if !r.worthSearching(bound) || r.q.Stop.Stopped() {
		return
	}
	if r.tree.IsLeaf(sub) {
		for _, s := range spans {
			for at := max(s.First, sub.First); at < min(s.End(), sub.End); at++ {
				r.visit(at, s.Pixels, bound.Distance)
			}
		}
		return
	}
	var halves [2]spatial.Subtree
	var bounds [2]Standing
	halves[0], halves[1] = r.tree.Children(sub)
	within := splitSpans(spans, halves[1].First)
	for i, half := range halves {
		inRange := len(within[i]) > 0
		if inRange {
			bounds[i], inRange = r.boundOf(half)
		}
		if !inRange {
			within[i] = nil
		}
	}
	near := 0
	if bounds[1].compare(&bounds[0]) < 0 {
		near = 1
	}
	for _, i := range [2]int{near, 1 - near} {
		if len(within[i]) > 0 {
			r.descend(halves[i], &bounds[i], within[i])
		}
	}
}

// splitSpans returns the sorted spans that start before a position, and those from the first that ends after it.
func splitSpans(spans []Span, position uint32) [2][]Span {
	before, _ := slices.BinarySearchFunc(spans, position, func(s Span, at uint32) int { return int(s.First) - int(at) })
	// With Subpixel a span may lie within another, so their ends are not in order.
	after := slices.IndexFunc(spans[:before], func(s Span) bool { return s.End() > position })
	if after < 0 {
		after = before
	}
	return [2][]Span{spans[:before], spans[after:]}
}

// visit offers the primitive at a position, which is at a distance of least or more.
func (r *ranker) visit(position, pixels uint32, least float64) {
	p := &r.item.Place
	p.Record, p.Prim = r.record, r.tree.Order[position]
	r.standing.Distance, r.standing.Primitive = least, uint64(position)
	switch {
	case r.q.ByID:
		id, single := r.ids.Of(p.Record.Set, p.Prim)
		if !single {
			r.addFound(int(pixels))
			return
		}
		if !r.stands(id) {
			return
		}
		r.enterID(id, int(pixels))
	case !r.oneUnit:
		r.Enter(r.unitAt(int32(r.standing.Object), position))
	}
	if !r.Improves(&r.standing) {
		return
	}
	p.SetPrim(p.Record, p.Prim)
	r.standing.Distance = r.Lens.LeastDistance(&p.Corners, &r.item.From)
	if !r.Improves(&r.standing) || pixels == 0 && r.volume == nil && !r.confirms(p) {
		return
	}
	r.placeNearest(p)
	r.offer()
}

// offer offers the current item, which has been placed.
func (r *ranker) offer() {
	r.standing.Distance = r.item.Distance
	r.Offer(&r.item, &r.standing)
}

// unitAt returns the group, object or element that a primitive belongs to.
func (r *ranker) unitAt(record int32, position uint32) Unit {
	in := &r.inputRecords[record]
	if r.objects {
		return r.WholeUnit(in.Ref, in.Group)
	}
	return Unit{Piece: uint64(record), Element: elementAt(in, position)}
}

func (r *ranker) unitOfID(id uint32) Unit {
	return Unit{Object: r.record.Ref, ID: featureID(r.ids.Set, id).Key()}
}

// enterID makes the current item one of a feature ID, and counts some pixels for that.
func (r *ranker) enterID(id uint32, pixels int) {
	unit := r.unitOfID(id)
	if unit != r.unit {
		r.Enter(unit)
	}
	if pixels > 0 {
		r.idPixels[unit] += pixels
	}
	r.item.Group = FeatureID{r.ids.Set, id}
}

// wantsID is grouper.wants for a ranker.
func (r *ranker) wantsID(id uint32, least float64) bool {
	r.enterID(id, 0)
	bound := r.standing
	bound.Distance = least
	return r.Improves(&bound)
}

// addID is grouper.add for a ranker.
func (r *ranker) addID(id uint32, pixels int) {
	if r.stands(id) {
		r.enterID(id, pixels)
		r.offer()
	}
}

func (r *ranker) countPixels() {
	for unit, pixels := range r.idPixels {
		r.Enter(unit)
		r.AddPixels(pixels)
	}
	for _, s := range r.found {
		if s.Pixels == 0 || r.q.ByID {
			continue
		}
		if unit := r.unitAt(s.Record, s.First); unit != r.unit {
			r.Enter(unit)
		}
		r.AddPixels(int(s.Pixels))
	}
}

// prospects are a heap.Interface with the nearest on top. They are never pushed, and Pop returns nothing.
type prospects []prospect

func (h *prospects) Len() int           { return len(*h) }
func (h *prospects) Less(i, j int) bool { return (*h)[i].compare(&(*h)[j].Standing) < 0 }
func (h *prospects) Swap(i, j int)      { (*h)[i], (*h)[j] = (*h)[j], (*h)[i] }
func (h *prospects) Push(any)           {}

func (h *prospects) Pop() any {
	*h = (*h)[:len(*h)-1]
	return nil
}
