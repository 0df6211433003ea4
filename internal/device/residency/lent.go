package residency

import (
	"maps"
	"math"
	"slices"
	"sync/atomic"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A Lent is what a store keeps for some items in the engine's buffers: primitives whose positions are there, or
// instances. If the buffers are tracked, that includes the items' order, which the device sorts, and the bounds that it
// fits to that order.
type Lent struct {
	// Set is nil for instances, and Instances for primitives.
	Set       *geom.Set
	Instances *stage.Instances
	// First and Count are the items. They are all of a set, unless its table is too large for one binding.
	First, Count int
	// Local bounds each mesh that the instances have had.
	Local spatial.Bounds
	// Bounds is nil unless they hold for the current query.
	Bounds *Bounds

	table  *table  // nil unless the host has indices or a cutout's UVs
	cutout *cutout // nil if there is none

	order      Extent // alone on its page; written once, by a Fit
	sorted     bool   // the order is there, and is still a good one
	sortedArea float64
	now        revision
	fit        *Fit // the last one, until it is known to have ended
	wasted     bool // no query has used what the last fit found
	steady     bool // the last query that came here saw the same revision
	query      uint64
}

// A revision counts the changes to what the order depends on, and to what only the bounds do.
type revision struct{ indices, values uint64 }

// Bounds is the top of the hierarchy over a Lent's items, which the host walks. Each item of Tree is a leaf: a run of
// the order on the device.
type Bounds struct {
	Tree   spatial.Tree
	Leaves []uint32 // the number of each, as empty leaves are left out
	// Ranges bounds equal ranges of primitives in the engine's order. The box of one that has none is inside out.
	Ranges []spatial.Box
	// Stretch is at least the scale factor of any instance. Area is that of the leaves' boxes over the root's.
	Stretch, Area float64
}

// A Fit is one query's fitting of bounds. The order is sorted afresh first, if Sorts is set.
type Fit struct {
	Sorts bool
	// Found is set by whoever reads the query's answer, on any goroutine.
	Found atomic.Pointer[Bounds]

	query    uint64
	revision revision
	local    spatial.Bounds
}

// A table holds each corner's index, and with a cutout then its UV.
type table struct {
	Extent
	of *Lent
}

func cornerWords(set *geom.Set) int { return 1 + 2*int(script.Bit(set.Cutout() != nil)) }

func (t *table) estimate() int { return cornerWords(t.of.Set) * t.of.Set.Arity * t.of.Count }

func (t *table) pack() []uint32 {
	set, first := t.of.Set, t.of.First
	if set.Cutout() == nil {
		return slices.Clip(set.HostCorners()[set.Arity*first:][:t.estimate()])
	}
	words := make([]uint32, 0, t.estimate())
	for prim := first; prim < first+t.of.Count; prim++ {
		a, b, c := set.Corners(uint32(prim))
		for _, v := range [3]uint32{a, b, c} {
			uv := set.Part.UVs[v]
			words = append(words, v, math.Float32bits(uv[0]), math.Float32bits(uv[1]))
		}
	}
	return words
}

// Table returns where the indices are that the host has given, or nil. They are there after AskLent and Load.
func (l *Lent) Table() *Extent {
	if l.table == nil {
		return nil
	}
	return &l.table.Extent
}

// Key is as for a Chunk. The geometry is on no page.
func (l *Lent) Key(flags Flags) GroupKey {
	return GroupKey{Class: flags.Class(), Cutouts: l.cutout.page()}
}

// CutoutAt is as for a Chunk.
func (l *Lent) CutoutAt() uint32 { return l.cutout.at() }

// Order returns the memory of the order. There is one if Bounds is set, and after StartFit.
func (l *Lent) Order() script.Range { return l.order.Page.Range() }

// LentSet returns the primitives of a set whose positions are in the engine's buffer.
func (s *Store) LentSet(set *geom.Set) []*Lent {
	m, part := s.mesh(set), set.Part
	if m.lent == nil && part.Buffer.Count > 0 {
		m.lent = s.divideLent(set.Base(), m.cutout)
	}
	now := revision{values: s.stage.Revision(part.Buffer.Handle)}
	if part.IndexBuffer != nil {
		now.indices = s.stage.Revision(part.IndexBuffer.Handle)
	}
	for _, l := range m.lent {
		s.update(l, now)
	}
	return m.lent
}

func (s *Store) divideLent(set *geom.Set, cutout *cutout) (all []*Lent) {
	if set.HostCorners() == nil && cutout == nil {
		return []*Lent{{Set: set, Count: set.Count}}
	}
	const tablesPerBudget = 16
	words := min(script.StorageWords(s.gpu), int(s.gpu.Budget()/4/tablesPerBudget)) &^ 3
	most := words / (set.Arity * cornerWords(set))
	for first := 0; first < set.Count; first += most {
		l := &Lent{Set: set, First: first, Count: min(most, set.Count-first), cutout: cutout}
		l.table = &table{of: l}
		all = append(all, l)
	}
	return all
}

// LentInstances returns instances whose matrices are in the engine's buffer, and whose mesh has some bounds.
func (s *Store) LentInstances(in *stage.Instances, local spatial.Bounds) *Lent {
	l := s.instances[in]
	if l == nil {
		l = &Lent{Instances: in, Count: in.Lent.Count, Local: local}
		s.instances[in] = l
	}
	s.update(l, revision{values: s.stage.Revision(in.Lent.Handle)})
	local.Join(l.Local)
	if local != l.Local {
		l.Local, l.Bounds, l.steady = local, nil, false
	}
	return l
}

// update readies a Lent for the current query.
func (s *Store) update(l *Lent, now revision) {
	if l.query == s.query {
		return
	}
	if l.fit != nil {
		s.collectFit(l)
	}
	if l.order.Page.evicted() || now.indices != l.now.indices {
		s.dropOrder(l)
	}
	if now != l.now {
		l.Bounds = nil
	}
	l.steady = now == l.now
	l.wasted = l.wasted && l.Bounds == nil
	l.now, l.query = now, s.query
	s.pin(l.order.Page)
}

// collectFit takes what the last fit has found, or forgets it if it has ended without an answer.
func (s *Store) collectFit(l *Lent) {
	const worn = 3 // times the area that a sort gave
	f, found := l.fit, l.fit.Found.Load()
	if found == nil && f.query >= s.oldest {
		return
	}
	l.fit = nil
	if found == nil {
		return
	}
	if f.Sorts {
		l.sortedArea = found.Area
	}
	l.sorted = found.Area <= worn*l.sortedArea
	if f.revision == l.now && f.local == l.Local {
		l.Bounds = found
	}
}

func (s *Store) dropOrder(l *Lent) {
	s.retire(&l.order)
	l.order, l.sorted, l.Bounds, l.fit = Extent{}, false, nil, nil
}

func (l *Lent) tracked() bool {
	if l.Set == nil {
		return l.Instances.Lent.Tracked
	}
	part := l.Set.Part
	return part.Buffer.Tracked && (part.IndexBuffer == nil || part.IndexBuffer.Tracked)
}

// NeedsFit reports whether the buffers are tracked, and lack good bounds that no query is fitting.
func (l *Lent) NeedsFit() bool {
	const few = 512 // items, which a query reads in less time than it would take to find some of them
	return l.tracked() && l.Count > few && l.fit == nil && (l.Bounds == nil || !l.sorted)
}

// Restless reports whether the buffers have been changing too often for any query to use their bounds.
func (l *Lent) Restless() bool { return l.wasted && !l.steady }

// NeedsSort reports whether the next fit sorts.
func (l *Lent) NeedsSort() bool { return !l.sorted }

// StartFit says that the current query fits the bounds. If it must also sort, the order gets new memory of some words.
// It returns nil if there is no room for that.
func (s *Store) StartFit(l *Lent, orderWords int) *Fit {
	f := &Fit{Sorts: !l.sorted, query: s.query, revision: l.now, local: l.Local}
	if f.Sorts {
		words := script.AlignUp(orderWords, 4)
		page, err := newPage(s.gpu, words, words)
		if err != nil { // queries then read all the items, as they do for a buffer that is not tracked
			return nil
		}
		s.dropOrder(l)
		page.oversized = true
		page.place(&l.order, words)
		s.geometry.pages = append(s.geometry.pages, page)
		s.pin(page)
	}
	l.fit, l.wasted = f, true
	return f
}

// AskLent has the next Load deliver what the host holds of some items, which may be nil.
func (s *Store) AskLent(l *Lent) {
	if l != nil && l.cutout != nil {
		s.need(geometryWave, l.cutout)
	}
	if l != nil && l.table != nil {
		s.need(geometryWave, l.table)
	}
}

// EachLent yields all that is in the engine's buffers, of what queries for a goal may reach.
func (s *Store) EachLent(goal geom.Goal, yield func(*Lent)) {
	for part := range s.stage.Parts() {
		if part.Buffer == nil {
			continue
		}
		for set := range stage.SetsOf(part, goal) {
			for _, l := range s.LentSet(set) {
				yield(l)
			}
		}
	}
	for _, x := range s.stage.Indexes() {
		for _, p := range x.Placements {
			if p != nil && p.LentInstances() != nil && !p.Empty() {
				yield(s.LentInstances(p.Instances, p.Local()))
			}
		}
	}
}

func (s *Store) retireLent(l *Lent) {
	s.dropOrder(l)
	if l.table != nil {
		s.retire(&l.table.Extent)
	}
}

func (s *Store) sweepInstances() {
	maps.DeleteFunc(s.instances, func(in *stage.Instances, l *Lent) bool {
		if s.stage.UsesInstances(in) {
			return false
		}
		s.retireLent(l)
		return true
	})
}
