package gpu

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func firstFit(taken []bool, size, align uint64) (uint64, bool) {
	for at := uint64(0); at+size <= uint64(len(taken)); at += align {
		if !slices.Contains(taken[at:at+size], true) {
			return at, true
		}
	}
	return 0, false
}

func TestRangesAgreeWithABitmap(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	r, taken := NewRanges(300), make([]bool, 300)
	mark := func(s span, to bool) {
		for i := s.start; i < s.end; i++ {
			taken[i] = to
		}
	}
	var held []span
	for step := 0; step < 5000 || len(held) > 0; step++ {
		if len(held) > 0 && (step >= 5000 || rng.IntN(5) < 2) {
			i := rng.IntN(len(held))
			r.Free(held[i].start, held[i].end-held[i].start)
			mark(held[i], false)
			held = slices.Delete(held, i, i+1)
			continue
		}
		size, align := rng.Uint64N(30), 1+rng.Uint64N(8)
		want, fits := firstFit(taken, size, align)
		got, ok := r.Alloc(size, align)
		if got != want || ok != fits {
			t.Fatalf("step %d: Alloc(%d, %d) = %d, %t; want %d, %t", step, size, align, got, ok, want, fits)
		}
		if ok {
			held = append(held, span{got, got + size})
			mark(span{got, got + size}, true)
		}
	}
	if r.Used() != 0 || !slices.Equal(r.free, []span{{0, 300}}) {
		t.Errorf("with all freed: %d used, free %v", r.Used(), r.free)
	}
}
