package reference

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
)

// Queries without a view have no band, so these hold only for shapes in general position, as random ones are.

// A probe is a region without a view, as a ball that some walls cut. Eye space is the world, relative to its centre.
type probe struct {
	centre, direction mgl64.Vec3
	reach             float64
	walls             []mgl64.Vec4 // in the world
}

func probeOf(r *renderer.Region) probe {
	switch r.Shape {
	case renderer.ShapeRay:
		return probe{centre: r.Point, direction: r.Direction.Normalize()}
	case renderer.ShapeSphere:
		return probe{centre: r.Point, reach: r.Radius}
	case renderer.ShapeConvex:
		return probe{reach: infinity, walls: r.Planes}
	case renderer.ShapeBox:
		return boxProbe(r.Point, r.Opposite, *cmp.Or(r.Transform, new(mgl64.Ident4())))
	}
	return probe{centre: r.Point, reach: infinity}
}

func boxProbe(a, b mgl64.Vec3, transform mgl64.Mat4) probe {
	p := probe{centre: mgl64.TransformCoordinate(a.Add(b).Mul(0.5), transform), reach: infinity}
	for axis := range 3 {
		row := transform.Inv().Row(axis)
		low, high := mgl64.Vec4{3: min(a[axis], b[axis])}, mgl64.Vec4{3: max(a[axis], b[axis])}
		p.walls = append(p.walls, row.Sub(low), high.Sub(row))
	}
	return p
}

// A WorldAnswer is the hits of a query without a view.
type WorldAnswer struct {
	Answer
	probe
	planes    frustum             // the walls, in eye space
	distances map[element]float64 // of each object or element that is hit
}

// InWorld works out the answer to a query without a view.
func (p *Picker) InWorld(q renderer.Query) *WorldAnswer {
	shape := probeOf(&q.Region)
	toWorld := mgl64.Translate3D(shape.centre.Elem())
	toEye := mgl64.Translate3D(shape.centre.Mul(-1).Elem())
	l := &lens{toEye: toEye, x: mgl64.Vec4{0: 1}, y: mgl64.Vec4{1: 1}, w: mgl64.Vec4{3: 1}}
	s := &search{Query: q, clipper: clipper{lens: l}, picker: p, cuts: map[*object][]*part{}}
	s.planes[0] = frustum(q.Clip).mapped(frustum{l.w, l.w}, toWorld)
	s.planes[1] = s.planes[0]
	a := &WorldAnswer{Answer: Answer{search: s}, probe: shape, distances: map[element]float64{}}
	a.planes = frustum(shape.walls).mapped(nil, toWorld)
	if a.is(renderer.ShapeRay) {
		a.cast()
	} else {
		a.fill()
	}
	return a
}

// Len returns the number of hits without a limit.
func (a *WorldAnswer) Len() int { return len(a.distances) }

func (a *WorldAnswer) each(f frustum, withOccluders bool, do func(*piece)) {
	inWorld := f.mapped(nil, a.toEye)
	for i := range a.picker.objects {
		if o := &a.picker.objects[i]; !inWorld.excludes(&o.box) {
			a.walk(o, f, withOccluders, func(p *piece) bool { do(p); return true })
		}
	}
}

// single reports whether the query has one hit at most.
func (a *WorldAnswer) single() bool {
	return a.is(renderer.ShapeNearest) || a.is(renderer.ShapeRay) && !a.Through
}

func (a *WorldAnswer) unitOf(e element) element {
	if a.single() {
		return e
	}
	return a.unit(e)
}

func (a *WorldAnswer) note(p *piece, distance float64) {
	if known, ok := a.distances[a.unitOf(p.element)]; !ok || distance < known {
		a.distances[a.unitOf(p.element)] = distance
	}
}

// fill finds what a volume holds, or what is within reach of a point.
func (a *WorldAnswer) fill() {
	reach, f, leaving := cmp.Or(a.MaxDistance, a.reach), a.planes, map[element]bool{}
	if a.Window {
		f = nil
	}
	a.each(f, false, func(p *piece) {
		for _, c := range p.outer {
			if c.eye.Len() > reach || len(a.cut(polygon{c}, a.planes)) == 0 {
				leaving[a.unit(p.element)] = a.Window
			}
		}
		p.patches(a.cut(p.outer, a.planes), 0, func(patch polygon) bool {
			if d := patch.gapTo(mgl64.Vec3{}); d <= reach {
				a.note(p, d)
			}
			return false
		})
	})
	objectLeaves := func(o *object) bool { return leaving[element{object: o}] }
	maps.DeleteFunc(a.distances, func(e element, _ float64) bool {
		return leaving[e] || slices.ContainsFunc(a.fellows(e.object), objectLeaves)
	})
}

