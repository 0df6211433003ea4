package sight

import (
	"math"

	"github.com/vkpick/vkpick/internal/host/aperture"
	"github.com/vkpick/vkpick/internal/host/walk"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// testEllipsoids is Test for balls and splats.
func (w *spotProbe) testEllipsoids(leaf spatial.Subtree, v *BoxView) {
	s, set := &w.Spaces[walk.Primitives], w.Piece.Set
	sides := s.Sides(spatial.Around(w.centre).Grown(s.margin))
	var e spatial.Ellipsoid
	for position := leaf.First; position < leaf.End; position++ {
		vertex, _, _ := set.Corners(w.Clusters.Order[position])
		if !set.Part.SetEllipsoid(&e, vertex) || isBeyond(&e, &sides) {
			continue
		}
		nearest := math.Inf(1)
		if !w.exact && w.depthTested(walk.Primitives) {
			nearest = w.occludeBy(&e, v)
		}
		if nearest >= w.occluderDepth {
			w.take(position, nearest, false)
		}
	}
}

// isBeyond reports whether an ellipsoid lies wholly outside one of some planes.
func isBeyond(e *spatial.Ellipsoid, sides *[4]spatial.Row) bool {
	for i := range sides {
		if least, most := e.Span(&sides[i]); most < -aperture.FloatError*(most-least) {
			return true
		}
	}
	return false
}

// occludeBy notes an ellipsoid as an occluder if it is one, and returns an upper bound on its depth.
func (w *spotProbe) occludeBy(e *spatial.Ellipsoid, leaf *BoxView) (nearest float64) {
	s := &w.Spaces[walk.Primitives]
	leastW, mostW := e.Span(&s.W)
	leastZ, mostZ := e.Span(&s.Z)
	if leastW <= 0 {
		return math.Inf(1)
	}
	least, most := leastZ/mostW, max(mostZ, 0)/leastW
	if least > w.occluderDepth && w.opaque(leaf) && w.between(least, most) && w.isCoveredBy(e) {
		w.addOccluder(least - w.epsilon(least))
	}
	return most + w.epsilon(most)
}

// isCoveredBy reports whether the device is sure to draw an ellipsoid over all of the spot. Where only the nearest owner
// in a disc is wanted, its middle pixel is enough. An ellipse that holds the corners of a square holds the square.
func (w *spotProbe) isCoveredBy(e *spatial.Ellipsoid) bool {
	const surelyInside = 0.99
	s := &w.Spaces[walk.Primitives]
	margin := s.margin
	if w.nearestIn > 0 {
		margin = w.band
	}
	inEye := spatial.Ellipsoid(s.ToEye.After((*spatial.Affine)(e)))
	var line spatial.Line
	var chord spatial.Chord
	for _, corner := range [4][2]float64{{-1, -1}, {1, 1}, {-1, 1}, {1, -1}} {
		w.Lens.SetSightLine(&line, spatial.Point{X: w.centre.X + corner[0]*margin, Y: w.centre.Y + corner[1]*margin})
		inEye.SetChord(&chord, &line)
		if !(chord.Gap < surelyInside) {
			return false
		}
	}
	return true
}
