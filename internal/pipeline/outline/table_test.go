package outline

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/vkpick/vkpick/internal/pipeline/cull"
)

func TestATableHasTheHighestStyleOfEachNumber(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var claims []claim
		var want [400]uint32
		for range random.IntN(12) {
			c := claim{first: random.Uint64N(250), mask: every, style: 1 + random.Uint32N(5)}
			c.end = c.first + 1 + random.Uint64N(100)
			if random.IntN(3) > 0 {
				c.end, c.mask = c.first+1+random.Uint64N(32), random.Uint32()
			}
			for n := c.first; n < c.end; n++ {
				want[n] = max(want[n], c.style*(c.mask>>((n-c.first)%32)&1))
			}
			claims = append(claims, c)
		}
		table := tableOf(slices.Clone(claims))
		for n, want := range want {
			if got := styleIn(table, uint64(n)); got != want {
				t.Fatalf("number %d has style %d, want %d, of %+v", n, got, want, claims)
			}
		}
	}
}

func TestTheSharesOfASplitTableGiveEachStyleOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var claims []claim
	for first := uint64(0); first < 1000; first += 1 + random.Uint64N(60) {
		claims = append(claims, claim{first, first + 1 + random.Uint64N(32), random.Uint32(), 1 + random.Uint32N(5)})
	}
	whole := tableOf(claims)
	for _, most := range []int{1, 2, 7, len(whole)} {
		shares := splitTable(whole, most)
		for number := range uint64(1100) {
			sum := uint32(0)
			for _, share := range shares {
				sum += styleIn(share, number)
			}
			if want := styleIn(whole, number); sum != want {
				t.Fatalf("in shares of %d rows, number %d has style %d, want %d", most, number, sum, want)
			}
		}
		for _, share := range shares {
			if len(share) > most+2 {
				t.Errorf("a share of %d rows has %d", most, len(share))
			}
		}
	}
}

func styleIn(table cull.Table, number uint64) uint32 {
	row := table[table.Find(number)]
	return row.Values[0] * (row.Values[1] >> ((number - row.First) % 32) & 1)
}