// cast finds the surfaces that a ray meets, and then the lines and points that it passes before it is stopped.
func (a *WorldAnswer) cast() {
	var tube frustum
	for _, axis := range []mgl64.Vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}} {
		across := axis.Cross(a.direction)
		tube = append(tube, across.Vec4(a.Radius+1e-6), across.Mul(-1).Vec4(a.Radius+1e-6))
	}
	far, withOccluders := cmp.Or(a.MaxDistance, infinity), !a.Through && !a.Any
	end := far
	a.each(tube, withOccluders, func(p *piece) {
		d, ok := a.pierce(p)
		if !ok || d < a.MinDistance || d > far {
			return
		}
		if p.wanted {
			a.note(p, d)
		}
		if withOccluders {
			end = min(end, d)
		}
	})
	maps.DeleteFunc(a.distances, func(_ element, d float64) bool { return d > end+a.toleranceAt(end) })
	lowest, blocked := 3, infinity
	a.each(tube, withOccluders, func(p *piece) {
		if d, ok := a.pass(p, min(end, 1e9)); ok && d >= a.MinDistance && d <= far {
			lowest = min(lowest, p.list.arity)
			if p.wanted {
				a.note(p, d)
			} else {
				blocked = min(blocked, d)
			}
		}
	})
	maps.DeleteFunc(a.distances, func(e element, d float64) bool {
		return withOccluders && (d > blocked || e.list.order() > lowest && (a.depthBias() || e.list.order() == 3))
	})
}

// pierce returns how far along the ray it meets a face.
func (a *WorldAnswer) pierce(p *piece) (distance float64, ok bool) {
	if p.list.round() {
		return a.meet(p)
	}
	if p.list.arity < 3 || p.present() == no {
		return 0, false
	}
	distance = p.normal.Dot(p.whole[0].eye) / p.normal.Dot(a.direction)
	at := a.direction.Mul(distance)
	return distance, p.patches(p.outer, 0, func(patch polygon) bool { return patch.gapTo(at) <= 1e-11*(1+distance) })
}

// pass returns the distance of a line's point that is nearest the ray up to an end, if that is within the radius.
func (a *WorldAnswer) pass(p *piece, end float64) (distance float64, ok bool) {
	if p.list.order() == 3 {
		return 0, false
	}
	from, side := p.outer[0].eye, p.outer[len(p.outer)-1].eye.Sub(p.outer[0].eye)
	away := func(at mgl64.Vec3) mgl64.Vec3 {
		return at.Sub(a.direction.Mul(mgl64.Clamp(at.Dot(a.direction), a.MinDistance, end)))
	}
	// The gap is convex along the line, so bisect on its slope.
	share := 0.5
	for step := 0.25; step > 1e-15; step /= 2 {
		share -= step * float64(cmp.Compare(away(from.Add(side.Mul(share))).Dot(side), 0))
	}
	at := from.Add(side.Mul(share))
	return at.Len(), away(at).Len() <= a.Radius
}

// toleranceAt returns how far off a distance may be.
func (a *WorldAnswer) toleranceAt(distance float64) float64 {
	if a.Caps && len(a.Clip) > 0 { // the renderer keeps a cap in float32, and a ray may graze it
		return 1e-4
	}
	return 1e-6 + 1e-12*(distance+a.centre.Len())
}

// Check returns an error unless the hits are right.
func (a *WorldAnswer) Check(hits []renderer.Hit, truncated bool) error {
	if a.ByGroup {
		return a.checkGroups(hits, truncated)
	}
	all, want := slices.Sorted(maps.Values(a.distances)), a.Len()
	if a.single() {
		want = min(want, 1)
	} else if a.Limit > 0 {
		want = min(want, a.Limit)
	}
	located := a.is(renderer.ShapeRay, renderer.ShapeNearest) || a.Limit > 0 || a.Locate
	ordered := len(hits) == want && !a.Any && located
	given := map[element]bool{}
	for i := range hits {
		h := &hits[i]
		e, err := a.identify(h)
		distance, found := a.distances[a.unitOf(e)]
		switch {
		case err != nil:
		case !found || given[a.unitOf(e)]:
			err = fmt.Errorf("%v is no hit, or is given twice", e)
		case ordered && !within(h.Distance-all[i], a.toleranceAt(distance)):
			err = fmt.Errorf("%v is at %g, and the hit in its place at %g", e, h.Distance, all[i])
		case ordered && !within(h.Distance-distance, a.toleranceAt(distance)):
			err = fmt.Errorf("%v is said to be at %g, and is at %g", e, h.Distance, distance)
		case e.list != nil:
			_, err = a.locate(e, h)
		default:
			err = a.checkOnObject(e.object, h)
		}
		given[a.unitOf(e)] = true
		if err != nil {
			return fmt.Errorf("%v, hit %d: %w", a.Query, i, err)
		}
	}
	if len(hits) != want || truncated != (!a.single() && want < a.Len()) {
		left := slices.DeleteFunc(slices.Collect(maps.Keys(a.distances)), func(e element) bool { return given[e] })
		return fmt.Errorf("%v has %d hits (truncated %t) for %d of %d, and lacks %v",
			a.Query, len(hits), truncated, want, a.Len(), left[:min(len(left), 4)])
	}
	return nil
}
