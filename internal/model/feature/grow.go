package feature

import "slices"

// A pass is one search for curved faces over all of a region.
type pass uint8

// The second pass is for cylinders and cones whose vertices stray.
const strictPass, loosePass pass = 1, 2

// growFaces grows a face from each patch that has none yet, where some surface fits the patches round it.
func (r *region) growFaces(in pass) {
	for p := range r.count() {
		own := &r.patches[p]
		hopeless := in == loosePass && own.failures > 3
		if own.face != none || own.tried >= in || hopeless || len(r.trianglesOf(p)) > largestInSeed {
			continue
		}
		s := search{region: r, pass: in}
		s.from(p)
		if s.best.patches != nil {
			r.ruleOut(s.vain, 0, in, 0)
			r.claim(s.best)
		} else {
			r.passOver(p, s.vain, in)
		}
	}
}

// A search looks for the largest face round one patch.
type search struct {
	*region
	pass pass
	best face
	vain []uint32 // the largest face that was grown and dropped
}

func (s *search) from(p uint32) {
	s.try(s.strip(p), Cylinder, Cone)
	if s.best.patches == nil {
		if s.pass == strictPass {
			s.try(s.disc(p), Cylinder, Sphere, Cone, Torus)
		}
		return
	}
	rings, ends := s.sequels(&s.best)
	s.best.carriedOn = ends > 0
	if 4*len(rings) > 5*len(s.best.patches) && s.pass == strictPass {
		s.try(rings, Sphere, Torus)
	}
	if ends == 2 && s.best.ruled() {
		s.ruleOut(rings, 4*len(s.best.patches), loosePass, 0)
		s.best = face{}
	}
}

// try grows a face of each form in turn from a seed, until one leaves no doubt.
func (s *search) try(seed []uint32, forms ...Form) {
	// A surface that is fitted to a few vertices may miss the next by so many tolerances, and still be the right one.
	const reach = 10
	for i := 0; i < len(forms) && seed != nil; i++ {
		f, ok := s.fit(seed, forms[i], [...]float64{strictPass: strict, loosePass: looseSeed}[s.pass])
		f.patches = slices.DeleteFunc(f.patches, func(p uint32) bool { return s.patches[p].face != none })
		if !ok || len(f.patches) == 0 {
			continue
		}
		s.grow(&f, reach)
		if len(f.patches) > len(s.best.patches) && s.convincing(&f) {
			s.best = f
		} else if len(f.patches) > len(s.vain) {
			s.vain = f.patches
		}
		if len(s.best.patches) >= len(f.patches) && (s.best.strength > 10*strong || s.fading(&s.best) < 0.1) {
			return
		}
	}
}

// grow adds the neighbouring patches that lie on the face's surface, and the faces that do so whole. It fits the
// surface again as the face grows. When none is left, it tries the nearest that is within reach, in tolerances.
func (r *region) grow(f *face, reach float64) {
	const mostRounds = 12
	mark, fitted := r.newMark(), len(f.patches)
	r.frontier = r.frontier[:0]
	r.surround(f.patches, mark)
	for range mostRounds {
		nearest := r.spread(f, mark, reach)
		if nearest == none && len(f.patches) < 2*fitted {
			return
		}
		grown := *f
		if len(f.patches) == fitted {
			grown.patches = append(grown.patches, r.withFace(nearest)...)
		}
		if !r.refit(&grown) {
			return
		}
		r.surround(grown.patches[len(f.patches):], mark)
		*f, fitted = grown, len(grown.patches)
	}
}

// surround marks some patches as members, and adds their neighbours to the frontier.
func (r *region) surround(patches []uint32, mark uint32) {
	for _, p := range patches {
		r.patches[p].member = mark
		for _, l := range r.linksOf(p) {
			if next := &r.patches[l.to]; next.mark != mark {
				next.mark, r.frontier = mark, append(r.frontier, l.to)
			}
		}
	}
}

// spread adds to a face all that fits its surface as that is, and leaves the frontier with what does not. It returns
// the nearest of those, or none.
func (r *region) spread(f *face, mark uint32, reach float64) (nearest uint32) {
	round, least, refused := r.newMark(), reach*f.tolerance, 0
	nearest = none
	for next := 0; next < len(r.frontier); next++ {
		p := r.frontier[next]
		other := r.patches[p].face
		if r.patches[p].member == mark || other != none && r.faces[other].tested == round {
			continue
		}
		if other != none {
			r.faces[other].tested = round
		}
		gap := r.misses(&f.round, r.withFace(p), least)
		if gap <= f.tolerance {
			f.patches = append(f.patches, r.withFace(p)...)
			r.surround(r.withFace(p), mark)
			continue
		}
		if gap < least {
			nearest, least = p, gap
		}
		r.frontier[refused] = p
		refused++
	}
	r.frontier = r.frontier[:refused]
	return nearest
}

// widen lets each curved face take over the neighbours that are nearly on its surface. Where surfaces meet, a CAD
// system's edges stray from them.
func (r *region) widen() {
	for i := range len(r.faces) {
		f := r.faces[i]
		if len(f.patches) == 0 {
			continue
		}
		f.tolerance = max(1.5*f.tolerance, looseRim*r.usualSag(&f.round, f.patches))
		if f.form == Cone { // noise may have made a cylinder seem one
			if simpler, ok := r.fit(f.patches, Cylinder, looseRim); ok {
				f.round = simpler.round
			}
		}
		r.grow(&f, 2)
		r.claim(f)
	}
}
