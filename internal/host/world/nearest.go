package world

import (
	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/host/walk"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A shrinker is a ball that shrinks to the nearest point that it has found.
type shrinker struct {
	probe
	ball     resolve.Volume
	relative [walk.Levels]spatial.Affine // from each level's boxes to the world less the centre
	cuts     []spatial.Row               // the section planes, in the coordinates of the piece

	current, best Found
	found         bool
}

// Nearest finds the point of the scene that is nearest another. The stage must be between Read and Done.
func Nearest(st *stage.Stage, q *Query, to spatial.Vec) Answer {
	s := &shrinker{probe: probe{Query: *q}, ball: resolve.Volume{Centre: to, Radius: q.Far}}
	s.Stage, s.ball.Sections, s.current.from = st, s.Clip.All(), to
	s.walk(s)
	var items []resolve.Item
	if s.found {
		items = append(items, new(s.best).Item())
	}
	return newAnswer(resolve.InWorld(q.Target, q.Naming, items, false), s.appendUnseen(nil, s.ball.Radius))
}

func (s *shrinker) WantsPiece() bool { return !s.Piece.Blocks }

func (s *shrinker) Enter(l walk.Level, _ *spatial.Tree) bool {
	if l == walk.Primitives {
		s.cuts = s.appendCuts(s.cuts[:0])
		s.Record(&s.current.record)
	}
	s.relative[l] = relativeTo(s.ball.Centre, s.Frames[l])
	return true
}

func (s *shrinker) Gap(l walk.Level, n walk.Node) float64 {
	c := cuboidOf(n.Box)
	if l == walk.Primitives && c.side(s.cuts) == spatial.Outside {
		return walk.Missed
	}
	nearest, _ := c.distances(&s.relative[l])
	return nearest
}

func (s *shrinker) Opens(_ walk.Level, n walk.Node) bool { return n.Gap <= s.ball.Radius }

func (s *shrinker) Test(leaf walk.Node) {
	if s.Piece.Borrowed() {
		s.passUnseen(leaf.Gap)
		return
	}
	for position := leaf.First; position < leaf.End; position++ {
		s.test(position)
	}
}

func (s *shrinker) test(position uint32) {
	f := &s.current
	f.place.Set(&f.record, position)
	if s.Degenerate(position) || !s.ball.Place(&f.place) {
		return
	}
	f.order = s.Order(position)
	if !s.found || f.compare(&s.best) < 0 {
		s.best, s.found = *f, true
		s.ball.Radius = min(s.ball.Radius, f.place.Distance*tieSlack)
	}
}
