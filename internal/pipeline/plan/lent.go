package plan

import (
	"image"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
	"github.com/vkpick/vkpick/internal/pipeline/lent"
	"github.com/vkpick/vkpick/internal/pipeline/through"
	"github.com/vkpick/vkpick/internal/pipeline/visibility"
)

// A lender is the steps that a plan has for the engine's buffers.
type lender struct {
	lent lent.Pass
	// near and nearby find what those buffers have near some pixels, where the host must test more than the hits.
	near   cull.Culler
	nearby through.Verdicts
}

func (l *lender) resetLender() {
	l.lent.Reset()
	l.near.Reset()
	l.nearby.Reset()
}

// Borrows reports whether the answer depends on an engine's buffers, which can change without our knowing.
func (p *Plan) Borrows() bool { return !p.lent.Empty() }

func (p *Plan) lending() cull.Lending {
	_, streamed := p.feed.(*stream)
	return cull.Lending{Pass: &p.lent, Room: lent.RoomWords(p.workWords()), Unsorted: streamed}
}

// loadWithLent is the feed's load, for a query that has reached the engine's buffers. Unless it is streamed, it also
// fits the bounds that those lack.
func (p *Plan) loadWithLent() error {
	how := p.lending()
	p.lists.Unpacked = how.Room
	p.lists.MoveTo(p.gpu, p.listsAt)
	if err := p.lent.Start(&p.Script, p.gpu, how.Unsorted); err != nil || how.Unsorted {
		return err
	}
	for _, s := range p.lent.Reached() {
		p.store.AskLent(s.Lent)
	}
	if err := p.feed.load(); err != nil {
		return err
	}
	p.lent.Fit(p.store, false)
	return nil
}

// expectFindings makes the passes that follow ask for what they find in the engine's buffers. Beside what the through
// pass tests, they may find some primitives.
func (p *Plan) expectFindings(most int) error {
	return p.lent.ExpectFindings(lent.IDs{Top: p.numbering.Top(), PrimitiveBits: p.numbering.PrimitiveBits}, most)
}

// wantOwners asks for the owners of a tile's pixels, in a query that does not count those otherwise.
func (p *Plan) wantOwners(b *visibility.Buffer) {
	if p.lent.Fetches() {
		p.countOwners(b, script.Range{}, 0)
	}
}

// fetchFindings reads back what the passes have asked for, so that the host can place hits on it.
func (p *Plan) fetchFindings() error {
	if !p.lent.Fetches() {
		return nil
	}
	for _, s := range p.lent.Reached() {
		if err := p.feed.reload(s.Lent); err != nil {
			return err
		}
		p.lent.Fetch(s)
	}
	return nil
}

// readFetched gives the Answer's records what was read back from the engine's buffers.
func (p *Plan) readFetched(words []uint32) error {
	if !p.lent.Fetches() {
		return nil
	}
	read, err := p.lent.ReadFetched(words)
	p.noteRead(read)
	for i := range p.Answer.Records {
		p.lent.Complete(&p.Answer.Records[i])
	}
	return err
}

// walkNear walks for findNear, which will look round some pixels.
func (p *Plan) walkNear(pixels image.Rectangle) {
	search := p.search()
	search.Pixels, search.Lent.Only = pixels, true
	p.walk(&p.near, &search)
}

// findNear finds, and asks for, each cluster in the engine's buffers whose box reaches what walkNear was given.
func (p *Plan) findNear() error {
	if !p.feed.hasWork(&p.near) {
		return nil
	}
	if err := p.feed.reserve(script.Flat, image.Point{}); err != nil {
		return err
	}
	pass := p.cullPass(cull.Near, p.numbering)
	pass.Canvas = visibility.CanvasOf(p.near.Searched())
	return p.eachRound(&p.near, image.Rectangle{}, false, func(round cull.Round) error {
		return p.near.Cull(&pass, round, func(b *cull.Batch) { p.nearby.Collect(&p.Script, b, &p.lent) })
	})
}
