package resolve

import (
	"iter"
	"math"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// The passes find whole primitives. This file splits a primitive that has several feature IDs into patches of one ID
// each.

// addMixed adds those IDs of the current primitive that the query selects.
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
	if !added && pixels > 0 { // it owns the pixels only through rounding at its edges
		g.placeNearest(p)
		g.add(g.ids.At(p.Record.Set, p.Prim, p.Weights), pixels)
	}
}

// addLeavingPatches drops the IDs that the current primitive has outside the region. The through pass lists such a
// primitive only in Answer.Leaving, so in a through query this also adds the IDs that lie inside.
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

// patches clips the current primitive to the planes, and with inBounds to the region's bounds too, and yields its
// patches.
func (g *grouper) patches(inBounds bool) iter.Seq2[uint32, *spatial.Facet] {
	p, f := &g.item.Place, new(spatial.Facet)
	switch {
	case g.volume != nil:
		f.Reset(&p.Corners, p.Record.Set.Arity)
		if f.Cut(g.volume.sectionsOf(p)...); inBounds {
			f.Cut(g.volume.Planes...)
		}
	case g.clip(f, p) && inBounds:
		g.clipToRect(f, g.Bounds)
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

// selects moves the current point to the nearest point of a patch, and reports whether the query selects the patch.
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

// hidden reports whether a surface that the passes have found hides a point of the current primitive.
func (g *grouper) hidden(weights spatial.Vec) bool {
	if g.occluders == nil {
		g.occluders = newOccluders(&g.Locator, g.q, g.inputRecords)
	}
	var s shadow
	return g.occluders.hides(&s, g.item.Record, spatial.Blend(&g.item.Corners, weights))
}

// A portion counts the pixels of one triangle that have one ID, and holds the nearest of their points.
type portion struct {
	id       uint32
	pixels   int
	weights  spatial.Vec
	distance float64
}

// addPixels divides the pixels that the current triangle owns among its IDs, and reports whether it found any of them.
func (g *grouper) addPixels(owned int) bool {
	portions, covered := g.portions(func(uint32, spatial.Vec) bool { return true })
	if len(portions) == 1 {
		portions[0].pixels = owned
	} else if lost := covered - owned; lost > 0 {
		// The triangle covers more pixels than it owns. If the difference is small enough to be rounding at its edges,
		// only the IDs with no more pixels than that need an occlusion test.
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

// portions groups by ID the region's pixels that the current triangle covers and that counts accepts.
func (g *grouper) portions(counts func(id uint32, weights spatial.Vec) bool) (portions []portion, pixels int) {
	var f spatial.Facet
	at, indexOf, last := g.item.Place, map[uint32]int{}, -1
	if !g.clip(&f, &at) || !g.clipToRect(&f, g.Bounds.Grown(1)) {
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
			if last, known = indexOf[id]; !known {
				last, indexOf[id], portions = len(portions), len(portions), append(portions, portion{id: id, distance: math.Inf(1)})
			}
		}
		p := &portions[last]
		if p.pixels, pixels = p.pixels+1, pixels+1; g.item.Located && g.Lens.Distance(at.Eye()) < p.distance {
			p.weights, p.distance = at.Weights, g.Lens.Distance(at.Eye())
		}
	}
	return portions, pixels
}
