package world

import (
	"math"

	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/host/walk"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A Caster casts rays on one goroutine. It keeps its memory from one to the next.
//
// A ray is cast twice: at the surfaces, and then, as far as the surface that has stopped it, at lines and points.
type Caster struct {
	probe
	walk.Tracer               // whose line has a direction of length 1
	shear       spatial.Shear // of the line
	thin        bool          // this cast is at lines and points
	metThin     bool          // the cast at surfaces has come by some
	recorded    bool          // the record of current is that of the walker's piece

	current Found
	found   []Found // the best alone, unless the query is Through
}

// cast sets found, in no order.
func (c *Caster) cast(origin, direction spatial.Vec) {
	c.Line.SetUnit(&origin, &direction)
	c.shear.Set(&direction)
	c.TMin, c.Thickness = c.Near, 0
	c.shorten(c.Far)
	c.thin, c.metThin = false, false
	clear(c.found)
	c.found = c.found[:0]
	c.start(c)
	c.Trace(&c.Walker, c)
	anyThin := c.HasWireframe() || c.Stage.Primitives[1]+c.Stage.Primitives[2] > 0
	if (c.metThin || c.Radius > 0 && anyThin) && !c.Done {
		c.thin, c.Thickness = true, c.Radius
		c.Trace(&c.Walker, c)
	}
	if len(c.found) > 0 && c.found[0].record.Blocks {
		clear(c.found)
		c.found = c.found[:0]
	}
}

// shorten ends the ray at a distance. The overlay means nothing to it.
func (c *Caster) shorten(far float64) { c.TMax, c.OverlayTMax = far, far }

// WantsPiece implements walk.Probe.
func (c *Caster) WantsPiece() bool {
	thin := c.Piece.Set.IsThin()
	c.metThin = c.metThin || thin
	c.recorded = false
	return thin == c.thin && (!c.Piece.Blocks || !c.Through && !c.Any)
}

// Try implements walk.LineProbe. It intersects a primitive exactly.
func (c *Caster) Try(position uint32) {
	f := &c.current
	if !c.recorded {
		c.Record(&f.record)
		c.recorded = true
	}
	f.place.SetPrim(&f.record, c.Clusters.Order[position])
	f.grazes = false
	if c.meets(f, position) {
		f.order = c.Order(position)
		for i := range f.from {
			f.from[i] = c.Line.Origin[i] - c.Line.Direction[i]
		}
		c.keep(f)
	}
}

// meets places the hit on the primitive at a position, if there is one.
func (c *Caster) meets(f *Found, position uint32) (met bool) {
	switch p := &f.place; {
	case c.thin:
		return c.passes(p)
	case c.Piece.Set.Arity == 3:
		return c.pierces(f) && !c.Degenerate(position)
	default:
		p.Offset = 0
		p.Distance, met = p.Meet(&c.Line, c.TMin, c.TMax, c.Clip.All())
		return met
	}
}

// pierces places the hit on a triangle, if there is one.
func (c *Caster) pierces(f *Found) (inside bool) {
	p := &f.place
	var x, y spatial.Vec
	c.flatten(&x, &y, p)
	inside = spatial.Cover(&p.Weights, &x, &y)
	if !inside {
		p.Weights, f.grazes = c.onOutline(p)
	}
	if !inside && !f.grazes {
		return false
	}
	o, d := &c.Line.Origin, &c.Line.Direction
	p.Distance, p.Offset = 0, 0
	for i := range p.Corners {
		q := &p.Corners[i]
		p.Distance += p.Weights[i] * ((q[0]-o[0])*d[0] + (q[1]-o[1])*d[1] + (q[2]-o[2])*d[2])
	}
	if p.Distance < c.TMin || p.Distance > c.TMax {
		return false
	}
	if c.OneSided(&c.Piece) && c.seesBack(f) {
		return false
	}
	return p.Solid() && (len(c.Clip.All()) == 0 || p.KeptBy(c.Clip.All(), p.Eye()))
}

// seesBack reports whether the ray meets a face from behind.
func (c *Caster) seesBack(f *Found) bool {
	f.place.Record = &f.record
	return f.place.SeenFromBehind(&c.Line.Direction)
}

// passes places a line or a point where it is nearest the ray, and reports whether that is within the radius.
func (c *Caster) passes(p *resolve.Place) bool {
	var f spatial.Facet
	f.Reset(&p.Corners, c.Piece.Set.Arity)
	p.Clip(&f, c.Clip.All())
	if len(f.Points()) == 0 {
		return false
	}
	from, to := f.Points()[0], f.Points()[len(f.Points())-1]
	a, b := spatial.Blend(&p.Corners, from).Sub(c.Line.Origin), spatial.Blend(&p.Corners, to).Sub(c.Line.Origin)
	share, gap := spatial.Approach(a, b, c.Line.Direction, c.TMin, c.TMax)
	p.Weights, p.Offset = from.Add(to.Sub(from).Mul(share)), gap
	p.Distance = p.Eye().Sub(c.Line.Origin).Len()
	return gap <= c.Thickness+spatial.Rounding*(a.Len()+b.Len()) && p.Distance >= c.TMin && p.Distance <= c.Far
}

// keep adds a hit to those found, or lets it replace the best.
func (c *Caster) keep(f *Found) {
	if len(c.found) == 0 || c.Through {
		c.found = append(c.found, *f)
	} else if c.beats(f, &c.found[0]) {
		c.found[0] = *f
	}
	// A line or a point does not shorten the ray, as a longer one may pass nearer to what beats it.
	c.Done = c.Any
	if !c.Through && !c.thin {
		c.shorten(min(c.TMax, math.Abs(f.place.Distance)*tieSlack))
	}
}

// beats reports whether a hit is better than the best so far. A line or a point that the ray reaches
// beats the surface that stopped it, and where edges and vertices are asked for, a vertex beats an edge.
func (c *Caster) beats(f, best *Found) bool {
	own, other := f.record.Set.Dimension(), best.record.Set.Dimension()
	if own != other && (other == 2 || c.HasWireframe()) {
		return own < other
	}
	if c.repeats(f, best) {
		return false
	}
	return c.repeats(best, f) || f.compare(best) < 0
}
