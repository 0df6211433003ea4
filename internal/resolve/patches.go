package resolve

import (
	"iter"

	"github.com/vkpick/vkpick/internal/spatial"
)

// The passes find whole primitives. This file divides one that has several feature IDs.

// addMixed adds those IDs of the primitive in hand that the query selects.
func (g *grouper) addMixed(pixels int) {
	p, added := &g.item.Place, false
	if pixels > 0 && p.Record.Set.Arity == 3 {
		if added = g.addPixels(pixels); added {
			pixels = 0
		}
	}
	if added && !g.q.Subpixel {
		return
	}
	for id, patch := range g.patches(true) {
		if (pixels > 0 || g.wants(id)) && g.selects(patch) {
			g.add(id, pixels)
			added, pixels = true, 0
		}
	}
	if !added && pixels > 0 { // it owns them only within the band
		g.placeNearest(p)
		g.add(g.ids.At(p.Record.Set, p.Prim, p.Weights), pixels)
	}
}

// addLeavingPatches drops the IDs that the primitive in hand has outside the region. The through pass lists
// such a primitive only as leaving, so in a through query it adds the others.
func (g *grouper) addLeavingPatches() {
	for id, patch := range g.patches(false) {
		switch {
		case g.outside[IDKey{g.ids.Set.Label, id}]:
		case !g.holds(patch):
			g.drop(id)
		case g.q.Through && g.wants(id) && g.selects(patch):
			g.add(id, 0)
		}
	}
}

// patches yields those of what the planes leave of the primitive in hand, or if near, of that in the region's bounds.
func (g *grouper) patches(near bool) iter.Seq2[uint32, *spatial.Facet] {
	p, f := &g.item.Place, new(spatial.Facet)
	switch {
	case g.volume != nil:
		f.Reset(&p.Corners, p.Record.Set.Arity)
		if f.Cut(g.volume.sectionsOf(p)...); near {
			f.Cut(g.volume.Planes...)
		}
	case g.cut(f, p) && near:
		g.within(f, g.Bounds)
	}
	return g.ids.Patches(p.Record.Set, p.Prim, f)
}

// holds reports whether all of a patch is in the region.
func (g *grouper) holds(patch *spatial.Facet) bool {
	if g.volume != nil {
		return g.volume.holdsFacet(patch)
	}
	return g.q.Region.Holds(patch.AppendPixels(nil, g.Lens))
}

// selects places the primitive in hand at the nearest point of a patch, and reports whether the query selects that.
func (g *grouper) selects(patch *spatial.Facet) bool {
	p, f := &g.item.Place, *patch
	if g.volume != nil {
		return g.volume.placeIn(&f, p)
	}
	if !g.touches(&f, p, &g.q.Region) {
		return false
	}
	var farthest float64
	if p.Weights, p.Distance, farthest = f.Nearest(g.Lens); farthest < g.q.Near || p.Distance > g.q.Far {
		return false
	}
	return g.q.Through || !g.hidden(f.Middle())
}

// hidden reports whether a surface that the passes have found hides a point of the primitive in hand.
func (g *grouper) hidden(weights spatial.Vec) bool {
	if g.occluders == nil {
		g.occluders = newOccluders(&g.Locator, g.q, g.list)
	}
	var s shadow
	return g.occluders.hides(&s, g.item.Record, spatial.Blend(&g.item.Corners, weights))
}

// addPixels shares out the pixels that the triangle in hand owns, and reports whether it has found any of them.
func (g *grouper) addPixels(owned int) bool {
	p := &g.item.Place
	covered, first, mixed := 0, uint32(0), false
	var nearest Place
	for id := range g.pixels() {
		if covered++; covered == 1 || p.Distance < nearest.Distance {
			nearest = *p
		}
		if covered == 1 {
			first = id
		}
		mixed = mixed || id != first
	}
	if !mixed && covered > 0 {
		*p = nearest
		g.add(first, owned)
	}
	found := !mixed && covered > 0
	if mixed {
		for id := range g.pixels() {
			if covered <= owned || !g.hidden(p.Weights) { // with all its pixels, nothing hides it
				g.add(id, 1)
				found = true
			}
		}
	}
	return found
}

// pixels places the triangle in hand at each pixel of the region that it covers, and yields the ID there.
func (g *grouper) pixels() iter.Seq[uint32] {
	return func(yield func(uint32) bool) {
		var f spatial.Facet
		p := &g.item.Place
		if !g.cut(&f, p) || !g.within(&f, g.Bounds.Grown(1)) {
			return
		}
		at := *p
		for centre := range g.q.Region.CentresIn(f.AppendPixels(nil, g.Lens)) {
			var inside bool
			if at.Weights, inside = g.Lens.Pierce(&p.Corners, centre); !inside || !at.Solid() || g.q.Ranged() && !g.q.inRange(at.Eye()) {
				continue
			}
			if p.Weights, p.Distance = at.Weights, g.Lens.Distance(at.Eye()); !yield(g.ids.At(p.Record.Set, p.Prim, p.Weights)) {
				return
			}
		}
	}
}
