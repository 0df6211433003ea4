package plan

import (
	"math/bits"
	"slices"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A finding is one result of a step: about the primitive with that number, or about several that start with it.
type finding struct {
	number uint64
	value  uint32
	kind   findingKind
}

// A findingKind says what a finding's value is.
type findingKind uint8

const (
	ownsPixels  findingKind = iota // how many pixels the primitive owns
	winsPoint                      // the index of the point that it wins
	maskTouches                    // a bit for each primitive that touches the region
	maskLeaves                     // a bit for each that is not wholly inside it
	runTouches                     // the length of a run that touches it
	runLeaves                      // the length of a run that is outside it
)

// A findingSorter holds the scratch memory for sorting findings.
type findingSorter struct {
	spare           []finding
	keys, spareKeys []uint64 // a part of a finding's number in the upper half, and its index in the lower
}

// sort orders findings by their numbers, stably. It may overwrite findings, and its result lasts until the next call.
func (s *findingSorter) sort(findings []finding) []finding {
	n := len(findings)
	s.spare = slices.Grow(s.spare[:0], n)[:n]
	s.keys = slices.Grow(s.keys[:0], n)[:n]
	s.spareKeys = slices.Grow(s.spareKeys[:0], n)[:n]
	var varying uint64 // the bits in which the numbers differ
	for i := range findings {
		varying |= findings[i].number ^ findings[0].number
	}
	// Each round sorts by up to 32 of those bits, the lowest first. One is enough for all but the largest scenes.
	for sorted := s.spare; varying != 0; findings, sorted = sorted, findings {
		shift := bits.TrailingZeros64(varying)
		for i := range findings {
			s.keys[i] = findings[i].number>>shift<<32 | uint64(i)
		}
		for i, key := range spatial.SortHigh(s.keys, s.spareKeys, bits.Len32(uint32(varying>>shift))) {
			sorted[i] = findings[uint32(key)]
		}
		varying &^= (1<<32 - 1) << shift
	}
	return findings
}

// countObjects returns how many objects some sorted findings are about.
func countObjects(findings []finding, primitiveBits int) (n int) {
	for i, f := range findings {
		if i == 0 || f.number>>primitiveBits != findings[i-1].number>>primitiveBits {
			n++
		}
	}
	return n
}
