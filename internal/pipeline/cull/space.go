package cull

import (
	"math"

	"github.com/vkpick/vkpick/internal/host/aperture"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A level is one of the nested hierarchies.
type level uint8

const (
	placements level = iota
	instances
	parts
	clusters
	levels
)

// A viewer projects and clips boxes for an aperture.
type viewer struct {
	*aperture.Aperture
	focus     spatial.Rect // the part of the screen that the query looks at
	ranged    bool         // whether the range of distances clips
	unclipped bool         // whether the next hierarchy to be entered ignores section planes
	// These are worked out from the aperture.
	projection          spatial.Projection
	band                float64
	withinGuard         spatial.Rect
	farDepth, nearDepth float64
	depthTolerance      float64 // how far from those two a depth must be for the device to agree which side it is on

	spaces [levels]space
}

func (w *viewer) start(a *aperture.Aperture) {
	_, floor := a.Epsilon()
	w.Aperture, w.projection = a, a.Projection()
	w.ranged = a.Ranged()
	w.band, w.withinGuard = a.Band(), a.WithinGuard()
	w.depthTolerance = 4 * floor
	w.farDepth, w.nearDepth = a.Ends()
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
	tree     *spatial.Tree
	toEye    spatial.Affine
	sections []spatial.Row
	beam     beam
	aimed    bool    // beam is valid
	wide     bool    // some node has a width
	backed   bool    // a Culler's backdrop applies
	last     boxView // the result for the last box
	// margin is how far, in pixels, the primitives in the last box may be drawn beyond their geometry. It is
	// leastMargin, which includes the band, plus the reach of the node's widest line or point.
	margin, leastMargin float64
	// tolerance is how far inside a section plane or the range a point must be for the device to agree. It grows with
	// the size and distance of a part, and is 0 at the levels whose boxes hold whole parts.
	tolerance float64
	// slack bounds geom.Part.Slack for the part that is being walked. It too is 0 at the levels above.
	slack float64
}

// enter sets the space of a level, whose tree must not be empty.
func (w *viewer) enter(l level, toEye *spatial.Affine, t *spatial.Tree, margin float64) *space {
	s := &w.spaces[l]
	s.tree, s.toEye, s.leastMargin, s.tolerance = t, *toEye, margin+w.band, 0
	s.Projection = w.projection.After(toEye)
	s.margin = s.leastMargin
	s.wide = t.Width(0) > 0
	s.sections = s.sections[:0]
	for _, plane := range w.Sections() {
		if !w.unclipped {
			s.sections = append(s.sections, plane.After(toEye))
		}
	}
	s.slack = 0
	if l == clusters && w.Cuts() {
		var eye spatial.Bounds
		eye, s.tolerance = s.inEyeSpace(&t.Nodes[0].Box)
		s.slack = slackIn(&eye)
	}
	return s
}

// leave drops the viewer's references to the scene.
func (w *viewer) leave() {
	for i := range w.spaces {
		w.spaces[i].tree = nil
	}
	w.Aperture = nil
}

// box returns a node's box, and sets the margin for that node.
func (s *space) box(node uint32) *spatial.Box {
	if s.wide {
		s.margin = s.leastMargin + reach(s.tree.Width(node)/2, 2)
	}
	return &s.tree.Nodes[node].Box
}

// inEyeSpace returns the bounds of a box in eye space, and the tolerance for what is in it.
func (s *space) inEyeSpace(box *spatial.Box) (eye spatial.Bounds, tolerance float64) {
	eye = box.Bounds()
	eye = eye.Mapped(&s.toEye)
	return eye, max(s.tolerance, 16*aperture.FloatError*(eye.Min.Len()+eye.Max.Len()))
}

// slackIn bounds geom.Part.Slack for the parts that lie within some bounds.
func slackIn(b *spatial.Bounds) float64 { return geom.MaxSlack * b.Max.Sub(b.Min).Len() }

// A boxView is the result of projecting and clipping a box.
type boxView struct {
	rect    spatial.Rect // its bounds on screen, with the margin
	leastW  float64      // its least W; valid only if whole
	clipped bool         // planes clip all of it
	whole   bool         // planes clip none of it
	vast    bool         // it may reach beyond the guard band
}

// project bounds a box on screen, and clips it. A box that comes near the eye has no finite bounds: it gets a huge
// rectangle, or an empty one if it misses the focus.
func (w *viewer) project(s *space, box *spatial.Box, v *boxView) {
	cx := (float64(box.Min[0]) + float64(box.Max[0])) / 2
	cy := (float64(box.Min[1]) + float64(box.Max[1])) / 2
	cz := (float64(box.Min[2]) + float64(box.Max[2])) / 2
	ex, ey, ez := float64(box.Max[0])-cx, float64(box.Max[1])-cy, float64(box.Max[2])-cz
	if ex < 0 {
		*v = boxView{clipped: true}
		return
	}
	if centre, reach := s.W.Of(cx, cy, cz), s.W.Reach(ex, ey, ez); centre > 4*reach {
		// Each screen coordinate differs from that of the box's centre by a linear function divided by W.
		k, least := 1/centre, 1/(centre-reach)
		x, y, z := s.X.Of(cx, cy, cz)*k, s.Y.Of(cx, cy, cz)*k, s.Z.Of(cx, cy, cz)*k
		rx := s.X.Plus(-x, s.W).Reach(ex, ey, ez)*least + s.margin
		ry := s.Y.Plus(-y, s.W).Reach(ex, ey, ez)*least + s.margin
		rz := s.Z.Plus(-z, s.W).Reach(ex, ey, ez) * least
		v.rect = spatial.Rect{X0: x - rx, Y0: y - ry, X1: x + rx, Y1: y + ry}
		v.leastW, v.vast = centre-reach, !w.withinGuard.Holds(v.rect)
		v.clipped, v.whole = z+rz < w.farDepth-w.depthTolerance || z-rz > w.nearDepth+w.depthTolerance, w.between(z-rz, z+rz)
	} else {
		w.projectNearEye(s, spatial.Vec{cx, cy, cz}, spatial.Vec{ex, ey, ez}, v)
	}
	if !w.Cuts() {
		return
	}
	eye, tolerance := s.inEyeSpace(box)
	slack := max(s.slack, slackIn(&eye))
	for _, plane := range s.sections {
		centre, reach := plane.Of(cx, cy, cz), plane.Reach(ex, ey, ez)
		v.clipped = v.clipped || centre+reach < -tolerance-slack
		v.whole = v.whole && centre-reach > tolerance
	}
	if w.ranged {
		w.clipToRange(eye, tolerance, v)
	}
}

// between reports whether a range of depths is surely between the near and far planes.
func (w *viewer) between(lo, hi float64) bool {
	return lo > w.farDepth+w.depthTolerance && hi < w.nearDepth-16*aperture.FloatError
}

func (w *viewer) projectNearEye(s *space, centre, extent spatial.Vec, v *boxView) {
	const far = 1e30
	beyond := func(plane spatial.Row) bool {
		at, reach := plane.At(centre), plane.Reach(extent[0], extent[1], extent[2])
		return at+reach < -aperture.FloatError*reach
	}
	ends := s.Ends()
	*v = boxView{rect: spatial.Rect{X0: -far, Y0: -far, X1: far, Y1: far}, clipped: beyond(ends[0]) || beyond(ends[1])}
	for _, side := range s.Sides(w.withinGuard) {
		v.vast = v.vast || side.At(centre) < side.Reach(extent[0], extent[1], extent[2])
	}
	for _, side := range s.Sides(w.focus.Grown(s.margin)) {
		if beyond(side) {
			v.rect.X0 = far
		}
	}
}

func (w *viewer) clipToRange(eye spatial.Bounds, tolerance float64, v *boxView) {
	var nearest, farthest spatial.Vec
	for i := range 3 {
		nearest[i], farthest[i] = max(eye.Min[i], -eye.Max[i], 0), max(math.Abs(eye.Min[i]), math.Abs(eye.Max[i]))
	}
	near, far := nearest.Len(), farthest.Len()
	if w.Lens.Ortho {
		near, far = eye.Min[2], eye.Max[2]
	}
	v.clipped = v.clipped || far < w.Near-tolerance || near > w.Far+tolerance
	v.whole = v.whole && near > w.Near+tolerance && far < w.Far-tolerance
}
