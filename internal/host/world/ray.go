package world

import (
	"math"

	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A Caster casts rays on one goroutine. It keeps its memory from one to the next.
//
// A ray is cast twice: at the surfaces, and then, as far as the surface that has stopped it, at lines and points.
type Caster struct {
	walker
	line
	shear     shear // of the line, in the world
	near, far key
	thin      bool // this cast is at lines and points
	metThin   bool // the cast at surfaces has come by some

	rays        [levels]localRay
	sideTest    sideTest
	sideTestSet bool // that is the current piece's
	recorded    bool // so is the record of current

	current Found
	found   []Found // the best alone, unless the query is Through
}

// cast sets found, in no order.
func (c *Caster) cast(origin, direction spatial.Vec) {
	c.line = line{origin: origin, direction: spatial.UnitOfAnySize(direction)}
	c.shear = shearOf(&direction)
	c.probe = c
	c.near = keyOf(c.Near)
	c.far = keyOf(c.Far)
	c.thin = false
	c.metThin = false
	clear(c.found)
	c.found, c.lazyPoses = c.found[:0], true
	c.walk()
	mayMeetThin := c.metThin || c.Radius > 0 && (c.HasWireframe() || c.stage.Primitives[1]+c.stage.Primitives[2] > 0)
	c.thin, c.radius = true, c.Radius
	if mayMeetThin && !c.done {
		c.walk()
	}
	if len(c.found) > 0 && c.found[0].record.Blocks {
		clear(c.found)
		c.found = c.found[:0]
	}
}

func (c *Caster) wants() bool {
	thin := c.piece.Set.Arity < 3
	c.metThin, c.sideTestSet, c.recorded = c.metThin || thin, false, false
	return thin == c.thin && (!c.piece.Blocks || !c.Through && !c.Any)
}

func (c *Caster) search(l level, t *spatial.Tree) {
	r := &c.rays[l]
	r.aim(&c.line, &c.frames[l], &t.Nodes[0].Box)
	if r.enter(&t.Nodes[0].Box, c.near, c.far) != missed {
		c.descend(l, t, 0)
	}
}

// descend visits, near side first, the leaves below a node that the ray enters.
func (c *Caster) descend(l level, t *spatial.Tree, node uint32) {
	var set *geom.Clusters
	if l == clusters {
		set = c.piece.Set.Clusters()
	}
	r, nodes := &c.rays[l], t.Nodes
	for set.Reach(node); nodes[node].Right != 0; set.Reach(node) {
		first, second := node+1, nodes[node].Right
		in1, in2 := r.enter(&nodes[first].Box, c.near, c.far), r.enter(&nodes[second].Box, c.near, c.far)
		if in1 > in2 {
			first, second, in1, in2 = second, first, in2, in1
		}
		if in1 == missed {
			return
		}
		node = first
		if in2 == missed {
			continue
		}
		c.descend(l, t, first)
		if in2 > c.far || c.done {
			return
		}
		node = second
	}
	if l == clusters {
		c.testCluster(t, node)
	} else {
		c.leaf(l, t.Leaf(node))
	}
}

func (c *Caster) testCluster(t *spatial.Tree, node uint32) {
	set := c.piece.Set
	if c.piece.Borrowed() {
		c.passUnseen(c.rays[clusters].enter(&t.Nodes[node].Box, c.near, c.far).distance())
		return
	}
	if !c.sideTestSet {
		c.sideTest, c.sideTestSet = c.rays[clusters].sideTest(&t.Nodes[0].Box), true
	}
	positions := set.Part.Positions
	for n, prim := range t.Leaf(node) {
		if i, j, k := set.Corners(prim); c.sideTest.passes(&positions[i], &positions[j], &positions[k]) && !c.done {
			c.test(prim, t.Nodes[node].First+uint32(n))
		}
	}
}

// test intersects a primitive exactly.
func (c *Caster) test(prim, position uint32) {
	f := &c.current
	if !c.recorded {
		c.recorded = c.record(&f.record)
		if !c.recorded {
			return
		}
	}
	f.place.SetPrim(&f.record, prim)
	f.grazes = false
	if c.thin && c.passes(&f.place) || !c.thin && c.pierces(f) && !c.degenerate(position) {
		f.order = order{c.order.object, c.order.number + uint64(position)}
		f.from = c.origin.Sub(c.direction)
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
	if p.Distance < c.Near || p.Distance > c.far.distance() {
		return false
	}
	if c.OneSided(&c.piece) && c.seesBack(f) {
		return false
	}
	return p.Solid() && p.KeptBy(c.Clip.All(), p.Eye())
}

// seesBack goes by the winding, as culling does in a view, whatever normal the face was given.
func (c *Caster) seesBack(f *Found) bool {
	corners := &f.place.Corners
	normal := corners[1].Sub(corners[0]).Cross(corners[2].Sub(corners[0]))
	return (normal.Dot(c.direction) > 0) != f.record.Mirrored
}

// passes places a line or a point where it is nearest the ray, and reports whether that is within the radius.
func (c *Caster) passes(p *resolve.Place) bool {
	var f spatial.Facet
	f.Reset(&p.Corners, c.piece.Set.Arity)
	p.Clip(&f, c.Clip.All())
	if len(f.Points()) == 0 {
		return false
	}
	from, to := f.Points()[0], f.Points()[len(f.Points())-1]
	a, b := spatial.Blend(&p.Corners, from).Sub(c.origin), spatial.Blend(&p.Corners, to).Sub(c.origin)
	share, gap := spatial.Approach(a, b, c.direction, c.Near, c.far.distance())
	p.Weights, p.Offset = from.Add(to.Sub(from).Mul(share)), gap
	p.Distance = p.Eye().Sub(c.origin).Len()
	return gap <= c.radius+rounding*(a.Len()+b.Len()) && p.Distance >= c.Near && p.Distance <= c.Far
}

// keep adds a hit to those found, or lets it replace the best.
func (c *Caster) keep(f *Found) {
	if len(c.found) == 0 || c.Through {
		c.found = append(c.found, *f)
	} else if c.beats(f, &c.found[0]) {
		c.found[0] = *f
	}
	// A line or a point does not shorten the ray, as a longer one may pass nearer to what beats it.
	c.done = c.Any
	if !c.Through && !c.thin {
		c.far = min(c.far, keyOf(math.Abs(f.place.Distance)*tieSlack))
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
