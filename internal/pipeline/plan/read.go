package plan

import (
	"math/bits"
	"slices"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
	"github.com/vkpick/vkpick/internal/pipeline/reduce"
)

// A reader holds the memory that reading an answer takes.
type reader struct {
	decoder  cull.Decoder
	winners  []reduce.Winner
	findings []finding
	sorter   findingSorter
}

func (r *reader) dropFindings() {
	r.decoder.Start(nil, cull.Numbering{}, stage.Filter{}, nil)
	r.winners, r.findings = r.winners[:0], r.findings[:0]
}

// readRegion adds the through pass's findings to any others, and makes the Answer of them all.
func (p *Plan) readRegion(words []uint32) error {
	if err := p.readVerdicts(words); err != nil {
		return err
	}
	lens := p.Lens
	if !p.needsPositions() {
		lens = nil
	}
	if err := p.decodeFindings(lens); err != nil {
		return err
	}
	return p.readFetched(words)
}

// decodeFindings turns the findings into the Answer's records, spots and spans. The records are placed in the eye space
// of the lens, unless that is nil.
func (p *Plan) decodeFindings(lens *spatial.Lens) error {
	p.decoder.Start(&p.snapshot, p.numbering, p.Filter, lens)
	findings := p.sorter.sort(p.findings)
	// Each object has a record at least. Records are large, so growing their slice step by step would be slow.
	p.decoder.Records = slices.Grow(p.decoder.Records, countObjects(findings, p.numbering.PrimitiveBits))
	a := &p.Answer
	var touched finding // tiles may find the same primitives
	for _, f := range findings {
		record, position, ok := p.decoder.Find(f.number)
		if !ok {
			return script.ErrGarbage
		}
		r := &p.decoder.Records[record]
		switch f.kind {
		case winsPoint:
			a.Spots[f.value].Record, a.Spots[f.value].Position = record, position
		case ownsPixels:
			a.Spans = addPixels(a.Spans, record, position, f.value)
		case maskTouches:
			if touched.number != f.number {
				touched = finding{number: f.number}
			}
			a.Spans, ok = addMask(a.Spans, r, record, position, f.value&^touched.value)
			touched.value |= f.value
		case maskLeaves:
			a.Leaving, ok = addMask(a.Leaving, r, record, position, f.value)
		case runTouches:
			a.Spans = addRun(a.Spans, r, record, position, position+f.value)
		case runLeaves:
			a.Leaving = addRun(a.Leaving, r, record, position, position+f.value)
		}
		if !ok {
			return script.ErrGarbage
		}
	}
	a.Records = p.decoder.Records
	return nil
}

// addPixels adds the pixels that a primitive owns in one tile to those that it owns in others.
func addPixels(spans []resolve.Span, record int32, position, pixels uint32) []resolve.Span {
	for i := len(spans) - 1; i >= 0 && spans[i].Record == record && spans[i].First >= position; i-- {
		if spans[i].Pixels > 0 {
			spans[i].Pixels += pixels
			return spans
		}
	}
	return append(spans, resolve.Span{Record: record, First: position, Count: 1, Pixels: pixels})
}

// addMask adds position first+i for each bit i of mask. It reports false if one is past the end of the set.
func addMask(spans []resolve.Span, r *stage.Record, record int32, first, mask uint32) ([]resolve.Span, bool) {
	if int(first)+bits.Len32(mask) > r.Set.Count {
		return spans, false
	}
	for mask != 0 {
		skip := bits.TrailingZeros32(mask)
		run := bits.TrailingZeros32(^(mask >> skip))
		spans = addRun(spans, r, record, first+uint32(skip), first+uint32(skip+run))
		mask = mask >> (skip + run) << (skip + run)
	}
	return spans, true
}

// addRun adds a range of positions, less its degenerate triangles.
func addRun(spans []resolve.Span, r *stage.Record, record int32, first, end uint32) []resolve.Span {
	for _, skip := range r.Set.Clusters().DegenerateIn(first, end) {
		spans = resolve.Extend(spans, record, first, skip-first)
		first = skip + 1
	}
	return resolve.Extend(spans, record, first, end-first)
}
