package feature

import "math"

// A round is a cylinder, a cone, a sphere or a torus: a line or a circle, turned about an axis.
type round struct {
	form         Form
	centre, axis vec
	// radius is the distance from the axis to the line, level with the centre, or to the centre of the circle.
	radius float64
	tube   float64 // the radius of the circle
	// A line leans away from the axis by an angle with this sine and cosine.
	sin, cos float64
}

func (r *round) ruled() bool { return r.form == Cylinder || r.form == Cone }

// unknowns returns how many numbers it takes to place and size the surface.
func (r *round) unknowns() int { return [...]int{Sphere: 4, Cylinder: 5, Cone: 6, Torus: 7}[r.form] }

// polar returns how far a point is from the axis and along it, and the way out from the axis to it.
func (r *round) polar(p vec) (out, up float64, way vec) {
	p = p.sub(r.centre)
	up = p.dot(r.axis)
	way = p.sub(r.axis.times(up))
	out = way.len()
	return out, up, way.times(1 / (out + tiny))
}

// profile returns how far outside the line or circle a point is, and the normal there.
func (r *round) profile(out, up float64) (gap, outward, upward float64) {
	out -= r.radius
	if r.ruled() {
		return out*r.cos - up*r.sin, r.cos, -r.sin
	}
	far := math.Sqrt(out*out + up*up)
	k := 1 / (far + tiny)
	return far - r.tube, out * k, up * k
}

// gap returns how far outside the surface a point is.
func (r *round) gap(p vec) float64 {
	p = p.sub(r.centre)
	up := p.dot(r.axis)
	out := p.sub(r.axis.times(up)).len() - r.radius
	if r.ruled() {
		return out*r.cos - up*r.sin
	}
	return math.Sqrt(out*out+up*up) - r.tube
}

// stray returns the greatest distance of the points from the surface.
func (r *round) stray(points []vec) (most float64) {
	for _, p := range points {
		most = max(most, math.Abs(r.gap(p)))
	}
	return most
}

// refine fits the surface to points that it is already near, by Gauss-Newton steps, and reports whether they are then
// within the tolerance. It gives up as soon as a step shows that they cannot be.
func (r *round) refine(points []vec, tolerance float64) bool {
	const mostSteps = 8
	allowed := tolerance * tolerance * float64(len(points))
	for range mostSteps {
		before, after := r.step(points)
		if !(after < allowed || after < before/20) {
			return false
		}
		if r.stray(points) <= tolerance {
			return true
		}
		if after > before/2 {
			break
		}
	}
	return false
}

// step takes one Gauss-Newton step. It returns the sum of the squared gaps before it, and what that would be after it
// if the problem were linear.
func (r *round) step(points []vec) (before, after float64) {
	x, y := r.axis.basis()
	k := 1 / (math.Abs(r.radius) + r.tube) // turns are measured as lengths
	s := system{unknowns: r.unknowns()}
	for _, p := range points {
		out, up, way := r.polar(p)
		gap, outward, upward := r.profile(out, up)
		wx, wy, lever := way.dot(x), way.dot(y), (outward*up-upward*out)*k
		switch r.form {
		case Sphere:
			s.add(gap, outward*wx, outward*wy, 1, upward)
		case Torus:
			s.add(gap, outward*wx, outward*wy, 1, lever*wx, lever*wy, outward, upward)
		default:
			s.add(gap, outward*wx, outward*wy, 1, lever*wx, lever*wy, ((out-r.radius)*r.sin+up*r.cos)*k)
		}
		before += gap * gap
	}
	u := s.solve()
	after = before - s.explained
	r.centre = r.centre.add(x.times(u[0])).add(y.times(u[1]))
	if r.form == Sphere {
		r.centre, r.tube = r.centre.add(r.axis.times(u[3])), r.tube+u[2]
		return before, after
	}
	r.centre = r.centre.add(r.axis.times(u[6]))
	r.axis = r.axis.add(x.times(u[3] * k)).add(y.times(u[4] * k)).unit()
	if r.form == Torus {
		r.tube, r.radius = r.tube+u[2], r.radius+u[5]
		return before, after
	}
	r.radius += u[2] / r.cos
	r.lean(r.sin+r.cos*u[5]*k, r.cos-r.sin*u[5]*k)
	return before, after
}

// lean sets the slope of a cone's side.
func (r *round) lean(out, up float64) {
	length := math.Sqrt(out*out + up*up)
	r.sin, r.cos = out/length, up/length
}
