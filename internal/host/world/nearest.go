package world

import (
	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A shrinker is a ball that shrinks to the nearest point that it has found.
type shrinker struct {
	walker
	ball     resolve.Volume
	relative [levels]spatial.Affine // from each level's boxes to the world less the centre
	cuts     []spatial.Row          // the section planes, in the coordinates of the piece

	current, best Found
	found         bool
}

// Nearest finds the point of the scene that is nearest another. The stage must be between Read and Done.
func Nearest(st *stage.Stage, q *Query, to spatial.Vec) Answer {
	s := &shrinker{walker: walker{Query: *q, stage: st}, ball: resolve.Volume{Centre: to, Radius: q.Far}}
	s.probe, s.ball.Sections, s.current.from = s, s.Clip.All(), to
	s.walk()
	var items []resolve.Item
	if s.found {
		items = append(items, new(s.best).Item())
	}
	return newAnswer(resolve.InWorld(q.Target, q.Naming, items, false), s.appendUnseen(nil, s.ball.Radius))
}

func (s *shrinker) wants() bool { return !s.piece.Blocks }

func (s *shrinker) search(l level, t *spatial.Tree) {
	if l == clusters {
		s.cuts = s.appendCuts(s.cuts[:0])
		if !s.record(&s.current.record) {
			return
		}
	}
	s.relative[l] = relativeTo(s.ball.Centre, s.frames[l])
	s.descend(l, t, t.Root(), s.distance(l, &t.Nodes[0].Box))
}

// distance returns how far off a box is at least, or a negative number if nothing in it can be found.
func (s *shrinker) distance(l level, box *spatial.Box) float64 {
	c := cuboidOf(box)
	if box.Empty() || l == clusters && c.side(s.cuts) == spatial.Outside {
		return -1
	}
	nearest, _ := c.distances(&s.relative[l])
	return nearest
}

// descend visits, near side first, the leaves of a subtree at a distance.
func (s *shrinker) descend(l level, t *spatial.Tree, sub spatial.Subtree, distance float64) {
	switch {
	case distance < 0 || distance > s.ball.Radius:
	case !t.IsLeaf(sub):
		first, second := t.Children(sub)
		d1, d2 := s.distance(l, &t.Nodes[first.Node].Box), s.distance(l, &t.Nodes[second.Node].Box)
		if d1 > d2 {
			first, second, d1, d2 = second, first, d2, d1
		}
		s.descend(l, t, first, d1)
		s.descend(l, t, second, d2)
	case l != clusters:
		s.leaf(l, t.Items(sub))
	case s.piece.Borrowed():
		s.passUnseen(distance)
	default:
		for position := sub.First; position < sub.End; position++ {
			s.test(position)
		}
	}
}

func (s *shrinker) test(position uint32) {
	f := &s.current
	f.place.Set(&f.record, position)
	if s.degenerate(position) || !s.ball.Place(&f.place) {
		return
	}
	f.order = order{s.order.object, s.order.number + uint64(position)}
	if !s.found || f.compare(&s.best) < 0 {
		s.best, s.found = *f, true
		s.ball.Radius = min(s.ball.Radius, f.place.Distance*tieSlack)
	}
}
