package resolve

import (
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// WorldLens stands in for the view of a query that has none. Its eye space is the world.
var WorldLens = &spatial.Lens{ToEye: spatial.Identity(), ToWorld: spatial.Identity(), Scale: 1}

// A Volume is a ball, or the convex space that some planes keep. Its surface belongs to it.
type Volume struct {
	// Centre is what distances are measured from. Radius is infinite unless the volume is a ball.
	Centre spatial.Vec
	Radius float64
	Planes []spatial.Row
	// Sections are the query's section planes.
	Sections []spatial.Row
}

// InWorld makes a selection from the hits of a query that has no view. It keeps the slice.
func InWorld(target geom.Target, naming Naming, items []Item, truncated bool) *Selection {
	locator := Locator{Lens: WorldLens, Target: target, Naming: naming}
	s := &Selection{Len: len(items), Truncated: truncated, Locator: locator, items: items}
	s.mergeGroups()
	return s
}

// InVolume makes the selection of a volume. It reorders the answer.
func InVolume(v *Volume, q Rules, answer *Answer) *Selection {
	s := InWorld(q.Target, q.Naming, nil, false)
	s.volume, s.objects, s.located = v, !q.ByPrimitive, true
	q.Through = true
	a := assembler{s, &q, answer.Records, sorted(answer.Spans), sorted(answer.Leaving)}
	if q.Window && !q.ByID {
		a.applyWindow()
	}
	a.finish()
	return s
}

func keeps(planes []spatial.Row, point spatial.Vec) bool {
	return !slices.ContainsFunc(planes, func(plane spatial.Row) bool { return plane.At(point) < 0 })
}

func (v *Volume) holds(point spatial.Vec) bool {
	return keeps(v.Planes, point) && point.Sub(v.Centre).LenSqr() <= v.Radius*v.Radius
}

// Leaves reports whether a primitive, clipped to the section planes, has a point outside the volume.
func (v *Volume) Leaves(p *Place) bool {
	if !slices.ContainsFunc(v.Sections, p.CutBy) {
		return !v.holds(p.Corners[0]) || !v.holds(p.Corners[1]) || !v.holds(p.Corners[2])
	}
	var f spatial.Facet
	f.Reset(&p.Corners, p.Record.Set.Arity)
	p.Clip(&f, v.Sections)
	return !v.holdsFacet(&f)
}

func (v *Volume) holdsFacet(f *spatial.Facet) bool {
	outside := func(weights spatial.Vec) bool { return !v.holds(spatial.Blend(&f.Corners, weights)) }
	return !slices.ContainsFunc(f.Points(), outside)
}

// Meets reports whether a primitive has a point in the volume.
func (v *Volume) Meets(p *Place) bool {
	inside := func(corner spatial.Vec) bool { return v.holds(corner) && p.KeptBy(v.Sections, corner) }
	return p.Record.Cutout() == nil && slices.ContainsFunc(p.Corners[:], inside) || p.Record.Set.Arity > 1 && v.Place(p)
}

// Place places a primitive at its point in the volume that is nearest the centre, and reports whether it has one.
func (v *Volume) Place(p *Place) bool {
	var f spatial.Facet
	f.Reset(&p.Corners, p.Record.Set.Arity)
	p.Clip(&f, v.Sections)
	return v.placeIn(&f, p)
}

// placeIn is Place for a facet of the primitive. It overwrites f.
func (v *Volume) placeIn(f *spatial.Facet, p *Place) bool {
	f.Cut(v.Planes...)
	for i := range f.Corners {
		f.Corners[i] = f.Corners[i].Sub(v.Centre)
	}
	p.Weights, p.Distance = nearestOrigin(f)
	if len(f.Points()) == 0 || p.Distance > v.Radius {
		return false
	}
	if p.Solid() {
		return true
	}
	p.Weights, p.Distance = cheapestSolid(f, p, math.Nextafter(v.Radius, math.Inf(1)), nearestOrigin)
	return !math.IsInf(p.Distance, 1)
}

func nearestOrigin(f *spatial.Facet) (weights spatial.Vec, distance float64) {
	weights, distance, _ = f.Nearest(WorldLens)
	return weights, distance
}
