package sight

import (
	"image"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/host/walk"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// Gather lists, without a budget, every primitive that may be visible within radius of a pixel. What is in the
// engine's buffers is left to the device: see Unseen.
func (n *Narrower) Gather(search *Search, pixel image.Point, radius float64, centres bool) {
	const spare = 0.25
	if spot := search.Aperture.Around(pixel, math.Ceil(radius)+1); !spot.Empty() {
		cursor := spatial.Point{X: float64(pixel.X) + 0.5, Y: float64(pixel.Y) + 0.5}
		unlimited := Budget{math.MaxInt, math.MaxInt}
		options := walkOptions{exact: true, centres: centres, cursor: cursor, reach: radius + spare}
		n.walk(search, []image.Rectangle{spot}, unlimited, options)
	}
}

// shadowed reports whether the triangles found so far hide all of a box.
func (w *spotProbe) shadowed(s *Space, b *spatial.Box) bool {
	box := b.Bounds()
	centre, half := box.Min.Add(box.Max).Mul(0.5), box.Max.Sub(box.Min).Mul(0.5)
	x, y := s.X.Plus(-w.centre.X, s.W), s.Y.Plus(-w.centre.Y, s.W)
	return !w.shadows.lightsBox(0, &[4]corner{
		{x.At(centre), y.At(centre), s.Z.At(centre), s.W.At(centre)},
		{x.X * half[0], y.X * half[0], s.Z.X * half[0], s.W.X * half[0]},
		{x.Y * half[1], y.Y * half[1], s.Z.Y * half[1], s.W.Y * half[1]},
		{x.Z * half[2], y.Z * half[2], s.Z.Z * half[2], s.W.Z * half[2]},
	})
}

// gather lists a primitive unless it is in shadow, and adds its shadow if it is an opaque triangle that repays it.
func (w *spotProbe) gather(corners []corner, position uint32, leaf *BoxView) {
	tested, casts := w.depthTested(walk.Primitives), false
	if len(corners) == 3 {
		t, present := w.setUpTriangle((*[3]corner)(corners))
		if !present || w.Degenerate(position) {
			return
		}
		if tested && w.opaque(leaf) {
			casts = w.occlude(&t)
		}
	}
	if tested && !w.shadows.lights(corners, casts) {
		return
	}
	if tested {
		late := litCandidate{candidate: len(w.candidates), arity: len(corners), nodes: len(w.shadows.nodes)}
		copy(late.corners[:], corners)
		w.litCandidates = append(w.litCandidates, late)
	}
	w.take(position, math.Inf(1), false)
}

// A litCandidate is a candidate that was lit when it was found. nodes is the size of the shadow tree at that time.
type litCandidate struct {
	candidate, arity, nodes int
	corners                 [3]corner
}

// dropShadowed drops what later triangles came to hide.
func (w *spotProbe) dropShadowed() {
	for i := range w.litCandidates {
		if f := &w.litCandidates[i]; f.nodes < len(w.shadows.nodes) && !w.shadows.lights(f.corners[:f.arity], false) {
			w.candidates[f.candidate].state = nil
		}
	}
	w.candidates = slices.DeleteFunc(w.candidates, func(f candidate) bool { return f.state == nil })
	w.litCandidates = w.litCandidates[:0]
}

// A shadow costs more than it saves unless its triangle's area is largeCaster times the radius squared. That changes
// once smaller triangles add up to layersUncast discs: then all cast shadows, down to leastCaster.
const largeCaster, leastCaster, layersUncast = 0.75, 1.0 / 256, 16

// occlude lets an opaque triangle hide what is behind it. It reports whether the triangle is the next to cast a shadow.
// A small one is added to the cover of its piece.
func (w *spotProbe) occlude(t *triangle) (casts bool) {
	c, square := t.corners, w.reach*w.reach
	if t.inFront() {
		if area := math.Abs(t.area) / (2 * c[0].w * c[1].w * c[2].w); area < largeCaster*square {
			aside := math.Hypot(w.cursor.X-w.centre.X, w.cursor.Y-w.centre.Y)
			w.addToCover(t, patch{radius: w.reach + aside, round: true})
			w.litArea += area
			if area < leastCaster*square || w.litArea < layersUncast*math.Pi*square {
				return false
			}
		}
	}
	// The sides move out by overlap pixels, so that no light falls between two triangles of a surface. The shadow
	// starts behind the triangle, by as much as its depth changes over behind pixels.
	const overlap, behind = 1e-4, 1.0 / 16
	least, most := w.depthRange(t)
	for i, e := range t.edges {
		w.shadows.caster.sides[i] = e.side(overlap)
	}
	depth := t.depth
	w.shadows.caster.behind = plane{depth.dx, depth.dy, -1, depth.at - behind*depth.slope() - 2*w.epsilon(most)}
	return w.between(least, most)
}
