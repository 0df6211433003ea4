package reference

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

// holeStep is the length, in pixels, of a visible stretch that the renderer may miss beside or through a face with
// holes.
const holeStep = 0.25

// An occluder is a triangle or an ellipsoid, kept for occlusion tests by geometry and not by pixels.
type occluder struct {
	object       *object
	part         *part
	inner, outer polygon
	bounds       screenRect
	plane        mgl64.Vec4 // which is positive behind it
	size         float64
	sure         bool // it is certainly present, and has no holes
	round        *ellipsoid
}

func (s *search) occluders() []occluder {
	if s.knownOccluders != nil {
		return s.knownOccluders
	}
	s.knownOccluders = []occluder{}
	for p := range s.nearby(true) {
		if p.list.round() {
			e := p.ellipsoid()
			h := occluder{object: p.object, part: p.list.part, bounds: s.boundsOf(e), round: e}
			s.knownOccluders = append(s.knownOccluders, h)
		}
		if p.list.arity < 3 || p.present() == no {
			continue
		}
		at, normal := p.whole[0].eye, p.normal.Normalize()
		normal = normal.Mul(math.Copysign(1, normal.Dot(s.sight(at))))
		s.knownOccluders = append(s.knownOccluders, occluder{
			p.object, p.list.part, slices.Clone(p.inner), slices.Clone(p.outer), p.outer.bounds().grown(s.band),
			normal.Vec4(-normal.Dot(at)), p.object.size(), p.present() == yes && p.cutout() == nil && !s.ranged(), nil,
		})
	}
	return s.knownOccluders
}

// coveredSpan returns the range of the segment from a to b that an occluder covers, as fractions of its length on
// screen.
func (s *search) coveredSpan(h *occluder, of *object, a, b *corner, l leeway) span {
	if h.round != nil {
		return s.spanHiddenBy(h.round, of, a, b, l)
	}
	stretch, outline, spare := span{0, 1}, h.outer, s.band
	keep := func(u, v float64) {
		switch {
		case u < 0 && v < 0:
			stretch = noSpan
		case u < 0:
			stretch.lo = max(stretch.lo, u/(u-v))
		case v < 0:
			stretch.hi = min(stretch.hi, u/(u-v))
		}
	}
	if l == strict {
		outline, spare = h.inner, 1e-11
	}
	if len(outline) < 3 || l == strict && (!h.sure || outline.thickness() < s.band) || of.Overlay && !h.object.Overlay {
		return noSpan
	}
	turn := 0.0
	for i := range outline {
		from, to := outline.side(i)
		turn += cross(from.at.Sub(outline[0].at), to.at.Sub(outline[0].at))
	}
	for i := range outline {
		if from, to := outline.side(i); gap(from.at, to.at) > 1e-9 {
			side := to.at.Sub(from.at).Normalize().Mul(math.Copysign(1, turn))
			keep(cross(side, a.at.Sub(from.at))+spare, cross(side, b.at.Sub(from.at))+spare)
		}
	}
	behind := func(c *corner) float64 {
		w := s.w.Dot(c.eye.Vec4(1))
		margin := w / s.x.Vec3().Len() / 4000
		if l == strict {
			margin = 80*margin + 1e-5*(h.size+of.box.Max.Sub(of.box.Min).Len())
		}
		return (h.plane.Dot(c.eye.Vec4(1)) - margin) / w
	}
	if of.Overlay == h.object.Overlay {
		keep(behind(a), behind(b))
	}
	if l == generous && !h.sure && stretch.lo <= stretch.hi && a != b {
		return stretch.grown(holeStep / gap(a.at, b.at))
	}
	return stretch
}

// hidden reports whether occluders cover all of a segment, or a point, of an object. counts, unless nil, chooses them.
func (s *search) hidden(of *object, a, b *corner, l leeway, counts func(*occluder) bool) bool {
	var stretches []span
	occluders, reach := s.occluders(), emptyRect.with(a.at).with(b.at)
	for i := range occluders {
		both := reach.within(occluders[i].bounds)
		overlap := both.lo[0] <= both.hi[0] && both.lo[1] <= both.hi[1]
		if overlap && (counts == nil || counts(&occluders[i])) {
			if stretch := s.coveredSpan(&occluders[i], of, a, b, l); stretch.lo <= stretch.hi {
				stretches = append(stretches, stretch)
			}
		}
	}
	slices.SortFunc(stretches, func(p, q span) int { return cmp.Compare(p.lo, q.lo) })
	covered := 0.0
	for _, stretch := range stretches {
		if stretch.lo <= covered {
			covered = max(covered, stretch.hi)
		}
	}
	return covered >= 1
}

// dropsHiddenEdges reports whether a visible region drops the hidden edges that own pixels only at their ends.
func (s *search) dropsHiddenEdges() bool {
	return s.Target == scene.TargetEdge || s.Target == scene.TargetAny && (s.ByPrimitive || s.Locate || s.Limit > 0)
}

// survives judges whether a piece that owns some pixels survives the dropping of hidden edges.
func (p *piece) survives(pixels count) verdict {
	const shortest, end, doubt = 2, 0.5, 0.05
	s := p.s
	if p.list.arity != 2 || !s.dropsHiddenEdges() {
		return yes
	}
	own := func(h *occluder) bool { return h.object == p.object && h.part == p.list.part }
	drops := func(l leeway, owned int, counts func(*occluder) bool) bool {
		seen := s.crop(p.clipped(l), s.region.bounds.grown(p.halfWidth()+shortest))
		if len(seen) != 2 {
			return false
		}
		length := gap(seen[0].at, seen[1].at)
		if judged := length + float64(l)*doubt; judged < shortest || float64(owned) >= judged*p.halfWidth() {
			return false
		}
		ahead, from, inset := seen[1].at.Sub(seen[0].at).Mul(1/length), seen[0].at, end+float64(l)*doubt
		advance := func(c *corner) float64 { return c.at.Sub(from).Dot(ahead) }
		seen = s.keep(seen, func(c *corner) float64 { return (advance(c) - inset) * s.w.Dot(c.eye.Vec4(1)) })
		seen = s.keep(seen, func(c *corner) float64 { return (length - inset - advance(c)) * s.w.Dot(c.eye.Vec4(1)) })
		return s.hidden(p.object, &seen[0], &seen[1], l, counts)
	}
	if !drops(generous, pixels.least, nil) {
		return yes
	}
	return decide(false, !drops(strict, pixels.most, own))
}
