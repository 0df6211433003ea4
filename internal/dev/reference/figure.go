package reference

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

// A figure is what a set has of an object, as triangles, segments and points in the world.
type figure struct {
	*object
	holed    bool // the query's Only or Except leaves some of it out
	whole    bool // it is the object, and not only some elements
	shapes   []shape
	box      scene.Box
	rounding float64
}

type shape struct {
	polygon
	box scene.Box
}

func (s *search) figuresOf(set *scene.Set) (figures []*figure) {
	for i := range s.picker.objects {
		if o := &s.picker.objects[i]; s.mayPick(o) {
			if f := s.figureOf(o, set); f.shapes != nil {
				figures = append(figures, f)
			}
		}
	}
	return figures
}

func (s *search) figureOf(o *object, set *scene.Set) *figure {
	f := &figure{object: o, whole: set.Covers(scene.Item{Path: o.Path}), box: boxOf(nil)}
	for _, part := range o.parts {
		if s.SkipTranslucent && part.Material.Translucent {
			continue
		}
		l := s.list(part, part.drawnAs())
		for _, prim := range l.primitives {
			if !f.whole && !set.Has(scene.Item{Path: o.Path, Part: part.number, Kind: l.kind, Index: prim.index}) {
				continue
			}
			if !s.there(o, l, &prim) {
				f.holed = true
				continue
			}
			var p polygon
			for _, v := range prim.vertices[:l.arity] {
				p = append(p, corner{eye: mgl64.TransformCoordinate(l.position(v).Add(l.Origin), o.Transform)})
			}
			if l.arity < 3 || p.normal() != (mgl64.Vec3{}) {
				f.shapes = append(f.shapes, shape{p, boxOf(p)})
				f.box = f.box.Union(boxOf(p))
			}
		}
		stretch := max(o.Transform.Col(0).Len(), o.Transform.Col(1).Len(), o.Transform.Col(2).Len())
		f.rounding = max(f.rounding, part.slack*stretch)
	}
	f.rounding += min(0x1p-23*o.Transform.Col(3).Len(), 0x1p-15*o.size()) + f.precision()
	return f
}

// precision is more than float64 can misplace a point of the figure by.
func (f *figure) precision() float64 { return 0x1p-47*(f.box.Min.Len()+f.box.Max.Len()) + 1e-13 }

func boxOf(p polygon) scene.Box {
	box := scene.Box{Min: mgl64.Vec3{infinity}}
	for i := range p {
		box = box.Union(scene.Box{Min: p[i].eye, Max: p[i].eye})
	}
	return box
}

func boxGap(a, b *scene.Box) float64 {
	var gap mgl64.Vec3
	for i := range gap {
		gap[i] = max(a.Min[i]-b.Max[i], b.Min[i]-a.Max[i], 0)
	}
	return gap.Len()
}

// normal returns the unit normal of a triangle, or zero if it is anything else or has no area.
func (p polygon) normal() mgl64.Vec3 {
	if len(p) < 3 {
		return mgl64.Vec3{}
	}
	u, v := p[1].eye.Sub(p[0].eye), p[2].eye.Sub(p[1].eye)
	if n := u.Cross(v); n.Len() > 1e-12*u.Len()*v.Len() {
		return n.Normalize()
	}
	return mgl64.Vec3{}
}

// gapFrom returns the distance of the polygon from a segment. The segment's nearest point is an end, or is in the
// polygon's plane, or is nearest the line of one of its sides.
func (p polygon) gapFrom(from, to mgl64.Vec3) float64 {
	way, least := to.Sub(from), min(p.gapTo(from), p.gapTo(to))
	tryPlane := func(through, normal mgl64.Vec3) {
		if share := through.Sub(from).Dot(normal) / way.Dot(normal); share > 0 && share < 1 {
			least = min(least, p.gapTo(from.Add(way.Mul(share))))
		}
	}
	tryPlane(p[0].eye, p.normal())
	for i := range p {
		a, b := p.side(i)
		side := b.eye.Sub(a.eye)
		tryPlane(a.eye, side.Cross(way).Cross(side))
		tryPlane(a.eye, way)
	}
	return least
}

// gapTo returns the distance between two figures' surfaces, or infinity if it is beyond a reach.
func (f *figure) gapTo(g *figure, reach float64) float64 {
	least := infinity
	for _, a := range f.shapes {
		if boxGap(&a.box, &g.box) > min(least, reach) {
			continue
		}
		for _, b := range g.shapes {
			if least > 0 && boxGap(&a.box, &b.box) <= min(least, reach) {
				least = min(least, a.gapFromSides(b.polygon), b.gapFromSides(a.polygon))
			}
		}
	}
	return least
}

