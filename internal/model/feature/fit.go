package feature

import (
	"math"
	"slices"
)

// A facet or a chord turns through no more than an octagon's. That limits how far its middle is from the surface, as a
// share of the radius, and the cosine between their normals.
const mostSag, leastAgreement = 0.08, 0.9

// A mesher leaves vertices on the true surface, and the middles of facets a sag away. So vertices that stray beyond the
// data's tolerance still tell the surface, while they are within a share of the sag. The share is greater where a
// mistake does less harm.
const (
	strict     = 0
	looseSeed  = 0.05 // for a new face among others
	looseGroup = 0.1  // for all that other faces have left, which draws no new edge
	looseRim   = 0.3  // for the neighbours of a face that is known
	looseTube  = 0.5  // for what goes all the way round
)

// fit returns a face of some patches, and whether they lie on a surface of the form. Loose is a share of the sag.
func (r *region) fit(patches []uint32, form Form, loose float64) (face, bool) {
	r.take(patches, true)
	if len(r.sample.points) < 5 {
		return face{}, false
	}
	f := face{round: r.sample.guess(form), tolerance: 1.5 * r.Tolerance}
	if len(r.sample.points) <= f.unknowns() {
		return f, false
	}
	// A guess that is off by more sags than this is not worth refining.
	hopeless := [...]float64{Cylinder: 2, Cone: 1, Sphere: 0.3, Torus: 3}[form]
	sag, stray := r.usualSag(&f.round, patches), f.stray(r.sample.points)
	if !(stray <= hopeless*(sag+f.tolerance)) {
		return f, false
	}
	if stray > f.tolerance/4 && !f.refine(r.sample.points, max(f.tolerance, loose*sag)) {
		return f, false
	}
	if loose > 0 {
		f.tolerance = max(f.tolerance, loose*r.usualSag(&f.round, patches))
	}
	if math.IsInf(r.misses(&f.round, patches, 2*f.tolerance), 1) {
		return f, false
	}
	f.patches = slices.Clone(patches)
	return f, true
}

// refit fits the face's surface to its patches again, and reports whether they are within its tolerance.
func (r *region) refit(f *face) bool {
	r.take(f.patches, false)
	return f.refine(r.sample.points, f.tolerance)
}

// take makes the sample that of some patches. Of many, it takes the last few and some of the rest.
func (r *region) take(patches []uint32, withFacets bool) {
	const most, last, mostOfOne = 16, 3, 8
	s, mark := &r.sample, r.newMark()
	s.points, s.facets = s.points[:0], s.facets[:0]
	for i := range min(len(patches), most) {
		p := patches[len(patches)-1-i]
		if len(patches) > most && i >= last {
			_, share := math.Modf(float64(i-last) * math.Phi)
			p = patches[int(share*float64(len(patches)))]
		}
		points := r.pointsOf(p)
		for j := 0; j < len(points); j += 1 + len(points)/mostOfOne {
			if v := points[j]; r.vertexMarks[v] != mark {
				r.vertexMarks[v], s.points = mark, append(s.points, r.point(v))
			}
		}
		if own, t := &r.patches[p], r.trianglesOf(p)[0]; withFacets && r.facets[t].area > 0 {
			a, b, c := r.corners(t)
			s.facets = append(s.facets, sampledFacet{[3]vec{a, b, c}, own.normal(), float64(own.area)})
		}
	}
}

// misses returns how far the vertices of some patches are from a surface, or infinity if that is beyond the limit, or
// if a patch is no facet of it.
func (r *region) misses(on *round, patches []uint32, limit float64) (most float64) {
	for _, p := range patches {
		for _, v := range r.pointsOf(p) {
			most = max(most, math.Abs(on.gap(r.point(v))))
			if !(most <= limit) {
				return math.Inf(1)
			}
		}
		own := &r.patches[p]
		out, up, way := on.polar(own.centre())
		sag, outward, upward := on.profile(out, up)
		agreement := math.Abs(outward*way.dot(own.normal()) + upward*on.axis.dot(own.normal()))
		if math.Abs(sag) > mostSag*max(out, on.tube)+limit || own.area > 0 && agreement+float64(own.tilt) < leastAgreement {
			return math.Inf(1)
		}
	}
	return most
}

// usualSag returns the median distance of the patches' middles from a surface.
func (r *region) usualSag(from *round, patches []uint32) float64 {
	sags := make([]float64, 0, 7)
	for i := 0; i < len(patches); i += 1 + len(patches)/cap(sags) {
		sags = append(sags, math.Abs(from.gap(r.patches[patches[i]].centre())))
	}
	slices.Sort(sags)
	return sags[len(sags)/2]
}

// fitWhole makes one face of a group of patches, if they all lie on one surface.
func (r *region) fitWhole(group []uint32, loose float64) bool {
	for _, form := range [...]Form{Cylinder, Cone, Sphere, Torus} {
		if len(group) < 3 || form == Torus && loose > 0 && r.density(group) < 1.35 { // any two bands are near a torus
			break
		}
		if f, ok := r.fit(group, form, loose); ok && r.determined(&f) {
			r.claim(f)
			return true
		}
	}
	return false
}

// fitTube makes one face of a region that is one band all round a cylinder, however roughly. Seeds would take pieces
// of it by chance.
func (r *region) fitTube(all []uint32) bool {
	if len(all) < 8 || len(r.links) != 2*len(all) || !r.goesRound(all) {
		return false
	}
	f, ok := r.fit(all, Cylinder, looseTube)
	if ok {
		r.claim(f)
	}
	return ok
}

func (r *region) goesRound(patches []uint32) bool { return r.turn(patches) > 1.9 }
