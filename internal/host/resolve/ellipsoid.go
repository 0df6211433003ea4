package resolve

import (
	"math"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A passage is how a line passes a ball or a splat, in eye space.
type passage struct {
	spatial.Ellipsoid
	spatial.Chord
	line spatial.Line
	// sides are where on the chord a hit may be, the nearest first: at its ends for a ball, and in the middle for a splat.
	sides []float64
}

var ballSides, splatSides = []float64{-1, 1}, []float64{0}

// set reports whether the line meets the ellipsoid of a place.
func (s *passage) set(p *Place, line *spatial.Line) bool {
	s.line, s.Gap = *line, math.Inf(1)
	return s.setEllipsoid(p) && s.setChord()
}

// setEllipsoid takes the ellipsoid of a place, and reports whether it has one.
func (s *passage) setEllipsoid(p *Place) bool {
	var own spatial.Ellipsoid
	part := p.Record.Set.Part
	vertex, _, _ := p.Record.Set.Corners(p.Prim)
	s.sides = ballSides
	if part.Shape == geom.Splats {
		s.sides = splatSides
	}
	if !part.SetEllipsoid(&own, vertex) {
		return false
	}
	(*spatial.Affine)(&s.Ellipsoid).SetAfter(&p.Record.ToEye, (*spatial.Affine)(&own))
	return true
}

// setChord reports whether the line meets the ellipsoid.
func (s *passage) setChord() bool {
	s.SetChord(&s.Chord, &s.line)
	return s.Gap <= 1
}

// at returns the line's parameter at one of the sides, and the point there.
func (s *passage) at(side float64) (t float64, point spatial.Vec) {
	t = s.Middle + side*s.Half
	return t, s.line.Origin.Add(s.line.Direction.Mul(t))
}

// place puts p at the first of the sides that is there, and returns the line's parameter.
func (s *passage) place(p *Place, there func(t float64, point spatial.Vec) bool) (t float64, ok bool) {
	for _, side := range s.sides {
		if t, point := s.at(side); there(t, point) {
			p.Corners[0], p.Corners[2] = point, s.Normal(&s.Chord, side)
			p.Weights, p.Met = spatial.Vec{1}, true
			return t, true
		}
	}
	return 0, false
}

// Meet places the first hit of a line on a ball or a splat, between two values of its parameter and on the kept side of
// some section planes. It returns the parameter there.
func (p *Place) Meet(line *spatial.Line, from, to float64, sections []spatial.Row) (t float64, ok bool) {
	var s passage
	if !s.set(p, line) {
		return 0, false
	}
	return s.place(p, func(t float64, point spatial.Vec) bool {
		return t >= from && t <= to && (p.Record.Unclipped || keeps(sections, point))
	})
}

// shows reports whether a point of a record's ellipsoid is between the planes and within the range of distances.
func (l *Locator) shows(r *stage.Record, point spatial.Vec) bool {
	distance := l.Lens.Distance(point)
	inRange := distance >= l.Near && distance <= l.Far
	return inRange && keeps(l.ends(), point) && (r.Unclipped || keeps(l.sections(), point))
}

// Meets is Place.Meet for the line of sight through a point on screen. It sets the Distance, and an Offset of 0.
func (l *Locator) Meets(p *Place, pixel spatial.Point) bool {
	var s passage
	var line spatial.Line
	l.Lens.SetSightLine(&line, pixel)
	return s.set(p, &line) && l.placeShown(p, &s)
}

// A Sweep is [Locator.Meets] for many pixels on one ball or splat, whose ellipsoid it works out once.
type Sweep struct {
	Place
	passage passage
}

// Start takes a primitive, and reports whether any line can meet it.
func (s *Sweep) Start(r *stage.Record, prim uint32) bool {
	s.SetPrim(r, prim)
	return s.passage.setEllipsoid(&s.Place)
}

// Meets places the hit of the line of sight through a point on screen, and reports whether there is one.
func (s *Sweep) Meets(l *Locator, pixel spatial.Point) bool {
	l.Lens.SetSightLine(&s.passage.line, pixel)
	return s.passage.setChord() && l.placeShown(&s.Place, &s.passage)
}

func (l *Locator) placeShown(p *Place, s *passage) bool {
	_, shown := s.place(p, func(_ float64, point spatial.Vec) bool { return l.shows(p.Record, point) })
	p.Distance, p.Offset = l.Lens.Distance(p.Corners[0]), 0
	return shown
}

// placeOnEllipsoid places the hit of a ball or a splat that won a pixel. The device may have rounded its way past the
// rim or a plane, so the hit is then the nearest miss. It reports false if the ellipsoid has no area on screen.
func (l *Locator) placeOnEllipsoid(p *Place, pixel spatial.Point) bool {
	var s passage
	var line spatial.Line
	l.Lens.SetSightLine(&line, pixel)
	s.set(p, &line)
	if !(s.Gap <= math.MaxFloat64) {
		return false
	}
	if !l.placeShown(p, &s) {
		s.place(p, func(float64, spatial.Vec) bool { return true })
		p.Distance = l.Lens.Distance(p.Corners[0])
	}
	return true
}

// hiddenByEllipsoid reports whether a ball or a splat hides p, a point on owner's geometry. It does not hide what lies
// within it, such as its own centre.
func (o *occluders) hiddenByEllipsoid(by *Place, owner *stage.Record, p spatial.Vec) bool {
	var s passage
	sight := spatial.Unit(o.Lens.Sight(p))
	if !s.set(by, &spatial.Line{Origin: p, Direction: sight}) {
		return false
	}
	rounding := noise(by.Record, sight) + noise(owner, sight) + o.pixelSize(p)/1000
	inFront := s.Middle+s.Half < -rounding || by.Record.Overlay && !owner.Overlay
	return inFront && o.placeShown(by, &s)
}
