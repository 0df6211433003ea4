package cull

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/aperture"
	"github.com/vkpick/vkpick/internal/geom"
	"github.com/vkpick/vkpick/internal/spatial"
)

// A corner is a vertex in homogeneous pixels, measured from the spot's centre. No test here divides
// by w, so each holds for corners behind the eye too.
type corner struct{ x, y, z, w float64 }

// An edge is a linear function of the screen that is zero on the line through two corners.
type edge struct{ dx, dy, at float64 }

func edgeOf(a, b *corner) edge { return edge{a.y*b.w - b.y*a.w, b.x*a.w - a.x*b.w, a.x*b.y - b.x*a.y} }

// of returns the function at a corner, times its w.
func (e edge) of(c *corner) float64 { return e.dx*c.x + e.dy*c.y + e.at*c.w }

// gain returns the most that the function changes over a pixel in x plus one in y.
func (e edge) gain() float64 { return math.Abs(e.dx) + math.Abs(e.dy) }

// cullPrimitives lists the primitives of a leaf that may own a pixel of the spot. It never decides a pixel:
// the ID pass chooses among them.
func (w *walker) cullPrimitives(leaf spatial.Subtree) {
	s, set := &w.spaces[clusters], w.current.piece.Set
	var v sight
	if w.see(s, s.box(leaf.Node), &v); v.gone {
		return
	}
	if w.spent.steps += leaf.Len(); set.Part.Buffer != nil {
		w.takeUnseen(leaf)
		return
	}
	var room [geom.MaxClusterVertices]mgl32.Vec3
	var corners [3]corner
	vertices, rowX, rowY := set.Fetch(room[:], w.tree.Items(leaf)), s.X.Plus(-w.centre.X, s.W), s.Y.Plus(-w.centre.Y, s.W)
	for position := leaf.First; position < leaf.End; position, vertices = position+1, vertices[set.Arity:] {
		// A bit is left for each side of the spot that all the corners are beyond.
		beyond := 0xf
		for i, p := range vertices[:set.Arity] {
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

// takeUnseen deals with a leaf whose positions only the device has. Unless the walk is exact, it gives up.
func (w *walker) takeUnseen(leaf spatial.Subtree) {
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
	f.number, f.position, f.nearest, f.vast = f.number+uint64(position), position, nearest, vast
	w.finds = append(w.finds, f)
	w.spent.finds++
}

// opaque reports whether the primitives of a leaf hide all that is behind them.
func (w *walker) opaque(leaf *sight) bool {
	return !w.current.piece.Wireframe && w.current.piece.Cutout() == nil && (leaf.whole || !w.Cuts())
}

// sign returns 1 for a negative number.
func sign(x float64) int { return int(math.Float64bits(x) >> 63) }

func (w *walker) epsilon(depth float64) float64 {
	scale, floor := w.Epsilon()
	return scale*math.Abs(depth) + floor
}

// try lists a primitive whose box meets the spot, unless it misses the spot or is hidden there.
func (w *walker) try(corners []corner, position uint32, leaf *sight) {
	nearest, vast := math.Inf(-1), false
	for _, c := range corners {
		if nearest = max(nearest, c.z/c.w); c.w <= 0 {
			nearest = math.Inf(1)
		}
		vast = vast || c.w <= 0 || !w.withinGuard.Holds(spatial.Around(spatial.Point{X: w.centre.X + c.x/c.w, Y: w.centre.Y + c.y/c.w}))
	}
	least, most, hides := math.Inf(-1), nearest, w.canHide(clusters)
	switch c := &corners[0]; len(corners) {
	case 1:
		if core := w.current.piece.HalfWidth() - w.band - w.radius; max(math.Abs(c.x), math.Abs(c.y)) < core*c.w {
			least = nearest
		}
	case 2:
		if e := edgeOf(c, &corners[1]); math.Abs(e.at) > w.spaces[clusters].margin*e.gain() {
			return
		}
	case 3:
		var meets bool
		least, most, meets = w.depthsOf((*[3]corner)(corners))
		if nearest = min(nearest, most); !meets || nearest < w.farDepth-w.depthDoubt || len(w.tree.DegenerateIn(position, position+1)) > 0 {
			return
		}
	}
	if hides && least > w.sure && w.opaque(leaf) && w.between(least, most) {
		w.raiseWall(least - w.epsilon(least))
	}
	if nearest += w.epsilon(nearest); !hides {
		nearest = math.Inf(1)
	}
	if nearest >= w.sure {
		w.take(position, nearest, vast && len(corners) == 3)
	}
}

// functionsOf returns a triangle's edges, which are positive inside it, and its depth.
// It reports false if the triangle is culled or misses the spot.
func (w *walker) functionsOf(c *[3]corner) (edges [3]edge, depth edge, meets bool) {
	edges = [3]edge{edgeOf(&c[1], &c[2]), edgeOf(&c[2], &c[0]), edgeOf(&c[0], &c[1])}
	area := edges[0].at*c[0].w + edges[1].at*c[1].w + edges[2].at*c[2].w
	if area == 0 || area*w.backSign > 0 {
		return edges, depth, false
	}
	for i, e := range edges {
		e = edge{e.dx / area, e.dy / area, e.at / area}
		if e.at < -w.spaces[clusters].margin*e.gain() {
			return edges, depth, false
		}
		edges[i], depth = e, edge{depth.dx + e.dx*c[i].z, depth.dy + e.dy*c[i].z, depth.at + e.at*c[i].z}
	}
	return edges, depth, true
}

// depthsOf reports whether a triangle may cover a pixel of the spot, and bounds its depth there.
// The least is minus infinity unless the device is sure to draw it over all of the spot.
func (w *walker) depthsOf(c *[3]corner) (least, most float64, meets bool) {
	edges, depth, meets := w.functionsOf(c)
	if !meets {
		return 0, 0, false
	}
	inset, size, inverseW, margin := math.Inf(1), 0.0, 0.0, w.spaces[clusters].margin
	for i, e := range edges {
		inset, size, inverseW = min(inset, e.at/e.gain()), size+math.Abs(c[i].x)+math.Abs(c[i].y), inverseW+e.at
	}
	// The device clips large triangles in float32, which moves their edges further.
	least = math.Inf(-1)
	if doubt := margin + aperture.FloatError*size*inverseW; inset > doubt && inverseW > 0 {
		least = depth.at - doubt*depth.gain()
	}
	return least, depth.at + margin*depth.gain(), true
}

// raiseWall notes that something is sure to reach a depth all over the spot.
func (w *walker) raiseWall(depth float64) {
	w.sure = max(w.sure, depth)
	// Where the line of sight has a little less depth than that.
	l, z := &w.projection, w.sure-2*w.epsilon(w.sure)
	planes := spatial.Affine{l.X.Plus(-w.centre.X, l.W), l.Y.Plus(-w.centre.Y, l.W), l.Z.Plus(-z, l.W)}
	if p, ok := planes.Source(spatial.Vec{}); ok && z > 0 && l.W.At(p) > 0 && (w.radius == 0 || l.Z.X == 0 && l.Z.Y == 0) {
		w.wall = p[2]
	}
}
