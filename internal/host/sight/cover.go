package sight

import (
	"math"
	"slices"
)

// A cover finds out whether some triangles of one piece, however small, together cover a patch of the screen. All must
// wind the same way there. An edge that two of them share cancels, which leaves the outline of their union. If that
// misses the patch, its winding number is the same all over the patch. Both rasterisers keep shared edges shut, so this
// holds on the device too.
type cover struct {
	open   []coverEdge // the edges in the patch that only one triangle has
	middle bool        // a triangle holds the middle of the patch
	begun  bool

	// No triangle is behind the depth least, nor behind the plane lean, which has the slope of the first.
	least float64
	lean  edge
}

type coverEdge struct{ from, to corner }

// mostOpenEdges bounds the search for an edge's twin. It is enough for a surface of some 10,000 triangles.
const mostOpenEdges = 512

// A patch is a square or a disc round the spot's centre.
type patch struct {
	radius float64
	round  bool
}

// meets reports whether the segment between two corners in front of the eye passes through the patch.
func (p patch) meets(a, b *corner) bool {
	ax, ay, bx, by := a.x/a.w, a.y/a.w, b.x/b.w, b.y/b.w
	dx, dy := bx-ax, by-ay
	if p.round {
		nearest := min(max(-(ax*dx+ay*dy)/(dx*dx+dy*dy), 0), 1)
		x, y := ax+nearest*dx, ay+nearest*dy
		return !(x*x+y*y > p.radius*p.radius)
	}
	if min(ax, bx) > p.radius || max(ax, bx) < -p.radius || min(ay, by) > p.radius || max(ay, by) < -p.radius {
		return false
	}
	return math.Abs(ax*by-ay*bx) <= p.radius*(math.Abs(dx)+math.Abs(dy))
}

// leastOver returns a lower bound on a triangle's depth within the patch, less a plane through the centre that has the
// slope of lean.
func (p patch) leastOver(t *triangle, lean edge) float64 {
	atCorners := math.Inf(1)
	for _, c := range t.corners {
		atCorners = min(atCorners, (c.z-lean.dx*c.x-lean.dy*c.y)/c.w)
	}
	difference := edge{dx: t.depth.dx - lean.dx, dy: t.depth.dy - lean.dy}
	return max(atCorners, t.depth.at-p.radius*difference.slope())
}

func (c *cover) reset() { *c = cover{open: c.open[:0]} }

// add adds a triangle that is in front of the eye, and reports whether the patch is now covered.
func (c *cover) add(t *triangle, p patch) bool {
	if len(c.open) > mostOpenEdges {
		return false
	}
	if !c.begun {
		c.begun = true
		c.least = math.Inf(1)
		c.lean = edge{t.depth.dx, t.depth.dy, math.Inf(1)}
	}
	c.least = min(c.least, p.leastOver(t, edge{}))
	c.lean.at = min(c.lean.at, p.leastOver(t, c.lean))
	c.middle = c.middle || min(t.edges[0].at, t.edges[1].at, t.edges[2].at) >= 0
	for i := range t.corners {
		c.addEdge(&t.corners[i], &t.corners[(i+1)%3], p)
	}
	return c.middle && len(c.open) == 0
}

func (c *cover) addEdge(from, to *corner, p patch) {
	if !p.meets(from, to) {
		return
	}
	for i := len(c.open) - 1; i >= 0; i-- {
		if twin := &c.open[i]; twin.from == *to && twin.to == *from {
			c.open = slices.Delete(c.open, i, i+1)
			return
		}
	}
	c.open = append(c.open, coverEdge{*from, *to})
}
