package sight

import (
	"math/rand/v2"
	"testing"
)

// Level triangles are added in any order. A point must then be dark exactly if one of them is over it.
func TestShadowsAreWhatTrianglesHide(t *testing.T) {
	const radius = 8
	random, darkPoints := rand.New(rand.NewPCG(1, 2)), 0
	anywhere := func(span, depth float64) corner {
		w := 0.5 + random.Float64()
		return corner{w * span * (2*random.Float64() - 1), w * span * (2*random.Float64() - 1), w * depth, w}
	}
	for range 100 {
		var tree shadowTree
		var volumes [][4]plane
		tree.reset(0, 0, radius)
		for range 10 {
			depth := random.Float64()
			c := []corner{anywhere(2*radius, depth), anywhere(2*radius, depth), anywhere(2*radius, depth)}
			if edgeOf(&c[0], &c[1]).of(&c[2]) < 0 {
				c[0], c[1] = c[1], c[0]
			}
			v := [4]plane{edgeOf(&c[1], &c[2]).side(0), edgeOf(&c[2], &c[0]).side(0), edgeOf(&c[0], &c[1]).side(0), {z: -1, w: depth}}
			tree.caster.sides, tree.caster.behind, volumes = [3]plane(v[:3]), v[3], append(volumes, v)
			tree.lights(c, true)
		}
		for range 100 {
			p, hidden := anywhere(0.7*radius, random.Float64()), false
			for _, v := range volumes {
				hidden = hidden || min(v[0].at(&p), v[1].at(&p), v[2].at(&p), v[3].at(&p)) > 0
			}
			if point, box := tree.lights([]corner{p}, false), tree.lightsBox(0, &[4]corner{p}); point == hidden || box == hidden {
				t.Fatalf("%v is lit as a point: %t, and as a box: %t, but hidden: %t", p, point, box, hidden)
			}
			if hidden {
				darkPoints++
			}
		}
	}
	if darkPoints < 1000 || darkPoints > 9000 {
		t.Errorf("%d of 10,000 points are dark, which tests too little", darkPoints)
	}
}
