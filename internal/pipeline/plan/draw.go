package plan

import (
	"errors"
	"image"
	"slices"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
	"github.com/vkpick/vkpick/internal/pipeline/idpass"
	"github.com/vkpick/vkpick/internal/pipeline/reduce"
	"github.com/vkpick/vkpick/internal/pipeline/through"
	"github.com/vkpick/vkpick/internal/pipeline/visibility"
)

// startTiles cuts an area into tiles, and starts the pass that draws them.
func (p *Plan) startTiles(area image.Rectangle, l visibility.Layout, format script.Format) {
	if l.DepthBias || l.Wide {
		format = script.Deep
	}
	p.tiles = reduce.AppendTiles(p.tiles[:0], area, min(l.TileSide(p.gpu), reduce.CountSide(p.gpu)))
	p.draw = idpass.Pass{Script: &p.Script, Device: p.gpu, View: p.Viewport(), Format: format, TileSize: p.tiles[0].Size()}
	if len(p.tiles) > 1 && !p.drawsAll() {
		p.tiles = slices.DeleteFunc(p.tiles, p.misses)
	}
}

// drawsAll reports whether every pixel of the view is drawn, whichever are asked for.
func (p *Plan) drawsAll() bool { return p.WholeView || p.capture != nil || p.Form == IDs }

// misses reports whether the query has no pixel in a tile.
func (p *Plan) misses(tile image.Rectangle) bool {
	if p.Form != Spots {
		return p.Locate(spatial.RectOf(tile)) == spatial.Outside
	}
	near := tile.Inset(-int(p.Radius))
	return !slices.ContainsFunc(p.Points, func(point image.Point) bool { return point.In(near) })
}

// startDrawing is startTiles for lists that the device makes.
func (p *Plan) startDrawing(area image.Rectangle, l visibility.Layout) error {
	p.startTiles(area, l, script.Keyed)
	p.lists.MoveTo(p.gpu, visibility.New(image.Rectangle{Max: p.draw.TileSize}, l).Range.End())
	return p.reserve()
}

// idShift returns how many low bits of an ID do not matter to the answer.
func (p *Plan) idShift() int { return p.numbering.PrimitiveBits * int(script.Bit(p.byObject())) }

// drawnShift returns how many of idShift's bits the rasterisers drop. A capture keeps all, to serve any query.
func (p *Plan) drawnShift() int { return p.idShift() * int(script.Bit(p.capture == nil)) }

// encodeVisible draws and reduces each tile of the scene, or reduces the tiles of an earlier query's capture.
func (p *Plan) encodeVisible() error {
	mask := p.appendMask()
	if mask.Words > script.StorageWords(p.gpu) {
		return errors.New("the region is too large for the device's storage buffers")
	}
	if !p.Stats.Reused {
		return p.drawScene(mask)
	}
	for i := range p.capture.tiles {
		p.reduceTile(&p.capture.tiles[i], mask)
	}
	return nil
}

// drawScene draws each tile, captures it if the query has a capture, and reduces it.
func (p *Plan) drawScene(mask script.Range) error {
	wireframe := p.visible.HasWireframe() || p.stream != nil && p.HasWireframe()
	layout := visibility.Layout{DepthBias: wireframe || p.Subpixel, Layered: wireframe, Wide: p.numbering.Bits()-p.drawnShift() > p.gpu.Tuning.IDBits}
	if err := p.startDrawing(p.drawnArea(), layout); err != nil {
		return err
	}
	p.draw.IDShift = p.drawnShift()
	// A capture has every pixel, and only its reductions heed the mask.
	drawnMask, countedMask := mask, script.Range{}
	for i := 0; p.capture != nil && i < len(p.tiles); i++ {
		if err := p.capture.addTile(p.gpu, visibility.New(p.tiles[i], layout), p.store.Evict); err != nil {
			return err
		}
		drawnMask, countedMask, p.capture.numbering = script.Range{}, mask, p.numbering
	}
	for i, tile := range p.tiles {
		p.draw.StartTile(tile, layout)
		pass := p.cullPass(cull.Visible)
		if err := p.drawTile(&p.visible, &pass, drawnMask, p.draw.Draw); err != nil {
			return err
		}
		if p.capture != nil {
			kept := p.capture.tiles[i].Range
			p.Script.Copy(kept, p.draw.Buffer.Range.Part(0, kept.Words))
		}
		p.reduceTile(&p.draw.Buffer, countedMask)
		if err := p.encodeSubpixel(); err != nil {
			return err
		}
	}
	if p.capturing() {
		p.Delivery.Stage(&p.capture.ready)
	}
	return nil
}

// drawTile clears the current tile, culls for it round by round, and passes each batch to draw.
func (p *Plan) drawTile(c *cull.Culler, pass *cull.Pass, mask script.Range, draw func(*cull.Batch)) error {
	s, buffer := &p.Script, &p.draw.Buffer
	s.Spend(buffer.Tile.Dx()*buffer.Tile.Dy()/cull.PixelsPerCluster, cull.SubmitWork(p.gpu))
	s.Enter(script.Drawing)
	buffer.Clear(s, mask)
	return p.eachRound(c, buffer.Tile, buffer.Layered, func(round cull.Round) error {
		s.Enter(script.Culling)
		buffer.UpdatePyramid(s, round.Class.IsWireframe())
		return c.Cull(pass, round, draw)
	})
}

// reduceTile reduces a tile's visibility buffer to what the request's form asks for.
func (p *Plan) reduceTile(b *visibility.Buffer, mask script.Range) {
	switch owners := reduce.InBuffer(b); p.Form {
	case Spots:
		p.best.Reduce(&p.Script, p.gpu, &owners, p.Viewport())
	case Area:
		p.counts.Reduce(&p.Script, &reduce.Count{
			Owners: owners.Within(p.area), Top: p.numbering.Top() >> p.idShift(), Shift: p.idShift() - p.drawnShift(), Mask: mask, Table: p.lists.Spare(),
		})
	case IDs:
		p.exportTile(b)
	}
}

func (p *Plan) encodeSubpixel() error {
	if !p.Subpixel {
		return nil
	}
	buffer := &p.draw.Buffer
	p.Script.Enter(script.Culling)
	buffer.UpdatePyramid(&p.Script, true)
	return p.encodeTest(&p.visible, cull.Subpixel, buffer.Tile, &through.Test{Subpixel: true, Canvas: buffer.Canvas, Touches: true})
}
