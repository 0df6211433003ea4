package reference

import "github.com/go-gl/mathgl/mgl64"

// addSubpixel selects what is too small to own a pixel but is not hidden.
func (a *Answer) addSubpixel(pic picture, seen map[primitiveKey]verdict) {
	for p := range a.nearby(false) {
		v := min(p.present(), p.small())
		if v != no {
			v = min(v, p.passesDepthTest(pic))
		}
		if v != no {
			v = min(v, p.survives(count{}))
		}
		if v != no && p.cutout() != nil {
			v = min(v, judge(p.touches))
		}
		if v != no && a.ranged() {
			v = min(v, p.overlapsRange())
		}
		if key := (primitiveKey{p.object, p.primitive}); v != no {
			a.expect(a.unit(p.element), v)
			seen[key] = max(seen[key], v)
		}
	}
}

// small judges whether the piece is a segment, a point, the centre of what is not clear, or a triangle that covers no
// pixel centre in the region's bounding rectangle.
func (p *piece) small() verdict {
	if p.list.arity < 3 {
		return certainly(!p.list.round() || !p.ellipsoid().clear)
	}
	s, small := p.s, yes
	for centre := range p.outer.centresNear(s.region.bounds, 2*s.band) {
		if p.inner.signedDistance(centre) < -s.band {
			return no
		}
		if p.outer.signedDistance(centre) <= s.band {
			small = maybe
		}
	}
	return small
}

// passesDepthTest judges whether the bare outline passes through a pixel of the region without being
// behind its biased depth.
func (p *piece) passesDepthTest(pic picture) verdict {
	s, v, mark := p.s, no, p.s.mark()
	for centre := range p.outer.centresNear(s.region.bounds, 0.5+2*s.band) {
		if taken := s.region.includes(centre); taken > v {
			v = max(v, min(taken, judge(func(l leeway) bool { return p.showsIn(pic[centre], centre, l) })))
			s.rewind(mark)
		}
	}
	return v
}

func (p *piece) showsIn(px pixel, centre mgl64.Vec2, l leeway) bool {
	s, enough := p.s, decide(l == strict, true)
	if !p.object.Overlay && px.overlaid().not() < enough {
		return false
	}
	biasedDepth, shape := px.biasedDepth(p.object.Overlay), p.clipped(l)
	for i := range shape {
		a, b := shape.side(i)
		start := s.mark()
		s.corners = append(s.corners, *a, *b)
		stretch := s.crop(s.corners[start:], around(centre, 0.5+float64(l)*s.band))
		if len(stretch) == 0 {
			continue
		}
		if max(s.depths(stretch[:1]).atMost(biasedDepth), s.depths(stretch[1:]).atMost(biasedDepth)) >= enough {
			return true
		}
	}
	return false
}

// overlaid judges whether a surface in the overlay covers the pixel.
func (px pixel) overlaid() verdict {
	v := no
	for i := range px {
		if f := &px[i]; f.list.order() == 3 && f.object.Overlay {
			v = max(v, f.covers)
		}
	}
	return v
}
