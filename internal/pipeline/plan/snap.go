package plan

import (
	"cmp"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/pipeline/through"
)

// snap plans a snap. The host lists every primitive that it may land on, or that may hide such a point. The device is
// needed only to find and read back those that are in the engine's buffers.
type snap struct{ *Plan }

func startSnap(p *Plan) planner {
	centres := slices.Contains(p.Snapping.Kinds, pick.SnapCentre)
	p.narrower.Gather(new(p.sight()), p.Points[0], p.Radius, centres)
	return snap{p}
}

func (s snap) encode() error {
	if len(s.narrower.Unseen) == 0 {
		return nil
	}
	s.takeSnapshot()
	s.walkNear(s.Around(s.Points[0], math.Ceil(s.Radius)+1))
	expect := func() error { return s.expectFindings(0) }
	return inOrder(s.loadGeometry, expect, s.findNear, s.fetchFindings)
}

func (s snap) read(words []uint32) error {
	if s.Borrows() {
		if err := s.readNearby(words); err != nil {
			return err
		}
	}
	a := &s.Answer
	first := int32(len(a.Records))
	a.Records = append(slices.Clip(a.Records), s.narrower.Records...)
	for _, found := range s.narrower.Primitives {
		a.Spans = resolve.Extend(a.Spans, first+found.Record, found.Position, 1)
	}
	if first > 0 { // the first of equal points wins
		slices.SortStableFunc(a.Spans, func(x, y resolve.Span) int {
			r, t := &a.Records[x.Record], &a.Records[y.Record]
			return cmp.Or(cmp.Compare(r.Ordinal, t.Ordinal), cmp.Compare(r.Part, t.Part))
		})
	}
	return nil
}

// readNearby makes the Answer of the primitives that findNear has found, less those that turned out not to be there.
func (s snap) readNearby(words []uint32) error {
	top := s.numbering.Top()
	read, err := s.nearby.Read(words, func(v through.Verdict) {
		s.findings = append(s.findings, finding{top - v.ID, v.Touches, maskTouches})
	})
	s.noteRead(read)
	if err := cmp.Or(err, s.decodeFindings(s.Lens), s.readFetched(words)); err != nil {
		return err
	}
	a := &s.Answer
	var there []resolve.Span
	for _, span := range a.Spans {
		r := &a.Records[span.Record]
		r.Blocks = r.Blocks || r.Mask&s.Mask == 0 // the device numbers pieces whatever the mask
		for at := span.First; at < span.End(); at++ {
			if !r.Borrowed() || r.Fetched.Of(r.Set).Has(at) {
				there = resolve.Extend(there, span.Record, at, 1)
			}
		}
	}
	a.Spans = there
	return nil
}
