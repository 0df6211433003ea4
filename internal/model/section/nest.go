package section

import (
	"cmp"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// nest settles which of one body's loops are holes, and reports whether any is. A loop that runs clockwise is a hole
// in the loop round it, whose solid and class it takes. With none round it, it is inside out, and is turned with all
// that it holds.
func nest(loops []loop) (holes bool) {
	if !slices.ContainsFunc(loops, func(l loop) bool { return l.area < 0 }) {
		return false
	}
	slices.SortStableFunc(loops, func(a, b loop) int { return cmp.Compare(math.Abs(b.area), math.Abs(a.area)) })
	boxes, turned := make([]spatial.Box, len(loops)), make([]bool, len(loops))
	for i := range loops {
		boxes[i] = loops[i].box()
	}
	tree := spatial.TreeOf(boxes, 1)
	var candidates []uint32
	for i := range loops {
		l := &loops[i]
		candidates = slices.AppendSeq(candidates[:0], tree.Search(holding(&boxes[i])))
		round := l.container(loops, candidates)
		turned[i] = round < 0 && l.area < 0 || round >= 0 && turned[round]
		if turned[i] {
			l.reverse()
		}
		if l.area < 0 {
			l.solid, l.class, holes = loops[round].solid, loops[round].class, true
		}
	}
	return holes
}

// container returns the smallest of some candidates that is round the loop, or -1. It prefers those of the loop's own
// solid. The loops are sorted by falling size.
func (l *loop) container(loops []loop, candidates []uint32) int {
	const larger = 1 + 1e-6 // the two sides of one surface do not hold each other
	candidates = slices.DeleteFunc(candidates, func(i uint32) bool {
		return math.Abs(loops[i].area) <= larger*math.Abs(l.area)
	})
	if len(candidates) == 1 && loops[candidates[0]].solid == l.solid {
		return int(candidates[0])
	}
	slices.Sort(candidates)
	inside := l.segments[0].at(0.5)
	for _, ownOnly := range []bool{true, false} {
		for _, i := range slices.Backward(candidates) {
			if (loops[i].solid == l.solid) == ownOnly && loops[i].holds(inside) {
				return int(i)
			}
		}
	}
	return -1
}
