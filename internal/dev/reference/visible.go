package reference

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// A fragment is a piece at the centre of one pixel.
type fragment struct {
	element
	primitive   *primitive
	wanted      bool
	covers      verdict
	seam        seam
	depth       span
	biasedDepth span // that a surface would set
}

// A pixel holds all that may cover one centre.
type pixel []fragment

// A picture holds the pixels of the region's bounding rectangle, by their centres.
type picture map[mgl64.Vec2]pixel

func (s *search) draw() picture {
	pic := picture{}
	for p := range s.nearby(true) {
		present := p.present()
		if present == no {
			continue
		}
		if p.list.round() {
			p.drawRound(pic)
			continue
		}
		inner, outer, mark := p.drawn(strict), p.drawn(generous), s.mark()
		for centre := range outer.centresNear(s.region.bounds, 2*s.band) {
			if outer.signedDistance(centre) > s.band {
				continue
			}
			f := p.fragment(centre)
			f.covers = min(f.covers, present)
			if f.covers == yes && inner.signedDistance(centre) >= -s.band {
				f.covers, f.seam = maybe, p.seamAt(centre)
			}
			if f.covers != no {
				pic[centre] = append(pic[centre], f)
			}
			s.rewind(mark)
		}
	}
	for _, px := range pic {
		px.weld()
	}
	return pic
}

func (p *piece) fragment(centre mgl64.Vec2) fragment {
	s, patch := p.s, p.near(p.outer, centre)
	f := fragment{element: p.element, primitive: p.primitive, wanted: p.wanted}
	f.covers, f.depth = p.kept(patch), s.depths(patch)
	if s.ranged() {
		f.covers = min(f.covers, s.inRange(s.widened(s.distances(patch))))
	}
	if p.list.arity == 3 {
		slope := p.depthSlope(centre)
		f.biasedDepth.lo = f.depth.lo + slope.lo + s.epsilonAt(f.depth.lo) + s.leastEpsilonAt(f.depth.lo)
		f.biasedDepth.hi = f.depth.hi + slope.hi + s.epsilonAt(f.depth.hi)
	}
	return f
}

// depthSlope returns how much a triangle's depth changes over one pixel in x plus one in y. Corners that move within
// the band tilt a thin triangle more than a thick one.
func (p *piece) depthSlope(at mgl64.Vec2) span {
	depth := func(dx, dy float64) float64 { return p.s.depthOn(p.whole[0].eye, p.normal, at.Add(mgl64.Vec2{dx, dy})) }
	here := depth(0, 0)
	slope := math.Abs(depth(1, 0)-here) + math.Abs(depth(0, 1)-here)
	tilt := 1.5 * p.s.band / p.outer.thickness()
	if !(tilt < 1 && slope < infinity) {
		return span{0, infinity}
	}
	return span{slope * (1 - tilt), slope / (1 - tilt)}
}

// nearest appends the fragments that may be the nearest of those that count, and reports
// whether there surely is one.
func (px pixel) nearest(out []*fragment, counts func(*fragment) verdict) (_ []*fragment, sure bool) {
	limit := infinity
	for i := range px {
		if f := &px[i]; min(f.covers, counts(f)) == yes {
			limit = min(limit, f.depth.hi)
		}
	}
	for i := range px {
		if f := &px[i]; f.depth.lo <= limit && counts(f) != no {
			out = append(out, f)
		}
	}
	return out, limit < infinity
}

// biasedDepth returns the biased depth that the surfaces in the overlay set, or those outside it.
func (px pixel) biasedDepth(overlay bool) span {
	isSurface := func(f *fragment) verdict { return certainly(f.list.order() == 3 && f.object.Overlay == overlay) }
	surfaces, sure := px.nearest(nil, isSurface)
	biasedDepth := noSpan
	for _, f := range surfaces {
		biasedDepth = biasedDepth.with(f.biasedDepth)
	}
	if !sure {
		biasedDepth.hi = infinity
	}
	return biasedDepth
}

