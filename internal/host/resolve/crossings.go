package resolve

import (
	"cmp"
	"iter"
	"slices"

	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A segment is an edge or a line that comes within a snap's radius.
type segment struct {
	start, direction  spatial.Vec // the direction has length 1
	length, tolerance float64
	joined            bool // it has been paired with the segments that are nearer the cursor

	record  *stage.Record
	nearest *candidate // its point nearest the cursor
	// No visible crossing on it is nearer the cursor than least pixels. slack is what that allows for the tolerance.
	least, slack float64

	tested *candidate // the last argument of passes
	passed bool       // and its result
}

// A crossingSearch finds the visible point nearest the cursor where two segments meet in space. It takes the segments
// nearest the cursor first, and stops at the first that is farther than the best crossing, so it seldom pairs many.
type crossingSearch struct {
	*snapper
	segments []segment
	boxes    []spatial.Box // of what each segment has within the snap's bounds
	tree     spatial.Tree  // over the boxes

	winner *candidate
	owner  int // the segment that the winner is on
}

// segmentsPerLeaf is large because the boxes of long lines all overlap, and a pair is quicker to test than a node.
const segmentsPerLeaf = 16

// fewSegments are paired at once. That is quicker than to find out first how much of each can be seen.
const fewSegments = 512

func (s *snapper) bestCrossing() *candidate {
	search := crossingSearch{snapper: s}
	search.listSegments()
	order := make([]int, len(search.segments))
	for i := range order {
		order[i] = i
	}
	// A segment whose nearest point is hidden waits, as the others may well beat what can be seen of it.
	var waiting []int
	for i := range search.nearestFirst(order) {
		p := &search.segments[i]
		offset := p.nearest.Offset
		switch {
		case len(order) <= fewSegments:
			search.join(i)
		case !search.findVisible(p.nearest):
		case p.nearest.Offset > offset:
			p.least = p.nearest.Offset - p.slack - fineStep
			waiting = append(waiting, i)
		default:
			search.join(i)
		}
	}
	for i := range search.nearestFirst(waiting) {
		search.join(i)
	}
	return search.winner
}

func (s *crossingSearch) listSegments() {
	s.addCandidates(pick.SnapEdge, spatial.Vec{})
	s.segments, s.boxes = make([]segment, len(s.candidates)), make([]spatial.Box, len(s.candidates))
	for i := range s.candidates {
		c := &s.candidates[i]
		along, margin := c.Corners[1].Sub(c.Corners[0]), tolerance(c.Record)
		slack := 1e-6 + 2*margin/s.pixelSize(c.at)
		s.segments[i] = segment{
			start: c.Corners[0], direction: spatial.Unit(along), length: along.Len(), tolerance: margin,
			record: c.Record, nearest: c, least: c.Offset - slack, slack: slack,
		}
		near, grown := spatial.EmptyBounds(), spatial.Vec{margin, margin, margin}
		for _, end := range c.ends {
			at := spatial.Blend(&c.Corners, end)
			near.Join(spatial.Bounds{Min: at.Sub(grown), Max: at.Add(grown)})
		}
		s.boxes[i] = near.Box(spatial.Vec{})
	}
	s.tree = spatial.TreeOf(s.boxes, segmentsPerLeaf)
}

// nearestFirst sorts some segments, and yields them until the rest are farther than the best crossing so far.
func (s *crossingSearch) nearestFirst(segments []int) iter.Seq[int] {
	slices.SortFunc(segments, func(i, j int) int { return cmp.Compare(s.segments[i].least, s.segments[j].least) })
	return func(yield func(int) bool) {
		for _, i := range segments {
			beaten := s.winner != nil && compareOffsets(s.winner.Offset, s.segments[i].least) < 0
			if beaten || s.rules.Stop.Stopped() || !yield(i) {
				return
			}
		}
	}
}

// join pairs a segment with those that were joined before.
func (s *crossingSearch) join(i int) {
	for j := range s.tree.Search(s.boxes[i].Meets) {
		if s.segments[j].joined {
			s.try(min(i, int(j)), max(i, int(j)))
		}
	}
	s.segments[i].joined = true
}

// try makes the crossing of two segments the winner, if it is the best so far. The first of the two owns it.
func (s *crossingSearch) try(first, second int) {
	p, q := &s.segments[first], &s.segments[second]
	if s.winner != nil && first >= s.owner && p.passes(s.winner) && q.passes(s.winner) {
		return // they can meet only at the winner
	}
	along, meet := p.crossing(q)
	if !meet {
		return
	}
	c := candidate{Place: p.nearest.Place}
	c.Weights = alongSegment(along / p.length)
	if !s.moveTo(&c, c.Eye()) || c.Offset < max(p.least, q.least) {
		return
	}
	better := s.winner == nil || cmp.Or(compareCandidates(&c, s.winner), cmp.Compare(first, s.owner)) < 0
	if better && s.findVisible(&c) {
		s.winner, s.owner = new(c), first
	}
}

// passes reports whether the segment's line passes through a candidate, within the tolerance.
func (p *segment) passes(c *candidate) bool {
	if p.tested != c {
		p.tested = c
		p.passed = c.at.Sub(p.start).Cross(p.direction).Len() <= p.tolerance
	}
	return p.passed
}

// crossing returns the distance along p at which q meets it. Two segments of one record that only share an end do not
// meet. It runs for every pair, so it works on scalars, which stay in registers.
func (p *segment) crossing(q *segment) (along float64, meet bool) {
	const parallel = 1e-4 // the sine of the angle
	u, v := &p.direction, &q.direction
	nx, ny, nz := u[1]*v[2]-u[2]*v[1], u[2]*v[0]-u[0]*v[2], u[0]*v[1]-u[1]*v[0]
	x, y, z := q.start[0]-p.start[0], q.start[1]-p.start[1], q.start[2]-p.start[2]
	sineSquared, skew := nx*nx+ny*ny+nz*nz, x*nx+y*ny+z*nz
	margin := p.tolerance + q.tolerance
	if !(sineSquared > parallel*parallel) || skew*skew > margin*margin*sineSquared {
		return 0, false
	}
	// The normal crossed with the way from one start to the other gives each line's distance from the crossing.
	mx, my, mz := (ny*z-nz*y)/sineSquared, (nz*x-nx*z)/sineSquared, (nx*y-ny*x)/sineSquared
	along = mx*v[0] + my*v[1] + mz*v[2]
	alongQ := mx*u[0] + my*u[1] + mz*u[2]
	inP, inQ := min(along, p.length-along), min(alongQ, q.length-alongQ)
	meet = min(inP, inQ) >= -margin && (p.record != q.record || max(inP, inQ) > margin)
	return min(max(along, 0), p.length), meet
}
