package sight

import (
	"image"
	"math"

	"github.com/vkpick/vkpick/internal/host/aperture"
	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/host/walk"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A Clicker finds who owns a pixel, by the rules of the ID pass but in float64. It follows the pixel's line of sight to
// the nearest surface, and then has a Narrower look for the lines and points in front of that. It serves one goroutine.
type Clicker struct {
	walk.Walker
	walk.Tracer
	// Unseen lists the objects with a part in the engine's buffer that might own a pixel that was asked about.
	Unseen []stage.Ref

	clicks   *Clicks
	thin     bool // the scene may have lines or points for this filter
	narrower Narrower

	centre     spatial.Point // of the pixel
	sight      spatial.Line  // through that, in eye space
	recorded   bool          // the trial's record is that of the walker's piece
	trial, top *claim        // the two claims, which trade places
	claims     [2]claim
	borrowed   []borrowedClaim
}

// A borrowedClaim is the nearest that something in the engine's buffers may be.
type borrowedClaim struct {
	stage.Unseen
	z float64
}

// A claim is a primitive that covers the pixel's centre.
type claim struct {
	resolve.Item
	record stage.Record
	z      float64 // in eye space; infinite if there is no claim
	order  walk.Order
}

// start readies the clicker for the pixels of a query.
func (c *Clicker) start(q *Clicks) {
	c.clicks = q
	c.Stage, c.Filter, c.Stop, c.View = q.Stage, q.Filter, q.Stop, q.Aperture.Lens
	c.trial, c.top = &c.claims[0], &c.claims[1]
	detail := stage.DetailOf(c.Filter.Goal)
	c.thin = detail.Edges || detail.Vertices || c.Stage.Primitives[1]+c.Stage.Primitives[2] > 0
}

// stop lets go of the scene, and of all that the clicker has returned.
func (c *Clicker) stop() {
	c.Leave()
	c.claims[0].record.Forget()
	c.claims[1].record.Forget()
	c.clicks, c.Filter, c.Unseen = nil, nil, nil
}

// Click returns the hit at a pixel of the view, or nil. That lasts until the next call. It is not settled if a
// wireframe or an engine's buffer may own the pixel, or if the budget has run out: the ID pass must then decide.
func (c *Clicker) Click(pixel image.Point) (hit *resolve.Item, settled bool) {
	c.aim(pixel)
	c.Trace(&c.Walker, c)
	settled = !c.thin || c.tryLinesAndPoints(pixel)
	for i := range c.borrowed {
		if b := &c.borrowed[i]; b.Overlay && !c.top.record.Overlay || b.z <= c.top.z+c.tie(b.z) {
			c.Unseen, settled = append(c.Unseen, b.Ref), false
		}
	}
	clear(c.borrowed)
	c.borrowed = c.borrowed[:0]
	top := c.top
	if math.IsInf(top.z, 1) || top.record.Blocks {
		return nil, settled
	}
	top.Located = true
	return &top.Item, settled
}

// aim sets the line of sight, between the near and far planes and within the range of distances.
func (c *Clicker) aim(pixel image.Point) {
	a := c.clicks.Aperture
	c.centre = spatial.Point{X: float64(pixel.X) + 0.5, Y: float64(pixel.Y) + 0.5}
	a.Lens.SetSightLine(&c.sight, c.centre)
	ox, oy, dx, dy := c.sight.Origin[0], c.sight.Origin[1], c.sight.Direction[0], c.sight.Direction[1]
	for i, row := range &a.Lens.ToWorld {
		c.Line.Origin[i], c.Line.Direction[i] = row.Of(ox, oy, 0), row.X*dx+row.Y*dy+row.Z
	}
	near, far := a.Near, a.Far
	if !a.Lens.Ortho {
		k := 1 / math.Sqrt(dx*dx+dy*dy+1)
		near, far = max(near*k, 0), far*k
	}
	for _, end := range a.Planes[:2] {
		switch at, slope := end.Of(ox, oy, 0), end.X*dx+end.Y*dy+end.Z; {
		case slope > 0:
			near = max(near, -at/slope)
		case slope < 0:
			far = min(far, -at/slope)
		case at < 0:
			far = math.Inf(-1)
		}
	}
	c.TMin, c.TMax, c.OverlayTMax = near, far, far
	c.top.z, c.top.record.Overlay = math.Inf(1), false
}

// tie returns how far apart two depths near z may be and count as equal. That is an eighth of the depth epsilon: more
// than float32 positions put between faces in one plane, so those do not flicker.
func (c *Clicker) tie(z float64) float64 {
	if l := c.View; l.Ortho {
		z = min(float64(max(l.Width, l.Height))/math.Hypot(l.X.X, l.X.Y), 1/math.Abs(l.Z.Z))
	}
	return aperture.DepthEpsilon / 8 * z
}

// WantsPiece implements walk.Probe.
func (c *Clicker) WantsPiece() bool {
	c.recorded = false
	return !c.Piece.Set.IsThin()
}

// WantsMesh implements walk.Probe.
func (c *Clicker) WantsMesh() bool { return c.Tracer.WantsMesh() }

// PassUnseen implements walk.LineProbe.
func (c *Clicker) PassUnseen(z float64) {
	c.borrowed = append(c.borrowed, borrowedClaim{c.Placement.Unseen(c.Instance), z})
}

// Try implements walk.LineProbe.
func (c *Clicker) Try(position uint32) {
	t := c.trial
	if !c.recorded {
		c.Record(&t.record)
		t.record.ToEye.SetAfter(&c.View.ToEye, &c.Frames[walk.Primitives])
		c.recorded = true
	}
	t.SetPrim(&t.record, c.Clusters.Order[position])
	if c.Piece.Set.Arity == 1 && c.meets(t) || c.Piece.Set.Arity == 3 && c.pierces(t) && !c.Degenerate(position) {
		t.order = c.Order(position)
		c.offer()
	}
}

// meets is pierces for a ball or a splat.
func (c *Clicker) meets(t *claim) (met bool) {
	t.z, met = t.Meet(&c.sight, c.TMin, *c.Reach(walk.Primitives), c.clicks.Aperture.Sections())
	t.Distance, t.Offset = c.View.Distance(t.Corners[0]), 0
	return met
}

// pierces places a claim where the line of sight meets its triangle, and reports whether the face is there.
func (c *Clicker) pierces(t *claim) bool {
	if !c.View.Pierce(&t.Weights, &t.Corners, c.centre) {
		return false
	}
	x, y, z := t.XYZ()
	t.z, t.Distance, t.Offset = z, z, 0
	if !c.View.Ortho {
		t.Distance = math.Sqrt(x*x + y*y + z*z)
	}
	if z < c.TMin || z > c.OverlayTMax || c.Filter.OneSided(&c.Piece) && t.SeenFromBehind(&c.sight.Direction) {
		return false
	}
	sections := c.clicks.Aperture.Sections()
	return t.Solid() && (len(sections) == 0 || t.KeptBy(sections, spatial.Vec{x, y, z}))
}

// offer makes the trial the top claim if it beats that, and shortens the line of sight.
func (c *Clicker) offer() {
	if !math.IsInf(c.top.z, 1) && !c.beats(c.trial, c.top) {
		return
	}
	c.trial, c.top = c.top, c.trial
	c.recorded = false
	behind := c.top.z + c.tie(c.top.z)
	c.TMax = min(c.TMax, behind)
	if c.top.record.Overlay {
		c.TMax, c.OverlayTMax = math.Inf(-1), min(c.OverlayTMax, behind)
	}
}

// beats puts the overlay first, and then the nearer. Among equal depths a point beats a line, and a line a surface.
func (c *Clicker) beats(a, b *claim) bool {
	switch {
	case a.record.Overlay != b.record.Overlay:
		return a.record.Overlay
	case math.Abs(a.z-b.z) > c.tie(min(a.z, b.z)):
		return a.z < b.z
	case a.record.Set.Dimension() != b.record.Set.Dimension():
		return a.record.Set.Dimension() < b.record.Set.Dimension()
	}
	return a.order.Compare(b.order) < 0
}

// tryLinesAndPoints offers those that are drawn over the pixel's centre, and reports whether that settles the pixel.
func (c *Clicker) tryLinesAndPoints(pixel image.Point) (settled bool) {
	n, options := &c.narrower, walkOptions{thinOnly: true}
	if !math.IsInf(c.top.z, 1) {
		_, _, options.surfaceDepth = new(c.clicks.Aperture.Projection()).Pixel(c.top.Eye())
	}
	defer n.Reset()
	n.spot[0] = image.Rectangle{pixel, pixel.Add(image.Pt(1, 1))}
	settled = n.walk(&c.clicks.Search, n.spot[:], Budget{c.clicks.Steps, c.clicks.Steps}, options)
	for _, u := range n.Unseen {
		c.borrowed = append(c.borrowed, borrowedClaim{u, c.TMin})
	}
	for _, p := range n.Primitives {
		t := c.trial
		t.record, t.order = n.Records[p.Record], p.order
		t.Set(&t.record, p.Position)
		if !c.clicks.Locator.DrawnOver(&t.Place, c.centre) {
			continue
		}
		t.z = t.Eye()[2]
		settled = settled && !t.record.Wireframe
		if a := c.clicks.Aperture; t.Distance >= a.Near && t.Distance <= a.Far {
			c.offer()
		}
	}
	return settled
}
