package world

import (
	"cmp"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/host/walk"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// pointsPerJob is how many nearest points are worth a goroutine.
const pointsPerJob = 32

// A shrinker finds the hits in a volume that are nearest its centre. It goes near side first, and passes over what
// cannot beat those that it has found.
type shrinker struct {
	probe
	volume  resolve.Volume
	ranking resolve.Ranking
	per     granularity

	relative [walk.Levels]spatial.Affine // from each level's boxes to the world less the centre
	planes   [walk.Levels][]spatial.Row  // the volume's and the section planes, in the coordinates of each level
	slack    float64                     // by which rounding in the world's coordinates may shorten a distance

	record stage.Record
	item   resolve.Item
}

// A granularity says what gets a hit.
type granularity uint8

const (
	perScene granularity = iota
	perObject
	perElement
)

func newShrinker(st *stage.Stage, q *Query, per granularity) *shrinker {
	s := &shrinker{probe: probe{Query: *q}, per: per}
	s.Stage, s.NoBlockers = st, true
	s.item.Located, s.item.Object = true, per == perObject
	return s
}

// Nearest finds the point of the scene that is nearest each of some others, on all cores if they are many. The stage
// must be between Read and Done.
func Nearest(st *stage.Stage, q *Query, points []spatial.Vec) Answer {
	return inShares(q, len(points), pointsPerJob, func(first, end int) (found share) {
		s := newShrinker(st, q, perScene)
		found.items = make([]resolve.Item, 0, end-first)
		for i := first; i < end; i++ {
			if pick.UsablePoint(&points[i]) {
				s.item.Point = i
				found.unseen = s.search(&resolve.Volume{Centre: points[i], Radius: q.Far}, 0, found.unseen)
				found.items, _ = s.ranking.Finish(found.items, 1)
			}
		}
		return found
	})
}

// nearestIn is Select for a query with a limit, that is neither a window nor by feature ID.
func nearestIn(st *stage.Stage, q *Query, v *resolve.Volume) Answer {
	per, limit := perObject, cmp.Or(q.GroupLimit, q.Limit)
	if q.ByPrimitive {
		per = perElement
	}
	s := newShrinker(st, q, per)
	unseen := s.search(v, limit, nil)
	items, truncated := s.ranking.Finish(nil, limit)
	return NewAnswer(resolve.InWorld(q.Target, q.Naming, items, truncated), unseen)
}

// search ranks a number of hits and the next one, and appends the objects that it could not see.
func (s *shrinker) search(v *resolve.Volume, limit int, unseen []stage.Ref) []stage.Ref {
	s.volume, s.item.From = *v, v.Centre
	s.volume.Sections = s.Clip.All()
	s.slack = touching * v.Centre.Len()
	s.ranking.Start(limit)
	s.walk(s)
	return s.appendUnseen(unseen, s.widen(s.ranking.Farthest()))
}

func (s *shrinker) WantsMesh() bool {
	if s.per == perObject {
		s.ranking.Enter(s.WholeUnit(stage.NewRef(s.Placement.Tag, s.Instance), s.Placement.Group))
	}
	return true
}

func (s *shrinker) WantsPiece() bool { return !s.Piece.Blocks }

func (s *shrinker) Enter(l walk.Level, _ *spatial.Tree) bool {
	s.relative[l] = relativeTo(s.volume.Centre, s.Frames[l])
	s.planes[l] = appendLocal(s.planes[l][:0], s.volume.Planes, &s.Frames[l])
	if l == walk.Primitives {
		s.planes[l] = s.appendCuts(s.planes[l])
		s.Record(&s.record)
	}
	return true
}

func (s *shrinker) Gap(l walk.Level, n walk.Node) float64 {
	if len(s.planes[l]) > 0 && new(cuboidOf(n.Box)).side(s.planes[l]) == spatial.Outside {
		return walk.Missed
	}
	nearest, _ := n.Box.Distances(&s.relative[l])
	return nearest
}

func (s *shrinker) Opens(l walk.Level, n walk.Node) bool {
	if l >= walk.Parts {
		return n.Gap <= s.reach()
	}
	return n.Gap <= s.widen(s.ranking.Farthest())
}

// reach returns the distance beyond which nothing of the current object can change the answer.
func (s *shrinker) reach() float64 {
	if s.per == perObject {
		return s.widen(s.ranking.FarthestOfUnit())
	}
	return s.widen(s.ranking.Farthest())
}

// widen allows for ties and for rounding, in a distance that bounds the search.
func (s *shrinker) widen(distance float64) float64 {
	return min(distance*tieSlack, s.volume.Radius) + s.slack
}

func (s *shrinker) Test(leaf walk.Node) {
	if s.Piece.Borrowed() {
		s.PassUnseen(leaf.Gap)
		return
	}
	set, positions := s.Piece.Set, s.Piece.Set.Part.Positions
	toward, reach := leaf.Box.Toward(&s.relative[walk.Primitives]), s.reach()
	beyond := func(v *mgl32.Vec3) bool { return toward.Of(float64(v[0]), float64(v[1]), float64(v[2])) > reach }
	for n, prim := range s.Clusters.Items(leaf.Subtree) {
		if i, j, k := set.Corners(prim); !beyond(&positions[i]) || !beyond(&positions[j]) || !beyond(&positions[k]) {
			s.test(leaf.First + uint32(n))
			reach = s.reach()
		}
	}
}

func (s *shrinker) test(position uint32) {
	p, order := &s.item.Place, s.Order(position)
	p.Set(&s.record, position)
	standing := resolve.Standing{Arity: s.Piece.Set.Arity, Object: order.Object, Primitive: order.Number}
	standing.Distance = resolve.WorldLens.LeastDistance(&p.Corners, &s.volume.Centre)
	if standing.Distance > s.reach() || s.Degenerate(position) {
		return
	}
	if s.per == perElement {
		element := s.Piece.Set.Index(s.Piece.Kind, p.Prim)
		s.ranking.Enter(resolve.Unit{Object: s.record.Ref, Piece: s.Order(0).Number, Element: element})
	}
	if s.ranking.Improves(&standing) && s.volume.Place(p) {
		standing.Distance = p.Distance
		s.ranking.Offer(&s.item, &standing)
	}
}
