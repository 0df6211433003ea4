package reference

// selectThrough finds all that shares a point with a region's area.
func (a *Answer) selectThrough() {
	for p := range a.nearby(false) {
		unit := a.unit(p.element)
		if e := a.units[unit]; e != nil && e.selected == yes && a.Limit == 0 {
			continue
		}
		v := p.present()
		if v != no {
			v = min(v, judge(p.touches))
		}
		if v != no && a.ranged() {
			v = min(v, p.overlapsRange())
		}
		if v == no {
			continue
		}
		if e := a.expect(unit, v); a.Limit > 0 {
			e.addDistance(p, v)
		}
	}
}

func (p *piece) touches(l leeway) bool {
	s, shape := p.s, p.outline(l)
	if p.cutout() != nil {
		shape = s.crop(shape, s.region.bounds.grown(1))
	}
	return p.patches(shape, l, func(patch polygon) bool { return s.region.touches(&s.clipper, patch, l) })
}

func (p *piece) overlapsRange() verdict {
	nearest, farthest := p.distancesInBounds()
	v := yes
	if p.s.MinDistance != 0 {
		v = exactly(p.s.MinDistance).atMost(farthest)
	}
	if p.s.MaxDistance != 0 {
		v = min(v, nearest.atMost(exactly(p.s.MaxDistance)))
	}
	return v
}

// pickThrough finds all that is in the disc of At.
func (a *Answer) pickThrough() {
	for p := range a.nearby(false) {
		v := min(p.present(), max(judge(p.touches), judge(p.coversCentre)))
		if p.list.round() { // which goes by its centre only where the line of sight misses it
			v = min(v, a.pickRoundThrough(p).not())
		}
		if v == no {
			continue
		}
		c := p.candidate()
		c.counts = min(v, a.inRange(c.depth))
		if c.counts != no {
			e := a.expect(a.unit(p.element), c.counts)
			e.candidates = append(e.candidates, c)
		}
	}
}

func (p *piece) coversCentre(l leeway) bool {
	return p.list.arity < 3 && p.drawn(l).signedDistance(p.s.region.centre) <= float64(l)*p.s.band
}

// candidate finds the piece's point nearest the centre of At.
func (p *piece) candidate() candidate {
	s, centre := p.s, p.s.region.centre
	c := candidate{element: p.element, primitive: p.primitive, pixel: centre}
	c.offset, c.depth = span{infinity, infinity}, noSpan
	p.patches(p.inner, strict, func(patch polygon) bool {
		c.offset.hi = min(c.offset.hi, max(0, patch.signedDistance(centre)+s.band))
		return false
	})
	p.patches(p.outer, generous, func(patch polygon) bool {
		if off := max(0, patch.signedDistance(centre)-s.band); off <= c.offset.hi {
			c.offset.lo = min(c.offset.lo, off)
			c.depth = c.depth.with(s.widened(s.distances(p.near(patch, centre))))
		}
		return false
	})
	return c
}

// leaves judges whether the piece has a point outside the region.
func (p *piece) leaves() verdict {
	return min(p.solid, judge(func(l leeway) bool { return p.s.region.leaves(&p.s.clipper, p.outline(l), l) }))
}

// keepWindow drops what has a point outside the region.
func (a *Answer) keepWindow() {
	objects := map[*object]bool{}
	for unit := range a.units {
		objects[unit.object] = true
	}
	for o := range objects {
		for p := range a.piecesOf(o, nil) {
			e := a.units[a.unit(p.element)]
			if e == nil {
				continue
			}
			e.selected = min(e.selected, p.leaves().not())
			if e.selected == no {
				delete(a.units, a.unit(p.element))
			}
			if e.selected == no && !a.ByPrimitive {
				break
			}
		}
	}
}
