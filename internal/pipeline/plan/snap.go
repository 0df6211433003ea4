package plan

import (
	"slices"

	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/pick"
)

// snap plans a snap. The host lists every primitive that it may land on, or that may hide such a point. The device is
// needed only to read back the engine's buffers among those.
type snap struct{ *Plan }

func startSnap(p *Plan) planner {
	centres := slices.Contains(p.Snapping.Kinds, pick.SnapCentre)
	p.narrower.Gather(new(p.sight()), p.Points[0], p.Radius, centres)
	return snap{p}
}

func (s snap) encode() error {
	for i := range s.narrower.Records {
		if b := s.narrower.Records[i].Set.Part.Buffer; b != nil {
			if err := s.fetcher.Fetch(&s.Script, s.gpu, b); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s snap) read(words []uint32) error {
	s.Answer.Records = s.narrower.Records
	for _, found := range s.narrower.Primitives {
		s.Answer.Spans = resolve.Extend(s.Answer.Spans, found.Record, found.Position, 1)
	}
	s.readPositions(words)
	return nil
}
