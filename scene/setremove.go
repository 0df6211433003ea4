package scene

import (
	"github.com/vkpick/vkpick/internal/model/bitset"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/itemset"
)

// Remove removes items with all that is in them, so that the set covers none of it. The rest stays: a subtree that had
// one of them gives way to its other branches, and an object to its other elements of that kind.
func (s *Set) Remove(items ...Item) {
	for _, item := range items {
		s.remove(item.held(1))
	}
}

// RemoveAll removes every item of other, as [Set.Remove] does.
func (s *Set) RemoveAll(other *Set) {
	if other == s {
		s.Clear()
	}
	for _, g := range itemset.Held(other.impl()) {
		if !other.hasAncestor(g.Occurrence.(*occurrence)) { // or else it goes with that
			s.remove(g.Key, &g.Set)
		}
	}
}

// ToggleAll removes each item of other that the set covers, as [Set.Remove] does, and adds the others.
func (s *Set) ToggleAll(other *Set) {
	leaving, coming := new(Set), new(Set)
	for _, g := range itemset.Held(other.impl()) {
		covered := &g.Set
		if !s.hasAbove(g.Key) {
			covered = itemset.Covered(s.impl(), g)
		}
		itemset.Add(leaving.impl(), g.Key, covered)
		itemset.Add(coming.impl(), g.Key, g.Without(covered))
	}
	s.RemoveAll(leaving)
	s.AddAll(coming)
}

func (s *Set) hasObject(o *occurrence, member int) bool {
	return itemset.Holds(s.impl(), itemset.Key{Occurrence: o}, member)
}

// hasAncestor reports whether the set has a subtree that starts above an occurrence. An occurrence never changes its
// parent, so this needs no lock.
func (s *Set) hasAncestor(o *occurrence) bool {
	for above := o.parent; above != nil; above = above.parent {
		if s.hasObject(above, itemset.Subtree) {
			return true
		}
	}
	return false
}

// hasAbove reports whether the set has a subtree or an object that all the members of a key are in.
func (s *Set) hasAbove(k itemset.Key) bool {
	o := k.Occurrence.(*occurrence)
	inObject := k.Kind != geom.Object && s.hasObject(o, itemset.ObjectNumber(k.Instance))
	return inObject || s.hasObject(o, itemset.Subtree) || s.hasAncestor(o)
}

func (s *Set) remove(k itemset.Key, members *bitset.Set) {
	if s == nil || members.Empty() {
		return
	}
	o := k.Occurrence.(*occurrence)
	o.node.read(func() {
		switch {
		case k.Kind != geom.Object:
			s.splitObject(k, members)
			itemset.Subtract(s.impl(), k, members)
		case members.Has(itemset.Subtree):
			if !o.step.Removed() {
				s.splitDownTo(o.parent)
			}
			o.walk(func(below *occurrence) { itemset.SubtractObjects(s.impl(), below, members) })
		default:
			if !o.step.Removed() {
				s.splitDownTo(o)
			}
			itemset.SubtractObjects(s.impl(), o, members)
		}
	})
}

// splitDownTo replaces each subtree that the set has, from the root down to o, by its own objects and its children.
func (s *Set) splitDownTo(o *occurrence) {
	if o == nil {
		return
	}
	s.splitDownTo(o.parent)
	if !s.hasObject(o, itemset.Subtree) {
		return
	}
	n, k := o.node, itemset.Key{Occurrence: o}
	if n.mesh != nil || n.custom != nil || n.instances != nil {
		itemset.AddRun(s.impl(), k, itemset.ObjectNumber(0), n.objectCount())
	}
	itemset.Subtract(s.impl(), k, bitset.Run(itemset.Subtree, 1))
	for _, child := range sortedBySerial(o.children, func(o *occurrence) uint64 { return o.link.serial }) {
		itemset.AddRun(s.impl(), itemset.Key{Occurrence: child}, itemset.Subtree, 1)
	}
}

// splitObject replaces an object that the set covers by its elements, if it has any of those that are given.
func (s *Set) splitObject(k itemset.Key, members *bitset.Set) {
	o := k.Occurrence.(*occurrence)
	if o.step.Removed() || o.placement() == nil || !s.hasAbove(k) {
		return
	}
	if first, end := o.placed.Copies(); k.Instance < first || k.Instance >= end {
		return
	}
	elements := itemset.Apart(k, &o.placed.State)
	if !k.Cut && itemset.Common(elements, k, members).Empty() {
		return
	}
	s.splitDownTo(o)
	itemset.Subtract(s.impl(), itemset.Key{Occurrence: o}, bitset.Run(itemset.ObjectNumber(k.Instance), 1))
	itemset.AddAll(s.impl(), elements)
}
