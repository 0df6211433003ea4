package cull

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/host/aperture"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A corner is a vertex in homogeneous pixels, measured from the spot's centre. No test here divides
// by w, so each holds for corners behind the eye too.
type corner struct{ x, y, z, w float64 }

// An edge is a linear function of the screen that is zero on the line through two corners.
type edge struct{ dx, dy, at float64 }

func edgeOf(a, b *corner) edge { return edge{a.y*b.w - b.y*a.w, b.x*a.w - a.x*b.w, a.x*b.y - b.x*a.y} }

// of returns the function at a corner, times its w.
func (e edge) of(c *corner) float64 { return e.dx*c.x + e.dy*c.y + e.at*c.w }

// slope returns |dx| + |dy|: the most that the function changes within one pixel in both x and y.
func (e edge) slope() float64 { return math.Abs(e.dx) + math.Abs(e.dy) }

// cullPrimitives lists the primitives of a leaf that may own a pixel of the spot. It never decides a pixel:
// the ID pass chooses among them.
func (w *walker) cullPrimitives(leaf spatial.Subtree) {
	s, set := &w.spaces[clusters], w.current.piece.Set
	var v boxView
	w.project(s, s.box(leaf.Node), &v)
	if v.clipped {
		return
	}
	w.spent.steps += leaf.Len()
	if set.Part.Buffer != nil {
		w.takeBorrowed(leaf)
		return
	}
	var room [geom.MaxClusterVertices]mgl32.Vec3
	var corners [3]corner
	vertices, rowX, rowY := set.Fetch(room[:], w.tree.Items(leaf)), s.X.Plus(-w.centre.X, s.W), s.Y.Plus(-w.centre.Y, s.W)
	for position := leaf.First; position < leaf.End; position, vertices = position+1, vertices[set.Arity:] {
		// A bit is left for each side of the spot that all the corners are beyond.
		beyond := 0xf
		for i := range set.Arity {
			p := &vertices[i]
			x, y, z := float64(p[0]), float64(p[1]), float64(p[2])
			c := corner{x: rowX.Of(x, y, z), y: rowY.Of(x, y, z), w: s.W.Of(x, y, z)}
			limit := s.margin * c.w
			beyond &= sign(limit-c.x) | sign(limit+c.x)<<1 | sign(limit-c.y)<<2 | sign(limit+c.y)<<3
			corners[i] = c
		}
		if beyond != 0 {
			continue
		}
		for i, p := range vertices[:set.Arity] {
			corners[i].z = s.Z.At(spatial.Widen(p))
		}
		if w.exact {
			w.gather(corners[:set.Arity], position, &v)
		} else {
			w.try(corners[:set.Arity], position, &v)
		}
	}
}

// takeBorrowed lists every primitive of a leaf whose positions are in an engine's buffer, if the walk is for a snap.
// Any other walk gives up.
func (w *walker) takeBorrowed(leaf spatial.Subtree) {
	if !w.exact {
		w.spent.steps += w.allowed.steps
		return
	}
	for position := leaf.First; position < leaf.End; position++ {
		w.take(position, math.Inf(1), false)
	}
}

// take lists a primitive of the current piece.
func (w *walker) take(position uint32, nearest float64, vast bool) {
	f := w.current
	f.number += uint64(position)
	f.position = position
	f.nearest = nearest
	f.vast = vast
	w.candidates = append(w.candidates, f)
	w.spent.candidates++
}

// opaque reports whether the primitives of a leaf hide all that is behind them.
func (w *walker) opaque(leaf *boxView) bool {
	return !w.current.piece.Wireframe && w.current.piece.Cutout() == nil && (leaf.whole || !w.Cuts())
}

// sign returns 1 for a negative number.
func sign(x float64) int { return int(math.Float64bits(x) >> 63) }

func (w *walker) epsilon(depth float64) float64 {
	scale, floor := w.Epsilon()
	return scale*math.Abs(depth) + floor
}

