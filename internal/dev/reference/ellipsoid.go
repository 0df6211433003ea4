package reference

import (
	"cmp"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// rimBand is the band of a ball or a splat, in pixels. It is narrow on every device, as no corner is snapped.
const rimBand = 1.0 / 256

// round reports whether the part is balls or splats.
func (p *part) round() bool { return p.Shape == scene.Balls || p.Shape == scene.Splats }

// order is the arity of a line or a point, and 3 for a surface.
func (l *list) order() int {
	if l.round() {
		return 3
	}
	return l.arity
}

func oneOf[T any](list []T, vertex uint32) T { return list[int(vertex)%len(list)] }

// axesOf returns the half axes of a vertex's ellipsoid as columns. They are zero for a splat that is nowhere opaque
// enough. A flat one is given a little thickness, so that its matrix has an inverse.
func (p *part) axesOf(vertex uint32) mgl64.Mat3 {
	var scale mgl64.Vec3
	for i := range scale {
		if p.Radii != nil {
			scale[i] = float64(oneOf(p.Radii, vertex))
		} else {
			scale[i] = float64(oneOf(p.Scales, vertex)[i])
		}
	}
	if p.Shape == scene.Splats {
		opacity := 1.0
		if p.Opacities != nil {
			opacity = float64(oneOf(p.Opacities, vertex))
		}
		// opacity * exp(-deviations² / 2) is the cutoff.
		squared := -2 * math.Log(cmp.Or(p.Material.AlphaCutoff, 0.15)/opacity)
		scale = scale.Mul(math.Sqrt(mgl64.Clamp(squared, 0, 9)))
	}
	least := 1e-7 * scale.Len()
	axes := mgl64.Diag3(mgl64.Vec3{max(scale[0], least), max(scale[1], least), max(scale[2], least)})
	if p.Rotations == nil {
		return axes
	}
	q := oneOf(p.Rotations, vertex)
	turn := mgl64.Quat{W: float64(q.W), V: mgl64.Vec3{float64(q.V[0]), float64(q.V[1]), float64(q.V[2])}}
	return turn.Scale(1 / turn.Len()).Mat4().Mat3().Mul3(axes)
}

// An ellipsoid is a ball or a splat in eye space.
type ellipsoid struct {
	element
	centre      mgl64.Vec3
	axes        mgl64.Mat3
	toBall      mgl64.Mat3
	clear, ball bool
}

func (p *piece) ellipsoid() *ellipsoid {
	axes := p.toEye.Mat3().Mul3(p.list.axesOf(p.vertices[0]))
	e := &ellipsoid{element: p.element, centre: p.whole[0].eye, axes: axes, ball: p.list.Shape == scene.Balls}
	a, b, c := axes.Cols()
	e.clear = axes.Det() == 0
	e.toBall = mgl64.Mat3FromRows(b.Cross(c), c.Cross(a), a.Cross(b)).Mul(1 / axes.Det())
	return e
}

// gapTo returns the distance from the centre to a line, by the ellipsoid's own measure.
func (e *ellipsoid) gapTo(origin, direction mgl64.Vec3) float64 {
	o, d := e.toBall.Mul3x1(origin.Sub(e.centre)), e.toBall.Mul3x1(direction)
	return o.Cross(d).Len() / d.Len()
}

// chord returns where a line comes nearest the centre, by the ellipsoid's own measure, and how far it is inside to
// either side of that. The second is NaN if it misses.
func (e *ellipsoid) chord(origin, direction mgl64.Vec3) (middle, half float64) {
	o, d := e.toBall.Mul3x1(origin.Sub(e.centre)), e.toBall.Mul3x1(direction)
	middle = -o.Dot(d) / d.LenSqr()
	return middle, math.Sqrt(1-math.Pow(e.gapTo(origin, direction), 2)) / d.Len()
}

// hits returns the points at which a line may hit the ellipsoid, in its order.
func (e *ellipsoid) hits(origin, direction mgl64.Vec3) []mgl64.Vec3 {
	at := func(t float64) mgl64.Vec3 { return origin.Add(direction.Mul(t)) }
	switch middle, half := e.chord(origin, direction); {
	case e.clear || math.IsNaN(half):
		return nil
	case e.ball:
		return []mgl64.Vec3{at(middle - half), at(middle + half)}
	default:
		return []mgl64.Vec3{at(middle)}
	}
}

// sightThrough returns the line of sight through a place on the screen.
func (l *lens) sightThrough(at mgl64.Vec2) (origin, direction mgl64.Vec3) {
	origin = l.unproject(at, 0)
	return origin, l.unproject(at, 1).Sub(origin)
}

// leaves reports whether the planes leave a point of an element.
func (s *search) leaves(e element, eye mgl64.Vec3, l leeway) bool {
	for _, plane := range s.planesOf(e, l) {
		if plane.Dot(eye.Vec4(1)) < 0 {
			return false
		}
	}
	return true
}

// seen returns the first hit of a line of sight that the planes and the range of distances leave.
func (s *search) seen(e *ellipsoid, at mgl64.Vec2, l leeway) (eye mgl64.Vec3, ok bool) {
	for _, eye := range e.hits(s.sightThrough(at)) {
		inRange := s.inRange(s.widened(exactly(s.distance(eye))))
		if s.leaves(e.element, eye, l) && inRange >= decide(l == strict, true) {
			return eye, true
		}
	}
	return eye, false
}

// covering judges whether an ellipsoid is seen at a place on the screen, and returns where the hit may then be.
func (s *search) covering(e *ellipsoid, at mgl64.Vec2) (covers verdict, places polygon) {
	const samples = 5 // the place itself, and four round it
	if e.clear || e.gapTo(s.sightThrough(at)) > 2 {
		return no, nil
	}
	for i := range samples {
		dy, dx := math.Sincos(2 * math.Pi * float64(i) / (samples - 1))
		sample := at.Add(mgl64.Vec2{dx, dy}.Mul(rimBand * float64(min(i, 1))))
		for _, l := range []leeway{strict, generous} {
			if eye, ok := s.seen(e, sample, l); ok {
				places = append(places, corner{eye: eye})
			}
		}
	}
	covers = decide(len(places) == 2*samples, len(places) > 0)
	if covers == maybe { // the hit may be on the rim, or on the far side
		origin, direction := s.sightThrough(at)
		middle, _ := e.chord(origin, direction)
		for _, eye := range append(e.hits(origin, direction), origin.Add(direction.Mul(middle))) {
			if s.w.Dot(eye.Vec4(1)) > 0 {
				places = append(places, corner{eye: eye})
			}
		}
	}
	return covers, places
}

// boundsOf returns a rectangle on the screen that holds an ellipsoid.
func (s *search) boundsOf(e *ellipsoid) screenRect {
	bounds := emptyRect
	for i := range 8 {
		eye := e.centre.Add(e.axes.Mul3x1(mgl64.Vec3{float64(i&1*2 - 1), float64(i&2 - 1), float64(i&4/2 - 1)}))
		if s.w.Dot(eye.Vec4(1)) <= 0 {
			return s.viewRect().grown(1)
		}
		bounds = bounds.with(s.project(eye))
	}
	return bounds.grown(2 * rimBand)
}

// drawRound adds the fragments of a ball or a splat. Its biased depth has no slope.
func (p *piece) drawRound(pic picture) {
	s, e := p.s, p.ellipsoid()
	for centre := range s.boundsOf(e).within(s.region.bounds).centres {
		covers, places := s.covering(e, centre)
		if covers == no {
			continue
		}
		f := fragment{element: p.element, primitive: p.primitive, wanted: p.wanted, covers: covers, depth: s.depths(places)}
		f.biasedDepth.lo = f.depth.lo + s.epsilonAt(f.depth.lo) + s.leastEpsilonAt(f.depth.lo)
		f.biasedDepth.hi = f.depth.hi + s.epsilonAt(f.depth.hi)
		pic[centre] = append(pic[centre], f)
	}
}

// pickRoundThrough adds a ball or a splat that the cursor's line of sight meets, and judges whether it does.
func (a *Answer) pickRoundThrough(p *piece) verdict {
	covers, places := a.covering(p.ellipsoid(), a.region.centre)
	if covers == no {
		return no
	}
	c := candidate{element: p.element, primitive: p.primitive, pixel: a.region.centre, depth: noSpan, counts: covers}
	for _, place := range places {
		c.depth = c.depth.with(a.widened(exactly(a.distance(place.eye))))
	}
	e := a.expect(a.unit(p.element), covers)
	e.candidates = append(e.candidates, c)
	return covers
}

// meet returns how far along the ray it first hits a ball or a splat.
func (a *WorldAnswer) meet(p *piece) (distance float64, ok bool) {
	for _, at := range p.ellipsoid().hits(mgl64.Vec3{}, a.direction) {
		if distance := at.Dot(a.direction); distance >= a.MinDistance && a.leaves(p.element, at, strict) {
			return distance, true
		}
	}
	return 0, false
}

// hiddenBy reports whether a ball or a splat lies wholly in front of a point of an object, and is seen there.
func (s *search) hiddenBy(e *ellipsoid, of *object, c *corner, l leeway) bool {
	if covers, _ := s.covering(e, c.at); covers < decide(l == strict, true) || of.Overlay && !e.object.Overlay {
		return false
	}
	middle, half := e.chord(c.eye, s.sight(c.eye).Normalize())
	if math.IsNaN(half) {
		half = 0
	}
	margin := s.w.Dot(c.eye.Vec4(1)) / s.x.Vec3().Len() / 4000
	if l == strict {
		margin = 80*margin + 1e-5*(e.object.size()+of.size())
	}
	return middle+half < -margin || e.object.Overlay && !of.Overlay
}

// spanHiddenBy is coveredSpan for a ball or a splat. It is sure only of single points.
func (s *search) spanHiddenBy(e *ellipsoid, of *object, a, b *corner, l leeway) span {
	switch {
	case a != b && l == generous:
		return span{0, 1}
	case a == b && s.hiddenBy(e, of, a, l):
		return span{0, 1}
	}
	return noSpan
}

// checkOnRound checks a hit that has a normal: it must be where its own line hits the ball or the splat.
func (p *piece) checkOnRound(h *renderer.Hit) error {
	s, e, eye := p.s, p.ellipsoid(), p.s.eyeOf(h)
	direction := s.sight(eye).Normalize()
	if s.is(renderer.ShapeRay) {
		direction = s.Region.Direction.Normalize()
	}
	middle, half := e.chord(eye, direction)
	normal := e.toBall.Mul3x1(direction).Mul(-1)
	if e.ball {
		normal = e.toBall.Mul3x1(eye.Sub(e.centre))
	}
	normal = s.toEye.Mat3().Transpose().Mul3x1(e.toBall.Transpose().Mul3x1(normal)).Normalize()
	if math.IsNaN(half) || !e.ball { // the device may give it a pixel that it just misses
		half = 0
	}
	centre := s.toEye.Mul4x1(h.Corners[1].Vec4(1)).Vec3()
	doubt := 1e-4 * (e.axes.Col(0).Len() + e.axes.Col(1).Len()) // a chord's ends move quickly at the rim
	switch {
	case !within(math.Abs(middle)-half, doubt+tolerance(h, p.whole)):
		return fmt.Errorf("the position %v is %g from the middle of a chord of twice %g", h.Position, middle, half)
	case h.Kind == scene.KindObject:
	case !within(centre.Sub(e.centre).Len(), tolerance(h, p.whole)) || h.Barycentric != mgl64.Vec3{1}:
		return fmt.Errorf("the corner %v is not the centre, or the weights %v are not its own", h.Corners[1], h.Barycentric)
	case !within(h.Normal.Sub(normal).Len(), 1e-2) || h.Back && !e.ball:
		return fmt.Errorf("the normal is %v with Back %t, not %v", h.Normal, h.Back, normal)
	}
	return nil
}

// checkRoundPoint is checkPoint for a hit on a ball or a splat that won a pixel.
func (p *piece) checkRoundPoint(h *renderer.Hit, c *candidate) error {
	eye := p.s.eyeOf(h)
	if at := p.s.project(eye); !within(gap(at, c.pixel), 1e-4) || !c.depth.holds(p.s.depth(eye[2])) {
		return fmt.Errorf("%v is seen at %v, and not at %v with a depth of %g", eye, at, c.pixel, c.depth)
	}
	return nil
}
