package reference

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// An element names a face, edge or the like of one object. Without a list it names the object.
type element struct {
	object *object
	list   *list
	index  int
}

// unit returns what is selected for an element: the element itself with ByPrimitive, and otherwise its object.
func (s *search) unit(e element) element {
	if s.ByPrimitive {
		return e
	}
	return element{object: e.object}
}

// A piece is one primitive of one object, as a search sees it.
type piece struct {
	element
	*primitive
	s        *search
	wanted   bool       // false if it only hides others
	toEye    mgl64.Mat4 // from the part's positions
	mirrored bool

	whole        polygon
	inner, outer polygon    // clipped to the planes: strict, then generous
	normal       mgl64.Vec3 // of a triangle's front, in eye space
	solid        verdict    // whether a triangle has area
}

func (s *search) pieceOf(o *object, l *list, wanted bool) *piece {
	toEye := s.toEye.Mul4(o.Transform).Mul4(mgl64.Translate3D(l.Origin.Elem()))
	mirrored := o.Transform.Mat3().Det() < 0
	return &piece{element: element{object: o, list: l}, s: s, wanted: wanted, toEye: toEye, mirrored: mirrored}
}

// load sets p to a primitive of its list, and reports whether any of it may be left after clipping.
func (p *piece) load(prim *primitive) bool {
	s, l := p.s, p.list
	p.primitive, p.element.index, p.solid = prim, prim.index, yes
	start := s.mark()
	for _, v := range prim.vertices[:l.arity] {
		var uv mgl64.Vec2
		if l.UVs != nil {
			uv = mgl64.Vec2{float64(l.UVs[v][0]), float64(l.UVs[v][1])}
		}
		s.add(p.toEye.Mul4x1(l.position(v).Vec4(1)).Vec3(), uv)
	}
	p.whole = s.corners[start:]
	if l.arity == 3 {
		p.orient()
	}
	p.inner = s.clip(p.whole, p.element, strict)
	p.outer = s.clip(p.whole, p.element, generous)
	return p.solid != no && len(p.outer) > 0 || l.round()
}

func (p *piece) orient() {
	a := p.list.position(p.vertices[0])
	u, v := p.list.position(p.vertices[1]).Sub(a), p.list.position(p.vertices[2]).Sub(a)
	flat := u.Cross(v) == mgl64.Vec3{}
	u, v = p.toEye.Mat3().Mul3x1(u), p.toEye.Mat3().Mul3x1(v)
	p.normal = u.Cross(v)
	p.solid = decide(p.normal.LenSqr() > 1e-12*u.LenSqr()*v.LenSqr(), !flat)
	if p.mirrored {
		p.normal = p.normal.Mul(-1)
	}
}

func (p *piece) clipped(l leeway) polygon {
	if l == strict {
		return p.inner
	}
	return p.outer
}

// facesAway judges whether a triangle is seen from behind. One thinner than the band may be
// seen from either side.
func (p *piece) facesAway() verdict {
	if p.outer.thickness() < 2*p.s.band {
		return maybe
	}
	return certainly(p.normal.Dot(p.s.sight(p.whole[0].eye)) > 0)
}

// present judges whether the piece has area, and survives back-face culling.
func (p *piece) present() verdict {
	culled := p.s.Cull == renderer.CullBack || p.s.Cull == renderer.CullMaterial && p.list.Material.OneSided
	if p.list.arity < 3 || !culled {
		return p.solid
	}
	return min(p.solid, p.facesAway().not())
}

// halfWidth returns half the width of a segment or point, in pixels.
func (p *piece) halfWidth() float64 {
	if p.list.round() {
		return 0
	}
	return max(1, p.list.Material.Width) / 2
}

// drawn returns the shape that the piece is drawn as. A segment so short that the band leaves
// its direction open may be turned.
func (p *piece) drawn(l leeway) polygon {
	bare := p.clipped(l)
	if p.list.arity == 3 || len(bare) == 0 {
		return bare
	}
	turn := 0.0
	if len(bare) == 2 {
		turn = min(p.s.band/gap(bare[0].at, bare[1].at), math.Sqrt2-1)
	}
	return p.s.stroke(bare, p.halfWidth()*(1+float64(l)*turn))
}

