package plan

import (
	"image"
	"maps"
	"slices"

	"github.com/vkpick/vkpick/internal/pipeline/reduce"
	"github.com/vkpick/vkpick/internal/pipeline/visibility"
)

// A captureUse is the capture that a query draws or reads. The zero value says that it has none.
type captureUse struct {
	*capture
	reused bool // an earlier query drew it
}

func (u captureUse) active() bool { return u.capture != nil }

// captureAlways finds a capture for the query to read, or else starts one for it to draw, if that fits.
func (p *Plan) captureAlways() {
	if key := p.captureKey(); !p.findCapture(&key) && p.captureFits() {
		p.capture.capture = p.Captures.add(&key)
	}
}

// captureIfItPays is captureAlways, but does without a capture that no later query is likely to read.
func (p *Plan) captureIfItPays() {
	if key := p.captureKey(); !p.findCapture(&key) && p.captureFits() && p.Captures.cache.Admit(&key) {
		p.capture.capture = p.Captures.add(&key)
	}
}

// captureFits reports whether the memory budget has room for a capture, and half as much again to draw it with.
func (p *Plan) captureFits() bool {
	const pixelBytes = 8
	return p.gpu.BudgetCovers(uint64(pixelBytes * pixelsOf(p.Viewport()) * 3 / 2))
}

func (p *Plan) captureKey() captureKey {
	settings := captureSettings{p.Filter, slices.Clone(p.Planes), p.Near, p.Far}
	return captureKey{Version: p.stage.Version(), Lens: p.Lens, Settings: settings}
}

// findCapture looks for a capture whose IDs have room for the primitives that walkThrough has reached.
func (p *Plan) findCapture(key *captureKey) bool {
	found := p.Captures.find(key, p.numbering.PrimitiveBits)
	p.capture = captureUse{found, found != nil}
	return found != nil
}

// walkView is walkVisible for a query that may have a capture. One that it draws has all the view's pixels, and one
// that it reuses needs no walk.
func (p *Plan) walkView(pixels image.Rectangle) {
	switch c := p.capture; {
	case c.reused:
		p.numbering = c.numbering
	case c.active():
		p.walkVisible(p.Viewport())
		c.numbering = p.numbering
		c.cutSpans = maps.Clone(p.visible.CutSpans)
	default:
		p.walkVisible(pixels)
	}
}

// cutSpans returns Culler.CutSpans of the walk that the view is drawn from.
func (p *Plan) cutSpans() map[uint64]uint32 {
	if p.capture.active() {
		return p.capture.cutSpans
	}
	return p.visible.CutSpans
}

// eachCapturedTile calls use with each tile of the capture, which it first draws unless an earlier query has.
func (p *Plan) eachCapturedTile(use func(*visibility.Buffer) error) error {
	if !p.capture.reused {
		return p.drawCapture(use)
	}
	for i := range p.capture.tiles {
		if err := use(&p.capture.tiles[i]); err != nil {
			return err
		}
	}
	return nil
}

func (p *Plan) drawCapture(use func(*visibility.Buffer) error) error {
	d := p.sceneDrawing(p.Viewport(), 0)
	for _, tile := range reduce.AppendTiles(nil, d.area, p.tileSide(d.layout)) {
		if err := p.capture.addTile(p.gpu, visibility.New(tile, d.layout), p.store.Evict); err != nil {
			return err
		}
	}
	undrawn := p.capture.tiles
	err := p.drawTiles(&d, nil, func(b *visibility.Buffer) error {
		kept := undrawn[0].Range
		undrawn = undrawn[1:]
		p.Script.Copy(kept, b.Range.Part(0, kept.Words))
		return use(b)
	})
	if err == nil && p.sharesCapture() {
		p.Delivery.Stage(&p.capture.ready)
	}
	return err
}

// sharesCapture reports whether the query draws a capture that later ones may read. They may not if it shows an
// engine's buffers, which can change without our knowing.
func (p *Plan) sharesCapture() bool {
	return p.capture.active() && !p.capture.reused && !p.visible.Borrows()
}

// RecordedInFrame says that the script is in the frame that Captures.Begin named.
func (p *Plan) RecordedInFrame() {
	if p.sharesCapture() {
		p.capture.frame = p.Captures.frame
	}
}
