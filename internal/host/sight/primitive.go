package sight

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/host/aperture"
	"github.com/vkpick/vkpick/internal/host/walk"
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

// Test lists the primitives of a leaf that may own a pixel of the spot.
func (w *spotProbe) Test(leaf walk.Node) {
	s, set := &w.Spaces[walk.Primitives], w.Piece.Set
	var v BoxView
	w.Project(s, leaf.Box, &v)
	if v.Clipped {
		return
	}
	if set.Part.Buffer != nil {
		w.PassUnseen(leaf.Gap)
		return
	}
	w.spent.Steps += leaf.Len()
	if set.IsEllipsoids() {
		w.testEllipsoids(leaf.Subtree, &v)
		return
	}
	var room [geom.MaxClusterVertices]mgl32.Vec3
	var corners [3]corner
	vertices := set.Fetch(room[:], w.Clusters.Items(leaf.Subtree))
	rowX, rowY := s.X.Plus(-w.centre.X, s.W), s.Y.Plus(-w.centre.Y, s.W)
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
		switch {
		case w.exact:
			w.gather(corners[:set.Arity], position, &v)
		case w.surveying:
			w.survey(&corners, position, &v)
		default:
			w.try(corners[:set.Arity], position, &v)
		}
	}
}

// PassUnseen implements walk.UnseenProbe. A snap and a click note the object, and any other walk gives up.
func (w *spotProbe) PassUnseen(float64) {
	if w.thinOnly || w.exact {
		w.unseen = append(w.unseen, w.Placement.Unseen(w.Instance))
	} else {
		w.spent.Steps += w.allowed.Steps + 1
	}
}

// take lists a primitive of the current piece.
func (w *spotProbe) take(position uint32, nearest float64, vast bool) {
	w.candidates = append(w.candidates, candidate{
		state: &w.Placement.State, piece: w.Piece, instance: w.Instance, order: w.Order(position),
		position: position, nearest: nearest, vast: vast,
	})
	w.spent.Candidates++
}

// opaque reports whether the primitives of a leaf hide all that is behind them.
func (w *spotProbe) opaque(leaf *BoxView) bool {
	return !w.Piece.Wireframe && w.Piece.Cutout() == nil && (leaf.Whole || !w.Cuts())
}

// sign returns 1 for a negative number.
func sign(x float64) int { return int(math.Float64bits(x) >> 63) }

func (w *spotProbe) epsilon(depth float64) float64 {
	scale, floor := w.Epsilon()
	return scale*math.Abs(depth) + floor
}

