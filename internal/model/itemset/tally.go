package itemset

import (
	"iter"
	"sync"
	"sync/atomic"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A tally keeps a set's count of items, so that Len costs only what has changed since the last call.
type tally struct {
	mu        sync.Mutex // readers of a set may call Len together
	total     int        // the sum of each group's counted
	uncounted []*Group
	scenes    []watched
}

// watched is a scene's counter of the changes that can alter a count, and its value at the last count.
type watched struct {
	changes *atomic.Uint64
	seen    uint64
}

func (t *tally) watch(o stage.Occurrence) {
	changes := o.Watch()
	for _, w := range t.scenes {
		if w.changes == changes {
			return
		}
	}
	t.scenes = append(t.scenes, watched{changes, changes.Load()})
}

// note counts a changed group at once if that is quick, and otherwise leaves it to Len.
func (t *tally) note(s *Set, g *Group) {
	switch {
	case g.Empty() || g.Small() && !g.OfFeatures():
		t.count(s, g)
	case !g.uncounted:
		g.uncounted = true
		t.uncounted = append(t.uncounted, g)
	}
}

func (t *tally) count(s *Set, g *Group) {
	t.total -= g.counted
	g.counted = 0
	if g.Empty() {
		return
	}
	s.yieldNumbered(g, func(numbered *Group) bool {
		for _, count := range numbered.Present() {
			g.counted += count
		}
		return true
	})
	t.total += g.counted
}

// Len returns the number of items in a set, which may be nil, that are in their scenes now.
func Len(s *Set) int {
	if s == nil || s.tally == nil {
		return 0
	}
	t := s.tally
	t.mu.Lock()
	defer t.mu.Unlock()
	stale := t.uncounted
	for i := range t.scenes {
		w := &t.scenes[i]
		if now := w.changes.Load(); now != w.seen {
			w.seen, stale = now, s.order
		}
	}
	for _, g := range stale {
		if g != nil {
			g.uncounted = false
			t.count(s, g)
		}
	}
	t.uncounted = nil
	return t.total
}

// Present is Runs without what has left the scene, and without the instances that the node lacks.
func (g *Group) Present() iter.Seq2[int, int] {
	return func(yield func(first, count int) bool) {
		_, instances, present := g.Occurrence.Contents()
		switch {
		case !present:
		case g.Kind == geom.Object:
			end := ObjectNumber(instances)
			if instances < 0 {
				end++
			}
			for first, count := range g.Runs() {
				if first >= end || !yield(first, min(count, end-first)) {
					return
				}
			}
		case g.Instance < max(instances, 0):
			g.Runs()(yield)
		}
	}
}
