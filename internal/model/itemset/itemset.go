// Package itemset implements scene.Set: objects and elements, held as bits, and keyed by their occurrences so
// that edits of the scene do not invalidate them.
//
// A feature's number changes with its mesh, so a set holds a feature as its plain elements. [Held] gives the groups in
// that form. [Groups] and [Unordered] give them as hits would name them now.
package itemset

import (
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/vkpick/vkpick/internal/model/bitset"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/pick"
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

// Canonical returns a key of elements without the fields that its kind ignores.
func (k Key) Canonical() Key {
	if k.Kind == geom.FeatureID {
		return Key{Occurrence: k.Occurrence, Instance: k.Instance, Kind: k.Kind, Label: k.Label}
	}
	k.Label = ""
	if k.Kind >= geom.Line { // these are never features
		k.Cut, k.Crease = k.Cut || k.Kind == geom.Cap, 0
	}
	return k
}

// Subtree is the member of a group of objects that stands for the whole occurrence, with all below it.
const Subtree = 0

// ObjectNumber returns the member of a group of objects that stands for an instance, or with -1 for the only object of
// an occurrence that has no instances.
func ObjectNumber(instance int) int { return max(instance, 0) + 1 }

// A Group is the members that have one key. Elements are held by their indices, and objects as [Subtree] or by
// [ObjectNumber].
type Group struct {
	Key
	bitset.Set

	inOrder, inElements int // its indices in Set.order and Set.elements
	counted             int // what it adds to the set's tally
	uncounted           bool

	placed   atomic.Pointer[sync.Map] // caches a *placed for each share, by the number of its first primitive
	numbered atomic.Pointer[numbered] // caches what a group of features is in the current mesh
}

// A Set holds a Group for each key that has members. The zero value is empty.
type Set struct {
	stamped // which each change replaces

	groups   map[Key]*Group
	order    []*Group                      // oldest first, with nil where one has gone
	elements map[stage.Occurrence][]*Group // the groups that are not of objects
	creases  []float64                     // of all the features that it has held
	tally    *tally
}

type stamped = pick.Stamp

// edit changes the members of one group. No group is left empty.
func (s *Set) edit(k Key, change func(*bitset.Set)) {
	g := s.groups[k]
	if g == nil {
		g = s.newGroup(k)
	}
	change(&g.Set)
	s.changed(g)
}

func (s *Set) newGroup(k Key) *Group {
	if s.groups == nil {
		s.groups, s.elements, s.tally = map[Key]*Group{}, map[stage.Occurrence][]*Group{}, new(tally)
	}
	g := &Group{Key: k, inOrder: len(s.order)}
	s.groups[k] = g
	s.order = append(s.order, g)
	if k.Kind != geom.Object {
		g.inElements = len(s.elements[k.Occurrence])
		s.elements[k.Occurrence] = append(s.elements[k.Occurrence], g)
	}
	if k.OfFeatures() && !slices.Contains(s.creases, k.Crease) {
		s.creases = append(s.creases, k.Crease)
	}
	s.tally.watch(k.Occurrence)
	return g
}

// changed follows each change to a group's members.
func (s *Set) changed(g *Group) {
	s.stamped = pick.NewStamp((*members)(s))
	g.placed.Store(nil)
	s.tally.note(s, g)
	if len(s.creases) > 0 {
		for kin := range s.kin(g.Key) {
			kin.numbered.Store(nil)
			s.tally.note(s, kin)
		}
	}
	if g.Empty() {
		s.forget(g)
	}
}

// forget takes an empty group out of the set.
func (s *Set) forget(g *Group) {
	delete(s.groups, g.Key)
	if g.Kind != geom.Object {
		list := s.elements[g.Occurrence]
		last := list[len(list)-1]
		last.inElements = g.inElements
		list[g.inElements] = last
		s.elements[g.Occurrence] = slices.Delete(list, len(list)-1, len(list))
		if len(list) == 1 {
			delete(s.elements, g.Occurrence)
		}
	}
	s.order[g.inOrder] = nil
	if len(s.order) > 2*len(s.groups) {
		s.order = Held(s)
		for i, kept := range s.order {
			kept.inOrder = i
		}
		s.tally.uncounted = slices.DeleteFunc(s.tally.uncounted, (*Group).Empty)
	}
}

// kin yields the groups that hold the same plain elements as a key does: its own, and those that differ from it only
// in their creases.
func (s *Set) kin(k Key) iter.Seq[*Group] {
	return func(yield func(*Group) bool) {
		if s == nil {
			return
		}
		var creases []float64
		if k.mayBeFeatures() {
			k.Crease, creases = 0, s.creases
		}
		if g := s.groups[k]; g != nil && !yield(g) {
			return
		}
		for _, crease := range creases {
			k.Crease = crease
			if g := s.groups[k]; g != nil && !yield(g) {
				return
			}
		}
	}
}

// AddRun adds count members from first on, as they are held.
func AddRun(s *Set, k Key, first, count int) {
	s.edit(k, func(held *bitset.Set) { held.EditRun(bitset.Union, first, count) })
}

// Add adds members as they are held.
func Add(s *Set, k Key, members *bitset.Set) {
	s.edit(k, func(held *bitset.Set) { held.EditAll(bitset.Union, members) })
}

// AddAll adds all the members of another set.
func AddAll(s, other *Set) {
	for _, g := range Held(other) {
		Add(s, g.Key, &g.Set)
	}
}

// Subtract removes members from the group of a key and from its kin. They must not be those of a group of s.
func Subtract(s *Set, k Key, members *bitset.Set) {
	for g := range s.kin(k) {
		g.EditAll(bitset.Difference, members)
		s.changed(g)
	}
}

// SubtractObjects removes some objects of an occurrence, and their elements. With Subtree it removes all that the set
// has of the occurrence itself.
func SubtractObjects(s *Set, o stage.Occurrence, objects *bitset.Set) {
	all := objects.Has(Subtree)
	for _, g := range slices.Clone(s.elements[o]) {
		if all || objects.Has(ObjectNumber(g.Instance)) {
			s.clear(g)
		}
	}
	k := Key{Occurrence: o}
	if g := s.groups[k]; g != nil && all {
		s.clear(g)
	}
	Subtract(s, k, objects)
}

func (s *Set) clear(g *Group) {
	g.Set = bitset.Set{}
	s.changed(g)
}

// Holds reports whether a set, which may be nil, has a member in the group of a key.
func Holds(s *Set, k Key, n int) bool { return s != nil && s.groups[k] != nil && s.groups[k].Has(n) }

// Common returns those of some members that the group of a key or its kin hold. The set may be nil.
func Common(s *Set, k Key, members *bitset.Set) *bitset.Set {
	lacking := members.Clone()
	for g := range s.kin(k) {
		lacking.Subtract(&g.Set)
	}
	return members.Without(lacking)
}

// Held returns the groups of a set, which may be nil, as they are held and oldest first.
func Held(s *Set) []*Group {
	if s == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.order), func(g *Group) bool { return g == nil })
}

// Unordered yields what Groups returns, without a copy. The set must not change meanwhile.
func Unordered(s *Set) iter.Seq[*Group] {
	return func(yield func(*Group) bool) {
		for i := 0; s != nil && i < len(s.order); i++ {
			if g := s.order[i]; g != nil && !s.yieldNumbered(g, yield) {
				return
			}
		}
	}
}

// Groups returns the groups of a set, which may be nil, oldest first. Features have their numbers in the current mesh,
// and what no longer makes a whole feature comes as plain elements, so two groups may have one key. It needs no lock.
func Groups(s *Set) []*Group { return slices.Collect(Unordered(s)) }