// try lists a primitive whose box meets the spot, unless it misses the spot or is hidden there.
func (w *walker) try(corners []corner, position uint32, leaf *boxView) {
	nearest, vast := math.Inf(-1), false
	for _, c := range corners {
		nearest = max(nearest, c.z/c.w)
		if c.w <= 0 {
			nearest = math.Inf(1)
		}
		pixel := spatial.Point{X: w.centre.X + c.x/c.w, Y: w.centre.Y + c.y/c.w}
		vast = vast || c.w <= 0 || !w.withinGuard.Holds(spatial.Around(pixel))
	}
	least, most, tested := math.Inf(-1), nearest, w.depthTested(clusters)
	switch c := &corners[0]; len(corners) {
	case 1:
		if core := w.current.piece.HalfWidth() - w.band - w.radius; max(math.Abs(c.x), math.Abs(c.y)) < core*c.w {
			least = nearest
		}
	case 2:
		if e := edgeOf(c, &corners[1]); math.Abs(e.at) > w.spaces[clusters].margin*e.slope() {
			return
		}
	case 3:
		var meets bool
		least, most, meets = w.depthsOf((*[3]corner)(corners))
		nearest = min(nearest, most)
		if !meets || nearest < w.farDepth-w.depthTolerance || len(w.tree.DegenerateIn(position, position+1)) > 0 {
			return
		}
	}
	if tested && least > w.occluderDepth && w.opaque(leaf) && w.between(least, most) {
		w.addOccluder(least - w.epsilon(least))
	}
	nearest += w.epsilon(nearest)
	if !tested {
		nearest = math.Inf(1)
	}
	if nearest >= w.occluderDepth {
		w.take(position, nearest, vast && len(corners) == 3)
	}
}

// setUpTriangle returns a triangle's edge functions, which are positive inside it, and its depth as a function of the
// screen. It reports false if the triangle is culled or misses the spot.
func (w *walker) setUpTriangle(c *[3]corner) (edges [3]edge, depth edge, meets bool) {
	edges = [3]edge{edgeOf(&c[1], &c[2]), edgeOf(&c[2], &c[0]), edgeOf(&c[0], &c[1])}
	area := edges[0].at*c[0].w + edges[1].at*c[1].w + edges[2].at*c[2].w
	if area == 0 || area*w.backSign > 0 {
		return edges, depth, false
	}
	for i, e := range edges {
		e = edge{e.dx / area, e.dy / area, e.at / area}
		if e.at < -w.spaces[clusters].margin*e.slope() {
			return edges, depth, false
		}
		edges[i], depth = e, edge{depth.dx + e.dx*c[i].z, depth.dy + e.dy*c[i].z, depth.at + e.at*c[i].z}
	}
	return edges, depth, true
}

// depthsOf reports whether a triangle may cover a pixel of the spot, and bounds its depth there. least is minus
// infinity unless the device is sure to draw the triangle over all of the spot.
func (w *walker) depthsOf(c *[3]corner) (least, most float64, meets bool) {
	edges, depth, meets := w.setUpTriangle(c)
	if !meets {
		return 0, 0, false
	}
	inset, size, inverseW, margin := math.Inf(1), 0.0, 0.0, w.spaces[clusters].margin
	for i, e := range edges {
		inset = min(inset, e.at/e.slope())
		size += math.Abs(c[i].x) + math.Abs(c[i].y)
		inverseW += e.at
	}
	// The device clips large triangles in float32, which moves their edges further.
	least = math.Inf(-1)
	if tolerance := margin + aperture.FloatError*size*inverseW; inset > tolerance && inverseW > 0 {
		least = depth.at - tolerance*depth.slope()
	}
	return least, depth.at + margin*depth.slope(), true
}

// addOccluder notes that an opaque primitive covers the whole spot, at depth or nearer.
func (w *walker) addOccluder(depth float64) {
	w.occluderDepth = max(w.occluderDepth, depth)
	// Find the point of the line of sight that lies a little behind that depth.
	l, z := &w.projection, w.occluderDepth-2*w.epsilon(w.occluderDepth)
	planes := spatial.Affine{l.X.Plus(-w.centre.X, l.W), l.Y.Plus(-w.centre.Y, l.W), l.Z.Plus(-z, l.W)}
	if p, ok := planes.Source(spatial.Vec{}); ok && z > 0 && l.W.At(p) > 0 && (w.radius == 0 || l.Z.X == 0 && l.Z.Y == 0) {
		w.occluderZ = p[2]
	}
}
