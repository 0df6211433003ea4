package plan

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestFindingsAreSortedStably(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var sorter findingSorter
	for _, varying := range []uint64{0, 0xf0, 0xffff_0fff, 0x0f00_0000_000f, 0xff00_00ff_0000_00ff} {
		for _, count := range []int{0, 1, 100, 3000} {
			findings := make([]finding, count)
			for i := range findings {
				findings[i] = finding{number: random.Uint64()&varying | 0x1000, value: uint32(i)}
			}
			want := slices.Clone(findings)
			slices.SortStableFunc(want, func(a, b finding) int { return cmp.Compare(a.number, b.number) })
			if !slices.Equal(sorter.sort(findings), want) {
				t.Errorf("%d numbers that vary in %#x are out of order", count, varying)
			}
		}
	}
}
