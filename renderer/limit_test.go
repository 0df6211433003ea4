package renderer_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// ask answers a query in the rig's view, or in the world.
func (g *rig) ask(q renderer.Query) *renderer.Result {
	if q.Region.Shape == renderer.ShapeSphere {
		return sure(renderer.World{Scene: g.scene}.Select(q))
	}
	return sure(g.Select(g.view, q))
}

func TestALimitKeepsTheNearestFeatureIDsWithAllTheirPixels(t *testing.T) {
	w := twins{newRig(t), newRig(t)}
	for name, form := range randomMosaic(rand.New(rand.NewPCG(5, 6))).forms() {
		w.fill(form())
		rect, sphere := renderer.Rect(30, 27, 77, 71), renderer.Sphere(mgl64.Vec3{0.3, 0.2, 0.9}, 2.9)
		for _, q := range []renderer.Query{
			rect, with(rect, window), with(rect, through), with(rect, through, window), sphere, with(sphere, window),
		} {
			q.ByFeatureID = true
			pixels := map[int]int{}
			for h := range w.merged.ask(q).Hits() {
				pixels[h.FeatureID.ID] = h.Pixels
			}
			all, few := slices.Collect(w.merged.ask(with(q, limit(99))).Hits()), w.merged.ask(with(q, limit(2)))
			if len(all) != len(pixels) || len(all) < 3 || !few.Truncated() || few.Len() != 2 {
				t.Fatalf("%s, %v: %d, %d and %d hits", name, q, len(pixels), len(all), few.Len())
			}
			for i, h := range slices.Collect(few.Hits()) {
				if h.FeatureID.ID != all[i].FeatureID.ID || math.Abs(h.Distance-all[i].Distance) > 1e-9 {
					t.Errorf("%s, %v: hit %d is %+v, and should be %+v", name, q, i, h, all[i])
				}
			}
			for i, h := range all {
				if owned, has := pixels[h.FeatureID.ID]; !has || owned != h.Pixels || h.Distance+1e-9 < all[max(i-1, 0)].Distance {
					t.Errorf("%s, %v: hit %d is out of order, or has %d pixels for %d", name, q, i, h.Pixels, owned)
				}
			}
		}
	}
}

func TestALimitBreaksTiesInTheOrderOfTheScene(t *testing.T) {
	g, wall := newRig(t), sure(scene.NewMesh(sheet(12, 5)))
	for i := range 40 {
		sure(g.scene.Add(scene.Spec{Name: fmt.Sprint(i), Mesh: wall}))
	}
	for _, q := range []renderer.Query{with(renderer.Rect(10, 10, 90, 90), through), renderer.Sphere(mgl64.Vec3{31, 42}, 20)} {
		for n, truncated := range map[int]bool{3: true, 39: true, 40: false} {
			result := g.ask(with(q, limit(n)))
			for i, h := range hitsOf(result) {
				if h.Path.Name() != fmt.Sprint(i) || result.Len() != n || result.Truncated() != truncated {
					t.Fatalf("%v, limit %d: hit %d of %d is %s, truncated %t", q, n, i, result.Len(), h.Path, result.Truncated())
				}
			}
		}
		q.ByPrimitive = true
		all, few := hitsOf(g.ask(with(q, limit(math.MaxInt)))), hitsOf(g.ask(with(q, limit(7))))
		if !slices.Equal(few, all[:7]) {
			t.Errorf("%v: the nearest elements are %v, and should be %v", q, few, all[:7])
		}
	}
}
