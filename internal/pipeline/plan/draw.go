package plan

import (
	"image"
	"slices"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
	"github.com/vkpick/vkpick/internal/pipeline/idpass"
	"github.com/vkpick/vkpick/internal/pipeline/outline"
	"github.com/vkpick/vkpick/internal/pipeline/reduce"
	"github.com/vkpick/vkpick/internal/pipeline/visibility"
)

// A drawing says what the device culls and rasterises, and on which pixels.
type drawing struct {
	culler    *cull.Culler
	numbering cull.Numbering
	area      image.Rectangle
	layout    visibility.Layout
	idShift   int          // how many low bits of each ID are dropped
	mask      script.Range // unless empty, a bit for each pixel of the plan's area, which is set if it is drawn
	only      script.Range // unless empty, a table of the only primitives that are drawn
}

// sceneDrawing returns the drawing of what walkVisible has reached.
func (p *Plan) sceneDrawing(area image.Rectangle, idShift int) drawing {
	layout := p.layoutFor(p.feed.hasWireframe(&p.visible), p.numbering.Bits()-idShift)
	return drawing{culler: &p.visible, numbering: p.numbering, area: area, layout: layout, idShift: idShift}
}

func (p *Plan) layoutFor(wireframe bool, idBits int) visibility.Layout {
	return visibility.Layout{DepthBias: wireframe, Layered: wireframe, Wide: idBits > p.gpu.Tuning.IDBits}
}

// A tileTest reports whether the query has no use for a tile. If it is nil, every tile is drawn.
type tileTest func(image.Rectangle) bool

// drawTiles draws a tile at a time, and calls use with the visibility buffer of each. The next tile overwrites it.
func (p *Plan) drawTiles(d *drawing, skip tileTest, use func(*visibility.Buffer) error) error {
	tiles := p.startTiles(d.area, d.layout, script.Keyed, skip)
	p.draw.IDShift = d.idShift
	largest := visibility.New(image.Rectangle{Max: p.draw.TileSize}, d.layout)
	if end := largest.Range.End(); end > p.listsAt {
		p.listsAt = end
		p.lists.MoveTo(p.gpu, end)
	}
	if err := p.feed.reserve(p.draw.Format, p.draw.TileSize); err != nil {
		return err
	}
	for _, tile := range tiles {
		if err := p.drawTile(d, tile); err != nil {
			return err
		}
		if err := use(&p.draw.Buffer); err != nil {
			return err
		}
	}
	return nil
}

// startTiles cuts an area into tiles, and starts the pass that draws them. The tiles last until the next call.
func (p *Plan) startTiles(area image.Rectangle, l visibility.Layout, f script.Format, skip tileTest) []image.Rectangle {
	if l.DepthBias || l.Wide {
		f = script.Deep
	}
	p.tiles = reduce.AppendTiles(p.tiles[:0], area, p.tileSide(l))
	p.draw = idpass.Pass{Script: &p.Script, Device: p.gpu, View: p.Viewport(), Format: f, TileSize: p.tiles[0].Size()}
	p.draw.Parallel = p.Lens.Ortho
	if len(p.tiles) > 1 && skip != nil {
		p.tiles = slices.DeleteFunc(p.tiles, skip)
	}
	return p.tiles
}

func (p *Plan) tileSide(l visibility.Layout) int {
	const leastHalved = 24
	side := min(l.TileSide(p.gpu), reduce.CountSide(p.gpu))
	return max(side>>p.halvings, min(side, leastHalved))
}

// workWords returns the most words that the plan should use of any one binding.
func (p *Plan) workWords() int { return script.RangeWords(p.gpu) >> (2 * p.halvings) }

// drawTile clears a tile. Then, round by round, it updates the depth pyramid, culls against that, and draws.
func (p *Plan) drawTile(d *drawing, tile image.Rectangle) error {
	p.draw.StartTile(tile, d.layout)
	s, buffer := &p.Script, &p.draw.Buffer
	pass := p.cullPass(cull.Visible, d.numbering)
	pass.Canvas, pass.Small = buffer.Canvas, p.draw.Small()
	pass.Splits = p.draw.Parallel // where faces have twins, which are found only within a list
	filtered := d.only.Words > 0
	if filtered {
		pass.Small = -1 // the filter keeps its masks in the list of large primitives, so each batch needs one
	}
	s.Enter(script.Drawing)
	if d.mask.Words > 0 {
		buffer.Clear(s, d.mask)
	} else {
		buffer.ClearLater(s) // as the occluders' render pass may write every pixel
	}
	err := p.eachRound(d.culler, tile, d.layout.Layered, func(round cull.Round) error {
		if round.Occluders && filtered {
			return nil
		}
		s.Enter(script.Culling)
		buffer.UpdatePyramid(s, round.Class.IsWireframe())
		if round.Occluders {
			every := pass
			every.Small = -1     // so that each batch has a list of large primitives
			every.Splits = false // as sampling, too, costs what the faces cover
			return d.culler.Cull(&every, round, p.draw.DrawOccluders)
		}
		buffer.Ready(s)
		return d.culler.Cull(&pass, round, func(b *cull.Batch) {
			if filtered {
				outline.Filter(s, b, p.gpu.Tuning.Lanes, d.numbering, d.only)
			}
			p.draw.Draw(b)
		})
	})
	buffer.Ready(s)
	return err
}

func (p *Plan) cullPass(purpose cull.Purpose, n cull.Numbering) cull.Pass {
	return cull.Pass{
		Script: &p.Script, Device: p.gpu, Lists: &p.lists, Numbering: n, Purpose: purpose, Pause: p.feed.pause,
	}
}

func pixelsOf(r image.Rectangle) int { return r.Dx() * r.Dy() }
