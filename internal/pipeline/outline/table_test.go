package outline

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestATableHasTheHighestStyleOfEachNumber(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var claims []claim
		var want [400]uint32
		for range random.IntN(12) {
			c := claim{first: random.Uint64N(250), mask: every, style: 1 + random.Uint32N(5)}
			if c.end = c.first + 1 + random.Uint64N(100); random.IntN(3) > 0 {
				c.end, c.mask = c.first+1+random.Uint64N(32), random.Uint32()
			}
			for n := c.first; n < c.end; n++ {
				want[n] = max(want[n], c.style*(c.mask>>((n-c.first)%32)&1))
			}
			claims = append(claims, c)
		}
		table := tableOf(slices.Clone(claims))
		for n, want := range want {
			row := table[table.Find(uint64(n))]
			if got := row.Values[0] * (row.Values[1] >> ((uint64(n) - row.First) % 32) & 1); got != want {
				t.Fatalf("number %d has style %d, want %d, of %+v", n, got, want, claims)
			}
		}
	}
}
