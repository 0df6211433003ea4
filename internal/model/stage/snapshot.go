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
	outgrown   bool                  // some placement has more objects than ordinals
	reserved   map[*Placement]uint64 // how many ordinals a placement has, if that is more than one

	// The rows after the last state are new, and the next snapshot copies them all. Of the others it copies the stale.
	stale   []uint32
	vacated map[uint32]uint64 // the first ordinal of each new row whose placement has been removed
}

func (p *Placement) objects() uint64 { return uint64(max(1, p.Transforms.Len())) }

// update records that a placement is new or has changed.
func (t *table) update(p *Placement) {
	switch {
	case !p.numbered:
		t.reserve(p, p.objects())
		t.add(p)
	case p.Instanced && t.ordinals(p) < p.objects():
		t.reserve(p, 2*p.objects()) // with room to grow again
		t.outgrown = true
	}
	if !p.stale && int(p.row) < t.states.Len() {
		p.stale = true
		t.stale = append(t.stale, p.row)
	}
}

func (t *table) ordinals(p *Placement) uint64 { return max(1, t.reserved[p]) }

func (t *table) reserve(p *Placement, ordinals uint64) {
	if t.reserved == nil {
		t.reserved = map[*Placement]uint64{}
	}
	if ordinals > 1 {
		t.reserved[p] = ordinals
	}
}

// remove drops the references to a placement at once, without waiting for the next snapshot.
func (t *table) remove(p *Placement, epoch uint64) {
	if !p.numbered {
		return
	}
	t.removed++
	t.placements[p.row] = nil
	delete(t.reserved, p)
	if int(p.row) < t.states.Len() {
		t.setState(int(p.row), vacantState(p.First), epoch)
		return
	}
	if t.vacated == nil {
		t.vacated = map[uint32]uint64{}
	}
	t.vacated[p.row] = p.First
}

func vacantState(first uint64) *State { return &State{Rare: NothingRare, First: first} }

func (t *table) add(p *Placement) {
	p.row, p.First = uint32(len(t.placements)), t.Ordinals
	p.numbered, p.stale = true, false
	t.placements = append(t.placements, p)
	t.Ordinals += t.ordinals(p)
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
	for _, row := range t.stale {
		if p := t.placements[row]; p != nil {
			p.stale = false
			t.setState(int(row), &p.State, epoch)
		}
	}
	for row := t.states.Len(); row < len(t.placements); row++ {
		if p := t.placements[row]; p != nil {
			t.setState(row, &p.State, epoch)
		} else {
			t.setState(row, vacantState(t.vacated[uint32(row)]), epoch)
		}
	}
	t.stale, t.vacated = t.stale[:0], nil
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
	*t = table{reserved: t.reserved}
	for _, p := range kept {
		t.add(p)
	}
	return true
}
