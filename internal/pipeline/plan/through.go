package plan

import (
	"image"
	"math"

	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/spatial"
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
	return inOrder(a.loadGeometry, a.testThrough, a.fetchPositionsIfNeeded)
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
	test := through.Test{Shape: p.Region.Outline, Touches: p.Through, Leaves: p.Window}
	return p.cullAndTest(&p.through, cull.Through, image.Rectangle{}, &test)
}

// cullAndTest culls for a tile, or for the whole region if the tile is empty, and tests each primitive that is left.
func (p *Plan) cullAndTest(c *cull.Culler, purpose cull.Purpose, tile image.Rectangle, test *through.Test) error {
	// The host tests the range of distances, so with a range it needs every primitive.
	test.ByObject = p.byObject() && !p.Ranged()
	test.Lanes = p.gpu.Tuning.Lanes
	pass := p.cullPass(purpose, p.numbering)
	pass.Canvas, pass.TestCost = test.Canvas, lassoCost(&p.Region)
	return p.eachRound(c, tile, false, func(round cull.Round) error {
		return c.Cull(&pass, round, func(b *cull.Batch) {
			test.Outline = c.Outline()
			p.verdicts.Test(&p.Script, b, test)
		})
	})
}

// lassoCost returns about what a lasso adds to the cost of testing a cluster. A primitive near the outline is tested
// against the box of each group of edges, and against the edges of the groups that cross its row.
func lassoCost(r *spatial.Region) int {
	const (
		edgesPerGroup = 32
		nearOutline   = 16 // pixels
	)
	if r.Outline != spatial.Lasso || r.Empty() {
		return 0
	}
	var length, climb float64
	for i, from := range r.Points {
		to := r.Points[(i+1)%len(r.Points)]
		length += math.Hypot(to.X-from.X, to.Y-from.Y)
		climb += math.Abs(to.Y - from.Y)
	}
	pixels, edges := r.Pixels(), float64(len(r.Points))
	shareNear := min(length*nearOutline/float64(max(pixelsOf(pixels), 1)), 1)
	crossings := climb / float64(max(pixels.Dy(), 1))
	iterations := edges/edgesPerGroup + min(crossings*edgesPerGroup, edges)
	return int(residency.ClusterSize * shareNear * iterations)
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
