package sight

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/vkpick/vkpick/internal/host/walk"
)

// A grid with jittered corners is added in any order. It covers a patch exactly if no triangle there is missing.
func TestACoverClosesOnlyWithoutAGap(t *testing.T) {
	const cells = 12
	random := rand.New(rand.NewPCG(3, 4))
	var grid [cells + 1][cells + 1]corner
	for y := range grid {
		for x := range grid[y] {
			w := 1 + random.Float64()
			px, py := float64(x-cells/2)+0.3*random.Float64(), float64(y-cells/2)+0.3*random.Float64()
			grid[y][x] = corner{w * px, w * py, w * (0.5 + px/100 + random.Float64()/1000), w}
		}
	}
	var all [][3]corner
	for i := range cells * cells {
		top, bottom := grid[i/cells][i%cells:], grid[i/cells+1][i%cells:]
		all = append(all, [3]corner{top[0], top[1], bottom[0]}, [3]corner{top[1], bottom[1], bottom[0]})
	}
	var w spotProbe
	w.Spaces[walk.Primitives].margin = cells
	for _, p := range []patch{{radius: 3}, {radius: 3, round: true}} {
		for missing, gap := range all {
			rest := slices.Delete(slices.Clone(all), missing, missing+1)
			random.Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
			var c cover
			closed := false
			for i := range rest {
				face, _ := w.setUpTriangle(&rest[i])
				closed = c.add(&face, p)
			}
			inPatch := p.meets(&gap[0], &gap[1]) || p.meets(&gap[1], &gap[2]) || p.meets(&gap[2], &gap[0])
			if closed == inPatch {
				t.Fatalf("%+v without the triangle %v: covered is %t", p, gap, closed)
			}
			for _, v := range grid[cells/2][cells/2-2 : cells/2+2] {
				if closed && (v.z/v.w < c.least || v.z < c.lean.of(&v)-1e-12) {
					t.Fatalf("the corner %v is behind the cover %+v", v, c)
				}
			}
		}
	}
}
