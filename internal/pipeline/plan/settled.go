package plan

import (
	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/host/sight"
	"github.com/vkpick/vkpick/internal/model/geom"
)

// settledSpots is the plan of points whose owners the host has settled. It has no passes.
type settledSpots struct{ hits *resolve.Selection }

func (settledSpots) encode() error       { return nil }
func (settledSpots) read([]uint32) error { return nil }

// Settled reports whether Narrow has answered the query.
func (p *Plan) Settled() bool {
	_, settled := p.planner.(settledSpots)
	return settled
}

// settleSpots returns the hits of some points, if the host can settle them all, and otherwise nil. When hits rank by
// their distance from the cursor, one right under it wins, so the radius matters only where that pixel has none.
func (p *Plan) settleSpots() *resolve.Selection {
	t, wide := &p.gpu.Tuning, p.Radius >= 1
	if p.Form != Spots || p.Unsettled || len(p.Points) > t.HostRays || wide && p.Rank != geom.ByCursor {
		return nil
	}
	clicks := sight.Clicks{Search: p.sight(), Locator: p.Locator(), Pixels: p.Points, Steps: t.HostSteps, MustHit: wide}
	return clicks.Settle()
}
