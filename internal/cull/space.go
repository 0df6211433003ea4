package cull

import (
	"math"

	"github.com/vkpick/vkpick/internal/aperture"
	"github.com/vkpick/vkpick/internal/spatial"
)

// A level is one of the three nested hierarchies.
type level uint8

const (
	placements level = iota
	instances
	clusters
	levels
)

// A viewer says how boxes look through an aperture.
type viewer struct {
	*aperture.Aperture
	focus  spatial.Rect // what it looks at
	ranged bool         // whether the range of distances cuts what it sees
	band   float64
	ends   float64 // the depth that is surely off the far plane
	spaces [levels]space
}

func (w *viewer) start(a *aperture.Aperture) {
	_, floor := a.Epsilon()
	w.Aperture, w.ranged, w.band, w.ends = a, a.Ranged(), a.Band(), 4*floor
}

// reach returns how far on screen a line or point may be drawn from its geometry. A square cap
// reaches farthest on a diagonal line.
func reach(halfWidth float64, arity int) float64 {
	if arity == 2 {
		return halfWidth * 1.42
	}
	return halfWidth
}

// A space is the camera as seen from the coordinates of one hierarchy.
type space struct {
	spatial.Projection
	toEye    spatial.Affine
	sections []spatial.Row
	beam     beam
	aimed    bool  // there is a beam
	sight    sight // of the last box
	// margin is how far the primitives are drawn beyond their geometry, with the band, in pixels.
	margin float64
	// doubt is how far inside a section plane or the range a point must be for the device to agree.
	doubt float64
}

// enter sets the space of a level, given the box round all that is in it.
func (w *viewer) enter(l level, toEye *spatial.Affine, box *spatial.Box, margin float64) *space {
	s := &w.spaces[l]
	s.toEye, s.margin = *toEye, margin+w.band
	s.Projection = w.Lens.After(toEye)
	s.sections = s.sections[:0]
	if !w.Cuts() {
		return s
	}
	bounds := box.Bounds()
	bounds = bounds.Mapped(toEye)
	s.doubt = 16 * aperture.FloatError * (bounds.Min.Len() + bounds.Max.Len())
	for _, plane := range w.Sections() {
		s.sections = append(s.sections, plane.After(toEye))
	}
	return s
}

// A sight is what can be said of all that is in a box.
type sight struct {
	rect   spatial.Rect // holds it on screen, with the margin
	leastW float64      // of a box that is whole
	gone   bool         // planes cut all of it away
	whole  bool         // planes cut none of it
	// passesEye says that it is large for its distance, and reaches before the near plane.
	passesEye bool
}

// see bounds a box. One that reaches near the eye has no bounds on screen, and is only said to
// lie in, or else far from, the focus.
func (w *viewer) see(s *space, box *spatial.Box, v *sight) {
	cx, cy, cz := (float64(box.Min[0])+float64(box.Max[0]))/2, (float64(box.Min[1])+float64(box.Max[1]))/2, (float64(box.Min[2])+float64(box.Max[2]))/2
	ex, ey, ez := float64(box.Max[0])-cx, float64(box.Max[1])-cy, float64(box.Max[2])-cz
	if ex < 0 {
		*v = sight{gone: true}
		return
	}
	if centre, reach := s.W.Of(cx, cy, cz), s.W.Reach(ex, ey, ez); centre > 4*reach {
		// Measured from the centre's own image, each coordinate strays by a linear function over W.
		k, least := 1/centre, 1/(centre-reach)
		x, y, z := s.X.Of(cx, cy, cz)*k, s.Y.Of(cx, cy, cz)*k, s.Z.Of(cx, cy, cz)*k
		rx := s.X.Plus(-x, s.W).Reach(ex, ey, ez)*least + s.margin
		ry := s.Y.Plus(-y, s.W).Reach(ex, ey, ez)*least + s.margin
		rz := s.Z.Plus(-z, s.W).Reach(ex, ey, ez) * least
		v.rect, v.passesEye = spatial.Rect{X0: x - rx, Y0: y - ry, X1: x + rx, Y1: y + ry}, false
		v.leastW = centre - reach
		v.gone, v.whole = z+rz < -w.ends || z-rz > 1+w.ends, w.between(z-rz, z+rz)
	} else {
		w.seeClose(s, spatial.Vec{cx, cy, cz}, spatial.Vec{ex, ey, ez}, v)
	}
	for _, plane := range s.sections {
		centre, reach := plane.Of(cx, cy, cz), plane.Reach(ex, ey, ez)
		v.gone, v.whole = v.gone || centre+reach < -s.doubt, v.whole && centre-reach > s.doubt
	}
	if w.ranged {
		bounds := box.Bounds()
		w.seeRange(bounds.Mapped(&s.toEye), s.doubt, v)
	}
}

// between reports whether a range of depths is surely between the near and far planes.
func (w *viewer) between(lo, hi float64) bool { return lo > w.ends && hi < 1-16*aperture.FloatError }

func (w *viewer) seeClose(s *space, centre, extent spatial.Vec, v *sight) {
	const far = 1e30
	beyond := func(plane spatial.Row) bool {
		at, reach := plane.At(centre), plane.Reach(extent[0], extent[1], extent[2])
		return at+reach < -aperture.FloatError*reach
	}
	ends := s.Ends()
	*v = sight{rect: spatial.Rect{X0: -far, Y0: -far, X1: far, Y1: far}, gone: beyond(ends[0]) || beyond(ends[1])}
	v.passesEye = ends[0].At(centre) < ends[0].Reach(extent[0], extent[1], extent[2])
	for _, side := range s.Sides(w.focus.Grown(s.margin)) {
		if beyond(side) {
			v.rect.X0 = far
		}
	}
}

func (w *viewer) seeRange(eye spatial.Bounds, doubt float64, v *sight) {
	var nearest, farthest spatial.Vec
	for i := range 3 {
		nearest[i], farthest[i] = max(eye.Min[i], -eye.Max[i], 0), max(math.Abs(eye.Min[i]), math.Abs(eye.Max[i]))
	}
	near, far := nearest.Len(), farthest.Len()
	if w.Lens.Ortho {
		near, far = eye.Min[2], eye.Max[2]
	}
	v.gone = v.gone || far < w.Near-doubt || near > w.Far+doubt
	v.whole = v.whole && near > w.Near+doubt && far < w.Far-doubt
}
