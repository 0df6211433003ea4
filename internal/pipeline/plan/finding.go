package plan

import (
	"cmp"
	"slices"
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

// sortFindings radix-sorts by the low bits of number. The result is either findings or spare, which must be as long.
func sortFindings(findings, spare []finding, bits int) []finding {
	const digit, few = 11, 256
	if len(findings) < few {
		slices.SortFunc(findings, func(a, b finding) int { return cmp.Compare(a.number, b.number) })
		return findings
	}
	varying := uint64(0)
	for i := range findings {
		varying |= findings[i].number ^ findings[0].number
	}
	for shift := 0; shift < bits; shift += digit {
		for varying>>shift&1 == 0 && shift < bits {
			shift++
		}
		if shift >= bits {
			break
		}
		var starts [1 << digit]uint32
		for i := range findings {
			starts[findings[i].number>>(shift&63)%(1<<digit)]++
		}
		sum := uint32(0)
		for d, n := range &starts {
			starts[d], sum = sum, sum+n
		}
		for _, f := range findings {
			start := &starts[f.number>>(shift&63)%(1<<digit)]
			spare[*start] = f
			*start++
		}
		findings, spare = spare, findings
	}
	return findings
}