// outline returns the shape that Through and Window judge.
func (p *piece) outline(l leeway) polygon {
	if p.halfWidth() > 0.5 {
		return p.drawn(l)
	}
	return p.clipped(l)
}

func (p *piece) cutout() *scene.Cutout {
	if p.list.arity < 3 {
		return nil
	}
	return p.list.Material.Cutout
}

// patches calls do on each texel's share of a polygon that the cutout keeps, or on all of it if
// there is no cutout, until do returns true. It reports whether that happened.
func (p *piece) patches(shape polygon, l leeway, do func(polygon) bool) bool {
	if p.cutout() == nil {
		return len(shape) > 0 && do(shape)
	}
	mark := p.s.mark()
	defer p.s.rewind(mark)
	for middle, texel := range p.texels(shape, l) {
		if !p.cutout().Keeps(middle.Elem()) {
			continue
		}
		patch := shape
		for axis := range 2 {
			patch = p.s.keep(patch, func(c *corner) float64 { return c.uv[axis] - texel.lo[axis] })
			patch = p.s.keep(patch, func(c *corner) float64 { return texel.hi[axis] - c.uv[axis] })
		}
		if len(patch) > 0 && do(patch) {
			return true
		}
		p.s.rewind(mark)
	}
	return false
}

// texels yields the middle and the extent, in UV, of each texel that a polygon may reach.
func (p *piece) texels(shape polygon, l leeway) func(func(mgl64.Vec2, screenRect) bool) {
	const rounding = 1e-3 // of a texel, for UVs in float32
	return func(yield func(mgl64.Vec2, screenRect) bool) {
		width, height := p.cutout().Size()
		toUV := func(t mgl64.Vec2) mgl64.Vec2 { return mgl64.Vec2{t[0] / float64(width), t[1] / float64(height)} }
		used := emptyRect
		for i := range shape {
			used = used.with(mgl64.Vec2{shape[i].uv[0] * float64(width), shape[i].uv[1] * float64(height)})
		}
		for middle := range used.grown(0.5 + rounding).centres {
			texel := around(middle, 0.5+float64(l)*rounding)
			if !yield(toUV(middle), screenRect{toUV(texel.lo), toUV(texel.hi)}) {
				return
			}
		}
	}
}

// kept judges whether the cutout keeps a point that is known only to lie in a polygon.
func (p *piece) kept(shape polygon) verdict {
	if p.cutout() == nil {
		return yes
	}
	all, some := true, false
	for middle := range p.texels(shape, generous) {
		keeps := p.cutout().Keeps(middle.Elem())
		all, some = all && keeps, some || keeps
		if some && !all {
			break
		}
	}
	return decide(all, some)
}

// near returns what lies within the band of the piece's point nearest a place on the screen.
func (p *piece) near(shape polygon, to mgl64.Vec2) polygon {
	at, _ := shape.nearest(to)
	if patch := p.s.crop(shape, around(at, p.s.band)); len(patch) > 0 {
		return patch
	}
	return shape
}

// depths returns the range of depths over a polygon, with half the epsilon on each side.
func (s *search) depths(p polygon) span {
	d := noSpan
	for i := range p {
		d = d.with(exactly(s.depth(p[i].eye[2])))
	}
	return span{d.lo - s.epsilonAt(d.lo)/2, d.hi + s.epsilonAt(d.hi)/2}
}

// distancesInBounds returns the ranges of the piece's least and greatest distance within the
// region's bounding rectangle.
func (p *piece) distancesInBounds() (nearest, farthest span) {
	s, margin := p.s, 2*p.s.band
	if p.list.arity < 3 {
		margin += p.halfWidth() * math.Sqrt2
	}
	outer := s.crop(p.outer, s.region.bounds.grown(margin))
	if len(outer) == 0 {
		outer = p.outer
	}
	if p.list.round() { // it may be seen though its centre is cut away
		outer = p.whole
	}
	all := s.distances(outer)
	nearest, farthest = all, all
	if inner := s.crop(p.inner, s.region.bounds.grown(-s.band)); len(inner) > 0 {
		sure := s.distances(inner)
		nearest.hi, farthest.lo = sure.lo, sure.hi
	}
	return s.widened(nearest), s.widened(farthest)
}
