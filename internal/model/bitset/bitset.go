// Package bitset holds sets of numbers that may be sparse, dense, or in runs of any length. Time and memory follow the
// ends of the runs, and not their lengths.
package bitset

import (
	"iter"
	"math/bits"
)

// A Set holds numbers from 0 to below 1<<60. The zero value is empty, and numbers below 64 allocate nothing.
// A set must not be copied.
type Set struct {
	root   node
	height int
}

// A node of a set's tree stands for span(height) consecutive numbers. At height 0, word has a bit for each. Higher up,
// a node either has children, or is uniform: word is then none or all.
type node struct {
	word     uint64
	children *[fanOut]node
}

const (
	wordBits, wordShift = 64, 6
	fanOut, fanShift    = 8, 3

	none, all uint64 = 0, 1<<wordBits - 1
)

func span(height int) int { return wordBits << (fanShift * height) }

// childIndex returns which child of a node at a height stands for the number n.
func childIndex(n, height int) uint { return uint(n) >> (wordShift + fanShift*(height-1)&63) % fanOut }

// An Op combines a word of a set with a word of other numbers. Where other has no bit, it must keep held.
type Op func(held, other uint64) uint64

// Union is the Op that adds numbers.
func Union(held, other uint64) uint64 { return held | other }

// Difference is the Op that removes numbers.
func Difference(held, other uint64) uint64 { return held &^ other }

// Toggle is the Op for a symmetric difference.
func Toggle(held, other uint64) uint64 { return held ^ other }

// Empty reports whether the set has no number.
func (s *Set) Empty() bool { return s.root == node{} }

// Has reports whether a number is in the set.
func (s *Set) Has(n int) bool {
	if n < 0 || n >= span(s.height) {
		return false
	}
	at := &s.root
	for height := s.height; at.children != nil; height-- {
		at = &at.children[childIndex(n, height)]
	}
	return at.word>>(n%wordBits)&1 != 0
}

// Add adds a number, and reports whether it is new.
func (s *Set) Add(n int) bool {
	s.growTo(n + 1)
	at := &s.root
	for height := s.height; height > 0; height-- {
		at.split()
		at = &at.children[childIndex(n, height)]
	}
	bit := uint64(1) << (uint(n) % wordBits)
	fresh := at.word&bit == 0
	at.word |= bit
	return fresh
}

// EditRun applies an operation to count numbers from first on.
func (s *Set) EditRun(op Op, first, count int) {
	if count > 0 {
		s.growTo(first + count)
		s.root.editRun(op, s.height, first, first+count)
	}
}

// EditAll applies an operation to all the numbers of another set, which may be s.
func (s *Set) EditAll(op Op, other *Set) {
	s.growTo(span(other.height))
	s.root.editAll(op, s.height-other.height, other.root)
}

// growTo makes the tree high enough for the numbers below end.
func (s *Set) growTo(end int) {
	for end > span(s.height) {
		if !s.Empty() {
			s.root = node{children: &[fanOut]node{s.root}}
		}
		s.height++
	}
}

// split gives a node children, if it has none.
func (n *node) split() {
	if n.children != nil {
		return
	}
	n.children = new([fanOut]node)
	for i := range n.children {
		n.children[i].word = n.word
	}
	n.word = none
}

// join undoes split if the children are all empty or all full.
func (n *node) join() {
	first := n.children[0]
	if first != (node{word: none}) && first != (node{word: all}) {
		return
	}
	for _, child := range n.children[1:] {
		if child != first {
			return
		}
	}
	*n = first
}

// editRun edits the numbers in [first, end), which are counted from the node's start and lie within it.
func (n *node) editRun(op Op, height, first, end int) {
	switch {
	case height == 0:
		n.word = op(n.word, all>>(wordBits-(end-first))<<first)
	case end-first == span(height):
		n.combine(op, node{word: all})
	default:
		n.split()
		size := span(height - 1)
		for i := childIndex(first, height); i <= childIndex(end-1, height); i++ {
			start := int(i) * size
			n.children[i].editRun(op, height-1, max(first-start, 0), min(end-start, size))
		}
		n.join()
	}
}

// editAll combines the node with the root of a tree that is lower by some levels.
func (n *node) editAll(op Op, levels int, other node) {
	if levels == 0 {
		n.combine(op, other)
		return
	}
	n.split()
	n.children[0].editAll(op, levels-1, other)
	n.join()
}

// combine applies an operation to two nodes of the same height.
func (n *node) combine(op Op, other node) {
	switch {
	case other == node{}:
	case n.children == nil && other.children == nil:
		n.word = op(n.word, other.word)
	default:
		n.split()
		for i := range n.children {
			n.children[i].combine(op, other.child(i))
		}
		n.join()
	}
}

// child returns a child of a node, whether or not the node is split.
func (n node) child(i int) node {
	if n.children == nil {
		return n
	}
	return n.children[i]
}

// Runs yields the first number and the length of each run of consecutive ones, in rising order.
func (s *Set) Runs() iter.Seq2[int, int] {
	return func(yield func(first, count int) bool) {
		var first, end int // of the run that is being gathered
		extend := func(start, count int) bool {
			if start != end {
				if end > first && !yield(first, end-first) {
					return false
				}
				first = start
			}
			end = start + count
			return true
		}
		if s.root.eachPiece(s.height, 0, extend) && end > first {
			yield(first, end-first)
		}
	}
}

// eachPiece yields the node's runs, cut wherever two nodes meet. It reports whether yield wants more.
func (n *node) eachPiece(height, start int, yield func(first, count int) bool) bool {
	if n.children != nil {
		for i := range n.children {
			if !n.children[i].eachPiece(height-1, start+i*span(height-1), yield) {
				return false
			}
		}
		return true
	}
	if n.word == all {
		return yield(start, span(height))
	}
	for word := n.word; word != none; {
		skip := bits.TrailingZeros64(word)
		count := bits.TrailingZeros64(^(word >> skip))
		if !yield(start+skip, count) {
			return false
		}
		word &= all << (skip + count)
	}
	return true
}
