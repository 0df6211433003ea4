package pairs

import (
	"math"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A primitive is a triangle, a segment or a point in the world.
type primitive struct {
	corners [3]spatial.Vec // the last repeats if there are fewer
	arity   int
	bounds  spatial.Bounds
	plane   spatial.Row // of a triangle, with a unit normal; otherwise zero
}

func pointAt(p spatial.Vec) *primitive {
	return &primitive{corners: [3]spatial.Vec{p, p, p}, arity: 1, bounds: spatial.Bounds{Min: p, Max: p}}
}

// planeThrough returns the plane through a point that keeps the side to which a direction points.
func planeThrough(point, direction spatial.Vec) spatial.Row {
	n := spatial.Unit(direction)
	return spatial.Row{X: n[0], Y: n[1], Z: n[2], W: -n.Dot(point)}
}

// sides returns how many sides there are. A point has one, of no length.
func (p *primitive) sides() int {
	if p.arity == 3 {
		return 3
	}
	return 1
}

// side returns the way from a corner to the next.
func (p *primitive) side(i int) spatial.Vec { return p.corners[(i+1)%3].Sub(p.corners[i]) }

func (p *primitive) middle() spatial.Vec {
	return spatial.Blend(&p.corners, spatial.Vec{1.0 / 3, 1.0 / 3, 1.0 / 3})
}

// values returns those of a function at the corners.
func (p *primitive) values(f spatial.Row) spatial.Vec {
	a, b, c := &p.corners[0], &p.corners[1], &p.corners[2]
	return spatial.Vec{f.Of(a[0], a[1], a[2]), f.Of(b[0], b[1], b[2]), f.Of(c[0], c[1], c[2])}
}

// span returns the least and the greatest value of a function over the primitive.
func (p *primitive) span(f spatial.Row) (least, most float64) {
	v := p.values(f)
	return min(v[0], v[1], v[2]), max(v[0], v[1], v[2])
}

// mayBeWithin is a quick test, which is false for most primitives that are farther apart than a reach.
func mayBeWithin(a, b *primitive, reach float64) bool {
	if gapBetween(&a.bounds, &b.bounds) > reach {
		return false
	}
	if least, most := a.span(b.plane); least > reach || most < -reach {
		return false
	}
	least, most := b.span(a.plane)
	return least <= reach && most >= -reach
}

// An approach is a point of each of two things, and the distance between them.
type approach struct {
	a, b     spatial.Vec
	distance float64
}

var noApproach = approach{distance: math.Inf(1)}

func (n *approach) try(a, b spatial.Vec) {
	if d := a.Sub(b).Len(); d < n.distance {
		*n = approach{a, b, d}
	}
}

// nearest returns the nearest points of two primitives. They are where a side passes through a face, a corner and its
// foot on a face, or on two sides.
func nearest(a, b *primitive) approach {
	n := noApproach
	b.tryFace(a, &n)
	n.a, n.b = n.b, n.a
	a.tryFace(b, &n)
	n.a, n.b = n.b, n.a
	for i := 0; i < a.sides() && n.distance > 0; i++ {
		for j := range b.sides() {
			n.try(nearestOnSegments(a.corners[i], a.side(i), b.corners[j], b.side(j)))
		}
	}
	return n
}

// tryFace tries the points of another primitive that may be nearest the inside of a triangle, with their feet.
func (p *primitive) tryFace(other *primitive, n *approach) {
	if p.arity < 3 {
		return
	}
	for i, from := range other.corners[:other.arity] {
		h, next := p.plane.At(from), p.plane.At(other.corners[(i+1)%3])
		if math.Abs(h) < n.distance && p.isUnder(from) {
			n.try(from, from.Sub(p.plane.Normal().Mul(h)))
		}
		if h*next >= 0 {
			continue
		}
		if through := from.Add(other.side(i).Mul(h / (h - next))); p.isUnder(through) {
			n.try(through, through)
		}
	}
}

// isUnder reports whether the foot of a point on a triangle's plane is in the triangle.
func (p *primitive) isUnder(point spatial.Vec) bool {
	for i := range 3 {
		if p.side(i).Cross(point.Sub(p.corners[i])).Dot(p.plane.Normal()) < 0 {
			return false
		}
	}
	return true
}

// nearestOnSegments returns the nearest points of the segments from p to p+u, and from q to q+v.
func nearestOnSegments(p, u, q, v spatial.Vec) (spatial.Vec, spatial.Vec) {
	share := func(part, whole float64) float64 {
		switch {
		case part <= 0:
			return 0
		case part >= whole:
			return 1
		}
		return part / whole
	}
	r, n := q.Sub(p), u.Cross(v)
	s := share(r.Cross(v).Dot(n), n.Dot(n)) // where the whole lines are nearest
	t := share(s*u.Dot(v)-r.Dot(v), v.Dot(v))
	s = share(t*u.Dot(v)+r.Dot(u), u.Dot(u))
	return p.Add(u.Mul(s)), q.Add(v.Mul(t))
}

// pierce reports whether two primitives meet, and would have to move by more than a depth to part. By the separating
// axis theorem, the shortest way is along a normal, or across a side of each.
func pierce(a, b *primitive, depth float64) bool {
	parts := func(axis spatial.Vec) bool {
		along := planeThrough(a.corners[0], axis)
		aLeast, aMost := a.span(along)
		bLeast, bMost := b.span(along)
		return axis != spatial.Vec{} && min(aMost-bLeast, bMost-aLeast) <= depth
	}
	if a.arity+b.arity < 5 || parts(a.plane.Normal()) || parts(b.plane.Normal()) {
		return false
	}
	for i := range a.sides() {
		for j := range b.sides() {
			if parts(a.side(i).Cross(b.side(j))) {
				return false
			}
		}
	}
	return true
}
