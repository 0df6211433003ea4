package main

import (
	"errors"
	"slices"
	"time"

	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
	"github.com/vkpick/vkpick/renderer"
)

// A pick is a query that is in flight in a frame.
type pick struct {
	*viewer.Question
	pending *renderer.Pending
	spent   time.Duration // on the host
}

// recordPicks writes questions into a frame's command buffer, and returns those that must wait for
// it. A hover over kept IDs, or a pick of empty space, is answered at once.
func recordPicks(frame *renderer.Frame, questions []*viewer.Question) (picks []pick) {
	for _, q := range questions {
		start := time.Now()
		pending, err := frame.Record(q.View, q.Query)
		if err != nil {
			q.Answer(nil, 0, err)
			continue
		}
		picks = append(picks, pick{q, pending, time.Since(start)})
	}
	return slices.DeleteFunc(picks, pick.deliver)
}

// deliver answers the question if its query has ended, and reports whether it has. It never waits.
func (p pick) deliver() bool {
	start := time.Now()
	result, err := p.pending.Poll()
	if errors.Is(err, renderer.ErrPending) {
		return false
	}
	p.Answer(result, p.spent+time.Since(start), err)
	return true
}
