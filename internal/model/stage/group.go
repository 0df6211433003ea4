package stage

import (
	"iter"
	"sync"
)

// A Group is an occurrence of a node that has an identity. Its members are the objects that have no nearer group at
// or above them. A Group never changes, and all its members point to the same one.
type Group struct {
	Ref Ref
	Key uint64
}

// A membership lists the rows of each group's members. It is filled in when it is first needed, and snapshots share it
// until a placement joins or leaves a group.
type membership struct {
	once sync.Once
	rows map[*Group][]int
}

// Members yields the states of the placements in one of the snapshot's groups.
func (s *Snapshot) Members(g *Group) iter.Seq[*State] {
	m := s.membership
	m.once.Do(func() {
		m.rows = map[*Group][]int{}
		for row := range s.states.Len() {
			if of := s.states.At(row).Group; of != nil {
				m.rows[of] = append(m.rows[of], row)
			}
		}
	})
	return func(yield func(*State) bool) {
		for _, row := range m.rows[g] {
			if !yield(s.states.At(row)) {
				return
			}
		}
	}
}
