package itemset

import (
	"iter"
	"maps"
	"math/bits"
	"slices"
)

// Bits is a set of numbers that may be sparse, in words of 64. The zero value is empty.
type Bits struct {
	first uint64            // word 0, which is all that most sets have
	rest  map[uint64]uint64 // the later words that are not zero
}

func (b *Bits) word(at uint64) uint64 {
	if at == 0 {
		return b.first
	}
	return b.rest[at]
}

func (b *Bits) setWord(at, word uint64) {
	switch {
	case at == 0:
		b.first = word
	case word == 0:
		delete(b.rest, at)
	case b.rest == nil:
		b.rest = map[uint64]uint64{at: word}
	default:
		b.rest[at] = word
	}
}

// words yields the index and value of each non-zero word, in no order.
func (b *Bits) words(yield func(at, word uint64) bool) {
	if b.first == 0 || yield(0, b.first) {
		maps.All(b.rest)(yield)
	}
}

// Has reports whether a number is in the set.
func (b *Bits) Has(n int) bool { return b.word(uint64(n)/64)>>(uint64(n)%64)&1 != 0 }

// Len counts the numbers.
func (b *Bits) Len() (n int) {
	for _, word := range b.words {
		n += bits.OnesCount64(word)
	}
	return n
}

func (b *Bits) empty() bool { return b.first == 0 && len(b.rest) == 0 }

// editRun applies an operation to count numbers from first on.
func (b *Bits) editRun(op Op, first, count uint64) {
	for end := first + count; first < end; first = first&^63 + 64 {
		run := ^uint64(0) >> (64 - min(end-first, 64)) << (first % 64)
		b.setWord(first/64, op(b.word(first/64), run))
	}
}

// Runs yields the first number and the length of each run of consecutive ones, in rising order.
func (b *Bits) Runs() iter.Seq2[int, int] {
	return func(yield func(first, count int) bool) {
		first, count := 0, 0
		for _, at := range append([]uint64{0}, slices.Sorted(maps.Keys(b.rest))...) {
			for word := b.word(at); word != 0; {
				skip := bits.TrailingZeros64(word)
				run := bits.TrailingZeros64(^(word >> skip))
				if start := int(at)*64 + skip; start != first+count {
					if count > 0 && !yield(first, count) {
						return
					}
					first, count = start, 0
				}
				count, word = count+run, word>>(skip+run)<<(skip+run)
			}
		}
		if count > 0 {
			yield(first, count)
		}
	}
}
