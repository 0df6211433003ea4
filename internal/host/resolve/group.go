package resolve

import (
	"slices"

	"github.com/vkpick/vkpick/internal/host/aperture"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A query by group is answered by object, with no limit. Window then drops whole groups, and the hits of each group
// are merged into the first of them. A Ranking has done that already, where there is one.

// mergeGroups leaves the first hit of each group, with the pixels of all, and applies the limit on groups.
func (s *Selection) mergeGroups() {
	if !s.ByGroup {
		return
	}
	s.spans = appendMerged(s.spans[:0], s.spans,
		func(span *Span) *stage.Group { return s.records[span.Record].Group },
		func(first, other *Span) { first.Pixels += other.Pixels })
	kept := s.items[:0]
	for ofRay := range groups(s.items, func(a, b Item) bool { return a.Point == b.Point }) {
		start := len(kept)
		kept = appendMerged(kept, ofRay,
			func(item *Item) *stage.Group { return item.Record.Group },
			func(first, other *Item) { first.Pixels += other.Pixels })
		if s.GroupLimit > 0 && len(kept)-start > s.GroupLimit {
			kept, s.Truncated = kept[:start+s.GroupLimit], true
		}
	}
	s.items = kept
	s.Len = len(s.spans) + len(s.items)
}

// appendMerged appends the hits that are in no group, and the first of each group, into which it merges the others.
func appendMerged[T any](kept, hits []T, groupOf func(*T) *stage.Group, merge func(first, other *T)) []T {
	firsts := map[*stage.Group]int{}
	for i := range hits {
		group := groupOf(&hits[i])
		if first, seen := firsts[group]; seen {
			merge(&kept[first], &hits[i])
			continue
		}
		if group != nil {
			firsts[group] = len(kept)
		}
		kept = append(kept, hits[i])
	}
	return kept
}

// dropLeavingGroups drops the groups that have a point outside the region.
func (a *assembler) dropLeavingGroups() {
	leaves := map[*stage.Group]bool{}
	for _, s := range a.leaving {
		leaves[a.inputRecords[s.Record].Group] = true
	}
	leaves[nil] = false // an object in no group is judged alone
	members := memberTest{assembler: a}
	kept := a.found[:0:0]
	for spans := range groups(a.found, sameRecord) {
		group := a.inputRecords[spans[0].Record].Group
		if _, known := leaves[group]; !known {
			leaves[group] = members.anyOutside(group)
		}
		if !leaves[group] {
			kept = append(kept, spans...)
		}
	}
	a.found = kept
}

// A memberTest finds the members of a group that the search never reached. The search reports each object that has
// points both in and out of the region. Any other lies wholly on one side, so one point of it tells which.
type memberTest struct {
	*assembler
	record   stage.Record
	selected map[stage.Ref]bool // the objects that were found; made when first needed
}

func (t *memberTest) anyOutside(g *stage.Group) bool {
	for state := range t.q.Snapshot.Members(g) {
		for instance, end := state.Copies(); instance < end && !t.q.Stop.Stopped(); instance++ {
			point, ok := t.pointOf(state, instance)
			if ok && t.outside(point) {
				return true
			}
		}
	}
	return false
}

func (t *memberTest) outside(point spatial.Vec) bool {
	if t.volume != nil {
		return !t.volume.holds(point)
	}
	x, y, _ := t.Lens.Pixel(point)
	near := spatial.Around(spatial.Point{X: x, Y: y}).Grown(aperture.Grace)
	if !t.q.Region.Bounds.Meets(near) {
		return true
	}
	r := near.Cut(t.q.Region.Bounds)
	square := [...]spatial.Point{{X: r.X0, Y: r.Y0}, {X: r.X1, Y: r.Y0}, {X: r.X1, Y: r.Y1}, {X: r.X0, Y: r.Y1}}
	return !t.q.Region.Touches(square[:])
}

// pointOf returns a point of an object in eye space, if the query could find any of the object.
func (t *memberTest) pointOf(s *stage.State, instance int) (point spatial.Vec, ok bool) {
	q := t.q
	if pickable, present := q.Picks(s, instance); !pickable || !present {
		return point, false
	}
	world := s.Transform(instance)
	if q.View != nil {
		world = s.Seen(instance, q.View)
	}
	if world.Collapses() {
		return point, false
	}
	for _, source := range s.Sources(q.Goal, true) {
		point, ok = t.pointOfSource(s, instance, &source, &world)
		if ok {
			return point, true
		}
	}
	return t.pointOfSource(s, instance, new(q.Section.Source(s, instance, q.Goal, true)), &world)
}

func (t *memberTest) pointOfSource(
	s *stage.State, instance int, source *stage.Source, world *spatial.Affine,
) (point spatial.Vec, ok bool) {
	toEye := t.Lens.ToEye.After(world)
	faces := world.Cofactors()
	for part := range source.Mesh.Parts() {
		for pieces := source.Pieces(part); !ok && pieces.Next(); {
			set := pieces.Set
			if pieces.Blocks || t.q.SkipTranslucent && set.Part.Translucent || set.Arity == 3 && faces.Collapses() {
				continue
			}
			t.record.Name(s, instance, &pieces.Piece)
			t.record.ToEye = toEye.Shifted(set.Part.Origin)
			point, ok = t.pointOfRecord()
		}
		if ok {
			break
		}
	}
	return point, ok
}

// pointOfRecord returns a point of the record that the planes leave.
func (t *memberTest) pointOfRecord() (point spatial.Vec, ok bool) {
	r, sections := &t.record, t.sections()
	if t.volume != nil {
		sections = t.volume.Sections
	}
	if r.Unclipped {
		sections = nil
	}
	bounds := new(r.Set.Part.Box.Bounds()).Mapped(&r.ToEye)
	cutsAll := func(plane spatial.Row) bool {
		plane.W += r.Set.Part.Slack(&r.ToEye)
		return plane.Excludes(&bounds)
	}
	if slices.ContainsFunc(t.ends(), cutsAll) || slices.ContainsFunc(sections, cutsAll) {
		return point, false
	}
	if r.Borrowed() { // only the device has its positions
		point = bounds.Centre()
		return point, !t.wasFound(r.Ref) && keeps(t.ends(), point) && keeps(sections, point)
	}
	// Neighbours tend to be cut away together, so the primitives are tried in a scattered order.
	const largePrime = 2654435761
	var p Place
	var f spatial.Facet
	kept := t.q.Scope.KeptOf(r)
	for i := range uint64(r.Set.Count) {
		scattered := uint32(i * largePrime % uint64(r.Set.Count))
		switch {
		case kept == nil: // which needs no hierarchy
			p.SetPrim(r, scattered)
		case kept.Has(scattered):
			p.Set(r, scattered)
		default:
			continue
		}
		f.Reset(&p.Corners, r.Set.Arity)
		f.Cut(t.ends()...)
		p.Clip(&f, sections)
		if left := f.Points(); len(left) > 0 && !r.Set.IsDegenerate(p.Prim) {
			return spatial.Blend(&p.Corners, mean(left)), true
		}
	}
	return point, false
}

func (t *memberTest) wasFound(object stage.Ref) bool {
	if t.selected == nil {
		t.selected = map[stage.Ref]bool{}
		for _, s := range t.found {
			t.selected[t.inputRecords[s.Record].Ref] = true
		}
	}
	return t.selected[object]
}

func mean(points []spatial.Vec) (sum spatial.Vec) {
	for _, p := range points {
		sum = sum.Add(p)
	}
	return sum.Mul(1 / float64(len(points)))
}
