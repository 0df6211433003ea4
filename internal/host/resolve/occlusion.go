package resolve

import (
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// occluders are the surfaces that may hide a point. They are tested in float64, without rasterising. A test
// changes the cache, so each goroutine needs its own copy.
type occluders struct {
	*Locator
	rules    *Rules
	surfaces []stage.Record // each is the triangles or ellipsoids of one part of an object
	tree     spatial.Tree   // over the surfaces, in eye space
	overlay  bool           // whether any is in the overlay
	recent   [8]Place       // a cache of the triangles that last hid a point, which are tried first
}

// newOccluders collects the surfaces of every part that has a record, even if the record holds only the part's edges.
func newOccluders(l *Locator, rules *Rules, records []stage.Record) *occluders {
	o := &occluders{Locator: l, rules: rules}
	var boxes []spatial.Box
	for i := range records {
		r := &records[i]
		if r.Set.Part.Drawn.IsThin() || i > 0 && records[i-1].Set.Part == r.Set.Part && records[i-1].Ref == r.Ref {
			continue
		}
		bounds := r.Set.Part.Box.Bounds()
		bounds = bounds.Mapped(&r.ToEye)
		s := *r
		s.Set = r.Set.Part.Drawn
		o.surfaces = append(o.surfaces, s)
		o.overlay = o.overlay || r.Overlay
		boxes = append(boxes, bounds.Box(spatial.Vec{}))
	}
	o.tree = spatial.TreeOf(boxes, 1)
	return o
}

// noise returns how far rounding in its file may have moved a record's geometry, along a unit vector in eye space.
func noise(r *stage.Record, along spatial.Vec) float64 {
	const float32Error = 0x1p-21
	box := r.Set.Part.Box.Bounds()
	slope := spatial.RowOf(along.Vec4(0)).After(&r.ToEye)
	x, y, z := max(-box.Min[0], box.Max[0]), max(-box.Min[1], box.Max[1]), max(-box.Min[2], box.Max[2])
	return float32Error * slope.Reach(x, y, z)
}

// pixelSize returns the width of a pixel at a point.
func (l *Locator) pixelSize(p spatial.Vec) float64 { return l.Lens.W.At(p) / l.Lens.X.Normal().Len() }

// A shadow is the volume that one triangle hides from the eye: the space where none of its planes is negative.
type shadow struct {
	// The values of the first three planes are proportional to the triangle's barycentric weights.
	planes [4 + 2 + pick.MaxClipPlanes]spatial.Row
	count  int
	// partial says that a cutout or the range of distances may leave holes in it, or that it is an ellipsoid's.
	partial bool
}

// holds reports whether all of a facet is surely in the shadow.
func (s *shadow) holds(f *spatial.Facet) bool {
	lit := func(weights spatial.Vec) bool { return !keeps(s.planes[:s.count], spatial.Blend(&f.Corners, weights)) }
	return !s.partial && !slices.ContainsFunc(f.Points(), lit)
}

// cast sets s to a triangle's shadow, and reports whether that hides p, a point on owner's geometry.
func (o *occluders) cast(s *shadow, triangle *Place, owner *stage.Record, p spatial.Vec) bool {
	// A line of sight through an edge that two triangles share must meet one.
	const overlap = 1e-10
	c, r := &triangle.Corners, triangle.Record
	var sum spatial.Row
	for i := range c {
		s.planes[i] = o.sightPlane(c[(i+1)%3], c[(i+2)%3])
		sum = sum.Plus(1, s.planes[i])
	}
	area := s.planes[0].At(c[0])
	for i := range c {
		s.planes[i] = s.planes[i].Plus(overlap, sum).Times(1 / area)
		if !(s.planes[i].At(p) >= 0) || area == 0 {
			return false
		}
	}
	away := spatial.Unit(c[1].Sub(c[0]).Cross(c[2].Sub(c[0])))
	back := away.Dot(o.Lens.Sight(c[0])) > 0
	if back != r.Mirrored && o.rules.OneSided(&r.Piece) {
		return false
	}
	if !back {
		away = away.Mul(-1)
	}
	s.count = 3
	if r.Overlay == owner.Overlay {
		// What lies on the triangle, within rounding, is not behind it.
		rounding := noise(r, away) + noise(owner, away) + o.pixelSize(p)/1000
		s.planes[3] = spatial.RowOf(away.Vec4(-away.Dot(c[0]) - rounding))
		s.count++
	}
	for i, plane := range o.Planes {
		if !o.clips(i, triangle) {
			continue
		}
		a, b, d := plane.At(c[0]), plane.At(c[1]), plane.At(c[2])
		s.planes[s.count] = s.planes[0].Times(a).Plus(b, s.planes[1]).Plus(d, s.planes[2])
		s.count++
	}
	for _, plane := range s.planes[3:s.count] {
		if plane.At(p) < 0 {
			return false
		}
	}
	triangle.Weights = spatial.Vec{s.planes[0].At(p), s.planes[1].At(p), s.planes[2].At(p)}
	triangle.Weights = triangle.Weights.Mul(1 / triangle.Weights.Dot(spatial.Vec{1, 1, 1}))
	inRange := o.rules.inRange(c[0]) && o.rules.inRange(c[1]) && o.rules.inRange(c[2])
	s.partial = r.Cutout() != nil || !inRange || min(c[0][2], c[1][2], c[2][2]) < o.rules.Near
	return triangle.Solid() && o.rules.inRange(triangle.Eye())
}

// sightPlane returns the plane that holds the lines of sight to two points.
func (l *Locator) sightPlane(a, b spatial.Vec) spatial.Row {
	normal := l.Lens.Sight(a).Cross(b.Sub(a))
	return spatial.RowOf(normal.Vec4(-normal.Dot(a.Sub(l.Lens.Sight(a)))))
}

// A sightLine is a line of sight, as the intersection of two planes.
type sightLine struct{ u, v spatial.Row }

func sightLineOf(p, direction spatial.Vec) sightLine {
	u, v := spatial.Basis(spatial.Unit(direction))
	return sightLine{spatial.RowOf(u.Vec4(-u.Dot(p))), spatial.RowOf(v.Vec4(-v.Dot(p)))}
}

// misses reports whether the line clearly passes beside a triangle. It is much cheaper than a shadow.
func (l *sightLine) misses(c *[3]spatial.Vec) bool {
	const margin = 1e-6
	x0, x1, x2 := l.u.Of(c[0][0], c[0][1], c[0][2]), l.u.Of(c[1][0], c[1][1], c[1][2]), l.u.Of(c[2][0], c[2][1], c[2][2])
	y0, y1, y2 := l.v.Of(c[0][0], c[0][1], c[0][2]), l.v.Of(c[1][0], c[1][1], c[1][2]), l.v.Of(c[2][0], c[2][1], c[2][2])
	a, b, d := x1*y2-x2*y1, x2*y0-x0*y2, x0*y1-x1*y0
	return math.Abs(a+b+d) < (1-margin)*(math.Abs(a)+math.Abs(b)+math.Abs(d))
}

// remember moves a triangle to the front of the cache, and evicts the entry at index replaced.
func (o *occluders) remember(triangle *Place, replaced int) {
	first := *triangle
	copy(o.recent[1:], o.recent[:replaced])
	o.recent[0] = first
}

// hides reports whether anything hides p, a point on owner's geometry. If so, it sets s to the shadow that p is in.
func (o *occluders) hides(s *shadow, owner *stage.Record, p spatial.Vec) bool {
	direction, from, to := o.Lens.Sight(p), -1.0, 0.0
	if o.Lens.Ortho {
		from = math.Inf(-1)
	}
	if o.overlay && !owner.Overlay {
		to = math.Inf(1)
	}
	sight := sightLineOf(p, direction)
	for i := range o.recent {
		t := &o.recent[i]
		mayHide := t.Record != nil && (t.Record.Overlay || !owner.Overlay)
		if mayHide && !sight.misses(&t.Corners) && o.cast(s, t, owner, p) {
			o.remember(t, i)
			return true
		}
	}
	line, identity := spatial.Line{Origin: p, Direction: direction}, spatial.Identity()
	for leaf := range o.tree.Along(&line, &identity, from, to) {
		f := &o.surfaces[o.tree.Order[leaf.First]]
		if owner.Overlay && !f.Overlay {
			continue
		}
		var triangle Place
		tree, kept := &f.Set.Clusters().Tree, o.rules.Scope.KeptOf(f)
		if f.Borrowed() {
			tree = f.Fetched.Of(f.Set).Tree()
		}
		for cluster := range tree.Along(&line, &f.ToEye, from, to) {
			for i, prim := range tree.Items(cluster) {
				position := cluster.First + uint32(i)
				if f.Borrowed() { // whose own hierarchy keeps the primitives in their order
					position = prim
				}
				triangle.SetPrim(f, prim)
				switch {
				case f.Set.IsEllipsoids():
					if kept.Has(position) && o.hiddenByEllipsoid(&triangle, owner, p) {
						s.partial = true
						return true
					}
				case !sight.misses(&triangle.Corners) && kept.Has(position) && o.cast(s, &triangle, owner, p):
					o.remember(&triangle, len(o.recent)-1)
					return true
				}
			}
		}
	}
	return false
}

// A segment is crossed in steps of coarseStep pixels, and the end of a shadow is found to within fineStep.
const coarseStep, fineStep = 0.25, 1e-4

// firstVisible finds the first visible point on the segment from a to b, as a fraction of the way, and reports whether
// there is one. Both ends must be in view. Points for which exists is false count as hidden.
func (o *occluders) firstVisible(owner *stage.Record, a, b spatial.Vec, exists func(float64) bool) (float64, bool) {
	var share float64
	ax, ay, _ := o.Lens.Pixel(a)
	bx, by, _ := o.Lens.Pixel(b)
	var s shadow
	visible := func(share float64) bool {
		s.partial = true
		return exists(share) && !o.hides(&s, owner, a.Add(b.Sub(a).Mul(share)))
	}
	// The exit from a shadow without holes is computed. Anything else is crossed in small steps, and its end is then
	// found by bisection.
	pixel, hidden := 1/math.Hypot(bx-ax, by-ay), 0.0
	for !visible(share) {
		if !(share < 1) {
			return 0, false
		}
		if s.partial {
			hidden, share = share, min(share+coarseStep*pixel, 1)
			continue
		}
		exit := 1.0
		for _, plane := range s.planes[:s.count] {
			if u, v := plane.At(a), plane.At(b); v < u {
				exit = min(exit, u/(u-v))
			}
		}
		share = min(max(share, exit)+fineStep*pixel, 1)
		hidden = share
	}
	for share-hidden > fineStep*pixel {
		if middle := (hidden + share) / 2; visible(middle) {
			share = middle
		} else {
			hidden = middle
		}
	}
	return share, true
}
