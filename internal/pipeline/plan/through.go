package plan

import (
	"image"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
	"github.com/vkpick/vkpick/internal/pipeline/through"
)

// throughArea plans all that is under a region or a pixel, hidden or not. Nothing is drawn.
type throughArea struct{ *Plan }

func (a throughArea) encode() error {
	if a.Form != Ray && a.Region.Empty() {
		return nil
	}
	a.takeSnapshot()
	a.walkThrough()
	return inOrder(a.loadGeometry, a.expectRegion, a.testThrough, a.fetchFindings)
}

func (a throughArea) read(words []uint32) error { return a.readRegion(words) }

// testThrough runs the through pass on what walkThrough has reached, if anything.
func (p *Plan) testThrough() error {
	if !p.feed.hasWork(&p.through) {
		return nil
	}
	if err := p.feed.reserve(script.Flat, image.Point{}); err != nil {
		return err
	}
	test := through.Test{Touches: p.Through, Leaves: p.Window}
	return p.cullAndTest(&p.through, cull.Through, image.Rectangle{}, &test)
}

// cullAndTest culls for a tile, or for the whole region if the tile is empty, and tests each primitive that is left.
func (p *Plan) cullAndTest(c *cull.Culler, purpose cull.Purpose, tile image.Rectangle, test *through.Test) error {
	// The host tests the range of distances, so with a range it needs every primitive.
	test.ByObject = p.byObject() && !p.Ranged()
	test.Lanes = p.gpu.Tuning.Lanes
	test.Lent, test.FetchLeaving = &p.lent, p.ByID
	pass := p.cullPass(purpose, p.numbering)
	pass.Canvas, pass.TestCost = test.Canvas, through.Cost(&p.Region)
	return p.eachRound(c, tile, false, func(round cull.Round) error {
		return c.Cull(&pass, round, func(b *cull.Batch) {
			test.GridSide = c.GridSide()
			p.verdicts.Test(&p.Script, b, test)
		})
	})
}

// readVerdicts lists what the through pass has found, on the host and on the device.
func (p *Plan) readVerdicts(words []uint32) error {
	for _, run := range p.through.Settled {
		kind := runTouches
		if run.Outside {
			kind = runLeaves
		}
		p.findings = append(p.findings, finding{p.numbering.Number(run.Ordinal, run.First), run.Count, kind})
	}
	top := p.numbering.Top()
	read, err := p.verdicts.Read(words, func(v through.Verdict) {
		// A primitive gets one finding. Leaving the region wins, since that decides a window selection.
		if touches := v.Touches &^ v.Leaves; touches != 0 {
			p.findings = append(p.findings, finding{top - v.ID, touches, maskTouches})
		}
		if v.Leaves != 0 {
			p.findings = append(p.findings, finding{top - v.ID, v.Leaves, maskLeaves})
		}
	})
	p.noteRead(read)
	return err
}
