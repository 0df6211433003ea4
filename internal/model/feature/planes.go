package feature

import (
	"cmp"
	"math"
	"slices"
)

// claimPlane makes a plane of a patch, with the neighbours that lie in it and are in no curved face. A vertex that
// strays has kept them out of the patch.
func (r *region) claimPlane(p uint32) {
	const flattest, share = 0.02, 1e-4 // a bend, and a distance as a share of the patch's size
	own, mark := &r.patches[p], r.newMark()
	limit := max(2*r.Tolerance, share*math.Sqrt(float64(own.area)))
	off := func(v uint32) bool { return math.Abs(r.point(v).sub(own.centre()).dot(own.normal())) > limit }
	// A plane's strength is in its spare vertices, and in how exactly they give its normal.
	f := face{round: round{form: Plane}, patches: []uint32{p}}
	f.strength, own.mark = float64(len(r.trianglesOf(p))-2)/float64(own.tilt), mark
	for next := 0; next < len(f.patches); next++ {
		for _, l := range r.linksOf(f.patches[next]) {
			other := &r.patches[l.to]
			if other.mark == mark || other.face != none || own.bendTo(other) > flattest+float64(other.tilt) {
				continue
			}
			other.mark = mark
			if !slices.ContainsFunc(r.pointsOf(l.to), off) {
				f.patches = append(f.patches, l.to)
			}
		}
	}
	r.claim(f)
}

// claimPlanes makes planes of some patches, the largest first.
func (r *region) claimPlanes(patches []uint32) {
	slices.SortStableFunc(patches, func(p, q uint32) int { return cmp.Compare(r.patches[q].area, r.patches[p].area) })
	for _, p := range patches {
		if r.patches[p].face == none {
			r.claimPlane(p)
		}
	}
}

// isPolygon reports whether a patch is flat and has four corners or more, which is no accident.
func (r *region) isPolygon(p uint32) bool { return !r.patches[p].warped && len(r.trianglesOf(p)) > 1 }

// findPlanes claims the patches that have no face, and are no facets of something curved.
func (r *region) findPlanes() {
	const smallest = 0.002 // of the area of its group
	for _, group := range r.groups() {
		least := smallest * r.area(group)
		r.claimPlanes(slices.DeleteFunc(group, func(p uint32) bool {
			return !r.isPolygon(p) || float64(r.patches[p].area) < least || !r.standsOut(p)
		}))
	}
}

// standsOut reports whether a patch dwarfs its neighbours that have no face, or has too many corners for a facet and
// bends clearly away from them.
func (r *region) standsOut(p uint32) bool {
	const larger, steepest, clearly, mostly = 3, 0.8, 6, 0.6 // an octagon's facets bend a little less than steepest
	own, all, dwarfed, bent, isStrip := &r.patches[p], 0.0, 0.0, 0.0, false
	for _, l := range r.linksOf(p) {
		other, length := &r.patches[l.to], float64(l.length)
		if other.face != none {
			continue
		}
		all, isStrip = all+length, isStrip || r.likeness(p, l.to) > alike
		if own.area >= larger*other.area || own.bendTo(other) > steepest {
			dwarfed += length
		}
		if own.bendTo(other) > clearly*float64(own.tilt+other.tilt) {
			bent += length
		}
	}
	isStrip = isStrip && betweenTwo(r.linksOf(p))
	return dwarfed >= mostly*all || len(r.trianglesOf(p)) > 2 && !isStrip && bent >= mostly*all
}

// freeFlats makes a plane of each patch of a face that is far wider than its other facets: a flat on a shaft.
func (r *region) freeFlats(number int) {
	const mostFlats, deeper = 8, 3.5 // a facet that is twice as wide is four times as deep
	f := &r.faces[number]
	depth := func(p uint32) float64 { return math.Abs(f.gap(r.patches[p].centre())) }
	deepest, flats := 0.0, []uint32(nil)
	for _, p := range f.patches {
		deepest = max(deepest, depth(p))
	}
	least, others := deepest, 0.0
	for _, p := range f.patches {
		if d := depth(p); d > deepest/2 && r.enclosed(p) && len(flats) < min(mostFlats, len(f.patches)/4) {
			flats, least = append(flats, p), min(least, d)
		} else {
			others = max(others, d)
		}
	}
	if least <= deeper*others+2*f.tolerance {
		return
	}
	f.patches = slices.DeleteFunc(f.patches, func(p uint32) bool { return slices.Contains(flats, p) })
	for _, p := range flats {
		r.patches[p].face = none
	}
	r.claimPlanes(flats)
}

// enclosed reports whether a patch has several triangles, and several neighbours in its own face.
func (r *region) enclosed(p uint32) bool {
	first := none
	for _, l := range r.linksOf(p) {
		if r.patches[l.to].face == r.patches[p].face {
			if first != none && first != l.to {
				return len(r.trianglesOf(p)) > 1
			}
			first = l.to
		}
	}
	return false
}
