package world

import (
	"github.com/vkpick/vkpick/internal/host/walk"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A probe is what the ray, the ball and the volume share: a walker through the world, under a query.
type probe struct {
	walk.Walker
	Query
	unseen []unseen
}

// An unseen object has a part in the engine's buffer, whose bounds the probe reached at a distance.
type unseen struct {
	stage.Ref
	distance float64
}

// start readies the walker to lead self, which embeds the probe.
func (p *probe) start(self walk.Probe) {
	p.Probe, p.View, p.Walker.Filter = self, p.Lens, &p.Query.Filter
}

// walk leads self through the whole scene.
func (p *probe) walk(self walk.Probe) {
	p.start(self)
	p.Walk()
}

// leave lets go of the scene.
func (p *probe) leave() {
	p.Leave()
	clear(p.unseen)
	p.unseen = p.unseen[:0]
	p.Query.Filter, p.Lens = stage.Filter{}, nil
}

// appendCuts appends the section planes that cut the current piece, in its coordinates, for testing its boxes.
// They are moved out by its slack.
func (p *probe) appendCuts(cuts []spatial.Row) []spatial.Row {
	if p.Unclipped(walk.Primitives) {
		return cuts
	}
	for _, plane := range p.Clip.All() {
		plane.W += p.Piece.Set.Part.Slack(&p.ToWorld)
		cuts = append(cuts, plane.After(&p.Frames[walk.Primitives]))
	}
	return cuts
}

// PassUnseen notes that the current piece, whose positions only the device has, lies at a distance or beyond.
func (p *probe) PassUnseen(distance float64) {
	p.unseen = append(p.unseen, unseen{stage.NewRef(p.Placement.Tag, p.Instance), distance})
}

// appendUnseen appends the unseen objects up to a distance, and forgets them all.
func (p *probe) appendUnseen(refs []stage.Ref, within float64) []stage.Ref {
	for _, u := range p.unseen {
		if u.distance <= within {
			refs = append(refs, u.Ref)
		}
	}
	clear(p.unseen)
	p.unseen = p.unseen[:0]
	return refs
}