// try lists a primitive whose box meets the spot, unless it misses the spot or is hidden there.
func (w *spotProbe) try(corners []corner, position uint32, leaf *BoxView) {
	nearest := math.Inf(-1)
	for _, c := range corners {
		nearest = max(nearest, c.z/c.w)
		if c.w <= 0 {
			nearest = math.Inf(1)
		}
	}
	least, most, tested := math.Inf(-1), nearest, w.depthTested(walk.Primitives)
	switch c := &corners[0]; len(corners) {
	case 1:
		if core := w.Piece.HalfWidth() - w.band - w.radius; max(math.Abs(c.x), math.Abs(c.y)) < core*c.w {
			least = nearest
		}
	case 2:
		if e := edgeOf(c, &corners[1]); math.Abs(e.at) > w.Spaces[walk.Primitives].margin*e.slope() {
			return
		}
	case 3:
		t, meets := w.setUpTriangle((*[3]corner)(corners))
		if !meets {
			return
		}
		least, most = w.depthsOf(&t)
		if w.nearestIn > 0 {
			least = max(least, w.leastInDisc(&t))
		}
		nearest = min(nearest, most)
		if nearest < w.farDepth-w.depthTolerance || w.Degenerate(position) {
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
		w.take(position, nearest, len(corners) == 3 && w.vast(corners))
	}
}

// vast reports whether a primitive may reach beyond the guard band.
func (w *spotProbe) vast(corners []corner) bool {
	for _, c := range corners {
		pixel := spatial.Point{X: w.centre.X + c.x/c.w, Y: w.centre.Y + c.y/c.w}
		if c.w <= 0 || !w.withinGuard.Holds(spatial.Around(pixel)) {
			return true
		}
	}
	return false
}

// A triangle is set up for tests on screen.
type triangle struct {
	corners *[3]corner
	edges   [3]edge // opposite each corner, and positive inside
	depth   edge    // as a function of the screen
	area    float64 // twice its signed area on screen, times each corner's w
}

// inFront reports whether all of the triangle is in front of the eye.
func (t *triangle) inFront() bool { return min(t.corners[0].w, t.corners[1].w, t.corners[2].w) > 0 }

// setUpTriangle reports false if the triangle is culled or misses the spot.
func (w *spotProbe) setUpTriangle(c *[3]corner) (t triangle, meets bool) {
	t.corners = c
	t.edges = [3]edge{edgeOf(&c[1], &c[2]), edgeOf(&c[2], &c[0]), edgeOf(&c[0], &c[1])}
	t.area = t.edges[0].at*c[0].w + t.edges[1].at*c[1].w + t.edges[2].at*c[2].w
	if t.area == 0 || t.area*w.backSign > 0 {
		return t, false
	}
	for i, e := range t.edges {
		e = edge{e.dx / t.area, e.dy / t.area, e.at / t.area}
		if e.at < -w.Spaces[walk.Primitives].margin*e.slope() {
			return t, false
		}
		t.edges[i] = e
		t.depth = edge{t.depth.dx + e.dx*c[i].z, t.depth.dy + e.dy*c[i].z, t.depth.at + e.at*c[i].z}
	}
	return t, true
}

// depthRange bounds the depths of a triangle within the spot.
func (w *spotProbe) depthRange(t *triangle) (least, most float64) {
	change := w.Spaces[walk.Primitives].margin * t.depth.slope()
	least, most = t.depth.at-change, t.depth.at+change
	if !t.inFront() {
		return least, most
	}
	c := t.corners
	d0, d1, d2 := c[0].z/c[0].w, c[1].z/c[1].w, c[2].z/c[2].w
	return max(least, min(d0, d1, d2)), min(most, max(d0, d1, d2))
}

// depthsOf bounds the depth of a triangle's plane in the spot. least is minus infinity unless the device is sure to
// draw the triangle over all of the spot.
func (w *spotProbe) depthsOf(t *triangle) (least, most float64) {
	margin := w.Spaces[walk.Primitives].margin
	return t.leastAround(0, 0, margin), t.depth.at + margin*t.depth.slope()
}

// leastAround returns a lower bound on the triangle's depth within a margin of a point, or minus infinity unless the
// device is sure to draw it all over that square.
func (t *triangle) leastAround(x, y, margin float64) float64 {
	at := corner{x: x, y: y, w: 1}
	size, inverseW := 0.0, 0.0
	for i, e := range t.edges {
		size += math.Abs(t.corners[i].x) + math.Abs(t.corners[i].y)
		inverseW += e.of(&at)
	}
	// The device clips large triangles in float32, which moves their edges further.
	tolerance := margin + aperture.FloatError*size*inverseW
	for _, e := range t.edges {
		if !(e.of(&at) > tolerance*e.slope() && inverseW > 0) {
			return math.Inf(-1)
		}
	}
	return t.depth.of(&at) - tolerance*t.depth.slope()
}

// leastInDisc returns a depth that a triangle is sure to reach at some pixel of the disc, or minus infinity. It tries
// three: the disc's middle, where the plane is nearest, and the pixel at the triangle's own middle.
func (w *spotProbe) leastInDisc(t *triangle) float64 {
	c, uphill := t.corners, w.nearestIn/math.Sqrt(t.depth.dx*t.depth.dx+t.depth.dy*t.depth.dy)
	k := 1 / (c[0].w + c[1].w + c[2].w)
	least := math.Inf(-1)
	for _, pixel := range [...][2]float64{
		{},
		{math.Trunc(t.depth.dx * uphill), math.Trunc(t.depth.dy * uphill)},
		{math.Round((c[0].x + c[1].x + c[2].x) * k), math.Round((c[0].y + c[1].y + c[2].y) * k)},
	} {
		if x, y := pixel[0], pixel[1]; x*x+y*y <= w.nearestIn*w.nearestIn {
			least = max(least, t.leastAround(x, y, w.band))
		}
	}
	return least
}

// addOccluder notes that an opaque primitive covers the whole spot, at depth or nearer.
func (w *spotProbe) addOccluder(depth float64) {
	w.occluderDepth = max(w.occluderDepth, depth)
	w.occluderZ = min(w.occluderZ, w.zBehind(w.occluderDepth))
}

// zBehind returns a z in eye space beyond which all of the spot is a little behind a depth. It may be infinite.
func (w *spotProbe) zBehind(depth float64) float64 {
	l := &w.projection
	right, down := w.Lens.Steps()
	tilt := math.Abs(l.Z.Normal().Dot(right)) + math.Abs(l.Z.Normal().Dot(down)) // of an oblique near plane, in a pixel
	z := depth - 2*w.epsilon(depth) - (w.radius+w.band)*tilt
	planes := spatial.Affine{l.X.Plus(-w.centre.X, l.W), l.Y.Plus(-w.centre.Y, l.W), l.Z.Plus(-z, l.W)}
	if p, ok := planes.Source(spatial.Vec{}); ok && z > 0 && l.W.At(p) > 0 {
		return p[2]
	}
	return math.Inf(1)
}
