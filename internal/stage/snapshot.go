package stage

import (
	"slices"
	"sort"
)

// A Snapshot is the stage as it was when a query was made. No edit changes it.
type Snapshot struct {
	// Ordinals is more than the ordinal of any object.
	Ordinals uint64

	states Vector[State] // by First
}

// Snapshot takes constant time. The stage must be between Read and Done.
func (s *Stage) Snapshot() Snapshot {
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

// A table numbers the objects, and keeps the snapshot that the next query will take.
type table struct {
	Snapshot
	placements []*Placement // by row, which is the order in which they came
	removed    int
}

func (p *Placement) objects() uint64 { return uint64(max(1, p.Transforms.Len())) }

// update takes in what has changed, and reports whether that gave other placements new ordinals.
func (t *table) update(touched []*Placement, epoch uint64) (renumbered bool) {
	for _, p := range touched {
		switch {
		case p.removed && p.ordinals == 0:
			continue
		case p.removed:
			t.removed++
			t.placements[p.row] = nil
			t.states.set(p.row, &State{First: p.First}, epoch)
			continue
		case p.ordinals == 0:
			t.add(p, p.objects())
		case p.ordinals < p.objects():
			p.ordinals, renumbered = 2*p.objects(), true // with room to grow again
		}
		t.states.set(p.row, &p.State, epoch)
	}
	if renumbered = renumbered || t.removed > 16+len(t.placements)/2; renumbered {
		t.renumber(epoch)
	}
	return renumbered
}

func (t *table) add(p *Placement, ordinals uint64) {
	p.row, p.First, p.ordinals = len(t.placements), t.Ordinals, ordinals
	t.placements = append(t.placements, p)
	t.Ordinals += ordinals
}

func (t *table) renumber(epoch uint64) {
	kept := slices.DeleteFunc(t.placements, func(p *Placement) bool { return p == nil })
	*t = table{}
	for _, p := range kept {
		t.add(p, p.ordinals)
		t.states.set(p.row, &p.State, epoch)
	}
}
