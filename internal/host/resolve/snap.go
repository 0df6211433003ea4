package resolve

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// Snapping says what to snap to.
type Snapping struct {
	Kinds []pick.Snap // in the order of preference
	From  spatial.Vec
}

// A candidate is a point near the cursor, which may yet be hidden. Its Offset and Distance are set.
type candidate struct {
	Place
	at spatial.Vec // the point, which is on the primitive unless it is a centre
	// If slides is set and the point is hidden, any point between the two ends may replace it.
	slides bool
	ends   [2]spatial.Vec
}

// A snapper finds the point that a snap takes.
type snapper struct {
	*occluders
	answer     *Answer
	cursor     spatial.Point
	radius     float64
	candidates []candidate
}

// Snap makes the selection of a snap, from all the primitives that may be seen within a radius of a pixel.
func Snap(q *Rules, to *Snapping, answer *Answer, pixel image.Point, radius float64) *Selection {
	s := &Selection{Locator: NewLocator(q.Aperture, q.Target, q.Naming)}
	s.Planes, s.Bounds = slices.Clone(s.Planes), spatial.Around(centre(pixel)).Grown(radius+s.Band).Cut(q.Lens.Viewport())
	sn := snapper{answer: answer, cursor: centre(pixel), radius: radius}
	sn.occluders = newOccluders(&s.Locator, q, answer.Records)
	for _, kind := range to.Kinds {
		if best := sn.bestOf(kind, to.From); best != nil {
			s.items = []Item{sn.item(kind, best)}
			break
		}
	}
	s.ownItems()
	return s
}

// bestOf returns the best visible point of one kind, or nil.
func (s *snapper) bestOf(kind pick.Snap, from spatial.Vec) *candidate {
	s.candidates = s.candidates[:0]
	if kind == pick.SnapIntersection {
		return s.bestCrossing()
	}
	s.addCandidates(kind, from)
	return s.best()
}

func (s *snapper) item(kind pick.Snap, c *candidate) Item {
	if kind == pick.SnapCentre {
		c.at = c.circleCentre()
		c.Distance = s.Lens.Distance(c.at)
		if x, y, _ := s.Lens.Pixel(c.at); s.Lens.W.At(c.at) > 0 {
			c.Offset = math.Hypot(x-s.cursor.X, y-s.cursor.Y)
		}
	}
	return Item{Place: c.Place, Located: true, Snap: kind, Snapped: c.at}
}

// moveTo puts a candidate at a point, and reports whether that is within the radius and the planes.
func (s *snapper) moveTo(c *candidate, at spatial.Vec) bool {
	x, y, _ := s.Lens.Pixel(at)
	c.at = at
	c.Offset = math.Hypot(x-s.cursor.X, y-s.cursor.Y)
	c.Distance = s.Lens.Distance(at)
	const rounding = 1e-6 // of a pixel
	if !(c.Offset <= s.radius+rounding) || !s.Bounds.Grown(rounding).Holds(spatial.Around(spatial.Point{X: x, Y: y})) {
		return false
	}
	for i, plane := range s.Planes {
		if plane.At(at) < -rounding*s.pixelSize(at)*plane.Normal().Len() && s.clips(i, &c.Place) {
			return false
		}
	}
	return true
}

// exists reports whether a candidate is within the range of distances, and in no hole of a cutout.
func (s *snapper) exists(c *candidate) bool { return s.rules.inRange(c.at) && c.Solid() }

func compareCandidates(c, d *candidate) int {
	depth := cmp.Or(compareLayers(c.Record, d.Record), CompareDistances(c.Distance, d.Distance))
	return cmp.Or(compareOffsets(c.Offset, d.Offset), depth)
}

// best returns the best candidate that is not hidden, or nil.
func (s *snapper) best() (best *candidate) {
	order := make([]*candidate, len(s.candidates))
	for i := range order {
		order[i] = &s.candidates[i]
	}
	slices.SortStableFunc(order, compareCandidates)
	for _, c := range order {
		if best != nil && compareCandidates(c, best) >= 0 || s.rules.Stop.Stopped() {
			break
		}
		if s.findVisible(c) && (best == nil || compareCandidates(c, best) < 0) {
			best = c
		}
	}
	return best
}

// findVisible reports whether a candidate is visible. One that slides is first moved to its nearest visible point.
func (s *snapper) findVisible(c *candidate) (seen bool) {
	if s.exists(c) && !s.hides(new(shadow), c.Record, c.at) {
		return true
	}
	start := *c
	for i := 0; i < len(c.ends) && start.slides; i++ {
		moved := start
		slide := func(share float64) bool {
			moved.Weights = start.Weights.Add(start.ends[i].Sub(start.Weights).Mul(share))
			moved.at = moved.Eye()
			return s.exists(&moved)
		}
		share, ok := s.firstVisible(c.Record, start.at, spatial.Blend(&c.Corners, c.ends[i]), slide)
		if ok && slide(share) && s.moveTo(&moved, moved.at) && (!seen || compareCandidates(&moved, c) < 0) {
			*c, seen = moved, true
		}
	}
	return seen
}

// each calls do with each primitive of an arity that can be hit. The candidate is reused.
func (s *snapper) each(arity int, do func(c *candidate, r *stage.Record)) {
	var c candidate
	for _, span := range s.answer.Spans {
		r := &s.answer.Records[span.Record]
		if r.Set.Arity != arity || r.Blocks {
			continue
		}
		for at := span.First; at < span.End() && !s.rules.Stop.Stopped(); at++ {
			c.Set(r, at)
			do(&c, r)
		}
	}
}
