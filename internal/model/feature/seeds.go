package feature

import (
	"math"
	"slices"
)

const (
	// largestInSeed is the most triangles of a patch that is taken for a facet before there is a surface to test it on.
	largestInSeed = 32
	// akin is the likeness of patches that may be facets of one face, and alike that of neighbours in a regular mesh.
	akin, alike = 0.3, 0.5
)

type offer struct {
	patch uint32
	score float64
}

// seed returns patches that have no face and at least so many vertices between them, or nil. From the first on, it
// takes the neighbour that score likes best.
func (r *region) seed(first uint32, vertices int, score func(from uint32, l link, nth int) float64) []uint32 {
	mark, seed, offers := r.newMark(), r.seeded[:0], r.offers[:0]
	offers = append(offers, offer{first, 1})
	for (vertices > 0 || len(seed) < 3) && len(offers) > 0 {
		best := 0
		for i := range offers {
			if offers[i].score > offers[best].score {
				best = i
			}
		}
		p := offers[best].patch
		offers = slices.Delete(offers, best, best+1)
		if r.patches[p].mark == mark {
			continue
		}
		r.patches[p].mark, seed = mark, append(seed, p)
		vertices -= r.markVertices(p, mark)
		for _, l := range r.linksOf(p) {
			if next := &r.patches[l.to]; next.mark != mark && next.face == none && len(r.trianglesOf(l.to)) <= largestInSeed {
				offers = append(offers, offer{l.to, score(p, l, len(seed))})
			}
		}
	}
	r.seeded, r.offers = seed, offers
	if vertices > 0 || len(seed) < 3 {
		return nil
	}
	return seed
}

// strip returns a seed for a cylinder or a cone, whose facets meet along their long sides.
func (r *region) strip(first uint32) []uint32 {
	return r.seed(first, 8, func(from uint32, l link, _ int) float64 {
		return float64(l.length) * math.Sqrt(r.likeness(from, l.to))
	})
}

// disc returns a seed that spreads in every direction, over patches of like size where it can.
func (r *region) disc(first uint32) []uint32 {
	return r.seed(first, 14, func(_ uint32, l link, nth int) float64 {
		return min(r.likeness(first, l.to), akin) / float64(nth+4)
	})
}

// passOver rules out as seeds some patches round one that has failed, which are like it in size. It rules out more as
// failures follow each other across a surface, so that a scan costs few fits. Vain is what has been grown in vain, and
// growing over that again and again would take quadratic time.
func (r *region) passOver(p uint32, vain []uint32, in pass) {
	failures := r.patches[p].failures
	for _, l := range r.linksOf(p) {
		if r.likeness(p, l.to) > akin {
			failures = max(failures, r.patches[l.to].failures)
		}
	}
	failures = min(failures+1, 12)
	n := int(failures)
	r.ruleOut(append(append(r.seeded[:0], p), vain...), max(2*n*n, n*len(vain)), in, failures)
}

// ruleOut marks some patches as tried, and their like round them until there are so many.
func (r *region) ruleOut(patches []uint32, most int, in pass, failures uint8) {
	for _, p := range patches {
		own := &r.patches[p]
		own.tried, own.failures = max(own.tried, in), max(own.failures, failures)
	}
	for next := 0; next < len(patches) && len(patches) < most; next++ {
		for _, l := range r.linksOf(patches[next]) {
			other := &r.patches[l.to]
			if other.face == none && other.tried < in && r.likeness(patches[next], l.to) > akin {
				other.tried, other.failures, patches = in, failures, append(patches, l.to)
			}
		}
	}
	r.seeded = patches
}

// sequels returns a cylinder's or a cone's patches with their like at its ends, and at how many ends those carry it on
// with little bend. A ring of a torus, a vase or a hose has them, and is no face.
func (r *region) sequels(f *face) (rings []uint32, ends int) {
	const steepest, longest, fewest = 0.3, 1.5, 0.3 // a chord, radii, and a share of the face's patches
	mark, counts := r.enlist(f), [2]float64{}
	r.seeded = append(r.seeded[:0], f.patches...)
	rings = r.seeded
	for _, p := range f.patches {
		own := &r.patches[p]
		for _, l := range r.linksOf(p) {
			other := &r.patches[l.to]
			if other.member == mark || r.likeness(p, l.to) < alike {
				continue
			}
			_, _, way := f.polar(own.centre())
			step := other.centre().sub(own.centre()).dot(f.axis.times(f.cos).add(way.times(f.sin)))
			if math.Abs(step) <= longest*f.radius {
				other.member, rings = mark, append(rings, l.to)
			}
			if math.Abs(step) <= longest*f.radius && own.bendTo(other) < steepest {
				counts[int(math.Copysign(0.5, step)+0.5)]++
			}
		}
	}
	r.seeded = rings
	for _, count := range counts {
		if count >= max(fewest*float64(len(f.patches)), 3) {
			ends++
		}
	}
	return rings, ends
}
