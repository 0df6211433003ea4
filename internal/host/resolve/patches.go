package resolve

import (
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// The passes find whole primitives. This file splits a primitive that has several feature IDs into patches of one ID
// each.

// addMixed adds those IDs of the current primitive that the query selects.
func (g *grouper) addMixed(pixels int) {
	p := &g.item.Place
	if pixels > 0 && p.Record.Set.Arity == 3 && g.addPixels(pixels) {
		if !g.q.Subpixel {
			return
		}
		pixels = 0
	}
	if !g.addPatches(pixels) && pixels > 0 { // it owns the pixels only through rounding at its edges
		g.placeNearest(p)
		g.add(g.ids.At(p.Record.Set, p.Prim, p.Weights), pixels)
	}
}

// addPatches adds the IDs of the current primitive's selected patches, and reports whether it added any. The first
// gets the pixels.
func (g *grouper) addPatches(pixels int) (added bool) {
	goal := spatial.TexelGoal{
		Bound: g.bound,
		Wants: func(id uint32, least float64) bool { return g.stands(id) && (pixels > 0 || g.wants(id, least)) },
	}
	for id, patch := range g.patches(true, goal) {
		if g.reaches(patch) && !g.hiddenAt(patch) {
			g.add(id, pixels)
			added, pixels = true, 0
		}
	}
	return added
}

// stands reports whether an ID of the current record can still be a hit.
func (g *grouper) stands(id uint32) bool {
	return id != geom.NoID && !g.outside[IDKey{g.ids.Set.Label, id}]
}

// addLeavingPatches drops the IDs that the current primitive has outside the region. The through pass lists such a
// primitive only in Answer.Leaving, so in a through query this also adds the IDs that lie inside.
func (g *grouper) addLeavingPatches() {
	leaving := spatial.TexelGoal{
		Bound: func(piece *spatial.Facet) (float64, bool) { return 0, !g.q.Stop.Stopped() && !g.holds(piece) },
		Wants: func(id uint32, _ float64) bool { return g.stands(id) },
	}
	for id, patch := range g.patches(false, leaving) {
		if !g.holds(patch) {
			g.drop(id)
		}
	}
	if g.q.Through && g.ranker == nil { // a ranker must first know all that is dropped
		g.addPatches(0)
	}
}

// patches clips the current primitive to the planes, and with inBounds to the region's bounds too, and yields the
// patches that a goal wants.
func (g *grouper) patches(inBounds bool, goal spatial.TexelGoal) spatial.Patches {
	p, f := &g.item.Place, new(spatial.Facet)
	switch {
	case g.volume != nil:
		f.Reset(&p.Corners, p.Record.Set.Arity)
		p.Clip(f, g.volume.Sections)
		if inBounds {
			f.Cut(g.volume.Planes...)
		}
	case g.clip(f, p) && inBounds:
		g.clipToRect(f, g.Bounds)
	}
	return g.ids.Patches(p.Record.Set, p.Prim, f, goal)
}

// holds reports whether all of a patch is in the region.
func (g *grouper) holds(patch *spatial.Facet) bool {
	if g.volume != nil {
		return g.volume.holdsFacet(patch)
	}
	return g.q.Region.Holds(patch.AppendPixels(nil, g.Lens))
}

// reaches moves the current point to the nearest point of a patch, and reports whether the patch has a point in the
// region or the volume, and in the range of distances.
func (g *grouper) reaches(patch *spatial.Facet) bool {
	p, f := &g.item.Place, *patch
	if g.volume != nil {
		return g.volume.placeIn(&f, p)
	}
	if !g.touches(&f, p, &g.q.Region) {
		return false
	}
	var farthest float64
	p.Weights, p.Distance, farthest = f.Nearest(g.Lens)
	return farthest >= g.q.Near && p.Distance <= g.q.Far
}

// bound returns the least distance of a piece of the current primitive, and whether any patch of it may be selected.
func (g *grouper) bound(piece *spatial.Facet) (least float64, useful bool) {
	useful = !g.q.Stop.Stopped() && g.reaches(piece) && !g.allHidden(piece)
	return g.item.Distance, useful
}

// hiddenAt reports whether the query passes over a patch because its middle is hidden.
func (g *grouper) hiddenAt(patch *spatial.Facet) bool {
	return !g.q.Through && g.hidden(patch.Middle())
}

// allHidden reports whether the query passes over a piece because one shadow holds it. A piece that is far smaller
// than a pixel is judged by its middle.
func (g *grouper) allHidden(piece *spatial.Facet) bool {
	const speck = 0.25 // pixels
	if !g.hiddenAt(piece) {
		return false
	}
	box := spatial.BoundsOf(piece.AppendPixels(nil, g.Lens))
	return max(box.X1-box.X0, box.Y1-box.Y0) < speck || g.shadow.holds(piece)
}

// hidden reports whether a surface in the region hides a point of the current primitive. If so, it sets g.shadow.
func (g *grouper) hidden(weights spatial.Vec) bool {
	if g.occluders == nil {
		g.occluders = newOccluders(&g.Locator, g.q, g.q.appendBlockers(slices.Clip(g.inputRecords)))
	}
	return g.occluders.hides(&g.shadow, g.item.Record, spatial.Blend(&g.item.Corners, weights))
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
		if g.q.Stop.Stopped() {
			break
		}
		inside := g.Lens.Pierce(&at.Weights, &at.Corners, centre)
		if !inside || !at.Solid() || g.q.Ranged() && !g.q.inRange(at.Eye()) {
			continue
		}
		id := g.ids.At(at.Record.Set, at.Prim, at.Weights)
		if !counts(id, at.Weights) {
			continue
		}
		if last < 0 || portions[last].id != id {
			var known bool
			last, known = indexOf[id]
			if !known {
				last = len(portions)
				indexOf[id] = last
				portions = append(portions, portion{id: id, distance: math.Inf(1)})
			}
		}
		p := &portions[last]
		p.pixels++
		pixels++
		if g.item.Located && g.Lens.Distance(at.Eye()) < p.distance {
			p.weights, p.distance = at.Weights, g.Lens.Distance(at.Eye())
		}
	}
	return portions, pixels
}
