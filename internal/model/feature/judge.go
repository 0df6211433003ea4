package feature

import (
	"math"
	"slices"
)

// A face that is weak is never believed, and one that is strong is believed unless it fades on all sides.
const weak, strong = 30, 3000

// fadingOut is the share of its border along which a face of middling strength may fade.
const fadingOut = 0.25

// convincing reports whether a face is more than chance. Any few vertices lie on some surface, and so does any small
// piece of a smooth one. But there the fit fades out, where a true face ends abruptly.
func (r *region) convincing(f *face) bool {
	if !r.determined(f) {
		return false
	}
	f.strength = r.strength(f)
	switch {
	case f.strength > 10*strong:
		return true
	case f.strength > strong:
		return r.fading(f) < 1-fadingOut
	}
	return f.strength > weak && r.fading(f) < fadingOut
}

// strength says how far a face's fit exceeds what any smooth surface would give. Over a turn t, that leaves its best
// fit by about the radius times t³/200, so it has a strength of 200.
func (r *region) strength(f *face) float64 {
	turn, radius := r.turn(f.patches), f.tube
	if f.ruled() {
		radius = f.radius
	}
	strength := turn * turn * turn * radius / f.tolerance
	if len(r.sample.points) < 2*f.unknowns() {
		return min(strength, strong)
	}
	return strength
}

// determined reports whether a face has more vertices than its surface needs, in each direction in which it curves.
// It leaves them as the sample.
func (r *region) determined(f *face) bool {
	r.take(f.patches, false)
	points := r.sample.points
	if len(points) < f.unknowns()+3 {
		return false
	}
	if f.form == Sphere { // any two rings lie on a sphere
		return r.density(f.patches) > 1
	}
	widest := 0.0
	for _, p := range points {
		out, _, _ := f.polar(p)
		widest = max(widest, out)
	}
	var around, along stations
	_, reach := middle(points)
	apart := max(4*f.tolerance, min(reach, f.tube)/50)
	for _, p := range points {
		out, up, way := f.polar(p)
		if out > widest/2 {
			around.add(way.times(widest), 4*f.tolerance)
		}
		along.add(vec{out, up, 0}, apart)
	}
	return around.round(f.tolerance) && (f.ruled() || along.round(f.tolerance))
}

// stations are the first few distinct points on a circle.
type stations struct {
	at    [5]vec
	count int
}

func (s *stations) add(p vec, apart float64) {
	if s.count < len(s.at) && !slices.ContainsFunc(s.at[:s.count], func(q vec) bool { return p.sub(q).len() <= apart }) {
		s.at[s.count] = p
		s.count++
	}
}

// round reports whether the points show that the circle was meant. Any three lie on one, and so do any four that are
// symmetrical, as a chamfer's are. So four must be evenly spaced.
func (s *stations) round(tolerance float64) bool {
	if s.count != 4 {
		return s.count > 4
	}
	gaps := make([]float64, 0, 6)
	for i, p := range s.at[:4] {
		for _, q := range s.at[:i] {
			gaps = append(gaps, p.sub(q).len())
		}
	}
	slices.Sort(gaps)
	return gaps[2]-gaps[0] <= 2*tolerance+1e-3*gaps[0]
}

// fading returns the share of a face's links to other patches that lead to one which is almost on its surface.
func (r *region) fading(f *face) float64 {
	mark, all, near, sag := r.enlist(f), tiny, 0.0, r.usualSag(&f.round, f.patches)
	for _, p := range f.patches {
		for _, l := range r.linksOf(p) {
			if r.patches[l.to].member == mark {
				continue
			}
			limit := 4 * f.tolerance
			if r.likeness(p, l.to) > alike {
				limit = max(limit, 1.5*sag) // a tangent plane misses by four sags
			}
			all += float64(l.length)
			if !math.IsInf(r.misses(&f.round, []uint32{l.to}, limit), 1) {
				near += float64(l.length)
			}
		}
	}
	return near / all
}

// dissolveIslands undoes the faces that have much of their border with patches that have none, unless they are very
// strong, or large beside those. A free face has many places that happen to fit.
func (r *region) dissolveIslands() {
	seas := make([]float32, r.count()) // the area of each patch's group
	for _, group := range r.groups() {
		area := r.area(group)
		for _, p := range group {
			seas[p] = float32(area)
		}
	}
	for i := range r.faces {
		f := &r.faces[i]
		shore, sea := r.shore(uint32(i), seas)
		if shore < 0.4 {
			continue
		}
		share := r.area(f.patches) / sea
		fades := f.form != Plane && r.fading(f) > fadingOut
		doubtful, suspect := fades || f.strength < 3*strong, f.carriedOn || fades && f.strength < 10*strong
		if doubtful && share < 0.05 || suspect && share < 0.4 {
			r.dissolve(f)
		}
	}
}

// shore returns the share of a face's links that lead into seas, and the area of the largest of those.
func (r *region) shore(face uint32, seas []float32) (share, sea float64) {
	all := tiny
	for _, p := range r.faces[face].patches {
		for _, l := range r.linksOf(p) {
			if r.patches[l.to].face != face {
				all += float64(l.length)
			}
			if seas[l.to] > 0 {
				share, sea = share+float64(l.length), max(sea, float64(seas[l.to]))
			}
		}
	}
	return share / all, sea
}
