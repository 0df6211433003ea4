package resolve

import (
	"iter"
	"math"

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

// A portion is the pixels of one triangle that have one ID, with the point of the nearest.
type portion struct {
	id       uint32
	pixels   int
	weights  spatial.Vec
	distance float64
}

// addPixels shares out the pixels that the triangle in hand owns, and reports whether it has found any of them.
func (g *grouper) addPixels(owned int) bool {
	portions, covered := g.portions(func(uint32, spatial.Vec) bool { return true })
	if len(portions) == 1 {
		portions[0].pixels = owned
	} else if lost := covered - owned; lost > 0 {
		// It may lose as few as this to the band round its edges. Those cannot hide an ID that has more.
		few, doubtful := lost*lost*256 <= covered, map[uint32]bool{}
		for _, p := range portions {
			if !few || p.pixels <= lost {
				doubtful[p.id] = true
			}
		}
		if len(doubtful) > 0 {
			portions, _ = g.portions(func(id uint32, weights spatial.Vec) bool { return !doubtful[id] || !g.hidden(weights) })
		}
	}
	for _, p := range portions {
		g.item.Weights, g.item.Distance = p.weights, p.distance
		g.add(p.id, p.pixels)
	}
	return len(portions) > 0
}

// portions divides the pixels of the region that the triangle in hand covers, and that count.
func (g *grouper) portions(counts func(id uint32, weights spatial.Vec) bool) (portions []portion, pixels int) {
	var f spatial.Facet
	at, places, last := g.item.Place, map[uint32]int{}, -1
	if !g.cut(&f, &at) || !g.within(&f, g.Bounds.Grown(1)) {
		return nil, 0
	}
	for centre := range g.q.Region.CentresIn(f.AppendPixels(nil, g.Lens)) {
		var inside bool
		if at.Weights, inside = g.Lens.Pierce(&at.Corners, centre); !inside || !at.Solid() || g.q.Ranged() && !g.q.inRange(at.Eye()) {
			continue
		}
		id := g.ids.At(at.Record.Set, at.Prim, at.Weights)
		if !counts(id, at.Weights) {
			continue
		}
		if last < 0 || portions[last].id != id {
			var known bool
			if last, known = places[id]; !known {
				last, places[id], portions = len(portions), len(portions), append(portions, portion{id: id, distance: math.Inf(1)})
			}
		}
		p := &portions[last]
		if p.pixels, pixels = p.pixels+1, pixels+1; g.item.Located && g.Lens.Distance(at.Eye()) < p.distance {
			p.weights, p.distance = at.Weights, g.Lens.Distance(at.Eye())
		}
	}
	return portions, pixels
}
