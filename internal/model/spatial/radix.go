package spatial

import "slices"

// SortHigh radix-sorts words by their upper 32 bits, of which only the lowest bits are in use. Words with the same
// upper half must already be in order, and stay so. The result is either words or spare, which must be as long.
func SortHigh(words, spare []uint64, bits int) []uint64 {
	const digit, small = 10, 192
	if len(words) < small {
		slices.Sort(words)
		return words
	}
	for shift := 32; shift < 32+bits; shift += digit {
		var starts [1 << digit]uint32
		for _, w := range words {
			starts[w>>(shift&63)%(1<<digit)]++
		}
		sum := uint32(0)
		for d, n := range &starts {
			starts[d], sum = sum, sum+n
		}
		for _, w := range words {
			start := &starts[w>>(shift&63)%(1<<digit)]
			spare[*start] = w
			*start++
		}
		words, spare = spare[:len(words)], words
	}
	return words
}
