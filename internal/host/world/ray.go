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
	line    spatial.Line // its direction has length 1
	shear   shear        // of the line
	far     float64      // the query's, or less once a surface has stopped the ray
	radius  float64      // of this cast
	thin    bool         // this cast is at lines and points
	metThin bool         // the cast at surfaces has come by some

	rays        [walk.Levels]spatial.Ray
	sweeps      [walk.Levels]spatial.Sweep
	sideTest    sideTest
	sideTestSet bool // that is the current piece's
	recorded    bool // so is the record of current

	current Found
	found   []Found // the best alone, unless the query is Through
}

// cast sets found, in no order.
func (c *Caster) cast(origin, direction spatial.Vec) {
	c.line = spatial.Line{Origin: origin, Direction: spatial.UnitOfAnySize(direction)}
	c.shear = shearOf(&direction)
	c.far = c.Far
	c.thin, c.radius = false, 0
	c.metThin = false
	c.LazyPoses, c.LazyCuts = true, true
	clear(c.found)
	c.found = c.found[:0]
	c.walk(c)
	mayMeetThin := c.metThin || c.Radius > 0 && (c.HasWireframe() || c.Stage.Primitives[1]+c.Stage.Primitives[2] > 0)
	c.thin, c.radius = true, c.Radius
	if mayMeetThin && !c.Done {
		c.walk(c)
	}
	if len(c.found) > 0 && c.found[0].record.Blocks {
		clear(c.found)
		c.found = c.found[:0]
	}
}

// WantsPiece implements walk.Probe.
func (c *Caster) WantsPiece() bool {
	thin := c.Piece.Set.Arity < 3
	c.metThin = c.metThin || thin
	c.sideTestSet, c.recorded = false, false
	return thin == c.thin && (!c.Piece.Blocks || !c.Through && !c.Any)
}

// Enter implements walk.Probe. It sweeps the tree itself if it can, which is quicker than the walker's descent.
func (c *Caster) Enter(l walk.Level, t *spatial.Tree) bool {
	r := &c.rays[l]
	r.Aim(&c.line, &c.Frames[l], &t.Nodes[0].Box)
	if c.radius > 0 {
		r.Thicken(spatial.Vec{1, 0, 0}, spatial.Vec{0, 1, 0}, spatial.Vec{0, 0, 1})
	}
	if c.radius > 0 || r.Flat() || l == walk.Primitives && c.Clusters.Lazy() {
		return true
	}
	sweep := &c.sweeps[l]
	sweep.Start(r, t, c.Near)
	for leaf, ok := sweep.Next(c.far); ok && !c.Done; leaf, ok = sweep.Next(c.far) {
		c.Leaf(l, t, walk.Node{Subtree: t.LeafAt(leaf), Box: &t.Nodes[leaf].Box})
	}
	return false
}

// Gap implements walk.Probe.
func (c *Caster) Gap(l walk.Level, n walk.Node) float64 {
	in, out := c.rays[l].Span(n.Box, c.radius)
	if in > out || out < c.Near {
		return walk.Missed
	}
	return max(in, c.Near)
}

// Opens implements walk.Probe.
func (c *Caster) Opens(_ walk.Level, n walk.Node) bool { return n.Gap <= c.far }

// Test implements walk.Probe.
func (c *Caster) Test(leaf walk.Node) {
	if c.Piece.Borrowed() {
		c.passUnseen(c.Gap(walk.Primitives, leaf))
		return
	}
	if !c.sideTestSet {
		c.sideTest.set(&c.rays[walk.Primitives], c.radius, &c.Clusters.Nodes[0].Box)
		c.sideTestSet = true
	}
	set := c.Piece.Set
	positions := set.Part.Positions
	for n, prim := range c.Clusters.Items(leaf.Subtree) {
		if i, j, k := set.Corners(prim); c.sideTest.passes(&positions[i], &positions[j], &positions[k]) && !c.Done {
			c.test(prim, leaf.First+uint32(n))
		}
	}
}

// test intersects a primitive exactly.
func (c *Caster) test(prim, position uint32) {
	f := &c.current
	if !c.recorded {
		c.Record(&f.record)
		c.recorded = true
	}
	f.place.SetPrim(&f.record, prim)
	f.grazes = false
	if c.thin && c.passes(&f.place) || !c.thin && c.pierces(f) && !c.Degenerate(position) {
		f.order = c.Order(position)
		f.from = c.line.Origin.Sub(c.line.Direction)
		c.keep(f)
	}
}

// pierces places the hit on a triangle, if there is one.
func (c *Caster) pierces(f *Found) (inside bool) {
	p := &f.place
	x, y, along := c.flatten(p)
	p.Weights, inside = spatial.Cover(&x, &y)
	if !inside {
		p.Weights, f.grazes = c.onOutline(p)
	}
	if !inside && !f.grazes {
		return false
	}
	p.Distance, p.Offset = along.Dot(p.Weights), 0
	if p.Distance < c.Near || p.Distance > c.far {
		return false
	}
	if c.OneSided(&c.Piece) && c.seesBack(f) {
		return false
	}
	return p.Solid() && p.KeptBy(c.Clip.All(), p.Eye())
}

// seesBack goes by the winding, as culling does in a view, whatever normal the face was given.
func (c *Caster) seesBack(f *Found) bool {
	corners := &f.place.Corners
	normal := corners[1].Sub(corners[0]).Cross(corners[2].Sub(corners[0]))
	return (normal.Dot(c.line.Direction) > 0) != f.record.Mirrored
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
	a, b := spatial.Blend(&p.Corners, from).Sub(c.line.Origin), spatial.Blend(&p.Corners, to).Sub(c.line.Origin)
	share, gap := spatial.Approach(a, b, c.line.Direction, c.Near, c.far)
	p.Weights, p.Offset = from.Add(to.Sub(from).Mul(share)), gap
	p.Distance = p.Eye().Sub(c.line.Origin).Len()
	return gap <= c.radius+spatial.Rounding*(a.Len()+b.Len()) && p.Distance >= c.Near && p.Distance <= c.Far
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
		c.far = min(c.far, math.Abs(f.place.Distance)*tieSlack)
	}
}

// beats reports whether a hit is better than the best so far. A line or a point that the ray reaches
// beats the surface that stopped it, and where edges and vertices are asked for, a vertex beats an edge.
func (c *Caster) beats(f, best *Found) bool {
	if own, other := f.record.Set.Arity, best.record.Set.Arity; own != other && (other == 3 || c.HasWireframe()) {
		return own < other
	}
	if c.repeats(f, best) {
		return false
	}
	return c.repeats(best, f) || f.compare(best) < 0
}
