package spatial

import "slices"

// SortHigh radix-sorts words by their upper 32 bits, of which only the lowest bits are in use. Words with the same
// upper half must already be in order, and stay so. The result is either words or spare, which must be as long.
func SortHigh(words, spare []uint64, bits int) []uint64 {
	const widestDigit, small = 11, 192
	if len(words) < small {
		slices.Sort(words)
		return words
	}
	// Take as few passes as possible, and share the bits evenly among them.
	passes := (bits + widestDigit - 1) / widestDigit
	for pass := range passes {
		low, high := bits*pass/passes, bits*(pass+1)/passes
		shift := (32 + low) & 63
		mask := (uint64(1)<<(high-low) - 1) % (1 << widestDigit) // which spares the bounds checks
		var starts [1 << widestDigit]uint32
		for _, w := range words {
			starts[w>>shift&mask]++
		}
		sum := uint32(0)
		for digit, count := range starts[:mask+1] {
			starts[digit] = sum
			sum += count
		}
		for _, w := range words {
			start := &starts[w>>shift&mask]
			spare[*start] = w
			*start++
		}
		words, spare = spare[:len(words)], words
	}
	return words
}