func (p polygon) gapFromSides(of polygon) float64 {
	least := infinity
	for i := range of {
		from, to := of.side(i)
		least = min(least, p.gapFrom(from.eye, to.eye))
	}
	return least
}

func (f *figure) gapToPoint(point mgl64.Vec3) float64 {
	least, at := infinity, scene.Box{Min: point, Max: point}
	for _, s := range f.shapes {
		if boxGap(&s.box, &at) < least {
			least = min(least, s.gapTo(point))
		}
	}
	return least
}

// holds judges whether a point is in a closed solid of the figure, by the solid angle of its triangles. Where that is
// no whole number of turns, some are open, and it cannot tell.
func (f *figure) holds(point mgl64.Vec3) verdict {
	if !f.whole || f.holed || boxGap(&f.box, &scene.Box{Min: point, Max: point}) > 0 {
		return no
	}
	turns := 0.0
	for _, s := range f.shapes {
		if t := s.polygon; len(t) == 3 {
			a, b, c := t[0].eye.Sub(point).Normalize(), t[1].eye.Sub(point).Normalize(), t[2].eye.Sub(point).Normalize()
			turns += math.Atan2(a.Dot(b.Cross(c)), 1+a.Dot(b)+b.Dot(c)+c.Dot(a)) / (2 * math.Pi)
		}
	}
	if !within(turns-math.Round(turns), 1e-9) {
		return maybe
	}
	return certainly(math.Round(turns) != 0)
}

// sample judges a condition at the first corner and the middle of each shape, where those are more than a depth from
// another figure's surface. It returns the strongest verdict.
func (f *figure) sample(g *figure, depth float64, condition func(mgl64.Vec3) verdict) verdict {
	found := no
	for _, s := range f.shapes {
		var middle mgl64.Vec3
		for _, c := range s.polygon {
			middle = middle.Add(c.eye.Mul(1 / float64(len(s.polygon))))
		}
		for _, point := range [2]mgl64.Vec3{s.polygon[0].eye, middle} {
			if v := condition(point); v > found && g.gapToPoint(point) > depth {
				found = v
			}
		}
		if found == yes {
			break
		}
	}
	return found
}

// enters judges whether a sample of the figure is more than a depth inside another.
func (f *figure) enters(g *figure, depth float64) verdict { return f.sample(g, depth, g.holds) }

// leaves judges whether a sample of the figure is more than a depth outside another.
func (f *figure) leaves(g *figure, depth float64) verdict {
	return f.sample(g, depth, func(point mgl64.Vec3) verdict { return g.holds(point).not() })
}

// pierces reports whether a side of the figure passes through a triangle of another, and would still do so if it moved
// by a distance in any direction.
func (f *figure) pierces(g *figure, distance float64) bool {
	return slices.ContainsFunc(f.shapes, func(a shape) bool {
		return boxGap(&a.box, &g.box) == 0 && slices.ContainsFunc(g.shapes, func(b shape) bool {
			return len(b.polygon) == 3 && boxGap(&a.box, &b.box) == 0 && a.pierces(b.polygon, distance)
		})
	})
}

func (p polygon) pierces(triangle polygon, distance float64) bool {
	for i := range p {
		from, to := p.side(i)
		h, k := from.eye.Sub(triangle[0].eye).Dot(triangle.normal()), to.eye.Sub(triangle[0].eye).Dot(triangle.normal())
		if min(h, k) < -distance && max(h, k) > distance && triangle.gapFrom(from.eye, to.eye) < distance/4 &&
			(polygon{*from, *to}).gapFromSides(triangle) > distance {
			return true
		}
	}
	return false
}

// partsFrom reports whether the figure would be clear of another if it moved by at most a distance along the normal of
// one of its triangles.
func (f *figure) partsFrom(g *figure, distance float64) bool {
	return slices.ContainsFunc(f.shapes, func(s shape) bool {
		n := s.normal()
		if n == (mgl64.Vec3{}) || boxGap(&s.box, &g.box) > 0 {
			return false
		}
		a, b := f.extent(n), g.extent(n)
		return min(a.hi-b.lo, b.hi-a.lo) <= distance
	})
}

func (f *figure) extent(along mgl64.Vec3) span {
	all := noSpan
	for _, s := range f.shapes {
		for i := range s.polygon {
			all = all.with(exactly(s.polygon[i].eye.Dot(along)))
		}
	}
	return all
}
