package resolve

import (
	"math"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A pricing returns a facet's point of least cost, and that cost. No part of a facet may cost less than the whole.
type pricing func(f *spatial.Facet) (weights spatial.Vec, cost float64)

// cheapestSolid returns the point of a facet that costs least, of those that the primitive's cutout keeps. No point
// may cost less than zero. If none costs less than limit, the cost is infinite.
func cheapestSolid(f *spatial.Facet, p *Place, limit float64, price pricing) (weights spatial.Vec, cost float64) {
	cutout, cost := p.Record.Cutout(), math.Inf(1)
	goal := spatial.TexelGoal{
		Bound: func(piece *spatial.Facet) (float64, bool) {
			_, least := price(piece)
			return least, least < limit
		},
		Wants: func(bit uint32, least float64) bool { return bit != 0 && least < limit },
	}
	u, v, _ := p.UVs()
	for _, solid := range cutout.Texturing(u, v).Search(*f, cutout, goal) {
		if at, own := price(solid); own < limit {
			weights, cost, limit = at, own, own*(1-tieShare)
		}
		if cost == 0 {
			break
		}
	}
	return weights, cost
}

// tieShare is the share of a distance by which another must be less to be worth a search. It is above rounding, so
// that tiles that are equally far are not all searched.
const tieShare = 1e-12

// solidIn reports whether a triangle has a point in the region that is not in a hole of its cutout.
func (l *Locator) solidIn(p *Place, region *spatial.Region) bool {
	var f spatial.Facet
	return l.clip(&f, p) && l.touches(&f, p, region)
}

// touches clips a facet of p to the region's bounds, and reports whether it has a point in the region that is not in a
// hole of its cutout.
func (l *Locator) touches(f *spatial.Facet, p *Place, region *spatial.Region) bool {
	if !l.clipToRect(f, l.Bounds.Grown(-1e-6)) {
		return false
	}
	outline := f.AppendPixels(nil, l.Lens)
	if p.Record.Cutout() == nil {
		return region.Touches(outline)
	}
	_, cost := cheapestSolid(f, p, 1, func(piece *spatial.Facet) (_ spatial.Vec, cost float64) {
		outline = piece.AppendPixels(outline[:0], l.Lens)
		if !region.Touches(outline) {
			cost = 1
		}
		return spatial.Vec{}, cost
	})
	return cost == 0
}
