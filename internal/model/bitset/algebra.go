package bitset

// Run returns a new set of count numbers from first on.
func Run(first, count int) *Set {
	s := new(Set)
	s.EditRun(Union, first, count)
	return s
}

// Small reports whether the set has never had a number above 63.
func (s *Set) Small() bool { return s.height == 0 }

// Clone returns a copy of the set.
func (s *Set) Clone() *Set {
	c := new(Set)
	c.EditAll(Union, s)
	return c
}

// Subtract removes all the numbers of another set. Its cost follows the smaller of the two.
func (s *Set) Subtract(other *Set) {
	s.growTo(span(other.height))
	s.root.subtract(s.height-other.height, other.root)
}

// subtract removes the root of a tree that is lower by some levels.
func (n *node) subtract(levels int, other node) {
	switch {
	case *n == node{} || other == node{}:
	case levels > 0:
		n.split()
		n.children[0].subtract(levels-1, other)
		n.join()
	case other.children == nil && n.children == nil:
		n.word &^= other.word
	default:
		n.split()
		for i := range n.children {
			n.children[i].subtract(0, other.child(i))
		}
		n.join()
	}
}

// Without returns a new set of the numbers that another set lacks.
func (s *Set) Without(other *Set) *Set {
	c := s.Clone()
	c.Subtract(other)
	return c
}

// Intersection returns a new set of the numbers that another set has too.
func (s *Set) Intersection(other *Set) *Set { return s.Without(s.Without(other)) }

// HasAll reports whether the set has every number of another.
func (s *Set) HasAll(other *Set) bool { return other.Without(s).Empty() }

// All yields the numbers in rising order.
func (s *Set) All(yield func(int) bool) {
	for first, count := range s.Runs() {
		for n := first; n < first+count; n++ {
			if !yield(n) {
				return
			}
		}
	}
}
