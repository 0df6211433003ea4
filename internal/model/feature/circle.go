package feature

import (
	"math"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// FitChain measures an edge, given its vertices in order, and how far noise may have moved them. The faces that it
// lies on, if they are known, tell an arc better than its own few vertices do.
func FitChain(chain []spatial.Vec, noise float64, on ...Shape) Shape {
	points := make([]vec, len(chain))
	var centre, normal vec
	length, first, last := 0.0, vecOf(chain[0]), vecOf(chain[len(chain)-1])
	points[0] = first
	for i, p := range chain[1:] {
		a, b := points[i].sub(first), vecOf(p).sub(first)
		points[i+1], length = vecOf(p), length+b.sub(a).len()
		centre, normal = centre.add(a.add(b).times(b.sub(a).len()/2)), normal.add(a.cross(b))
	}
	s := Shape{Centre: first.add(centre.times(1 / (length + tiny))).array(), Size: length}
	along, bulge := last.sub(first).unit(), 0.0
	for _, p := range points {
		bulge = max(bulge, p.sub(first).cross(along).len())
	}
	if first != last && bulge <= 2*noise+5e-5*length {
		s.Form, s.Axis, s.Deviation = Line, along.array(), bulge
	} else if c, ok := findCircle(turnsOf(chain, noise), normal.unit(), noise, on); ok {
		s.Form, s.Centre, s.Axis, s.Radius, s.Deviation = Arc, c.centre.array(), c.axis.array(), c.radius, c.stray
	}
	return s
}

// findCircle returns the circle that some points run anticlockwise round, seen from about the normal.
func findCircle(points []vec, normal vec, noise float64, on []Shape) (circle, bool) {
	closed, possible := points[0] == points[len(points)-1], true
	for _, face := range on {
		if face.Form != Cylinder && face.Form != Cone && face.Form != Torus {
			continue
		}
		c := circleRound(points, vecOf(face.Centre), vecOf(face.Axis), normal)
		if c.stray <= 2*max(noise, face.Deviation) && c.agrees(on, len(points)) && !face.vague {
			return c, true
		}
		possible = possible && (closed || face.Form == Torus) // no other circle lies on a cylinder or a cone
	}
	c := circle{round: guessRuled(Cylinder, points, normal, vec{})}
	c.measure(points)
	return c, possible && c.meant(points, noise, closed)
}

// turnsOf returns the vertices of a chain, less those within its straight stretches: the middle of a chord is not on
// the circle.
func turnsOf(chain []spatial.Vec, noise float64) (turns []vec) {
	order := make([]uint32, len(chain))
	for i := range order {
		order[i] = uint32(i)
	}
	if chain[0] == chain[len(chain)-1] {
		order[len(order)-1] = 0
	}
	for _, v := range Straighten(order, func(v uint32) spatial.Vec { return chain[v] }, noise) {
		turns = append(turns, vecOf(chain[v]))
	}
	return turns
}

// A circle is fitted to some points, which stray from it by so much.
type circle struct {
	round
	stray float64
}

func (c *circle) measure(points []vec) {
	for _, p := range points {
		out, up, _ := c.polar(p)
		c.stray = max(c.stray, math.Sqrt((out-c.radius)*(out-c.radius)+up*up))
	}
}

// agrees reports whether a circle that one face suggests, through so many points, may lie on the others too.
func (c *circle) agrees(on []Shape, points int) bool {
	const parallel = 0.02
	for _, face := range on {
		askew := vecOf(face.Axis).cross(c.axis).len() > parallel
		if face.Form == Free && points < 5 || face.Form != Torus && askew {
			return false
		}
	}
	return points > 2
}

// circleRound fits a circle round a known axis, which it turns to the side of the normal.
func circleRound(points []vec, centre, axis, normal vec) (c circle) {
	c.centre, c.axis = centre, axis.times(math.Copysign(1, axis.dot(normal)))
	if points[0] == points[len(points)-1] {
		points = points[1:]
	}
	level := 0.0
	for _, p := range points {
		out, up, _ := c.polar(p)
		c.radius, level = c.radius+out/float64(len(points)), level+up/float64(len(points))
	}
	c.centre = centre.add(c.axis.times(level))
	c.measure(points)
	return c
}

// meant reports whether the points are those of a circle, and not of a polygon or of some other curve.
func (c *circle) meant(points []vec, noise float64, closed bool) bool {
	var distinct stations
	longest, length := 0.0, 0.0
	for i, p := range points {
		distinct.add(p, 4*noise)
		step := p.sub(points[max(i-1, 0)]).len()
		longest, length = max(longest, step), length+step
	}
	sag, turn := longest*longest/(8*c.radius), length/c.radius
	tolerance := 1.5*noise + 2e-5*length
	if closed && len(points) > 10 {
		tolerance = max(tolerance, min(looseTube*sag, 0.02*c.radius))
	}
	// A short piece of any smooth curve is nearly an arc: it leaves it by about its radius times turn³/200.
	telling := turn*turn*turn*c.radius > 1000*max(c.stray, noise/2)
	return c.stray <= tolerance && distinct.round(noise) && sag < mostSag*c.radius && (telling || closed)
}
