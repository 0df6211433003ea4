package feature

import (
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A Form is the kind of geometry that a feature approximates.
type Form uint8

// The forms.
const (
	Free Form = iota
	Plane
	Cylinder
	Line
	Arc
	Point
)

// A Shape is a form with its measures. Package scene explains them.
type Shape struct {
	Form         Form
	Centre, Axis spatial.Vec
	Radius, Size float64
}

// fitTolerance returns how far points may stray from a form and still count as lying on it.
func fitTolerance(points []spatial.Vec, centre spatial.Vec, noise float64) float64 {
	return 2*noise + 1e-4*farthest(points, func(p spatial.Vec) float64 { return p.Sub(centre).Len() })
}

func farthest(points []spatial.Vec, gap func(spatial.Vec) float64) (most float64) {
	for _, p := range points {
		most = max(most, math.Abs(gap(p)))
	}
	return most
}

// FitChain measures an edge, given its vertices in order.
func FitChain(points []spatial.Vec, noise float64) (s Shape) {
	chain, normal := make([]uint32, len(points)), spatial.Vec{}
	for i, b := range points[1:] {
		a := points[i]
		length := b.Sub(a).Len()
		chain[i+1] = uint32(i + 1)
		s.Size += length
		s.Centre = s.Centre.Add(a.Add(b).Sub(points[0].Mul(2)).Mul(length / 2))
		normal = normal.Add(a.Sub(points[0]).Cross(b.Sub(points[0])))
	}
	s.Centre = points[0].Add(s.Centre.Mul(1 / max(s.Size, math.SmallestNonzeroFloat32)))
	tolerance, along := fitTolerance(points, s.Centre, noise), direction(points[0], points[len(points)-1])
	if along == (spatial.Vec{}) {
		chain[len(chain)-1] = 0
	} else if farthest(points, func(p spatial.Vec) float64 { return p.Sub(points[0]).Cross(along).Len() }) <= tolerance {
		return Shape{Line, s.Centre, along, 0, s.Size}
	}
	// A vertex in the middle of a chord is not on the circle. Any three others are on some circle.
	var turns []spatial.Vec
	for _, v := range Straighten(chain, func(v uint32) spatial.Vec { return points[v] }, noise) {
		turns = append(turns, points[v])
	}
	arc := Shape{Arc, s.Centre, spatial.Unit(normal), 0, s.Size}
	height := func(p spatial.Vec) float64 { return p.Sub(s.Centre).Dot(arc.Axis) }
	flat := len(turns) > 3 && farthest(turns, height) <= tolerance
	if flat && arc.fitRound(turns, false) && arc.maxDeviation(turns) <= tolerance {
		return arc
	}
	return s
}

// FitFace measures a face, given three corners for each triangle.
func FitFace(corners []spatial.Vec, noise float64) (s Shape) {
	var points []spatial.Vec  // the corners of the triangles that have an area
	var normals []spatial.Vec // one for each of those triangles, with its area as length
	var spread [3]spatial.Vec // the sum of their outer products
	for t := range slices.Chunk(corners, 3) {
		normal := t[1].Sub(t[0]).Cross(t[2].Sub(t[0])).Mul(0.5)
		area := normal.Len()
		s.Size, s.Centre = s.Size+area, s.Centre.Add(t[0].Add(t[1]).Add(t[2]).Sub(corners[0].Mul(3)).Mul(area/3))
		if area > noise*(t[1].Sub(t[0]).Len()+t[2].Sub(t[0]).Len()) {
			points = append(points, t...)
			normals = append(normals, normal)
			for i := range spread {
				spread[i] = spread[i].Add(normal.Mul(normal[i] / area))
			}
		}
	}
	s.Centre = corners[0].Add(s.Centre.Mul(1 / max(s.Size, math.SmallestNonzeroFloat32)))
	if len(normals) == 0 {
		return s
	}
	// The spread does not care which triangles are flipped. Most of the area then decides the front.
	tolerance, axis, front := fitTolerance(points, s.Centre, noise), spatial.Unit(longest(spread)), 0.0
	for _, normal := range normals {
		front += normal.Dot(axis)
	}
	if farthest(points, func(p spatial.Vec) float64 { return p.Sub(s.Centre).Dot(axis) }) <= tolerance {
		return Shape{Plane, s.Centre, axis.Mul(math.Copysign(1, front)), 0, s.Size}
	}
	across := [3]spatial.Vec{spread[1].Cross(spread[2]), spread[2].Cross(spread[0]), spread[0].Cross(spread[1])}
	axis = spatial.Unit(longest(across))
	// The edges of two facets lie on some cylinder, whatever they were made from.
	round := Shape{Cylinder, s.Centre, axis, 0, s.Size}
	if hasDirections(normals, 3) && round.fitCylinder(points, tolerance) {
		return round
	}
	// Cutting a mesh leaves vertices within its facets, a little inside the cylinder.
	round = Shape{Cylinder, s.Centre, axis, 0, s.Size}
	if round.fitCylinder(seams(points, normals), tolerance) && round.encloses(points, tolerance) {
		return round
	}
	return s
}

// encloses reports whether the points lie on the cylinder or just inside it, and touch it along at least four
// lines. Any three lines lie on some cylinder.
func (s *Shape) encloses(points []spatial.Vec, tolerance float64) bool {
	const deepest = 0.1 // of the radius
	var touching []spatial.Vec
	for _, p := range points {
		way := p.Sub(s.Centre).Cross(s.Axis)
		if depth := s.Radius - way.Len(); depth < -tolerance || depth > deepest*s.Radius {
			return false
		} else if depth <= tolerance {
			touching = append(touching, way)
		}
	}
	return hasDirections(touching, 4)
}

func (s *Shape) fitCylinder(points []spatial.Vec, tolerance float64) bool {
	fitted := len(points) > 0 && s.fitRound(points, false) && s.fitRound(points, true) && s.fitRound(points, true)
	return fitted && s.maxDeviation(points) <= tolerance
}

// seams returns the corners at which triangles with different normals meet. Normals has one entry for every
// three corners.
func seams(corners, normals []spatial.Vec) (points []spatial.Vec) {
	first := map[spatial.Vec]spatial.Vec{}
	for i, p := range corners {
		if normal, seen := first[p]; !seen {
			first[p] = normals[i/3]
		} else if !sameWay(normal, normals[i/3]) {
			points = append(points, p)
		}
	}
	return points
}

func sameWay(a, b spatial.Vec) bool { return a.Cross(b).Len() < 2e-3*a.Len()*b.Len() }

func longest(vectors [3]spatial.Vec) spatial.Vec {
	return slices.MaxFunc(vectors[:], func(a, b spatial.Vec) int { return int(math.Copysign(1, a.LenSqr()-b.LenSqr())) })
}

// hasDirections reports whether the vectors include at least the given number that are not parallel.
func hasDirections(normals []spatial.Vec, least int) bool {
	var ways []spatial.Vec
	for _, normal := range normals {
		if !slices.ContainsFunc(ways, func(way spatial.Vec) bool { return sameWay(way, normal) }) {
			ways = append(ways, normal)
			if len(ways) == least {
				return true
			}
		}
	}
	return false
}

// maxDeviation returns the greatest distance of the points from the cylinder of s.Radius round the axis.
func (s *Shape) maxDeviation(points []spatial.Vec) float64 {
	return farthest(points, func(p spatial.Vec) float64 { return p.Sub(s.Centre).Cross(s.Axis).Len() - s.Radius })
}

// fitRound moves the centre across the axis and sets the radius, by least squares. With tilt it also corrects
// the axis, to first order. It reports whether the fit is usable.
func (s *Shape) fitRound(points []spatial.Vec, tilt bool) bool {
	across, up := spatial.Basis(s.Axis)
	size, unknowns := farthest(points, func(p spatial.Vec) float64 { return p.Sub(s.Centre).Len() }), 3
	if tilt {
		unknowns = 5
	}
	// x² + y² = 2(a + dz)x + 2(b + ez)y + c
	var system [5][6]float64
	for _, p := range points {
		p = p.Sub(s.Centre).Mul(1 / size)
		x, y, z := p.Dot(across), p.Dot(up), p.Dot(s.Axis)
		row := [6]float64{2 * x, 2 * y, 1, 2 * x * z, 2 * y * z, x*x + y*y}
		for i := range unknowns {
			for j, term := range row {
				system[i][j] += row[i] * term
			}
		}
	}
	u := solve(system[:unknowns])
	s.Centre = s.Centre.Add(across.Mul(u[0] * size)).Add(up.Mul(u[1] * size))
	s.Axis = spatial.Unit(s.Axis.Add(across.Mul(u[3])).Add(up.Mul(u[4])))
	s.Radius = size * math.Sqrt(u[2]+u[0]*u[0]+u[1]*u[1])
	return s.Radius > 0 && spatial.Usable(s.Radius, s.Axis.Len())
}

// solve solves normal equations, which need no pivoting. Their last column is the right-hand side.
func solve(system [][6]float64) (unknowns [5]float64) {
	for i := range system {
		for j := range system {
			factor := system[j][i] / system[i][i]
			for k := 0; k < len(system[j]) && j != i; k++ {
				system[j][k] -= factor * system[i][k]
			}
		}
	}
	for i, row := range system {
		unknowns[i] = row[5] / row[i]
	}
	return unknowns
}
