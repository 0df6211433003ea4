package feature

import (
	"math"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A vec is a spatial.Vec that the compiler keeps in registers, which makes the fits several times as fast.
type vec struct{ x, y, z float64 }

func vecOf(v spatial.Vec) vec     { return vec{v[0], v[1], v[2]} }
func (a vec) array() spatial.Vec  { return spatial.Vec{a.x, a.y, a.z} }
func (a vec) add(b vec) vec       { return vec{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vec) sub(b vec) vec       { return vec{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a vec) times(k float64) vec { return vec{a.x * k, a.y * k, a.z * k} }
func (a vec) dot(b vec) float64   { return a.x*b.x + a.y*b.y + a.z*b.z }
func (a vec) len() float64        { return math.Sqrt(a.dot(a)) }
func (a vec) cross(b vec) vec     { return vec{a.y*b.z - a.z*b.y, a.z*b.x - a.x*b.z, a.x*b.y - a.y*b.x} }

// unit returns a at length 1, or zero if it has no length.
func (a vec) unit() vec { return a.times(1 / (a.len() + tiny)) }

// tiny is added to a divisor that may be zero.
const tiny = 1e-300

// basis returns two unit vectors whose cross product is the unit vector a.
func (a vec) basis() (x, y vec) {
	y = vec{0, a.z, -a.y}
	if math.Abs(a.x) > 0.6 {
		y = vec{-a.z, 0, a.x}
	}
	y = y.unit()
	return y.cross(a), y
}

// middle returns the mean of some points, and the greatest distance of one from it.
func middle(points []vec) (mean vec, reach float64) {
	for _, p := range points {
		mean = mean.add(p.sub(points[0]))
	}
	mean = points[0].add(mean.times(1 / float64(len(points))))
	for _, p := range points {
		reach = max(reach, p.sub(mean).dot(p.sub(mean)))
	}
	return mean, math.Sqrt(reach)
}

// A matrix has three rows.
type matrix struct{ x, y, z vec }

// addOuter adds the outer product of a and b.
func (m *matrix) addOuter(a, b vec) {
	m.x, m.y, m.z = m.x.add(b.times(a.x)), m.y.add(b.times(a.y)), m.z.add(b.times(a.z))
}

func (m *matrix) apply(v vec) vec { return vec{m.x.dot(v), m.y.dot(v), m.z.dot(v)} }

// adjugate returns the inverse of a symmetric matrix, times its determinant.
func (m *matrix) adjugate() matrix { return matrix{m.y.cross(m.z), m.z.cross(m.x), m.x.cross(m.y)} }

// thinnest returns the eigenvector of a symmetric matrix that has the least eigenvalue, by inverse iteration.
func (m *matrix) thinnest() vec {
	inverse := m.adjugate()
	v := inverse.x
	if inverse.y.y > inverse.x.x {
		v = inverse.y
	}
	if inverse.z.z > max(inverse.x.x, inverse.y.y) {
		v = inverse.z
	}
	for range 2 {
		v = inverse.apply(inverse.apply(v.unit()))
	}
	return v.unit()
}

// mostUnknowns is as many numbers as a torus has.
const mostUnknowns = 7

// A system is the normal equations of a linear least-squares problem.
type system struct {
	unknowns int
	sums     [mostUnknowns][mostUnknowns + 1]float64 // the lower triangle, and last the right-hand side
	// explained is how much of the sum of the squared values the solution accounts for. Solve sets it.
	explained float64
}

// add asks that the sum of each term times its unknown be the value.
func (s *system) add(value float64, terms ...float64) {
	terms = terms[:s.unknowns]
	for i, term := range terms {
		row := &s.sums[i]
		for j, other := range terms[:i+1] {
			row[j] += term * other
		}
		row[mostUnknowns] += term * value
	}
}

// solve returns the unknowns. One that the equations leave open is 0.
func (s *system) solve() (u [mostUnknowns]float64) {
	for i := s.unknowns - 1; i >= 0; i-- {
		pivot := &s.sums[i]
		pivot[i] += 1e-13 * s.sums[0][0]
		pivot[i] = 1 / pivot[i]
		s.explained += pivot[mostUnknowns] * pivot[mostUnknowns] * pivot[i]
		for j := range i {
			factor, row := pivot[j]*pivot[i], &s.sums[j]
			for k := range j + 1 {
				row[k] -= factor * pivot[k]
			}
			row[mostUnknowns] -= factor * pivot[mostUnknowns]
		}
	}
	for i := range s.unknowns {
		rest := s.sums[i][mostUnknowns]
		for j := range i {
			rest -= s.sums[i][j] * u[j]
		}
		u[i] = rest * s.sums[i][i]
	}
	return u
}
