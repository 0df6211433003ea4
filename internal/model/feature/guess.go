package feature

import "math"

// A sample is some vertices and triangles that may lie on one surface.
type sample struct {
	points []vec
	facets []sampledFacet
}

type sampledFacet struct {
	corners [3]vec
	normal  vec
	weight  float64 // how far the normal can be trusted
}

// guess returns a surface of the form that is near the sample, if any is. It takes no iteration, and is exact for
// the regular meshes that most exporters make.
func (s *sample) guess(form Form) round {
	switch form {
	case Sphere:
		return guessSphere(s.points)
	case Torus:
		return s.guessTorus()
	}
	// The normals of a cylinder lie in a plane through the origin, and those of a cone in some other plane.
	var mean vec
	if form == Cone {
		total := 0.0
		for i := range s.facets {
			f := &s.facets[i]
			mean, total = mean.add(f.normal.times(f.weight)), total+f.weight
		}
		mean = mean.times(1 / total)
	}
	var spread matrix
	for i := range s.facets {
		f := &s.facets[i]
		spread.addOuter(f.normal.sub(mean), f.normal.sub(mean).times(f.weight))
	}
	return guessRuled(form, s.points, spread.thinnest(), mean)
}

// guessRuled fits a cylinder or a cone whose axis has a known direction. Normal is the mean of a cone's normals.
func guessRuled(form Form, points []vec, axis, normal vec) round {
	mean, reach := middle(points)
	across, along := axis.basis()
	// x² + y² = 2ax + 2by + c + dz + (slope z)²
	s, sin := system{unknowns: 3}, normal.dot(axis)
	if form == Cone {
		s.unknowns = 4
	}
	slope := math.Abs(sin) / math.Sqrt(1-sin*sin)
	for _, p := range points {
		p = p.sub(mean).times(1 / reach)
		x, y, z := p.dot(across), p.dot(along), p.dot(axis)
		s.add(x*x+y*y-slope*slope*z*z, 2*x, 2*y, 1, z)
	}
	u := s.solve()
	r := round{form: form, axis: axis, centre: mean.add(across.times(u[0] * reach)).add(along.times(u[1] * reach))}
	radius := math.Sqrt(u[2] + u[0]*u[0] + u[1]*u[1])
	r.radius = radius * reach
	r.lean(u[3], 2*radius)
	return r
}

func guessSphere(points []vec) round {
	mean, reach := middle(points)
	s := system{unknowns: 4}
	for _, p := range points {
		p = p.sub(mean).times(1 / reach)
		s.add(p.dot(p), 1, 2*p.x, 2*p.y, 2*p.z)
	}
	u := s.solve()
	centre := vec{u[1], u[2], u[3]}
	tube := reach * math.Sqrt(u[0]+centre.dot(centre))
	return round{form: Sphere, centre: mean.add(centre.times(reach)), axis: vec{z: 1}, tube: tube}
}

// guessTorus finds the axis as the line that best meets the normal through each triangle's circumcentre, in Plücker
// coordinates. Such a normal meets it exactly if two of the corners are level. The tube is then a circle in a plane.
func (s *sample) guessTorus() round {
	mean, reach := middle(s.points)
	var normals, mixed, moments matrix
	for i := range s.facets {
		f := &s.facets[i]
		a, b := f.corners[1].sub(f.corners[0]), f.corners[2].sub(f.corners[0])
		area := a.cross(b)
		centre := b.times(a.dot(a)).sub(a.times(b.dot(b))).cross(area).times(0.5 / area.dot(area))
		weight := f.weight / (1 + 4*centre.dot(centre)/max(a.dot(a), b.dot(b))) // obtuse ones lean far
		moment := f.corners[0].add(centre).sub(mean).cross(f.normal)
		normals.addOuter(f.normal, f.normal.times(weight))
		mixed.addOuter(moment, f.normal.times(weight))
		moments.addOuter(moment, moment.times(weight))
	}
	// The axis's own moment is eliminated: it is a linear function of its direction.
	inverse := normals.adjugate()
	k := -1 / normals.x.dot(inverse.x)
	x, y, z := inverse.apply(mixed.x).times(k), inverse.apply(mixed.y).times(k), inverse.apply(mixed.z).times(k)
	left := matrix{moments.x.add(mixed.apply(x)), moments.y.add(mixed.apply(y)), moments.z.add(mixed.apply(z))}
	axis := left.thinnest()
	moment := x.times(axis.x).add(y.times(axis.y)).add(z.times(axis.z))
	r := round{form: Torus, axis: axis, centre: mean.add(axis.cross(moment))}

	out0, up0, _ := r.polar(mean)
	circle := system{unknowns: 3}
	for _, p := range s.points {
		out, up, _ := r.polar(p)
		out, up = (out-out0)/reach, (up-up0)/reach
		circle.add(out*out+up*up, 1, 2*out, 2*up)
	}
	u := circle.solve()
	r.centre = r.centre.add(axis.times(up0 + u[2]*reach))
	r.radius, r.tube = out0+u[1]*reach, reach*math.Sqrt(u[0]+u[1]*u[1]+u[2]*u[2])
	return r
}
