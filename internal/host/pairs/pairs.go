package pairs

import (
	"cmp"
	"math"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/itemset"
	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A Query asks for the pairs of an object of A and another of B.
type Query struct {
	stage.Filter
	A, B *itemset.Set
	// Lens places the objects that follow a view. Without one, they stand as their transforms say.
	Lens *spatial.Lens
	// Within is the greatest distance, and may be infinite.
	Within float64
	// Tolerance is how far surfaces may pass each other, and still only touch. Zero is the rounding of their coordinates.
	Tolerance float64
	// ByGroup keeps the first pair of each two groups, and none within a group.
	ByGroup bool
	// Most, unless zero, is how many of the nearest pairs to find.
	Most int
	// Stop ends the search after the pairs that are being measured.
	Stop parallel.Stop
}

// Ask answers a checked query of Pairs or NearestPair, whose sets are a and b, on a stage that is between Read and
// Done. It also returns the objects with a part in the engine's buffer that might have changed the answer.
func Ask(
	asked *pick.Query, a, b *itemset.Set, st *stage.Stage, lens *spatial.Lens, stop parallel.Stop,
) (*resolve.Selection, []stage.Ref) {
	q := Query{Filter: stage.FilterOf(asked), A: a, B: b, Lens: lens, ByGroup: asked.ByGroup, Stop: stop}
	q.Scope = st.Scope(pick.SetsOf(&asked.Filter))
	q.Within, q.Tolerance = asked.Region.Radius, asked.Tolerance
	if asked.Caps {
		var planes stage.Planes
		planes.Set(asked.Clip)
		q.Section = st.Section(&planes)
	}
	if asked.Region.Shape == pick.NearestPair {
		q.Within, q.Most = cmp.Or(asked.MaxDistance, math.Inf(1)), 1
	} else if asked.Limit > 0 && asked.Limit < pick.Unlimited {
		q.Most = asked.Limit + 1 // which shows whether the limit leaves any out
	}
	s := q.search(st)
	truncated := asked.Limit > 0 && len(s.found) > asked.Limit
	if truncated {
		s.found = s.found[:asked.Limit]
	}
	items := make([]resolve.Item, len(s.found))
	for i := range items {
		items[i] = s.found[i].item()
	}
	return resolve.InWorld(asked.Target, resolve.NamingOf(asked), items, truncated), s.unseenObjects()
}

// A pair is two objects, with their nearest points.
type pair struct {
	objects [2]*object
	approach
	relation pick.Relation
}

// severity orders the relations of pairs at one distance, the worst first.
var severity = [...]int{pick.Crossing: 0, pick.Inside: 1, pick.Touching: 2, pick.Apart: 3}

func comparePairs(p, q pair) int {
	return cmp.Or(
		cmp.Compare(p.distance, q.distance),
		cmp.Compare(severity[p.relation], severity[q.relation]),
		cmp.Compare(p.objects[0].ordinal(), q.objects[0].ordinal()),
		cmp.Compare(p.objects[1].ordinal(), q.objects[1].ordinal()),
	)
}

func (p *pair) item() resolve.Item {
	var records [2]stage.Record
	for i, o := range p.objects {
		mesh := o.placement.Mesh
		records[i].Name(&o.placement.State, o.instance, &stage.Piece{Mesh: mesh, Set: mesh.Parts()[0].Drawn})
	}
	return resolve.Item{
		Place:  resolve.Place{Record: &records[0], Distance: p.distance},
		Object: true,
		Pair:   &resolve.Pair{Other: &records[1], Positions: [2]spatial.Vec{p.a, p.b}, Relation: p.relation},
	}
}

// An unseen object has a part in the engine's buffer, which is a distance or more from an object of the other set.
type unseen struct {
	*object
	distance float64
}

// A search collects the pairs of a query.
type search struct {
	*Query
	objects [2][]*object // of each set, by rising ordinal

	reach *limit               // no pair that is farther can be among the nearest
	last  atomic.Pointer[pair] // nor can one that sorts after this, unless it is nil

	mu        sync.Mutex
	found     []pair
	untrimmed int // how many have been found since the last trim
	unseen    []unseen
}

func (q *Query) search(st *stage.Stage) *search {
	s := &search{Query: q, reach: limitOf(q.Within)}
	var roots [2]branch
	parallel.Each(parallel.Workers(2), 2, func(_, side int) {
		list := q.objectsOf([2]*itemset.Set{q.A, q.B}[side], st)
		if len(list) > 0 {
			s.objects[side] = list
			roots[side] = treeOver(len(list), func(i int) *spatial.Bounds { return &list[i].bounds }).ranked().root()
		}
	})
	if s.objects[0] == nil || s.objects[1] == nil {
		return s
	}
	jobs := coupleOf(&roots[0], &roots[1]).divide(q.Within, manyJobs)
	parallel.Each(parallel.Workers(len(jobs)), len(jobs), func(_, i int) { s.descend(&jobs[i]) })
	s.trim()
	return s
}

// descend tries the pairs below a couple that may be among the nearest. In a crowd that clashes all over, distance
// rules out none of them, but the order of ties does.
func (s *search) descend(c *couple) {
	if c.gap > s.reach.get() || s.Stop.Stopped() {
		return
	}
	a, b := s.objects[0][c.a.lowest], s.objects[1][c.b.lowest]
	earliest := pair{objects: [2]*object{a, b}, relation: pick.Crossing}
	if last := s.last.Load(); last != nil && comparePairs(earliest, *last) > 0 {
		return
	}
	if c.isLeaf() {
		s.try(a, b)
		return
	}
	near, far := c.halves()
	s.descend(&near)
	s.descend(&far)
}

// try adds a pair if it is near enough. An object or a group pairs with itself only if both sets have just elements.
func (s *search) try(a, b *object) {
	if s.unitOf(a) == s.unitOf(b) && (a.elements == nil || b.elements == nil) {
		return
	}
	s.noteUnseen(a, b)
	s.noteUnseen(b, a)
	if s.bodyOf(a).pieces == nil || s.bodyOf(b).pieces == nil {
		return
	}
	m := meetingOf(s.bodyOf(a), s.bodyOf(b), s.Tolerance)
	points, relation, near := m.measure(s.reach.get())
	if near {
		s.add(pair{[2]*object{a, b}, points, relation})
	}
}

func (s *search) add(p pair) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.found = append(s.found, p)
	s.untrimmed++
	if s.untrimmed == s.Most {
		s.trim()
	}
}