// owners returns the fragments that may own the pixel, and whether one of them must.
func (px pixel) owners(depthBias bool) (may []*fragment, sure bool) {
	for _, overlay := range []bool{true, false} {
		biasedDepth := px.biasedDepth(overlay)
		for arity := 1; arity <= 3; arity++ {
			may, sure = px.nearest(may, func(f *fragment) verdict {
				switch {
				case f.object.Overlay != overlay:
					return no
				case !depthBias:
					return certainly(arity == 3)
				case f.list.order() == arity && arity < 3:
					return f.depth.atMost(biasedDepth)
				}
				return certainly(f.list.order() == arity)
			})
			if sure {
				return may, true
			}
		}
	}
	return may, false
}

// wantedOwners returns the owners that the query can find, and whether it must find one.
func (s *search) wantedOwners(px pixel, centre mgl64.Vec2) (may []*fragment, sure bool) {
	taken := s.region.includes(centre)
	if taken == no {
		return nil, false
	}
	all, sure := px.owners(s.depthBias())
	count := len(all)
	may = slices.DeleteFunc(all, func(f *fragment) bool { return !f.wanted })
	return may, sure && taken == yes && len(may) == count
}

// pickVisible finds the owners that may be the best in the disc of At.
func (a *Answer) pickVisible() {
	bound := worstRank
	for centre, px := range a.draw() {
		owners, sure := a.wantedOwners(px, centre)
		offset, worst := exactly(gap(centre, a.region.centre)), bestRank
		for _, f := range owners {
			c := candidate{element: f.element, primitive: f.primitive, pixel: centre, offset: offset, depth: f.depth}
			a.candidates = append(a.candidates, c)
			if r := c.rank(a.Rank, strict); worst.before(r) {
				worst = r
			}
		}
		if sure && worst.before(bound) {
			bound = worst
		}
	}
	beaten := func(c candidate) bool { return bound.before(c.rank(a.Rank, generous)) }
	a.candidates = slices.DeleteFunc(a.candidates, beaten)
	a.mustHit = bound != worstRank
}

// A primitiveKey names one primitive of one object.
type primitiveKey struct {
	object    *object
	primitive *primitive
}

// edgeFilter returns a function that judges whether a fragment survives the dropping of hidden edges.
func (a *Answer) edgeFilter(pic picture) func(*fragment) verdict {
	owned, drops := map[primitiveKey]count{}, map[primitiveKey]verdict{}
	survives := func(f *fragment) verdict { return drops[primitiveKey{f.object, f.primitive}].not() }
	if !a.dropsHiddenEdges() {
		return survives
	}
	for centre, px := range pic {
		owners, sure := a.wantedOwners(px, centre)
		for _, f := range owners {
			pixels := owned[primitiveKey{f.object, f.primitive}]
			pixels.add(decide(sure && len(owners) == 1, true))
			owned[primitiveKey{f.object, f.primitive}] = pixels
		}
	}
	a.occluders()
	for p := range a.nearby(false) {
		if key := (primitiveKey{p.object, p.primitive}); owned[key].most > 0 {
			drops[key] = p.survives(owned[key]).not()
		}
	}
	return survives
}

// selectVisible finds the owners of a region's pixels.
func (a *Answer) selectVisible() {
	pic, seen := a.draw(), map[primitiveKey]verdict{}
	survives := a.edgeFilter(pic)
	for centre, px := range pic {
		owners, sure := a.wantedOwners(px, centre)
		sure = sure && !slices.ContainsFunc(owners, func(f *fragment) bool { return survives(f) != yes })
		owners = slices.DeleteFunc(owners, func(f *fragment) bool { return survives(f) == no })
		var units []element
		for _, f := range owners {
			key := primitiveKey{f.object, f.primitive}
			seen[key] = max(seen[key], decide(sure && len(owners) == 1, true))
			if unit := a.unit(f.element); !slices.Contains(units, unit) {
				units = append(units, unit)
			}
		}
		for _, unit := range units {
			v := decide(sure && len(units) == 1, true)
			a.expect(unit, v).pixels.add(v)
		}
		a.pixels.add(decide(sure, len(owners) > 0))
	}
	if a.Subpixel {
		a.addSubpixel(pic, seen)
	}
	if a.Limit > 0 {
		for p := range a.nearby(false) {
			if v := seen[primitiveKey{p.object, p.primitive}]; v != no {
				a.expect(a.unit(p.element), no).addDistance(p, v)
			}
		}
	}
}
