package plan

import (
	"slices"

	"github.com/vkpick/vkpick/internal/host/resolve"
)

// gatherSnap has the host list every primitive that the snap may land on, or that may hide such a point.
func (p *Plan) gatherSnap() {
	p.narrower.Gather(p.stage, &p.Aperture, &p.Filter, p.Points[0], p.Radius, slices.Contains(p.Snapping.Kinds, resolve.SnapCentre))
}

// encodeSnap reads back the engine's buffers that gatherSnap reached. Without any, a snap needs no device.
func (p *Plan) encodeSnap() error {
	for i := range p.narrower.Records {
		if b := p.narrower.Records[i].Set.Part.Buffer; b != nil {
			if err := p.fetcher.Fetch(&p.Script, p.gpu, b); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *Plan) readSnap(words []uint32) {
	p.Answer.Records = p.narrower.Records
	for _, found := range p.narrower.Primitives {
		p.Answer.Spans = resolve.Extend(p.Answer.Spans, found.Record, found.Position, 1)
	}
	p.readFetches(words)
}
