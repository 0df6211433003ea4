package displaylist_test

import (
	"cmp"
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/dev/gputest"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
	list "github.com/vkpick/vkpick/scene/displaylist"
)

// plainPick chooses among unit tiles that meet a square aperture.
func plainPick(pickable []sighting, centre mgl64.Vec2, half float64, mode renderer.PickMode) []list.Row {
	gap := func(s sighting, axis int) float64 { return max(math.Abs(s.at[axis]-centre[axis])-0.5, 0) }
	met := slices.DeleteFunc(slices.Clone(pickable), func(s sighting) bool { return max(gap(s, 0), gap(s, 1)) > half })
	if len(met) == 0 {
		return nil
	}
	if mode == renderer.PickLast {
		slices.Reverse(met)
	}
	return slices.MinFunc(met, func(a, b sighting) int {
		offset, depth := cmp.Compare(math.Hypot(gap(a, 0), gap(a, 1)), math.Hypot(gap(b, 0), gap(b, 1))), cmp.Compare(b.at[2], a.at[2])
		return map[renderer.PickMode]int{renderer.PickClosest: cmp.Or(offset, depth), renderer.PickNearest: depth}[mode]
	}).rows
}

func TestPicksMatchAPlainInterpreter(t *testing.T) {
	s := scene.New()
	r, err := renderer.New(s, renderer.Options{Host: new(renderer.Host(gputest.Open(t).Host()))})
	noError(t, err)
	defer func() { noError(t, r.Close()) }()
	found := 0
	for seed := range uint64(40) {
		p := newPair(t, s, seed)
		for step := range 4 {
			p.edit(t)
			if p.viewX = 0; step%2 == 1 {
				p.viewX = 0.25
			}
			_, pickable := p.interpret()
			// The aperture's sides stay a quarter of a pixel or more from the tiles'.
			centre, half := mgl64.Vec2{float64(p.random.IntN(5)-2) + 0.25, float64(p.random.IntN(5) - 2)}, float64(1+p.random.IntN(6))
			x, y := 50+centre[0]-p.viewX, 50-centre[1]
			for mode := range renderer.PickNearest + 1 {
				q := renderer.SegmentQuery{Min: mgl64.Vec2{x - half, y - half}, Max: mgl64.Vec2{x + half, y + half}, Mode: mode}
				hit, ok, err := r.PickSegment(overhead(p.viewX), p.display, q)
				if want := plainPick(pickable, centre, half, mode); err != nil || !slices.Equal(hit.Rows, want) {
					t.Fatalf("seed %d, step %d, mode %d: %v, %v; want %v", seed, step, mode, hit.Rows, err, want)
				}
				if ok {
					found++
				}
			}
		}
		noError(t, p.display.Close())
	}
	if found < 200 {
		t.Errorf("only %d picks found something", found)
	}
}
