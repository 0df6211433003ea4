package plan

import (
	"math/bits"
	"slices"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
	"github.com/vkpick/vkpick/internal/pipeline/reduce"
	"github.com/vkpick/vkpick/internal/pipeline/through"
)

// A reader holds the memory that reading an answer takes.
type reader struct {
	decoder         cull.Decoder
	winners         []reduce.Winner
	findings, spare []finding
}

func (r *reader) dropFindings() {
	r.decoder.Start(nil, cull.Numbering{}, stage.Filter{}, nil)
	r.winners, r.findings = r.winners[:0], r.findings[:0]
}

// Read sets the Answer from the words that the script returned. An empty script returns none.
func (p *Plan) Read(words []uint32) error {
	read := 0
	if p.Form == Spots {
		p.winners, read = p.best.Read(words, p.winners)
		for _, w := range p.winners {
			p.Answer.Spots = append(p.Answer.Spots, resolve.Spot{Record: -1, X: uint16(w.Pixel.X), Y: uint16(w.Pixel.Y)})
		}
	}
	p.Stats.BytesRead = 4 * (read + min(len(words), 1))
	switch {
	case p.Form == Snap:
		p.readSnap(words)
		return nil
	case p.narrowed:
		return p.readNarrowed()
	}
	if p.Stats.Drawn, p.Stats.Tested = p.lists.Totals(words); p.isPicture() {
		if p.ToHost {
			p.readPicture(words)
		}
		return nil
	}
	if err := p.gather(words); err != nil {
		return err
	}
	if err := p.decode(); err != nil {
		return err
	}
	p.readFetches(words)
	return nil
}

// readFetches gives the records the positions that were read back from the engine's buffers.
func (p *Plan) readFetches(words []uint32) {
	for i := 0; i < len(p.Answer.Records) && p.Borrows(); i++ {
		r, read := &p.Answer.Records[i], 0
		r.Fetched, read = p.fetcher.Read(words, r.Set.Part.Buffer)
		p.Stats.BytesRead += 4 * read
	}
}

func (p *Plan) readNarrowed() error {
	p.Answer.Records = p.narrower.Records
	for i, w := range p.winners {
		if found, ok := p.narrower.Primitive(w.ID); ok {
			p.Answer.Spots[i].Record, p.Answer.Spots[i].Position = found.Record, found.Position
		} else if w.ID != 0 {
			return script.ErrGarbage
		}
	}
	return nil
}

// gather lists what each step has found, on the host or on the device.
func (p *Plan) gather(words []uint32) error {
	top, shift := p.numbering.Top(), p.idShift()
	for i, w := range p.winners {
		if w.ID != 0 {
			p.findings = append(p.findings, finding{top - w.ID, uint32(i), winsPoint})
		}
	}
	for _, run := range p.through.Settled {
		p.findings = append(p.findings, finding{p.numbering.Number(run.Ordinal, run.First), run.Count, runTouches + findingKind(script.Bit(run.Outside))})
	}
	counted, err := p.counts.Read(words, func(id uint64, pixels uint32) {
		p.findings = append(p.findings, finding{(top>>shift - id) << shift, pixels, ownsPixels})
	})
	if err != nil {
		return err
	}
	tested, err := p.verdicts.Read(words, func(v through.Verdict) {
		// A primitive gets one finding. Leaving the region wins, since that decides a window selection.
		if touches := v.Touches &^ v.Leaves; touches != 0 {
			p.findings = append(p.findings, finding{top - v.ID, touches, maskTouches})
		}
		if v.Leaves != 0 {
			p.findings = append(p.findings, finding{top - v.ID, v.Leaves, maskLeaves})
		}
	})
	p.Stats.BytesRead += 4 * (counted + tested)
	return err
}

// decode turns the findings into the Answer's records, spots and spans.
func (p *Plan) decode() error {
	lens := p.Lens
	if !p.needsPositions() {
		lens = nil
	}
	p.decoder.Start(&p.snapshot, p.numbering, p.Filter, lens)
	p.spare = slices.Grow(p.spare[:0], len(p.findings))[:len(p.findings)]
	a := &p.Answer
	var touched finding // tiles may find the same primitives
	for _, f := range sortFindings(p.findings, p.spare, p.numbering.Bits()) {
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
		spans, first = resolve.Extend(spans, record, first, skip-first), skip+1
	}
	return resolve.Extend(spans, record, first, end-first)
}

// Selection resolves the Answer, which it reorders.
func (p *Plan) Selection() *resolve.Selection {
	if p.Form == Spots {
		return resolve.AtPoints(p.Locator(), &p.Answer, p.Points)
	}
	rules := p.rules()
	rules.Snapshot = &p.snapshot
	if p.Form == Snap {
		return resolve.Snap(&rules, &p.Snapping, &p.Answer, p.Points[0], p.Radius)
	}
	return resolve.InRegion(&rules, &p.Answer)
}
