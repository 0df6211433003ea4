package section

import (
	"cmp"
	"slices"

	"github.com/vkpick/vkpick/internal/model/feature"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A segment runs between two points in the plane of a slice.
type segment struct{ from, to spatial.Point }

// A Slice collects the segments in which one plane crosses a set of triangles.
type Slice struct {
	plane         spatial.Row
	origin, x, y  spatial.Vec // x cross y points at what is removed
	tolerance     float64
	closed, loose []segment // from closed solids, all directed alike; and from other triangles
}

// NewSlice returns an empty slice of a plane, with its origin at the plane's point closest to near. Points
// within tolerance of each other will be merged.
func NewSlice(plane spatial.Row, near spatial.Vec, tolerance float64) *Slice {
	normal := plane.Normal()
	s := &Slice{plane: plane, origin: near.Sub(normal.Mul(plane.At(near) / normal.LenSqr())), tolerance: tolerance}
	// The axes are askew to the model's, so that the sweep seldom meets two points at once.
	const cos, sin = 0.8910065241883679, 0.4539904997395468
	x, y := spatial.Basis(spatial.Unit(normal).Mul(-1))
	s.x, s.y = x.Mul(cos).Add(y.Mul(sin)), y.Mul(cos).Sub(x.Mul(sin))
	return s
}

// Add adds a triangle that the plane crosses, given the heights of its corners over the plane. Solid is the triangle's
// value from [Solids].
func (s *Slice) Add(corners *[3]spatial.Vec, heights spatial.Vec, solid int32) {
	var cut segment
	for i := range corners {
		kept, removed, end := i, (i+1)%3, &cut.from
		if heights[kept] < 0 { // both triangles of an edge must find the very same point
			kept, removed, end = removed, kept, &cut.to
		}
		if u, v := heights[kept], heights[removed]; u >= 0 && v < 0 {
			a, b := corners[kept], corners[removed]
			p := a.Sub(s.origin).Add(b.Sub(a).Mul(u / (u - v)))
			*end = spatial.Point{X: p.Dot(s.x), Y: p.Dot(s.y)}
		}
	}
	switch {
	case solid > 0:
		s.closed = append(s.closed, cut)
	case solid < 0:
		s.closed = append(s.closed, segment{cut.to, cut.from})
	default:
		s.loose = append(s.loose, cut)
	}
}

// Trim keeps the part of the slice where another plane is not negative.
func (s *Slice) Trim(plane spatial.Row) {
	dx, dy, at := plane.Normal().Dot(s.x), plane.Normal().Dot(s.y), plane.At(s.origin)
	if plane.Normal().Cross(s.plane.Normal()).Len() <= 1e-12*plane.Normal().Len()*s.plane.Normal().Len() {
		dx, dy, at = 0, 0, at+s.tolerance*plane.Normal().Len()
	}
	var exits, entries []spatial.Point
	trim := func(segments []segment) (kept []segment) {
		exits, entries = nil, nil
		for _, g := range segments {
			u, v := at+dx*g.from.X+dy*g.from.Y, at+dx*g.to.X+dy*g.to.Y
			switch crossing := g.at(u / (u - v)); {
			case u < 0 && v < 0:
				continue
			case u < 0:
				g.from = crossing
				entries = append(entries, crossing)
			case v < 0:
				g.to = crossing
				exits = append(exits, crossing)
			}
			kept = append(kept, g)
		}
		return kept
	}
	s.loose = trim(s.loose)
	s.closed = trim(s.closed)
	// Loops are closed again along the other plane.
	for _, points := range [][]spatial.Point{exits, entries} {
		slices.SortFunc(points, func(a, b spatial.Point) int { return cmp.Compare(dx*a.Y-dy*a.X, dx*b.Y-dy*b.X) })
	}
	for i := range min(len(exits), len(entries)) {
		s.closed = append(s.closed, segment{exits[i], entries[i]})
	}
}

func (g segment) at(t float64) spatial.Point {
	return spatial.Point{X: g.from.X + t*(g.to.X-g.from.X), Y: g.from.Y + t*(g.to.Y-g.from.Y)}
}

// A Cut is a finished slice: its caps and its outline.
type Cut struct {
	Points []spatial.Vec
	// Triangles fill the closed solids. Their fronts look at what is removed.
	Triangles []uint32
	// Outline holds polylines without collinear vertices. A closed polyline ends with its first point.
	Outline [][]uint32
}

// Finish fills the slice, and traces its outline.
func (s *Slice) Finish() (c Cut) {
	filled := fill(s.closed, s.tolerance)
	if len(filled.triangles) == 0 { // a sheet that has two sides is closed, and yet holds nothing
		s.loose = append(s.loose, s.closed...)
	}
	points, edges := weld(s.loose, s.tolerance)
	slices.SortFunc(edges, edge.compare)
	first := uint32(len(filled.points))
	for _, e := range slices.CompactFunc(edges, func(a, b edge) bool { return a.compare(b) == 0 }) {
		filled.outline = append(filled.outline, feature.Segment{Ends: [2]uint32{first + e.low, first + e.high}})
	}
	for _, p := range append(filled.points, points...) {
		c.Points = append(c.Points, s.origin.Add(s.x.Mul(p.X).Add(s.y.Mul(p.Y))))
	}
	at := func(v uint32) spatial.Vec { return c.Points[v] }
	chains, _ := feature.Chains(filled.outline, at, 180)
	for _, chain := range chains {
		c.Outline = append(c.Outline, feature.Straighten(chain.Vertices, at, s.tolerance))
	}
	c.Triangles = filled.triangles
	return c
}
