package stage

import (
	"iter"
	"slices"
	"sort"
)

// A Snapshot is the stage as it was when a query was made. No edit changes it.
type Snapshot struct {
	// Ordinals is more than the ordinal of any object.
	Ordinals uint64

	states     Vector[State] // by First
	membership *membership
}

// Snapshot takes a snapshot, at a cost proportional to the edits since the last one. The stage must be between Read and
// Done.
func (s *Stage) Snapshot() Snapshot {
	s.updateMu.Lock()
	defer s.updateMu.Unlock()
	s.table.copyStates(s.epoch.Load())
	s.epoch.Add(1)
	return s.table.Snapshot
}

// Object returns the object that has an ordinal, as a placement's state and an instance or -1.
func (s *Snapshot) Object(ordinal uint64) (state *State, instance int, ok bool) {
	row := sort.Search(s.states.Len(), func(row int) bool { return s.states.At(row).First > ordinal }) - 1
	if row < 0 {
		return nil, 0, false
	}
	state = s.states.At(row)
	if n := state.Transforms.Len(); n > 0 {
		return state, int(ordinal - state.First), ordinal-state.First < uint64(n)
	}
	return state, -1, ordinal == state.First && state.Tag != nil
}

// States yields the placements' states, by rising ordinal.
func (s *Snapshot) States() iter.Seq[*State] {
	return func(yield func(*State) bool) {
		for row := range s.states.Len() {
			if !yield(s.states.At(row)) {
				return
			}
		}
	}
}

// A table numbers the objects, and keeps the snapshot that the next query will take.
type table struct {
	Snapshot
	placements []*Placement // by row, which is the order in which they came
	removed    int
	outgrown   bool  // some placement has more objects than ordinals
	stale      []row // rows whose state is yet to be copied; new rows are in order
}

// A row is a place in the table, with the first ordinal that it has.
type row struct {
	index int
	first uint64
}

func (p *Placement) objects() uint64 { return uint64(max(1, p.Transforms.Len())) }

// update records that a placement is new or has changed.
func (t *table) update(p *Placement) {
	switch {
	case p.ordinals == 0:
		t.add(p, p.objects())
	case p.Instances != nil && p.ordinals < p.objects():
		p.ordinals, t.outgrown = 2*p.objects(), true // with room to grow again
	}
	if !p.stale {
		p.stale = true
		t.stale = append(t.stale, row{p.row, p.First})
	}
}

// remove drops the references to a placement at once, without waiting for the next snapshot.
func (t *table) remove(p *Placement, epoch uint64) {
	if p.ordinals == 0 {
		return
	}
	t.removed++
	t.placements[p.row] = nil
	if p.row < t.states.Len() {
		t.setState(p.row, &State{First: p.First}, epoch)
	}
}

func (t *table) add(p *Placement, ordinals uint64) {
	p.row, p.First, p.ordinals = len(t.placements), t.Ordinals, ordinals
	t.placements = append(t.placements, p)
	t.Ordinals += ordinals
}

func (t *table) setState(row int, state *State, epoch uint64) {
	var before *Group
	if row < t.states.Len() {
		before = t.states.At(row).Group
	}
	if before != state.Group {
		t.membership = nil
	}
	t.states.set(row, state, epoch)
}

func (t *table) copyStates(epoch uint64) {
	for _, r := range t.stale {
		if p := t.placements[r.index]; p != nil {
			p.stale = false
			t.setState(r.index, &p.State, epoch)
		} else {
			t.setState(r.index, &State{First: r.first}, epoch)
		}
	}
	t.stale = t.stale[:0]
	if t.membership == nil {
		t.membership = new(membership)
	}
}

// renumber gives all placements new ordinals if one needs more or many are unused, and reports whether it has.
func (t *table) renumber() bool {
	if !t.outgrown && t.removed <= 16+len(t.placements)/2 {
		return false
	}
	kept := slices.DeleteFunc(t.placements, func(p *Placement) bool { return p == nil })
	*t = table{}
	for _, p := range kept {
		t.add(p, p.ordinals)
		p.stale = true
		t.stale = append(t.stale, row{p.row, p.First})
	}
	return true
}
