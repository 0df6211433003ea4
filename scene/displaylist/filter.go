package displaylist

import "slices"

// A Filter catches the primitives whose name set shares a name with Include and none with
// Exclude. It acts on those that it catches. The zero value acts on nothing.
type Filter struct {
	Include, Exclude []int
	// Only reverses the sense: the filter acts on all but those that it catches.
	Only bool
}

func (f Filter) sorted() Filter { return Filter{setOf(f.Include), setOf(f.Exclude), f.Only} }

func (f *Filter) acts(names nameSet) bool {
	return (names.meets(f.Include) && !names.meets(f.Exclude)) != f.Only
}

// A nameSet is sorted, and never changed in place, so that saving one costs nothing.
type nameSet []int

func (s nameSet) has(name int) bool {
	_, found := slices.BinarySearch(s, name)
	return found
}

func (s nameSet) meets(other nameSet) bool {
	if len(s) < len(other) {
		s, other = other, s
	}
	return slices.ContainsFunc(other, s.has)
}

// after returns the set as an element that adds or removes names leaves it.
func (s nameSet) after(e *Element) nameSet {
	switch {
	case e.op == opRemoveNames:
		return slices.DeleteFunc(slices.Clone(s), nameSet(e.names).has)
	case len(s) == 0:
		return e.names
	}
	return setOf(slices.Concat(s, e.names))
}
