package outline

import (
	"image"
	"math/rand/v2"
	"testing"
)

func TestOnlySilhouettesThatDoNotMeetAreJoined(t *testing.T) {
	const count, piled = 2000, 100
	view, random := image.Pt(1000, 700), rand.New(rand.NewPCG(1, 2))
	all, pixels := make([]silhouette, count), make([]image.Rectangle, count)
	for i := range all {
		corner := image.Pt(random.IntN(view.X), random.IntN(view.Y))
		if i < piled { // on one pixel, and more than there are colours
			corner = view.Div(2)
		}
		size := image.Pt(1+random.IntN(40), 1+random.IntN(40))
		pixels[i] = image.Rectangle{corner, corner.Add(size)}.Intersect(image.Rectangle{Max: view})
		all[i] = silhouette{claims: []claim{{style: uint32(i)}}, pixels: pixels[i]}
	}
	joined, seen := joinDisjoint(all, view), map[uint32]bool{}
	for _, s := range joined {
		for i, c := range s.claims {
			seen[c.style] = true
			for _, other := range s.claims[:i] {
				if pixels[c.style].Overlaps(pixels[other.style]) {
					t.Fatalf("%v and %v are drawn together", pixels[c.style], pixels[other.style])
				}
			}
		}
	}
	if len(seen) != count || len(joined) > piled+20 {
		t.Errorf("%d of %d silhouettes are left, in %d draws", len(seen), count, len(joined))
	}
}
