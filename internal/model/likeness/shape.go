package likeness

import (
	"math"
	"strconv"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A Shape is the moments of the corners of some primitives. They say where those are, how large and how turned, and do
// not depend on the order of primitives, vertices or parts, or on which transforms are baked into the positions.
type Shape struct {
	Corners int         `json:"corners"`
	Centre  spatial.Vec `json:"centre"`
	Spread  [6]float64  `json:"spread"` // the covariance: xx, yy, zz, xy, yz, zx
}

// spreadAxes has the two axes of each number of a Spread.
var spreadAxes = [6][2]int{{0, 0}, {1, 1}, {2, 2}, {0, 1}, {1, 2}, {2, 0}}

// join makes s the shape of its own corners and another's.
func (s *Shape) join(other *Shape) {
	if other.Corners == 0 {
		return
	}
	s.Corners += other.Corners
	share, apart := float64(other.Corners)/float64(s.Corners), other.Centre.Sub(s.Centre)
	s.Centre = s.Centre.Add(apart.Mul(share))
	for i, axes := range spreadAxes {
		s.Spread[i] += share * (other.Spread[i] - s.Spread[i] + (1-share)*apart[axes[0]]*apart[axes[1]])
	}
}

// mapped returns the shape under a transform.
func (s *Shape) mapped(a *spatial.Affine) Shape {
	m, c := Shape{Corners: s.Corners, Centre: a.Point(s.Centre)}, &s.Spread
	covariance := mgl64.Mat3{c[0], c[3], c[5], c[3], c[1], c[4], c[5], c[4], c[2]}
	for i, axes := range spreadAxes {
		m.Spread[i] = a[axes[0]].Normal().Dot(covariance.Mul3x1(a[axes[1]].Normal()))
	}
	return m
}

// radius returns the root mean square distance of the corners from their centre.
func (s *Shape) radius() float64 { return math.Sqrt(max(s.Spread[0]+s.Spread[1]+s.Spread[2], 0)) }

// tolerance returns how far an export may have moved the shape, by rounding or quantising it.
func (s *Shape) tolerance() float64 {
	if r := s.radius(); r > 0 {
		return max(1e-3*r, min(1e-5*s.Centre.Len(), 1e-2*r))
	}
	return 0x1p-22 * s.Centre.Len()
}

// matches reports whether another shape is the same, within a tolerance.
func (s *Shape) matches(other *Shape, tolerance float64) bool {
	same := s.Corners == other.Corners && s.Centre.Sub(other.Centre).Len() <= tolerance
	for i := 0; same && i < len(s.Spread); i++ {
		same = math.Abs(s.Spread[i]-other.Spread[i]) <= (2*s.radius()+tolerance)*tolerance
	}
	return same
}

// forFile returns the shape without needless digits. One that JSON cannot hold becomes a shape that matches none.
func (s Shape) forFile() Shape {
	if size := s.radius() + s.Centre.Len(); math.IsNaN(size) || math.IsInf(size, 0) {
		return Shape{}
	}
	for i, n := range s.Spread {
		s.Spread[i], _ = strconv.ParseFloat(strconv.FormatFloat(n, 'g', 6, 64), 64)
		if math.Abs(n) < 1e-7*s.radius()*s.radius() {
			s.Spread[i] = 0
		}
	}
	return s
}

// shapeOfMesh returns the shape of a mesh at rest. Positions in an engine's buffer count as the middle of their bounds.
func shapeOfMesh(m *geom.Mesh) (all Shape) {
	for _, p := range m.Parts() {
		box, drawn := p.Box.Bounds(), p.Drawn
		s := Shape{Corners: drawn.Count * drawn.Arity, Centre: box.Centre()}
		if p.Buffer == nil && s.Corners > 0 {
			s.measure(drawn)
		}
		s.Centre = s.Centre.Add(p.Origin)
		all.join(&s)
	}
	return all
}

// measure sets the centre and the spread, given a centre that is roughly right.
func (s *Shape) measure(set *geom.Set) {
	var x, y, z, xx, yy, zz, xy, yz, zx float64
	var corners [3]uint32
	for prim := range uint32(set.Count) {
		corners[0], corners[1], corners[2] = set.Corners(prim)
		for _, v := range corners[:set.Arity] {
			at := &set.Part.Positions[v]
			a, b, c := float64(at[0])-s.Centre[0], float64(at[1])-s.Centre[1], float64(at[2])-s.Centre[2]
			x, y, z = x+a, y+b, z+c
			xx, yy, zz = xx+a*a, yy+b*b, zz+c*c
			xy, yz, zx = xy+a*b, yz+b*c, zx+c*a
		}
	}
	n := float64(s.Corners)
	mean := spatial.Vec{x / n, y / n, z / n}
	s.Centre = s.Centre.Add(mean)
	for i, sum := range [6]float64{xx, yy, zz, xy, yz, zx} {
		s.Spread[i] = sum/n - mean[spreadAxes[i][0]]*mean[spreadAxes[i][1]]
	}
}
