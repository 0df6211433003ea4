package reference

import (
	"errors"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// rounding is the relative error allowed in what the host works out in float64.
const rounding = 1e-9

// within reports whether an error is within a tolerance. It is false for NaN.
func within(err, tolerance float64) bool { return math.Abs(err) <= tolerance }

func (s *search) eyeOf(h *renderer.Hit) mgl64.Vec3 { return s.toEye.Mul4x1(h.Position.Vec4(1)).Vec3() }

// tolerance returns how far from its true place a hit on a polygon may be.
func tolerance(h *renderer.Hit, p polygon) float64 {
	size := h.Position.Len() / 1e4 // a few bits of the world's coordinates
	for i := range p {
		size = max(size, p[i].eye.Len())
	}
	return rounding * size
}

// locate finds the primitive that a hit names, and checks that the hit describes a point of it.
// Several may have its vertices, if those share numbers.
func (s *search) locate(e element, h *renderer.Hit) (*piece, error) {
	if !h.Located {
		return nil, errors.New("it is not located")
	}
	err := fmt.Errorf("it has no primitive with the vertices %v", h.Vertices)
	p, primitives := s.pieceOf(e.object, e.list, true), e.list.withIndex(e.index)
	for i := range primitives {
		named, swapped := e.list.numbers(&primitives[i])
		if named != h.Vertices || !p.load(&primitives[i]) {
			continue
		}
		weights := h.Barycentric
		if swapped {
			weights[0], weights[1] = weights[1], weights[0]
		}
		placed := p.checkPosition(h, weights)
		if e.list.cut != nil {
			placed = p.checkOnCut(h)
		}
		placed = errors.Join(placed, p.checkNormal(h))
		if e.list.round() && h.Normal != (mgl64.Vec3{}) {
			placed = p.checkOnRound(h)
		}
		err = errors.Join(placed, s.checkDistance(h, p.whole))
		if err == nil {
			break
		}
	}
	return p, err
}

// numbers returns the vertices that a hit reports, and whether an edge's ends changed places.
func (l *list) numbers(prim *primitive) (named [3]int, swapped bool) {
	named = [3]int{-1, -1, -1}
	for i := 0; i < l.arity && l.cut == nil; i++ {
		named[i] = l.vertexNumber(prim.vertices[i])
	}
	if l.kind == scene.KindEdge && named[0] > named[1] {
		return [3]int{named[1], named[0], -1}, true
	}
	return named, false
}

func (p *piece) checkPosition(h *renderer.Hit, weights mgl64.Vec3) error {
	var mixed corner
	total := 0.0
	for i, weight := range weights {
		if weight < -rounding || i >= len(p.whole) && weight != 0 {
			return fmt.Errorf("the weights %v leave the primitive", h.Barycentric)
		}
		c := &p.whole[min(i, len(p.whole)-1)]
		mixed.eye, mixed.uv, total = mixed.eye.Add(c.eye.Mul(weight)), mixed.uv.Add(c.uv.Mul(weight)), total+weight
	}
	hasUV := p.list.UVs != nil
	if p.list.CornerUVs != nil {
		mixed.uv, hasUV = p.cornerUV(weights)
	}
	switch miss := mixed.eye.Sub(p.s.eyeOf(h)).Len(); {
	case !within(total-1, rounding) || !within(miss, tolerance(h, p.whole)):
		return fmt.Errorf("the position %v is %g from where the weights %v put it", h.Position, miss, h.Barycentric)
	case h.HasUV != hasUV || !within(gap(h.UV, mixed.uv), 1e-6):
		return fmt.Errorf("the UV is %v (%t), not %v", h.UV, h.HasUV, mixed.uv)
	}
	return nil
}

// play returns how far the renderer, which keeps a cut in float32, may have the piece from its true place.
func (p *piece) play() float64 { return 2 * p.list.noise * longestAxis(p.object.Transform) }

// checkOnCut is checkPosition for a piece of a cut. No rule says how a cap is divided into triangles, so the weights
// are those of the hit's own corners.
func (p *piece) checkOnCut(h *renderer.Hit) error {
	var mixed mgl64.Vec3
	miss := p.whole.gapTo(p.s.eyeOf(h))
	for i, corner := range h.Corners[:p.list.arity] {
		mixed = mixed.Add(corner.Mul(h.Barycentric[i]))
		if p.list.arity < 3 {
			miss = max(miss, p.whole.gapTo(p.s.toEye.Mul4x1(corner.Vec4(1)).Vec3()))
		}
	}
	miss = max(miss, mixed.Sub(h.Position).Len())
	if !within(miss, p.play()+tolerance(h, p.whole)) || h.HasUV {
		return fmt.Errorf("the position %v, between %v, is %g off the cut, or has a UV", h.Position, h.Corners, miss)
	}
	return nil
}

func (p *piece) checkNormal(h *renderer.Hit) error {
	var want mgl64.Vec3
	back := no
	if p.list.arity == 3 {
		if p.solid != yes {
			return nil
		}
		want, back = p.s.toEye.Mat3().Transpose().Mul3x1(p.normal).Normalize(), p.facesAway()
		if p.list.kind == scene.KindCap {
			want = p.s.Clip[p.primitive.index].Vec3().Normalize().Mul(-1)
		}
		if p.list.Normals != nil {
			n := p.list.Normals[p.primitive.element]
			toWorld := p.object.Transform.Mat3().Inv().Transpose()
			want = toWorld.Mul3x1(mgl64.Vec3{float64(n[0]), float64(n[1]), float64(n[2])}).Normalize()
			back = certainly(p.s.toEye.Mat3().Mul3x1(want).Dot(p.s.sight(p.s.eyeOf(h))) > 0)
		}
	}
	if !within(h.Normal.Sub(want).Len(), 1e-6) || back == certainly(!h.Back) {
		return fmt.Errorf("the normal is %v with Back %t, not %v with %t", h.Normal, h.Back, want, back == yes)
	}
	return nil
}

func (s *search) checkDistance(h *renderer.Hit, on polygon) error {
	if want := s.distance(s.eyeOf(h)); !within(h.Distance-want, tolerance(h, on)) {
		return fmt.Errorf("the distance is %.12g, not %.12g", h.Distance, want)
	}
	return nil
}

// checkOnObject checks that a hit's position is on one of an object's elements of the target.
func (s *search) checkOnObject(o *object, h *renderer.Hit) error {
	eye := s.eyeOf(h)
	reach := 1e-5 * (eye.Len() + o.box.Max.Sub(o.box.Min).Len())
	var cube frustum
	for axis := range 3 {
		var plane mgl64.Vec4
		plane[axis], plane[3] = 1, -eye[axis]
		cube = append(cube, plane.Add(mgl64.Vec4{3: reach}), plane.Mul(-1).Add(mgl64.Vec4{3: reach}))
	}
	for p := range s.piecesOf(o, cube) {
		if p.whole.gapTo(eye) <= p.play()+tolerance(h, p.whole) || p.list.round() && p.checkOnRound(h) == nil {
			return s.checkDistance(h, p.whole)
		}
	}
	return fmt.Errorf("the position %v is not on it", h.Position)
}

// checkPoint checks that a hit of At is at the point of the piece that the candidate calls for.
func (p *piece) checkPoint(h *renderer.Hit, c *candidate) error {
	s := p.s
	at := s.project(s.eyeOf(h))
	if want := gap(at, s.region.centre) / s.Scale; !within(h.Offset-want, 1e-4) {
		return fmt.Errorf("the offset is %g, not %g", h.Offset, want)
	}
	if s.Through {
		if off := gap(at, c.pixel); !c.offset.grown(1e-4).holds(off) {
			return fmt.Errorf("the position is %g pixels off, but the nearest point is %g", off, c.offset)
		}
		return nil
	}
	if p.list.round() {
		return p.checkRoundPoint(h, c)
	}
	if snapped, doubt := p.nearestPoint(s.region.centre); p.list.arity == 2 && gap(at, snapped) <= doubt &&
		gap(at, c.pixel) <= p.halfWidth()*math.Sqrt2+2*s.band {
		return nil
	}
	if want, doubt := p.nearestPoint(c.pixel); !within(gap(at, want), doubt) {
		return fmt.Errorf("the position is seen at %v, not at %v", at, want)
	}
	return nil
}

// nearestPoint returns the piece's point nearest a place on the screen, and how far the band may move it.
func (p *piece) nearestPoint(to mgl64.Vec2) (at mgl64.Vec2, doubt float64) {
	at, _ = p.outer.nearest(to)
	if len(p.inner) == 0 {
		return at, infinity
	}
	sure, off := p.inner.nearest(to)
	if off < 0 && p.list.kind != scene.KindCap { // the sides of a cap's triangles may be anywhere
		return at, 1e-4
	}
	return at, p.s.band + gap(at, sure)
}
