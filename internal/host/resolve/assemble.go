package resolve

import (
	"cmp"
	"iter"
	"slices"

	"github.com/vkpick/vkpick/internal/host/aperture"
	"github.com/vkpick/vkpick/internal/model/bitset"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// Rules say how the primitives found in a region become hits.
type Rules struct {
	*aperture.Aperture
	*stage.Filter
	// Snapshot is the scene as the passes saw it. Only ByID, and ByGroup with Window, read it.
	Snapshot *stage.Snapshot
	// View places those of the snapshot's objects that follow a view. It may be nil.
	View *spatial.Lens
	Stop parallel.Stop
	// Ray makes the query a through query at a point. The region is then a disc: each primitive is placed at its point
	// nearest the centre, and dropped if that is outside the radius.
	Ray   bool
	Rank  geom.Rank
	Limit int
	// Naming.ByID needs ByPrimitive.
	Naming

	ByPrimitive, Through, Window, Subpixel, Located bool
	// HiddenEdges says that the spans are of single edges, placed in space, and that some may be hidden.
	HiddenEdges bool
}

// inRange reports whether a point in eye space is within the range of distances.
func (q *Rules) inRange(p spatial.Vec) bool {
	distance := q.Lens.Distance(p)
	return distance >= q.Near && distance <= q.Far
}

// An assembler filters and groups the spans that the passes found, step by step, into a selection.
type assembler struct {
	*Selection
	q            *Rules
	inputRecords []stage.Record
	found        []Span // by record, then position
	leaving      []Span
}

// InRegion makes the selection of a region. It reorders the answer.
func InRegion(q *Rules, answer *Answer) *Selection {
	s := &Selection{Locator: NewLocator(q.Aperture, q.Target, q.Naming)}
	s.objects = !q.ByPrimitive && !q.Ray
	s.located = q.Through || q.Located
	s.Planes = slices.Clone(s.Planes)
	a := assembler{s, q, answer.Records, sorted(answer.Spans), sorted(answer.Leaving)}
	if q.HiddenEdges {
		a.dropHiddenEdges()
	}
	if q.Window && !q.ByID {
		a.applyWindow()
	}
	if !q.Ray && q.Limit == 0 && (q.Through || q.Subpixel) { // a ranker refines only what may be a hit
		a.refine()
	}
	a.finish()
	return s
}

// finish makes hits of the spans that are left.
func (a *assembler) finish() {
	switch {
	case a.q.Stop.Stopped():
	case a.q.Limit > 0 && !a.q.Ray:
		a.keepNearest()
	case a.q.ByID:
		a.keepFeatureIDs()
	case a.q.Ray:
		a.rankUnderCursor()
	case a.objects:
		a.keepObjects()
	default:
		a.keepElements()
	}
	a.mergeGroups()
}

func sorted(spans []Span) []Span {
	slices.SortFunc(spans, compareSpans)
	return spans
}

func compareSpans(a, b Span) int {
	return cmp.Compare(uint64(a.Record)<<32|uint64(a.First), uint64(b.Record)<<32|uint64(b.First))
}

func sameRecord(a, b Span) bool { return a.Record == b.Record }

func (a *assembler) sameObject(s, t Span) bool {
	return a.inputRecords[s.Record].Ref == a.inputRecords[t.Record].Ref
}

// groups yields each run of consecutive spans or items for which together is true.
func groups[T any](spans []T, together func(a, b T) bool) iter.Seq[[]T] {
	return func(yield func([]T) bool) {
		for start, end := 0, 1; start < len(spans); start, end = end, end+1 {
			for end < len(spans) && together(spans[start], spans[end]) {
				end++
			}
			if !yield(spans[start:end]) {
				return
			}
		}
	}
}

// appendKept appends to kept the primitives of spans whose positions keep accepts.
func appendKept(kept, spans []Span, keep func(position uint32) bool) []Span {
	for _, s := range spans {
		for at := s.First; at < s.End(); at++ {
			switch {
			case !keep(at):
			case s.Pixels > 0:
				kept = append(kept, s)
			default:
				kept = Extend(kept, s.Record, at, 1)
			}
		}
	}
	return kept
}

// elementAt returns the index of the element that the primitive at a position belongs to.
func elementAt(r *stage.Record, position uint32) int {
	return r.Set.Index(r.Kind, r.Set.Clusters().Order[position])
}

// applyWindow drops the groups, objects or elements that have a primitive with a point outside the region.
func (a *assembler) applyWindow() {
	if a.ByGroup {
		a.dropLeavingGroups()
	}
	together := sameRecord
	if a.objects {
		together = a.sameObject
	}
	var kept []Span
	leaving := a.leaving
	for group := range groups(a.found, together) {
		for len(leaving) > 0 && leaving[0].Record < group[0].Record && !together(leaving[0], group[0]) {
			leaving = leaving[1:]
		}
		r := &a.inputRecords[group[0].Record]
		switch {
		case len(leaving) == 0 || !together(leaving[0], group[0]):
			kept = append(kept, group...)
		case a.objects:
		case a.q.Through && !r.Set.Shares(): // the pass gives a primitive only one verdict
			kept = append(kept, group...)
		default:
			var out bitset.Set
			for ; len(leaving) > 0 && together(leaving[0], group[0]); leaving = leaving[1:] {
				for at := leaving[0].First; at < leaving[0].End(); at++ {
					out.Add(elementAt(r, at))
				}
			}
			kept = appendKept(kept, group, func(at uint32) bool { return !out.Has(elementAt(r, at)) })
		}
	}
	a.found = kept
}

// refine applies what the through pass leaves to the host: cutouts and the range of distances.
func (a *assembler) refine() {
	hasCutout := func(s Span) bool { return a.inputRecords[s.Record].Cutout() != nil }
	if !a.q.Ranged() && !slices.ContainsFunc(a.found, hasCutout) {
		return
	}
	var kept []Span
	var p Place
	for i, s := range a.found {
		if s.Pixels > 0 || !a.q.Ranged() && !hasCutout(s) {
			kept = append(kept, s)
			continue
		}
		if a.objects && len(kept) > 0 && a.sameObject(kept[len(kept)-1], s) {
			continue
		}
		kept = appendKept(kept, a.found[i:i+1], func(at uint32) bool {
			if a.q.Stop.Stopped() {
				return false
			}
			p.Set(&a.inputRecords[s.Record], at)
			return a.confirms(&p)
		})
	}
	a.found = kept
}

// confirms reports whether a primitive that the through pass has found is within the range of distances, and not only
// in the holes of a cutout.
func (a *assembler) confirms(p *Place) bool {
	inRange := !a.q.Ranged() || a.Nearest(p) >= a.q.Near && p.Distance <= a.q.Far
	return inRange && (p.Record.Cutout() == nil || a.solidIn(p, &a.q.Region))
}

// keepObjects keeps one primitive of each object, and gives it all the object's pixels.
func (a *assembler) keepObjects() {
	kept := a.found[:0]
	for group := range groups(a.found, a.sameObject) {
		first := group[0]
		first.Count = 1
		for _, s := range group[1:] {
			first.Pixels += s.Pixels
		}
		kept = append(kept, first)
	}
	a.Len = len(kept)
	a.ownSpans(kept, a.inputRecords)
}

// keepElements counts the elements, and sums the pixels of those that were found more than once.
func (a *assembler) keepElements() {
	kept := a.found[:0]
	if a.q.Subpixel {
		kept = nil // spans will be split, so they cannot be rewritten in place
	}
	for group := range groups(a.found, sameRecord) {
		r := &a.inputRecords[group[0].Record]
		if !a.q.Through && (r.Set.Shares() || a.q.Subpixel) {
			group = joinElements(r, group)
		}
		a.Len += countElements(r, group)
		kept = append(kept, group...)
	}
	a.ownSpans(kept, a.inputRecords)
}

// joinElements merges the spans that own pixels into one for each element, and drops those elements' other primitives.
func joinElements(r *stage.Record, spans []Span) (joined []Span) {
	// Spans with pixels go first, so that the rest can be dropped if their element has been seen.
	indexOf := map[int]int{}
	for _, s := range spans {
		if s.Pixels == 0 {
			continue
		}
		if i, ok := indexOf[elementAt(r, s.First)]; ok {
			joined[i].Pixels += s.Pixels
		} else {
			indexOf[elementAt(r, s.First)], joined = len(joined), append(joined, s)
		}
	}
	for i, s := range spans {
		if s.Pixels == 0 {
			joined = appendKept(joined, spans[i:i+1], func(at uint32) bool {
				_, owns := indexOf[elementAt(r, at)]
				return !owns
			})
		}
	}
	return joined
}

// countElements returns how many distinct elements the spans hold.
func countElements(r *stage.Record, spans []Span) (n int) {
	var seen bitset.Set
	for _, s := range spans {
		if !r.Set.Shares() {
			n += int(s.Count)
			continue
		}
		for at := s.First; at < s.End(); at++ {
			if seen.Add(elementAt(r, at)) {
				n++
			}
		}
	}
	return n
}
