package world

import (
	"cmp"

	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/host/walk"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// An Answer is the hits of a search.
type Answer struct {
	*resolve.Selection
	// Unseen lists the objects with a part in the engine's buffer that might have changed the hits.
	Unseen []stage.Ref
}

// NewAnswer lists each unseen object once.
func NewAnswer(s *resolve.Selection, unseen []stage.Ref) Answer {
	answer, listed := Answer{Selection: s}, map[stage.Ref]bool{}
	for _, ref := range unseen {
		if !listed[ref] {
			listed[ref] = true
			answer.Unseen = append(answer.Unseen, ref)
		}
	}
	return answer
}

// A Found is one hit with its own record.
type Found struct {
	place  resolve.Place // its Record is stale once the Found has been copied
	record stage.Record
	order  walk.Order
	from   spatial.Vec // as in a resolve.Item
	grazes bool        // the ray only touches the triangle's outline
}

// Item returns the hit, which points into f.
func (f *Found) Item() resolve.Item {
	item := resolve.Item{Place: f.place, Located: true, From: f.from}
	item.Record = &f.record
	return item
}

// compare is negative if f is the nearer. At the same distance a point beats a line, and a line a surface.
func (f *Found) compare(g *Found) int {
	if byDistance := resolve.CompareDistances(f.place.Distance, g.place.Distance); byDistance != 0 {
		return byDistance
	}
	return cmp.Or(cmp.Compare(f.record.Set.Dimension(), g.record.Set.Dimension()), f.order.Compare(g.order))
}

// tieSlack widens a bound on distance, so that what ties with the best so far is still found.
const tieSlack = 1 + 1e-12
