// Package itemset implements scene.Set: objects and elements, held as bits, and keyed by their occurrences so
// that edits of the scene do not invalidate them.
package itemset

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/vkpick/vkpick/internal/model/bitset"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A Key names the elements of one kind in one part of one object. A key of Kind geom.Object names the objects
// of an occurrence, and a key of Kind geom.FeatureID the IDs of one object under one label.
type Key struct {
	Occurrence stage.Occurrence
	Instance   int // -1 for none
	Part       int
	Kind       geom.Kind
	Cut        bool
	Crease     float64
	Label      string
}

// A Group is the members that have one key. Elements are held by their indices. Among objects, 0 is
// the whole occurrence and n is instance n-1.
type Group struct {
	Key
	bitset.Set

	serial uint64
	placed atomic.Pointer[sync.Map] // caches a *placed for each share, by the number of its first primitive
}

// A Set holds a Group for each key that has members. The zero value is empty.
type Set struct {
	groups map[Key]*Group
	serial uint64 // the serial of the newest group
}

// edit changes the members of one group. No group is left empty.
func (s *Set) edit(k Key, change func(*bitset.Set)) {
	g := s.groups[k]
	if g == nil {
		if s.groups == nil {
			s.groups = map[Key]*Group{}
		}
		s.serial++
		g = &Group{Key: k, serial: s.serial}
		s.groups[k] = g
	}
	change(&g.Set)
	if g.Empty() {
		delete(s.groups, k)
	}
	g.placed.Store(nil)
}

// EditRun applies an operation to count members from first on.
func EditRun(s *Set, op bitset.Op, k Key, first, count int) {
	s.edit(k, func(members *bitset.Set) { members.EditRun(op, first, count) })
}

// EditAll applies an operation to all the members of another set.
func EditAll(s *Set, op bitset.Op, other *Set) {
	for _, g := range Groups(other) {
		s.edit(g.Key, func(members *bitset.Set) { members.EditAll(op, &g.Set) })
	}
}

// Has reports whether a set, which may be nil, has a member.
func Has(s *Set, k Key, n int) bool { return s != nil && s.groups[k] != nil && s.groups[k].Has(n) }

// Unordered yields the groups of a set, which may be nil.
func Unordered(s *Set) iter.Seq[*Group] { return maps.Values(cmp.Or(s, new(Set)).groups) }

// Groups returns the groups of a set, oldest first.
func Groups(s *Set) []*Group {
	return slices.SortedFunc(Unordered(s), func(a, b *Group) int { return cmp.Compare(a.serial, b.serial) })
}
