package reference

import (
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// snapTolerance is how far, in pixels, the point of a snap may be from that of the reference.
const snapTolerance = 0.01

// A snapPoint is a point that a snap may return. Edges and faces are sampled at intervals.
type snapPoint struct {
	element
	eye     mgl64.Vec3 // the position that the snap returns
	trigger corner     // the point that triggers the snap
	offset  float64    // from the cursor to that
	reached verdict    // whether it is a snap point, and within the radius
}

// A segment is a line segment in eye space, with the element that it belongs to.
type segment struct {
	element
	a, b mgl64.Vec3
}

func (k segment) at(share float64) mgl64.Vec3 { return k.a.Add(k.b.Sub(k.a).Mul(share)) }

// snapPointOf returns a snap to eye that the cursor triggers at found. The two differ only for the centre of an arc.
func (s *search) snapPointOf(e element, found, eye mgl64.Vec3, sure verdict) snapPoint {
	c := corner{eye: found, at: s.project(found)}
	offset := gap(c.at, s.region.centre)
	near := decide(offset < s.region.radius-snapTolerance || offset < 1e-7, offset <= s.region.radius+snapTolerance)
	inView := decide(s.viewRect().grown(-snapTolerance).holds(c.at), s.viewRect().grown(snapTolerance).holds(c.at))
	return snapPoint{e, eye, c, offset, min(sure, near, inView, s.inRange(s.widened(exactly(s.distance(found)))))}
}

// eligible judges whether a snap may take a point: it must be reached, not cut away, and not hidden. That tries every
// occluder, so it is asked only of the points that could change a check.
func (s *search) eligible(p snapPoint) verdict {
	if p.reached == no {
		return no
	}
	kept := judge(func(l leeway) bool { return len(s.clipStretch(polygon{p.trigger}, p.element, l)) > 0 })
	shows := judge(func(l leeway) bool { return !s.hidden(p.object, &p.trigger, &p.trigger, -l, nil) })
	return min(p.reached, kept, shows)
}

// anyEligible judges whether a snap may take any point of a kind.
func (a *Answer) anyEligible(kind renderer.Snap) verdict {
	v := no
	for _, p := range a.snapPoints[kind] {
		if p.reached > v {
			v = max(v, a.eligible(p))
		}
	}
	return v
}

func (a *Answer) addSnapPoint(kind renderer.Snap, e element, found, eye mgl64.Vec3, sure verdict) {
	if !slices.Contains(a.Snap, kind) {
		return
	}
	if p := a.snapPointOf(e, found, eye, sure); p.reached != no {
		a.snapPoints[kind] = append(a.snapPoints[kind], p)
	}
}

// sample calls do with the point of a polygon's outline that is nearest the cursor, and with others along it.
func (s *search) sample(p polygon, do func(mgl64.Vec3)) {
	const samples = 12
	p = slices.Clone(s.crop(p, s.region.bounds))
	for i := range p {
		from, to := p.side(i)
		for n := -1; n <= samples; n++ {
			share := float64(n) / samples
			if n < 0 {
				share = along(s.region.centre, from.at, to.at)
			}
			u, v := share*s.w.Dot(from.eye.Vec4(1)), (1-share)*s.w.Dot(to.eye.Vec4(1))
			do(from.eye.Add(to.eye.Sub(from.eye).Mul(u / (u + v))))
		}
	}
}

// findSnapPoints tries every element of the scene.
func (a *Answer) findSnapPoints() {
	a.snapPoints = map[renderer.Snap][]snapPoint{}
	a.occluders()
	var segments []segment
	from := a.toEye.Mul4x1(a.From.Vec4(1)).Vec3()
	for p := range a.nearby(false) {
		switch at := p.whole[0].eye; p.list.arity {
		case 1:
			if p.list.round() {
				a.snapToRound(p)
			} else {
				a.addSnapPoint(renderer.SnapCorner, p.element, at, at, yes)
			}
		case 2:
			k := segment{p.element, at, p.whole[1].eye}
			if slices.Contains(a.Snap, renderer.SnapIntersection) {
				segments = append(segments, k)
			}
			a.snapToSegment(k, p.outer, from)
		default:
			a.snapToFace(p, from)
		}
	}
	for i, k := range segments {
		for _, other := range segments[:i] {
			a.snapToCrossing(k, other)
		}
	}
	for i := range a.picker.objects {
		a.snapToChains(&a.picker.objects[i])
	}
}

func (a *Answer) snapToSegment(k segment, left polygon, from mgl64.Vec3) {
	a.sample(left, func(at mgl64.Vec3) { a.addSnapPoint(renderer.SnapEdge, k.element, at, at, yes) })
	if k.list.crease == 0 {
		a.addSnapPoint(renderer.SnapMidpoint, k.element, k.at(0.5), k.at(0.5), yes)
	}
	share := from.Sub(k.a).Dot(k.b.Sub(k.a)) / k.b.Sub(k.a).LenSqr()
	between := decide(share > 0 && share < 1, math.Abs(share-0.5) < 0.501)
	a.addSnapPoint(renderer.SnapPerpendicular, k.element, k.at(share), k.at(share), between)
}

func (a *Answer) snapToFace(p *piece, from mgl64.Vec3) {
	sure, normal := p.present(), p.normal.Normalize()
	if p.cutout() != nil {
		sure = min(sure, maybe)
	}
	a.sample(p.outer, func(at mgl64.Vec3) { a.addSnapPoint(renderer.SnapFace, p.element, at, at, sure) })
	if cursor := a.region.centre; p.outer.signedDistance(cursor) < 0 {
		at := a.unproject(cursor, a.depth(a.depthOn(p.whole[0].eye, normal, cursor)))
		a.addSnapPoint(renderer.SnapFace, p.element, at, at, sure)
	}
	foot := from.Add(normal.Mul(normal.Dot(p.whole[0].eye.Sub(from))))
	onFace := decide(p.whole.gapTo(foot) < 1e-12, p.whole.gapTo(foot) < 1e-6)
	a.addSnapPoint(renderer.SnapPerpendicular, p.element, foot, foot, min(sure, onFace))
}

// snapToRound adds the centre of a ball or a splat, and its point under the cursor.
func (a *Answer) snapToRound(p *piece) {
	e := p.ellipsoid()
	a.addSnapPoint(renderer.SnapCorner, p.element, e.centre, e.centre, certainly(!e.clear))
	if at, ok := a.seen(e, a.region.centre, strict); ok {
		covers, _ := a.covering(e, a.region.centre)
		a.addSnapPoint(renderer.SnapFace, p.element, at, at, covers)
	}
}

func (a *Answer) snapToCrossing(k, other segment) {
	u, v := k.b.Sub(k.a), other.b.Sub(other.a)
	normal := u.Cross(v)
	share := other.a.Sub(k.a).Cross(v).Dot(normal) / normal.LenSqr()
	at := k.at(share)
	miss := polygon{{eye: other.a}, {eye: other.b}}.gapTo(at) + polygon{{eye: k.a}, {eye: k.b}}.gapTo(at)
	inside := share > 0.01 && share < 0.99 && normal.Len() > 0.01*u.Len()*v.Len()
	if size := k.object.size() + other.object.size(); miss < 1e-5*size {
		alike := k.object.Overlay == other.object.Overlay && k.object.Unclipped == other.object.Unclipped
		a.addSnapPoint(renderer.SnapIntersection, k.element, at, at, decide(inside && alike && miss < 1e-9*size, true))
		a.addSnapPoint(renderer.SnapIntersection, other.element, at, at, maybe)
	}
}

// snapToChains adds the midpoints and centres of an object's feature edges, which it measures in mesh space.
func (a *Answer) snapToChains(o *object) {
	for _, part := range a.partsOf(o) {
		if a.creaseOf(part, scene.KindEdge) == 0 || !a.mayPick(o) || a.SkipTranslucent && part.Material.Translucent {
			continue
		}
		l := a.list(part, scene.KindEdge)
		p := a.pieceOf(o, l, true)
		toEye := func(v mgl64.Vec3) mgl64.Vec3 { return p.toEye.Mul4x1(v.Vec4(1)).Vec3() }
		for rest := l.primitives; len(rest) > 0; rest = rest[len(l.withIndex(rest[0].index)):] {
			index := rest[0].index
			if !a.there(o, l, &rest[0]) {
				continue
			}
			e, points := element{o, l, index}, []mgl64.Vec3{l.position(l.withIndex(index)[0].vertices[0])}
			for _, prim := range l.withIndex(index) {
				points = append(points, l.position(prim.vertices[1]))
			}
			if points[0] != points[len(points)-1] {
				a.addSnapPoint(renderer.SnapMidpoint, e, toEye(halfway(points)), toEye(halfway(points)), yes)
			}
			centre, round := circleThrough(points)
			if round == no {
				continue
			}
			inside := decide(points[0] == points[len(points)-1], true) // an open arc's centre may be outside the part's box
			a.addSnapPoint(renderer.SnapCentre, e, toEye(centre), toEye(centre), min(round, inside))
			for i, to := range points[1:] {
				for _, l := range []leeway{strict, generous} {
					start, end := toEye(points[i]), toEye(to)
					rim := a.clip(polygon{{eye: start, at: a.project(start)}, {eye: end, at: a.project(end)}}, e, l)
					a.sample(rim, func(at mgl64.Vec3) { a.addSnapPoint(renderer.SnapCentre, e, at, toEye(centre), round) })
				}
			}
		}
	}
}

func halfway(points []mgl64.Vec3) mgl64.Vec3 {
	lengths := []float64{0}
	for i, p := range points[1:] {
		lengths = append(lengths, lengths[i]+p.Sub(points[i]).Len())
	}
	half := lengths[len(points)-1] / 2
	i, _ := slices.BinarySearch(lengths[1:], half)
	return segment{a: points[i], b: points[i+1]}.at((half - lengths[i]) / (lengths[i+1] - lengths[i]))
}

// circleThrough returns the centre of the circle through three of some points, and judges whether all are on it.
func circleThrough(points []mgl64.Vec3) (mgl64.Vec3, verdict) {
	if len(points) < 4 {
		return mgl64.Vec3{}, no
	}
	u, v := points[len(points)/3].Sub(points[0]), points[2*len(points)/3].Sub(points[0])
	normal := u.Cross(v)
	centre := points[0].Add(v.Mul(u.LenSqr()).Sub(u.Mul(v.LenSqr())).Cross(normal).Mul(0.5 / normal.LenSqr()))
	radius, stray := centre.Sub(points[0]).Len(), 0.0
	for _, p := range points {
		stray = max(stray, math.Abs(p.Sub(centre).Len()-radius), math.Abs(p.Sub(centre).Dot(normal.Normalize())))
	}
	return centre, decide(stray < 1e-5*radius && radius < 3*u.Len(), stray < 1e-2*radius)
}

// checkSnap checks that the hit is a snap point, and that no other should have won.
func (a *Answer) checkSnap(hits []renderer.Hit) error {
	var h renderer.Hit
	if len(hits) > 0 {
		h = hits[0]
	}
	for _, kind := range a.Snap {
		offset := infinity
		if kind == h.Snap {
			var err error
			offset, err = a.matchSnapPoint(&h)
			if err != nil {
				return fmt.Errorf("%v on %v: %w", kind, h.Item(), err)
			}
		}
		for _, other := range a.snapPoints[kind] {
			if other.offset < offset-snapTolerance && a.eligible(other) == yes {
				return fmt.Errorf("the %v of %v, %.4g pixels off, beats the %v of %v",
					kind, other.element, other.offset, h.Snap, h.Item())
			}
		}
		if kind == h.Snap {
			return nil
		}
	}
	if len(hits) > 0 {
		return fmt.Errorf("%v was not asked for", h.Snap)
	}
	return nil
}

// matchSnapPoint returns the least offset at which the cursor can have triggered a hit.
func (a *Answer) matchSnapPoint(h *renderer.Hit) (offset float64, err error) {
	e, err := a.identify(h)
	if err != nil {
		return 0, err
	}
	eye, snapPoints := a.eyeOf(h), a.snapPoints[h.Snap]
	if h.Snap == renderer.SnapEdge || h.Snap == renderer.SnapFace {
		snapPoints = []snapPoint{a.snapPointOf(e, eye, eye, yes)}
	}
	offset = infinity
	if h.Snap != renderer.SnapCentre {
		_, err = a.locate(e, h)
	}
	for _, own := range snapPoints {
		if own.element == e && own.eye.Sub(eye).Len() <= 1e-4*e.object.size()+1e-7 && a.eligible(own) != no {
			offset = min(offset, own.offset)
		}
	}
	if err == nil && offset == infinity {
		err = fmt.Errorf("%v is no such point, or is hidden or out of reach", h.Position)
	}
	return offset, err
}
