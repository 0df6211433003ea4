package pairs

import (
	"math"
	"slices"
	"sync"

	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A meeting is two bodies that may come near each other.
type meeting struct {
	a, b    *body
	contact float64 // surfaces meet if they come this near
	depth   float64 // by which they may pass each other, and still only touch
}

// meetingOf takes a tolerance of zero as the rounding of the bodies' coordinates.
func meetingOf(a, b *body, tolerance float64) meeting {
	rounding := a.rounding + b.rounding
	if tolerance > 0 {
		rounding = min(rounding, tolerance)
	}
	contact := rounding + a.precision() + b.precision()
	return meeting{a, b, contact, contact + tolerance}
}

// measure returns the nearest points of the bodies and their relation, and whether they come within a reach.
func (m *meeting) measure(reach float64) (approach, pick.Relation, bool) {
	n := m.nearest(reach)
	relation, shared := m.relate(n)
	if relation == pick.Apart {
		return n, relation, n.distance <= reach
	}
	return approach{a: shared, b: shared}, relation, true
}

// relate returns the relation of the bodies, given their nearest points. Unless they are apart, it also returns a point
// that both have.
func (m *meeting) relate(n approach) (pick.Relation, spatial.Vec) {
	if n.distance > m.contact {
		return m.relateDisjoint()
	}
	relation, point := m.relateMet(m.contact, n.a)
	if relation == pick.Crossing && m.depth > m.contact {
		return m.relateMet(m.depth, n.a)
	}
	return relation, point
}

// relateDisjoint is for surfaces that do not meet. They cross if only some shells of one are inside the other.
func (m *meeting) relateDisjoint() (pick.Relation, spatial.Vec) {
	pointOfA, aEnters := sounding{other: m.b, inside: true}.find(m.a)
	pointOfB, bEnters := sounding{other: m.a, inside: true}.find(m.b)
	switch {
	case aEnters:
		return m.relateOverlapping(0, aEnters, bEnters), pointOfA
	case bEnters:
		return m.relateOverlapping(0, aEnters, bEnters), pointOfB
	}
	return pick.Apart, spatial.Vec{}
}

// relateMet is for surfaces that meet at a point, and may pass each other by a depth. The quickest tests come first.
func (m *meeting) relateMet(depth float64, met spatial.Vec) (pick.Relation, spatial.Vec) {
	if point, found := m.findPiercing(depth); found {
		return pick.Crossing, point
	}
	enters := func(x, y *body) bool {
		if !y.closed().solids {
			return false
		}
		_, found := sounding{other: y, depth: depth, inside: true}.find(x)
		return found
	}
	aEnters, bEnters := enters(m.a, m.b), enters(m.b, m.a)
	if aEnters || bEnters || m.coincide(depth) {
		return m.relateOverlapping(depth, aEnters, bEnters), met
	}
	if point, found := m.findPassing(depth); found {
		return pick.Crossing, point
	}
	return pick.Touching, met
}

// relateOverlapping is for bodies that share some of a solid, given whose surface enters the other's solid.
func (m *meeting) relateOverlapping(depth float64, aEnters, bEnters bool) pick.Relation {
	leaves := func(x, y *body) bool {
		_, found := sounding{other: y, depth: depth}.find(x)
		return found
	}
	if !bEnters && !leaves(m.a, m.b) || !aEnters && !leaves(m.b, m.a) {
		return pick.Inside
	}
	return pick.Crossing
}

// coincide reports whether the bodies have a face in one place, to within a depth, and a solid on the same side of it.
// Two copies of a solid show their overlap in no other way.
func (m *meeting) coincide(depth float64) bool {
	if !m.a.closed().solids || !m.b.closed().solids {
		return false
	}
	inBoth := func(p spatial.Vec) bool {
		return m.a.holds(p) && m.b.holds(p) && !m.a.comesWithin(p, depth) && !m.b.comesWithin(p, depth)
	}
	_, found := m.findNear(depth, func(a, b *primitive) (spatial.Vec, bool) {
		middle := a.middle()
		gap := math.Abs(b.plane.At(middle))
		if a.arity < 3 || b.arity < 3 || gap > depth || !b.isUnder(middle) {
			return middle, false
		}
		step := a.plane.Normal().Mul(gap + depth + m.contact)
		return middle, inBoth(middle.Sub(step)) || inBoth(middle.Add(step))
	})
	return found
}

// findPiercing looks for two primitives that pass each other by more than a depth.
func (m *meeting) findPiercing(depth float64) (spatial.Vec, bool) {
	return m.findNear(m.contact, func(a, b *primitive) (spatial.Vec, bool) {
		if !pierce(a, b, depth) {
			return spatial.Vec{}, false
		}
		return nearest(a, b).a, true
	})
}

// findPassing looks for a place where one surface goes through the other, though neither is deep in a solid there.
func (m *meeting) findPassing(depth float64) (spatial.Vec, bool) {
	if depth == m.contact && !m.a.closed().sheets && !m.b.closed().sheets { // no solid is too thin to be entered
		return spatial.Vec{}, false
	}
	aThrough, bThrough := passing{m.a, m.b, depth, m.contact}, passing{m.b, m.a, depth, m.contact}
	return m.findNear(m.contact, func(a, b *primitive) (spatial.Vec, bool) {
		// Where a surface passes a face, one of the primitives that meet the face leads behind it.
		aLeast, _ := a.span(b.plane)
		bLeast, _ := b.span(a.plane)
		aLeads, bLeads := aLeast < -m.contact, bLeast < -m.contact
		if !aLeads && !bLeads {
			return spatial.Vec{}, false
		}
		n := nearest(a, b)
		return n.a, n.distance <= m.contact && (aLeads && aThrough.at(n.a, b) || bLeads && bThrough.at(n.b, a))
	})
}

// jobs divides the descent of the two bodies, if they are large.
func (m *meeting) jobs(reach float64) []couple {
	all := coupleOf(&m.a.root, &m.b.root)
	if m.a.primitives+m.b.primitives < largePrimitives {
		return []couple{all}
	}
	return all.divide(reach, manyJobs)
}

// findNear tests the couples of primitives that may be within a reach, and returns the first point that a test finds.
func (m *meeting) findNear(reach float64, test func(a, b *primitive) (spatial.Vec, bool)) (spatial.Vec, bool) {
	return firstPoint(m.jobs(reach), func(job *couple) (point spatial.Vec, found bool) {
		job.eachNear(limitOf(reach), func(a, b *primitive) bool {
			point, found = test(a, b)
			return found
		})
		return point, found
	})
}

// nearest returns the nearest points of the two surfaces, if they are within a reach or meet. Of surfaces that meet, it
// returns any such points.
func (m *meeting) nearest(reach float64) approach {
	// The slack keeps a job from passing over its nearest points because another has found a tie.
	bound := limitOf(reach + m.contact)
	jobs := m.jobs(bound.get())
	found := slices.Repeat([]approach{noApproach}, len(jobs))
	met := limitOf(float64(len(jobs))) // the first job whose surfaces meet
	parallel.Each(parallel.Workers(len(jobs)), len(jobs), func(_, i int) {
		jobs[i].eachNear(bound, func(a, b *primitive) bool {
			if n := nearest(a, b); n.distance < found[i].distance {
				found[i] = n
				bound.lower(n.distance + m.contact)
			}
			if found[i].distance <= m.contact {
				met.lower(float64(i))
			}
			return met.get() <= float64(i)
		})
	})
	best := noApproach
	for _, n := range found {
		if n.distance < best.distance && best.distance > m.contact {
			best = n
		}
	}
	return best
}

// leaves holds the primitives of a leaf while they are tested.
var leaves = sync.Pool{New: func() any { return new([]primitive) }}

// eachNear visits the couples of primitives that may be within a reach, until visit returns true.
func (c *couple) eachNear(reach *limit, visit func(a, b *primitive) bool) {
	ofB := leaves.Get().(*[]primitive)
	defer leaves.Put(ofB)
	var a primitive
	c.descend(reach, func(x, y branch) bool {
		*ofB = y.appendNear((*ofB)[:0], &x.Bounds, reach.get())
		for _, item := range x.items() {
			if len(*ofB) == 0 || !x.tree.piece.load(&a, item, &y.Bounds, reach.get()) {
				continue
			}
			for i := range *ofB {
				if b := &(*ofB)[i]; mayBeWithin(&a, b, reach.get()) && visit(&a, b) {
					return true
				}
			}
		}
		return false
	})
}

// appendNear appends the primitives of a leaf that are within a reach of some bounds.
func (b *branch) appendNear(to []primitive, near *spatial.Bounds, reach float64) []primitive {
	var p primitive
	for _, item := range b.items() {
		if b.tree.piece.load(&p, item, near, reach) {
			to = append(to, p)
		}
	}
	return to
}
