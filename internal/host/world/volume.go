package world

import (
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/host/walk"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A selector lists what lies in a volume. It takes whole subtrees by their bounds, so its cost follows the
// volume's surface.
type selector struct {
	probe
	resolve.Answer
	volume *resolve.Volume

	relative [walk.Levels]spatial.Affine // from each level's boxes to the world less the volume's centre
	planes   [walk.Levels][]spatial.Row  // the volume's, in the coordinates of each level
	cuts     []spatial.Row               // the section planes, in those of the piece

	current stage.Record
	listed  bool         // that is the last of the answer's records
	orders  []walk.Order // of each of those
}

// Select finds what lies in a volume, which it keeps. The stage must be between Read and Done.
func Select(st *stage.Stage, q *Query, v *resolve.Volume) Answer {
	if q.Limit > 0 && !q.Window && !q.ByID {
		return nearestIn(st, q, v)
	}
	s := &selector{probe: probe{Query: *q}, volume: v}
	s.Stage, v.Sections = st, new(q.Clip).All()
	s.NoBlockers = true
	s.walk(s)
	s.sortRecords()
	rules := resolve.Rules{Filter: &q.Filter, Limit: q.Limit, Naming: q.Naming}
	rules.ByPrimitive, rules.Window = q.ByPrimitive, q.Window
	if q.ByGroup && q.Window {
		rules.Snapshot, rules.View = new(st.Snapshot()), q.Lens
	}
	return NewAnswer(resolve.InVolume(v, rules, &s.Answer), s.appendUnseen(nil, math.Inf(1)))
}

// sortRecords puts the records in the order that breaks ties, as the walk's own changes when a tree is built again.
func (s *selector) sortRecords() {
	walked := make([]int32, len(s.Records))
	for i := range walked {
		walked[i] = int32(i)
	}
	slices.SortFunc(walked, func(a, b int32) int { return s.orders[a].Compare(s.orders[b]) })
	records, places := make([]stage.Record, len(walked)), make([]int32, len(walked))
	for place, i := range walked {
		records[place], places[i] = s.Records[i], int32(place)
	}
	s.Records = records
	for _, spans := range [...][]resolve.Span{s.Spans, s.Leaving} {
		for i := range spans {
			spans[i].Record = places[spans[i].Record]
		}
	}
}

func (s *selector) WantsPiece() bool { return !s.Piece.Blocks }

func (s *selector) Enter(l walk.Level, _ *spatial.Tree) bool {
	if l == walk.Primitives {
		s.cuts = s.appendCuts(s.cuts[:0])
		s.listed = false
		s.Record(&s.current)
	}
	s.relative[l] = relativeTo(s.volume.Centre, s.Frames[l])
	s.planes[l] = appendLocal(s.planes[l][:0], s.volume.Planes, &s.Frames[l])
	return true
}

// Gap is the same for all nodes, so they are visited in order.
func (s *selector) Gap(walk.Level, walk.Node) float64 { return 0 }

func (s *selector) Opens(l walk.Level, n walk.Node) bool {
	c := cuboidOf(n.Box)
	side := s.side(l, n.Box, &c)
	if side == spatial.Outside && !s.mindsOutside(l) {
		return false
	}
	return l != walk.Primitives || !s.settle(n.Subtree, side, c.side(s.cuts))
}

func (s *selector) Test(leaf walk.Node) {
	for position := leaf.First; position < leaf.End && !s.ObjectDone; position++ {
		s.test(position)
	}
}

// side says where a box, which is also given as a cuboid, lies in the volume.
func (s *selector) side(l walk.Level, box *spatial.Box, c *cuboid) spatial.Side {
	if len(s.volume.Planes) > 0 {
		return c.side(s.planes[l])
	}
	switch nearest, farthest := box.Distances(&s.relative[l]); {
	case nearest > s.volume.Radius:
		return spatial.Outside
	case farthest <= s.volume.Radius:
		return spatial.Inside
	}
	return spatial.Across
}

// mindsOutside reports whether what lies outside the volume, at a level, can count against what lies inside.
func (s *selector) mindsOutside(l walk.Level) bool {
	return s.Window && (l >= walk.Parts && (!s.ByPrimitive || s.ByID) || l == walk.Primitives && s.Piece.Set.Shares())
}

// settle deals with a subtree of the piece by its bounds alone, if it can. They lie on one side of the
// volume, and on one of the section planes.
func (s *selector) settle(sub spatial.Subtree, side, cut spatial.Side) bool {
	crossed := cut == spatial.Across || side == spatial.Across
	switch {
	case cut == spatial.Outside:
		return true
	case s.Piece.Borrowed() && side != spatial.Outside:
		s.PassUnseen(0)
		return true
	case !s.Piece.Borrowed() && (crossed || side == spatial.Inside && s.Piece.Cutout() != nil):
		return false
	}
	for run := range s.Kept[walk.Primitives].In(sub) {
		first := run.First
		for _, flat := range s.Clusters.DegenerateIn(run.First, run.End) {
			s.add(first, flat, side == spatial.Inside)
			first = flat + 1
		}
		s.add(first, run.End, side == spatial.Inside)
	}
	return true
}

func (s *selector) test(position uint32) {
	if s.Degenerate(position) {
		return
	}
	var p resolve.Place
	p.Set(&s.current, position)
	switch {
	case s.Window && s.volume.Leaves(&p):
		if s.mindsOutside(walk.Primitives) {
			s.add(position, position+1, false)
		}
	case s.volume.Meets(&p):
		s.add(position, position+1, true)
	}
}

// add lists some positions of the piece as found, or as leaving the volume.
func (s *selector) add(first, end uint32, found bool) {
	if first == end {
		return
	}
	if !s.listed {
		s.Records = append(s.Records, s.current)
		s.orders = append(s.orders, s.Order(0))
		s.listed = true
	}
	list := &s.Leaving
	if found {
		list = &s.Spans
	}
	*list = resolve.Extend(*list, int32(len(s.Records)-1), first, end-first)
	// One primitive settles an object, unless all must be inside.
	s.ObjectDone = s.ObjectDone || !s.ByPrimitive && (!found || !s.Window)
}
