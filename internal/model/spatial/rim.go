package spatial

import (
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/model/parallel"
)

// TraceRim sets the Rim of a stroke, which Holds needs. What touches the stroke and does not meet the rim is no more
// than grace outside it. Other regions need no rim, and are left as they are.
//
// The rim is the line's offset curve, with its arcs made straight, less all that the stroke covers.
func (r *Region) TraceRim(grace float64) {
	if r.Outline != Stroke || r.Empty() {
		return
	}
	// Follow the line out and back, always on the same side of it.
	const grain = 256
	last := len(r.Points) - 1
	at := func(step int) Point { return r.Points[max(step-last, last-step)] }
	stretches := make([][]Point, (2*last+grain-1)/grain)
	parallel.Ranges(2*last, grain, func(lo, hi int) {
		t := tracer{Region: r, offset: r.Radius + grace, covered: r.Radius + grace/8, flatness: grace * 3 / 4}
		before := normalOf(at(max(lo-1, 1-lo)), at(lo))
		for step := lo; step < hi; step++ {
			from, to := at(step), at(step+1)
			normal := normalOf(from, to)
			t.corner(from, before, normal)
			t.side(from.moved(normal, t.offset), to.moved(normal, t.offset))
			before = normal
		}
		stretches[lo/grain] = t.ends
	})
	r.Rim = slices.Concat(stretches...)
}

// A tracer finds a stretch of a stroke's rim.
type tracer struct {
	*Region
	offset   float64 // of the curve from the line
	covered  float64 // a little less, so that no rounding lets a segment cover its own part of the curve
	flatness float64 // how far a chord may be from its arc
	left     []interval
	ends     []Point // of the sides that it has found
}

// corner adds the arc between the normals of two segments, if the line turns away from the curve there.
func (t *tracer) corner(centre, from, to Point) {
	const rounding = 1e-12
	sin, cos := from.X*to.Y-from.Y*to.X, from.X*to.X+from.Y*to.Y
	if sin > 0 || cos < 0 && sin > -rounding {
		t.arc(centre, math.Atan2(from.Y, from.X), math.Atan2(math.Abs(sin), cos))
	}
}

// arc adds an arc of at most half a turn. It halves the arc until it is flat, covered or out of the bounds.
func (t *tracer) arc(centre Point, start, sweep float64) {
	at := func(angle float64) Point {
		sin, cos := math.Sincos(angle)
		return centre.moved(Point{cos, sin}, t.offset)
	}
	from, to, bulge := at(start), at(start+sweep), t.offset*sweep*sweep/8
	if bulge <= t.flatness {
		t.side(from, to)
		return
	}
	if len(t.uncovered(from, to, bulge)) > 0 {
		t.arc(centre, start, sweep/2)
		t.arc(centre, start+sweep/2, sweep/2)
	}
}

// side adds the parts of a straight side that the stroke does not cover.
func (t *tracer) side(from, to Point) {
	l, _ := lineThrough(from, to)
	for _, part := range t.uncovered(from, to, 0) {
		t.ends = append(t.ends, l.at(part.low), l.at(part.high))
	}
}

// uncovered returns the parts of a segment that are not covered with a margin to spare. It returns none if the segment
// is well out of the bounds. They last until the next call.
func (t *tracer) uncovered(from, to Point, margin float64) []interval {
	if !Around(from).With(to).Meets(t.Bounds.Grown(margin + 1)) {
		return nil
	}
	l, whole := lineThrough(from, to)
	t.left = t.strips.subtract(append(t.left[:0], whole), &l, t.covered-margin)
	return t.left
}

// meetsRim reports whether a convex polygon meets the rim.
func (r *Region) meetsRim(polygon []Point) bool {
	box := BoundsOf(polygon)
	for i := 0; i < len(r.Rim); i += 2 {
		side := r.Rim[i : i+2]
		if box.Meets(BoundsOf(side)) && (encloses(polygon, side[0]) || outlinesCross(polygon, side)) {
			return true
		}
	}
	return false
}
