package sight

import (
	"math"

	"github.com/vkpick/vkpick/internal/host/aperture"
	"github.com/vkpick/vkpick/internal/host/walk"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A Search says where a probe looks, and what is there. The stage must be between Read and Done.
type Search struct {
	Stage    *stage.Stage
	Aperture *aperture.Aperture
	Filter   *stage.Filter
	Stop     parallel.Stop
}

// A Viewer is a walker in eye space, which projects and clips boxes for an aperture. A probe embeds it.
type Viewer struct {
	walk.Walker
	*aperture.Aperture
	Focus      spatial.Rect // the part of the screen that the query looks at
	ClipsRange bool         // whether the range of distances clips
	Spaces     [walk.Levels]Space

	// These are worked out from the aperture.
	projection          spatial.Projection
	band                float64
	withinGuard         spatial.Rect
	farDepth, nearDepth float64
	depthTolerance      float64 // how far from those two a depth must be for the device to agree which side it is on
}

// Start readies the viewer to lead a probe, which embeds it.
func (w *Viewer) Start(probe walk.Probe, search *Search) {
	a := search.Aperture
	w.Probe, w.Stage, w.Filter, w.Stop = probe, search.Stage, search.Filter, search.Stop
	w.View, w.InEye = a.Lens, true
	w.Done = false
	_, floor := a.Epsilon()
	w.Aperture, w.projection = a, a.Projection()
	w.ClipsRange = a.Ranged()
	w.band, w.withinGuard = a.Band(), a.WithinGuard()
	w.depthTolerance = 4 * floor
	w.farDepth, w.nearDepth = a.Ends()
}

// Reach returns how far on screen a line or point may be drawn from its geometry. A square cap
// reaches farthest on a diagonal line.
func Reach(halfWidth float64, arity int) float64 {
	if arity == 2 {
		return halfWidth * 1.42
	}
	return halfWidth
}

// A Space is the camera as seen from the coordinates of one hierarchy.
type Space struct {
	spatial.Projection
	Tree     *spatial.Tree
	ToEye    *spatial.Affine
	Sections []spatial.Row
	sight    spatial.Ray // set by aim; a radius of 1 is a pixel where W is 1
	// margin is how far, in pixels, the primitives in the last box may be drawn beyond their geometry. It is
	// leastMargin, which includes the band, plus the reach of the node's widest line or point.
	margin, leastMargin float64
	// tolerance is how far inside a section plane or the range a point must be for the device to agree. It grows with
	// the size and distance of a part, and is 0 at the levels whose boxes hold whole parts.
	tolerance float64
	// slack bounds geom.Part.Slack for the part that is being walked. It too is 0 at the levels above.
	slack float64
}

// EnterSpace sets the space of the tree that the walker is entering. Bounds on screen get a margin, in pixels. Unless
// clipped is set, the space has no section planes.
func (w *Viewer) EnterSpace(l walk.Level, t *spatial.Tree, margin float64, clipped bool) *Space {
	s := &w.Spaces[l]
	s.Tree, s.ToEye = t, &w.Frames[l]
	s.Projection = w.projection.After(s.ToEye)
	s.leastMargin = margin + w.band
	if l == walk.Primitives {
		s.leastMargin += Reach(w.Piece.HalfWidth(), w.Piece.Set.Arity)
	}
	s.margin = s.leastMargin
	s.Sections = s.Sections[:0]
	for _, plane := range w.Sections() {
		if clipped {
			s.Sections = append(s.Sections, plane.After(s.ToEye))
		}
	}
	s.slack, s.tolerance = 0, 0
	if l == walk.Primitives && w.Cuts() {
		var eye spatial.Bounds
		eye, s.tolerance = s.inEyeSpace(&t.Nodes[0].Box)
		s.slack = slackIn(&eye)
	}
	return s
}

// Leave drops the viewer's references to the scene.
func (w *Viewer) Leave() {
	w.Walker.Leave()
	for i := range w.Spaces {
		w.Spaces[i].Tree = nil
	}
	w.Aperture, w.Filter = nil, nil
}

// Widen sets the margin for the boxes that follow, whose widest line or point has a width.
func (s *Space) Widen(width float64) { s.margin = s.leastMargin + Reach(width/2, 2) }

// aim sets the line of sight that span follows.
func (s *Space) aim(lens *spatial.Lens, through spatial.Point) {
	var line spatial.Line
	lens.SetSightLine(&line, through)
	s.sight.AimAt(&line, s.ToEye, s.Tree)
	s.sight.Thicken(lens.Steps())
}

// span returns the z in eye space at which the line of sight, thickened by some pixels, enters a box and leaves it. If
// it misses, in > out. That is both quicker and tighter than bounding the box on screen.
func (s *Space) span(box *spatial.Box, pixels float64) (in, out float64) {
	x0, y0, z0 := float64(box.Min[0]), float64(box.Min[1]), float64(box.Min[2])
	x1, y1, z1 := float64(box.Max[0]), float64(box.Max[1]), float64(box.Max[2])
	mostW := (s.W.Of(x0+x1, y0+y1, z0+z1) + s.W.W + s.W.Reach(x1-x0, y1-y0, z1-z0)) / 2
	if mostW < 0 { // behind the eye
		return 1, 0
	}
	return s.sight.Span(box, pixels*mostW)
}

// inEyeSpace returns the bounds of a box in eye space, and the tolerance for what is in it.
func (s *Space) inEyeSpace(box *spatial.Box) (eye spatial.Bounds, tolerance float64) {
	eye = box.Bounds()
	eye = eye.Mapped(s.ToEye)
	return eye, max(s.tolerance, 16*aperture.FloatError*(eye.Min.Len()+eye.Max.Len()))
}

// slackIn bounds geom.Part.Slack for the parts that lie within some bounds.
func slackIn(b *spatial.Bounds) float64 { return geom.MaxSlack * b.Max.Sub(b.Min).Len() }

// A BoxView is the result of projecting and clipping a box.
type BoxView struct {
	Rect    spatial.Rect // its bounds on screen, with the margin
	LeastW  float64      // its least W; valid only if Whole
	Clipped bool         // planes clip all of it
	Whole   bool         // planes clip none of it
	Vast    bool         // it may reach beyond the guard band
}

// Project bounds a box on screen, and clips it. A box that comes near the eye has no finite bounds: it gets a huge
// rectangle, or an empty one if it misses the focus.
func (w *Viewer) Project(s *Space, box *spatial.Box, v *BoxView) {
	cx := (float64(box.Min[0]) + float64(box.Max[0])) / 2
	cy := (float64(box.Min[1]) + float64(box.Max[1])) / 2
	cz := (float64(box.Min[2]) + float64(box.Max[2])) / 2
	ex, ey, ez := float64(box.Max[0])-cx, float64(box.Max[1])-cy, float64(box.Max[2])-cz
	if ex < 0 {
		*v = BoxView{Clipped: true}
		return
	}
	if centre, reach := s.W.Of(cx, cy, cz), s.W.Reach(ex, ey, ez); centre > 4*reach {
		// Each screen coordinate differs from that of the box's centre by a linear function divided by W.
		k, least := 1/centre, 1/(centre-reach)
		x, y, z := s.X.Of(cx, cy, cz)*k, s.Y.Of(cx, cy, cz)*k, s.Z.Of(cx, cy, cz)*k
		rx := s.X.Plus(-x, s.W).Reach(ex, ey, ez)*least + s.margin
		ry := s.Y.Plus(-y, s.W).Reach(ex, ey, ez)*least + s.margin
		rz := s.Z.Plus(-z, s.W).Reach(ex, ey, ez) * least
		v.Rect = spatial.Rect{X0: x - rx, Y0: y - ry, X1: x + rx, Y1: y + ry}
		v.LeastW, v.Vast = centre-reach, !w.withinGuard.Holds(v.Rect)
		v.Clipped, v.Whole = z+rz < w.farDepth-w.depthTolerance || z-rz > w.nearDepth+w.depthTolerance, w.between(z-rz, z+rz)
	} else {
		w.projectNearEye(s, spatial.Vec{cx, cy, cz}, spatial.Vec{ex, ey, ez}, v)
	}
	if !w.Cuts() {
		return
	}
	eye, tolerance := s.inEyeSpace(box)
	slack := max(s.slack, slackIn(&eye))
	for _, plane := range s.Sections {
		centre, reach := plane.Of(cx, cy, cz), plane.Reach(ex, ey, ez)
		v.Clipped = v.Clipped || centre+reach < -tolerance-slack
		v.Whole = v.Whole && centre-reach > tolerance
	}
	if w.ClipsRange {
		w.clipToRange(eye, tolerance, v)
	}
}

// between reports whether a range of depths is surely between the near and far planes.
func (w *Viewer) between(lo, hi float64) bool {
	return lo > w.farDepth+w.depthTolerance && hi < w.nearDepth-16*aperture.FloatError
}

func (w *Viewer) projectNearEye(s *Space, centre, extent spatial.Vec, v *BoxView) {
	const far = 1e30
	beyond := func(plane spatial.Row) bool {
		at, reach := plane.At(centre), plane.Reach(extent[0], extent[1], extent[2])
		return at+reach < -aperture.FloatError*reach
	}
	ends := s.Ends()
	*v = BoxView{Rect: spatial.Rect{X0: -far, Y0: -far, X1: far, Y1: far}, Clipped: beyond(ends[0]) || beyond(ends[1])}
	for _, side := range s.Sides(w.withinGuard) {
		v.Vast = v.Vast || side.At(centre) < side.Reach(extent[0], extent[1], extent[2])
	}
	for _, side := range s.Sides(w.Focus.Grown(s.margin)) {
		if beyond(side) {
			v.Rect.X0 = far
		}
	}
}

func (w *Viewer) clipToRange(eye spatial.Bounds, tolerance float64, v *BoxView) {
	var nearest, farthest spatial.Vec
	for i := range 3 {
		nearest[i], farthest[i] = max(eye.Min[i], -eye.Max[i], 0), max(math.Abs(eye.Min[i]), math.Abs(eye.Max[i]))
	}
	near, far := nearest.Len(), farthest.Len()
	if w.Lens.Ortho {
		near, far = eye.Min[2], eye.Max[2]
	}
	v.Clipped = v.Clipped || far < w.Near-tolerance || near > w.Far+tolerance
	v.Whole = v.Whole && near > w.Near+tolerance && far < w.Far-tolerance
}
