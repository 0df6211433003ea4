package bitset_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/vkpick/vkpick/internal/model/bitset"
)

func runsOf(s *bitset.Set) (runs [][2]int) {
	for first, count := range s.Runs() {
		runs = append(runs, [2]int{first, count})
	}
	return runs
}

// A pair is a set, and the same numbers as a list with 1 for each member.
type pair struct {
	set  bitset.Set
	list [5000]uint64
}

func (p *pair) check(t *testing.T) {
	t.Helper()
	var want [][2]int
	for n, bit := range p.list {
		if p.set.Has(n) != (bit == 1) {
			t.Fatalf("Has(%d) is %t", n, bit != 1)
		}
		switch {
		case bit == 0:
		case n > 0 && p.list[n-1] == 1:
			want[len(want)-1][1]++
		default:
			want = append(want, [2]int{n, 1})
		}
	}
	if got := runsOf(&p.set); !slices.Equal(got, want) || p.set.Empty() != (want == nil) {
		t.Fatalf("got the runs %v and Empty %t, want %v", got, p.set.Empty(), want)
	}
}

func TestASetAgreesWithAList(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	number := func() int { // often small, and often on the edge of a node
		n := random.IntN([]int{64, 600, 5000}[random.IntN(3)])
		return n - n%[]int{1, 64, 512}[random.IntN(3)]
	}
	for range 150 {
		var pairs [2]pair
		for range 12 {
			p, other := &pairs[random.IntN(2)], &pairs[random.IntN(2)]
			op := []bitset.Op{bitset.Union, bitset.Difference, bitset.Toggle}[random.IntN(3)]
			switch a, b := number(), number(); random.IntN(4) {
			case 0:
				if fresh := p.set.Add(a); fresh != (p.list[a] == 0) {
					t.Fatalf("Add(%d) is %t", a, fresh)
				}
				p.list[a] = 1
			case 1:
				p.set.EditAll(op, &other.set)
				for n := range p.list {
					p.list[n] = op(p.list[n], other.list[n])
				}
			default:
				p.set.EditRun(op, min(a, b), max(a, b)-min(a, b))
				for n := min(a, b); n < max(a, b); n++ {
					p.list[n] = op(p.list[n], 1)
				}
			}
			pairs[0].check(t)
			pairs[1].check(t)
		}
	}
}

func TestALongRunCostsOnlyItsEnds(t *testing.T) {
	var runs [][2]int
	allocations := testing.AllocsPerRun(1, func() {
		var s, copied bitset.Set
		s.EditRun(bitset.Union, 3, 1<<50)
		s.EditRun(bitset.Toggle, 1<<40, 1)
		copied.EditAll(bitset.Union, &s)
		runs = runsOf(&copied)
	})
	if want := [][2]int{{3, 1<<40 - 3}, {1<<40 + 1, 1<<50 - 1<<40 + 2}}; !slices.Equal(runs, want) || allocations > 100 {
		t.Errorf("got %v with %g allocations, want %v", runs, allocations, want)
	}
}
