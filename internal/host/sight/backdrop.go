package sight

import (
	"image"
	"math"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A Backdrop lies just behind an opaque surface that covers a spot. Nothing behind it shows there, but for the overlay.
// The zero value hides nothing.
type Backdrop struct {
	known  bool
	centre spatial.Point
	radius float64
	plane  edge    // its depth, as a function of the screen
	z      float64 // the surface is nowhere beyond this z in eye space, which is the better bound if it is curved
}

// behindPlane reports whether all of a box is behind the plane, even if it is drawn up to reach pixels from its place.
func (b *Backdrop) behindPlane(s *Space, box *spatial.Box, reach float64) bool {
	p := &b.plane
	atOrigin := p.at - p.dx*b.centre.X - p.dy*b.centre.Y - reach*p.slope()
	ahead := s.Z.Plus(-p.dx, s.X).Plus(-p.dy, s.Y).Plus(-atOrigin, s.W)
	low, high := spatial.Widen(box.Min), spatial.Widen(box.Max)
	return ahead.At(low.Add(high))+ahead.W+ahead.Reach(high.Sub(low).Elem()) < 0
}

// Known reports whether the backdrop may hide anything.
func (b *Backdrop) Known() bool { return b.known }

// Enter readies a space for Hides.
func (b *Backdrop) Enter(s *Space, lens *spatial.Lens) { s.aim(lens, b.centre) }

// Hides reports whether nothing in a box shows in the spot.
func (b *Backdrop) Hides(s *Space, box *spatial.Box) bool {
	if b.behindPlane(s, box, s.margin) {
		return true
	}
	in, out := s.span(box, s.margin+b.radius)
	return in > min(out, b.z)
}

// HidesLeaves is Hides for each leaf of a subtree of primitives. The boxes above the leaves fit a curved surface badly.
func (b *Backdrop) HidesLeaves(s *Space, sub spatial.Subtree) bool {
	if b.Hides(s, &s.Tree.Nodes[sub.Node].Box) {
		return true
	}
	if s.Tree.IsLeaf(sub) {
		return false
	}
	left, right := s.Tree.Children(sub)
	return b.HidesLeaves(s, left) && b.HidesLeaves(s, right)
}

// Backdrop looks for the backdrop of a small rectangle of pixels, within some steps. It spares the device the hidden
// layers of a spot that has too many primitives for Narrow.
func (n *Narrower) Backdrop(search *Search, spot image.Rectangle, steps int) Backdrop {
	const mostPieces = 16 // a surface behind more clutter than this hides too little to repay the search
	n.walk(search, []image.Rectangle{spot}, Budget{steps, mostPieces}, walkOptions{surveying: true})
	w := n.probes[0]
	bias := 0.0
	if search.Filter.HasWireframe() {
		// A wireframe shows through by the slope of the nearest face, so every face in front must have been seen.
		if w.exhausted() {
			return Backdrop{}
		}
		bias = w.steepest
	}
	if !w.backdrop.known {
		return Backdrop{}
	}
	b := w.backdrop
	b.plane.at -= bias
	w.Aperture = search.Aperture
	b.z = w.zBehind(w.occluderDepth - bias)
	w.Leave()
	return b
}

// budgetPiece accounts for another piece in the search. Once there is a backdrop, the piece is most likely one that the
// device will be spared, which is worth more steps than it takes to show that.
func (w *spotProbe) budgetPiece() {
	const stepsSaved = 192
	if w.backdrop.known {
		w.allowed.Steps += stepsSaved
	} else {
		w.spent.Candidates++
	}
}

// survey notes what a triangle adds to the spot's backdrop, and to the depth bias in front of that.
func (w *spotProbe) survey(c *[3]corner, position uint32, leaf *BoxView) {
	t, meets := w.setUpTriangle(c)
	if !meets || w.Degenerate(position) {
		return
	}
	if w.Filter.HasWireframe() {
		w.steepest = max(w.steepest, w.biasOf(&t))
	}
	switch {
	case math.IsInf(w.steepest, 1): // anything may show through
		w.allowed = Budget{}
	case !w.opaque(leaf):
	case !w.vast(c[:]):
		w.addToCover(&t, patch{radius: w.radius + w.band})
	default:
		if least, most := w.depthsOf(&t); w.between(least, most) {
			w.addBackdrop(least, edge{t.depth.dx, t.depth.dy, least + w.radius*t.depth.slope()})
		}
	}
}

// biasOf returns an upper bound on the depth bias that the device gives a triangle. The device takes the slope after it
// has rounded the corners, which can make a sliver as steep as it likes.
func (w *spotProbe) biasOf(t *triangle) float64 {
	thinness := 0.0 // how quickly the corners' weights change from pixel to pixel
	for i, e := range t.edges {
		thinness += e.slope() * math.Abs(t.corners[i].w)
	}
	left := 1 - thinness*w.band
	if !(left > 0) {
		return math.Inf(1)
	}
	_, most := w.depthRange(t)
	epsilon := w.epsilon(most)
	return (t.depth.slope()+thinness*epsilon)/left + 2*epsilon
}

// addToCover adds an opaque triangle that is in front of the eye to the cover of the current piece.
func (w *spotProbe) addToCover(t *triangle, p patch) {
	if !w.between(w.depthRange(t)) {
		return
	}
	c := &w.covers[sign(t.area)]
	if c.add(t, p) {
		w.addBackdrop(c.least, c.lean)
		c.reset()
	}
}

// addBackdrop notes that an opaque surface covers the spot, and is nowhere behind a depth or behind a plane.
func (w *spotProbe) addBackdrop(least float64, plane edge) {
	const behind = 1.0 / 16 // of a pixel, which is more than rounding moves the surface
	w.addOccluder(least - behind*plane.slope() - 2*w.epsilon(least))
	plane.at -= behind*plane.slope() + 4*w.epsilon(math.Abs(plane.at)+w.radius*plane.slope())
	if !w.backdrop.known || plane.at > w.backdrop.plane.at {
		w.backdrop = Backdrop{known: true, centre: w.centre, radius: w.radius, plane: plane}
	}
}
