package reference

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// A search is one query under one view.
type search struct {
	renderer.Query
	clipper
	picker *Picker
	band   float64
	region region
	planes [2][]mgl64.Vec4 // near, far and section planes in eye space: strict, then generous

	only, except   *roster // made when first needed
	cuts           map[*object][]*part
	knownOccluders []occluder
}

func (p *Picker) search(v scene.View, q renderer.Query) *search {
	if len(q.Snap) > 0 {
		q.Target, q.Crease = scene.TargetAny, cmp.Or(q.Crease, scene.DefaultCrease)
	}
	l := lensOf(v)
	s := &search{Query: q, clipper: clipper{lens: &l}, picker: p, band: p.band, cuts: map[*object][]*part{}}
	s.region = regionOf(&q, &l, p.band)
	planes := []mgl64.Vec4{l.near, l.far}
	for _, plane := range q.Clip {
		planes = append(planes, l.toEye.Inv().Transpose().Mul4x1(plane))
	}
	for _, plane := range planes {
		s.planes[0] = append(s.planes[0], l.shifted(plane, strict))
		s.planes[1] = append(s.planes[1], l.shifted(plane, generous))
	}
	return s
}

func (s *search) mayPick(o *object) bool {
	return !o.unpickable && o.mask&cmp.Or(s.Mask, math.MaxUint64) != 0
}

// A frustum is a set of planes for culling. What lies wholly behind one of them is skipped.
type frustum []mgl64.Vec4

// mapped appends to out the frustum as it lies in the space that m maps from.
func (f frustum) mapped(out frustum, m mgl64.Mat4) frustum {
	for _, plane := range f {
		out = append(out, m.Transpose().Mul4x1(plane))
	}
	return out
}

func (f frustum) excludes(b *scene.Box) bool {
	for i := range f {
		most := f[i][3]
		for axis := range 3 {
			most += max(f[i][axis]*b.Min[axis], f[i][axis]*b.Max[axis])
		}
		if most < 0 {
			return true
		}
	}
	return false
}

// nearby yields the pieces that may reach the region: those that the query can find and, if
// asked, those that only hide others.
func (s *search) nearby(withOccluders bool) iter.Seq[*piece] {
	return func(yield func(*piece) bool) {
		sides := s.sides(s.region.bounds.grown(3 + s.picker.widest))
		world := frustum(sides[:]).mapped(nil, s.toEye)
		for i := range s.picker.objects {
			if o := &s.picker.objects[i]; !world.excludes(&o.box) && !s.walk(o, sides[:], withOccluders, yield) {
				return
			}
		}
	}
}

// piecesOf yields the pieces of one object that the query can find within a frustum in eye space.
func (s *search) piecesOf(o *object, f frustum) iter.Seq[*piece] {
	return func(yield func(*piece) bool) { s.walk(o, f, false, yield) }
}

// walk yields pieces that are valid until the next, and reports whether to go on.
func (s *search) walk(o *object, f frustum, withOccluders bool, yield func(*piece) bool) bool {
	pickable := s.mayPick(o)
	if !pickable && (!withOccluders || !o.blocks) {
		return true
	}
	for _, part := range s.partsOf(o) {
		if s.SkipTranslucent && part.Material.Translucent {
			continue
		}
		drawn := part.drawnAs()
		var kinds []scene.Kind
		if pickable {
			kinds = found[drawn][s.Target]
		}
		for _, kind := range kinds {
			if !s.walkList(s.pieceOf(o, s.list(part, kind), true), f, yield) {
				return false
			}
		}
		hides := withOccluders && (arity(drawn) == 3 || part.round() || !s.depthBias())
		walked := len(kinds) > 0 && arity(kinds[0]) == arity(drawn)
		if hides && !walked && !s.walkList(s.pieceOf(o, s.list(part, drawn), false), f, yield) {
			return false
		}
	}
	return true
}

func (s *search) walkList(p *piece, f frustum, yield func(*piece) bool) bool {
	var planes [6]mgl64.Vec4
	f = f.mapped(planes[:0], p.toEye)
	run, mark := 0, s.mark()
	for primitives := range slices.Chunk(p.list.primitives, runLength) {
		run++
		if f.excludes(&p.list.boxes[run-1]) {
			continue
		}
		for i := range primitives {
			if box := p.list.box(primitives[i : i+1]); f.excludes(&box) || !s.there(p.object, p.list, &primitives[i]) {
				continue
			}
			more := !p.load(&primitives[i]) || yield(p)
			s.rewind(mark)
			if !more {
				return false
			}
		}
	}
	return true
}
