package world

import (
	"cmp"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// The fill rule gives a ray along a shared edge to one triangle, and so leaves out half the rim of a surface. A ray
// that is within rounding of a triangle's outline, and that the rule leaves out, grazes it. That is a hit unless a
// neighbour already has it.

// flatten sets a triangle's corners in the two axes in which the ray is the origin.
func (c *Caster) flatten(x, y *spatial.Vec, p *resolve.Place) {
	s, origin := &c.shear, &c.Line.Origin
	for i := range p.Corners {
		q := &p.Corners[i]
		along := q[s.Along] - origin[s.Along]
		x[i] = q[s.U] - origin[s.U] - s.SlopeU*along
		y[i] = q[s.V] - origin[s.V] - s.SlopeV*along
	}
}

// tolerance returns how far rounding may have moved the ray and a triangle apart.
func (c *Caster) tolerance(p *resolve.Place) float64 {
	size := max(spatial.Norm1(p.Corners[0].Elem()), spatial.Norm1(p.Corners[1].Elem()), spatial.Norm1(p.Corners[2].Elem()))
	return 0x1p-50 * (size + spatial.Norm1(c.Line.Origin.Elem()))
}

// onOutline returns the point where the ray passes through a triangle's outline, if it does. A triangle that is seen
// edge on has none.
func (c *Caster) onOutline(p *resolve.Place) (weights spatial.Vec, touches bool) {
	var x, y spatial.Vec
	c.flatten(&x, &y, p)
	gap, longest := math.Inf(1), 0.0
	for i := range 3 {
		j := (i + 1) % 3
		dx, dy := x[j]-x[i], y[j]-y[i]
		squared := dx*dx + dy*dy
		share := min(max(-(x[i]*dx+y[i]*dy)/squared, 0), 1)
		longest = max(longest, math.Sqrt(squared))
		if own := math.Hypot(x[i]+share*dx, y[i]+share*dy); own < gap {
			gap, weights = own, spatial.Vec{}
			weights[i], weights[j] = 1-share, share
		}
	}
	height := math.Abs((x[1]-x[0])*(y[2]-y[0])-(x[2]-x[0])*(y[1]-y[0])) / longest
	tolerance := c.tolerance(p)
	return weights, gap <= tolerance && height > 2*tolerance
}

// sameReach returns how far along the ray another hit may be from a graze, and be the same point. It allows for a
// surface that the ray meets at a very low angle.
func (c *Caster) sameReach(f *Found) float64 { return 1024 * c.tolerance(&f.place) }

// repeats reports whether f only grazes a point that g has. A ray that touches a solid keeps a front and a back, as if
// it went in and came out.
func (c *Caster) repeats(f, g *Found) bool {
	if !f.grazes || g.record.Set.Arity < 3 || math.Abs(f.place.Distance-g.place.Distance) > c.sameReach(f) {
		return false
	}
	if g.grazes {
		return f.order.Object == g.order.Object && g.order.Number < f.order.Number && c.seesBack(f) == c.seesBack(g)
	}
	_, shared := c.onOutline(&g.place)
	return shared
}

// dropRepeats drops the grazes that repeat another hit.
func (c *Caster) dropRepeats() {
	if !slices.ContainsFunc(c.found, func(f Found) bool { return f.grazes }) {
		return
	}
	byDistance := func(f Found, distance float64) int { return cmp.Compare(f.place.Distance, distance) }
	all := slices.SortedFunc(slices.Values(c.found), func(f, g Found) int { return byDistance(f, g.place.Distance) })
	c.found = slices.DeleteFunc(c.found, func(f Found) bool {
		first, _ := slices.BinarySearchFunc(all, f.place.Distance-c.sameReach(&f), byDistance)
		for i := first; f.grazes && i < len(all) && all[i].place.Distance <= f.place.Distance+c.sameReach(&f); i++ {
			if c.repeats(&f, &all[i]) {
				return true
			}
		}
		return false
	})
}
