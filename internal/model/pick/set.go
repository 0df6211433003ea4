package pick

import (
	"reflect"
	"slices"
	"sync/atomic"
)

// A Set is a *scene.Set, whose package is above this one.
type Set interface {
	Len() int
	stamp() Stamp
}

// A Stamp stands for what a set holds at one time. Sets whose stamps are equal hold the same. The zero value is that of
// an empty set. A type that embeds a Stamp gains nothing in its API.
type Stamp struct {
	members any
	serial  uint64
}

var serials atomic.Uint64

// NewStamp returns a stamp like no other, for a set that has just changed. MembersOf gives members back.
func NewStamp(members any) Stamp { return Stamp{members, serials.Add(1)} }

// MembersOf returns what NewStamp was given, or nil for an empty set.
func MembersOf(s Stamp) any { return s.members }

func (s Stamp) stamp() Stamp { return s }

// given reports whether a set is neither nil nor a nil pointer.
func given(s Set) bool {
	if s == nil {
		return false
	}
	v := reflect.ValueOf(s)
	return v.Kind() != reflect.Pointer || !v.IsNil()
}

// Sets are a filter's Only and Except as they are at one time. They can be compared. The zero value leaves everything.
type Sets struct {
	Only, Except Stamp
	HasOnly      bool
}

// SetsOf returns the sets of a filter.
func SetsOf(f *Filter) (sets Sets) {
	if given(f.Only) {
		sets.Only, sets.HasOnly = f.Only.stamp(), true
	}
	if given(f.Except) {
		sets.Except = f.Except.stamp()
	}
	return sets
}

// Frozen returns a copy of a filter for SameFilter, which does not follow later changes to its planes or its sets.
func Frozen(f *Filter) Filter {
	frozen := *f
	frozen.Clip = slices.Clone(f.Clip)
	for _, set := range []*Set{&frozen.Only, &frozen.Except} {
		if given(*set) {
			*set = frozenSet{(*set).stamp()}
		}
	}
	return frozen
}

type frozenSet struct{ Stamp }

func (frozenSet) Len() int { return 0 }
