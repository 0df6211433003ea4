package cull

import (
	"image"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A snapWalk holds the options of a walk for a snap. It is zero for any other walk.
type snapWalk struct {
	exact   bool // the host will test occlusion exactly, with no depth bias
	centres bool // list the centres of arcs too, as points of their features
	cursor  spatial.Point
	reach   float64 // in pixels from the cursor
}

// Gather lists, without a budget, every primitive that may be visible within radius of a pixel. Of an engine's buffer
// it lists every primitive of each leaf that it reaches.
func (n *Narrower) Gather(search *Search, pixel image.Point, radius float64, centres bool) {
	const spare = 0.25
	if spot := search.Aperture.Around(pixel, math.Ceil(radius)+1); !spot.Empty() {
		cursor := spatial.Point{X: float64(pixel.X) + 0.5, Y: float64(pixel.Y) + 0.5}
		unlimited := budget{math.MaxInt, math.MaxInt}
		n.walk(search, []image.Rectangle{spot}, unlimited, snapWalk{true, centres, cursor, radius + spare})
	}
}

// shadowed reports whether the triangles found so far hide all of a node's box.
func (w *walker) shadowed(s *space, node uint32) bool {
	box := s.tree.Nodes[node].Bounds()
	centre, half := box.Min.Add(box.Max).Mul(0.5), box.Max.Sub(box.Min).Mul(0.5)
	x, y := s.X.Plus(-w.centre.X, s.W), s.Y.Plus(-w.centre.Y, s.W)
	return !w.shadows.lightsBox(0, &[4]corner{
		{x.At(centre), y.At(centre), s.Z.At(centre), s.W.At(centre)},
		{x.X * half[0], y.X * half[0], s.Z.X * half[0], s.W.X * half[0]},
		{x.Y * half[1], y.Y * half[1], s.Z.Y * half[1], s.W.Y * half[1]},
		{x.Z * half[2], y.Z * half[2], s.Z.Z * half[2], s.W.Z * half[2]},
	})
}

// gather lists a primitive unless it is in shadow, and adds its shadow if it is a large opaque triangle.
func (w *walker) gather(corners []corner, position uint32, leaf *boxView) {
	tested, casts := w.depthTested(clusters), false
	if len(corners) == 3 {
		present, mayCast := w.setCaster((*[3]corner)(corners))
		if !present || len(w.tree.DegenerateIn(position, position+1)) > 0 {
			return
		}
		casts = mayCast && w.opaque(leaf)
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
func (w *walker) dropShadowed() {
	for i := range w.litCandidates {
		if f := &w.litCandidates[i]; f.nodes < len(w.shadows.nodes) && !w.shadows.lights(f.corners[:f.arity], false) {
			w.candidates[f.candidate].state = nil
		}
	}
	w.candidates = slices.DeleteFunc(w.candidates, func(f candidate) bool { return f.state == nil })
	w.litCandidates = w.litCandidates[:0]
}

// leastCaster is the area on screen, in units of the radius squared, below which a shadow costs more than it saves.
const leastCaster = 0.75

// setCaster makes a triangle the next to cast a shadow. It reports whether the triangle survives culling, and whether
// it may cast: it is large enough, and between the near and far planes around the cursor.
func (w *walker) setCaster(c *[3]corner) (present, casts bool) {
	// The sides move out by overlap pixels, so that no light falls between two triangles of a surface. The shadow
	// starts behind the triangle, by as much as its depth changes over behind pixels.
	const overlap, behind = 1e-4, 1.0 / 16
	edges, depth, present := w.setUpTriangle(c)
	if !present {
		return false, false
	}
	least, most := depth.at-w.spaces[clusters].margin*depth.slope(), depth.at+w.spaces[clusters].margin*depth.slope()
	if min(c[0].w, c[1].w, c[2].w) > 0 {
		d0, d1, d2 := c[0].z/c[0].w, c[1].z/c[1].w, c[2].z/c[2].w
		area := math.Abs(edgeOf(&c[0], &c[1]).of(&c[2])) / (2 * c[0].w * c[1].w * c[2].w)
		if area < leastCaster*w.reach*w.reach {
			return true, false
		}
		least, most = max(least, min(d0, d1, d2)), min(most, max(d0, d1, d2))
	}
	for i, e := range edges {
		w.shadows.caster.sides[i] = e.side(overlap)
	}
	w.shadows.caster.behind = plane{depth.dx, depth.dy, -1, depth.at - behind*depth.slope() - 2*w.epsilon(most)}
	return true, w.between(least, most)
}