// trim sorts the pairs, and drops those that are not among the nearest.
func (s *search) trim() {
	s.untrimmed = 0
	slices.SortFunc(s.found, comparePairs)
	if s.ByGroup {
		seen := map[[2]unit]bool{}
		s.found = slices.DeleteFunc(s.found, func(p pair) bool {
			units := [2]unit{s.unitOf(p.objects[0]), s.unitOf(p.objects[1])}
			again := seen[units]
			seen[units] = true
			return again
		})
	}
	if s.Most > 0 && len(s.found) >= s.Most {
		s.found = s.found[:s.Most]
		last := s.found[s.Most-1]
		s.last.Store(&last)
		s.reach.lower(last.distance)
	}
}

func (s *search) noteUnseen(o, other *object) {
	if bounds := &s.bodyOf(o).unseen; !bounds.Empty() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.unseen = append(s.unseen, unseen{o, gapBetween(bounds, &other.bounds)})
	}
}

func (s *search) unseenObjects() (refs []stage.Ref) {
	slices.SortFunc(s.unseen, func(a, b unseen) int { return cmp.Compare(a.ordinal(), b.ordinal()) })
	for _, u := range s.unseen {
		if u.distance <= s.reach.get() {
			refs = append(refs, stage.NewRef(u.placement.Tag, u.instance))
		}
	}
	return slices.Compact(refs)
}
