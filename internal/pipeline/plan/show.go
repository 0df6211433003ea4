package plan

import (
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"math"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
	"github.com/vkpick/vkpick/internal/pipeline/idpass"
	"github.com/vkpick/vkpick/internal/pipeline/outline"
	"github.com/vkpick/vkpick/internal/pipeline/reduce"
	"github.com/vkpick/vkpick/internal/pipeline/visibility"
)

// An Output says where the pictures of the forms IDs and Outlines go.
type Output struct {
	// ToHost has the script put the picture in its answer. Otherwise IDs go to the slot's exports, and outlines are
	// blended over Canvas. Linear says that Canvas holds linear light.
	ToHost     bool
	Canvas     script.Canvas
	Linear     bool
	Highlights []outline.Highlight
}

// A Picture is the host's result of the forms IDs and Outlines. Only Legend is set before Read.
type Picture struct {
	Legend *idpass.Legend
	IDs    []uint32
	Depths []float32
	RGBA   *image.RGBA
}

// A pictureTile is a rectangle of a picture, and where its pixels are in the answer.
type pictureTile struct {
	area      image.Rectangle
	words     script.Range
	rowLength int
}

// A layer is the state of one outline.Layer. The scene's layer does not use its culler.
type layer struct {
	kind           outline.Layer
	subset         *outline.Subset
	table, patches script.Range
	filter         stage.Filter
	culler         cull.Culler
	numbering      cull.Numbering
}

// pictureState holds what the forms IDs and Outlines need while they are planned.
type pictureState struct {
	Picture        Picture
	legend, styles script.Range
	pictureTiles   []pictureTile
	layers         []*layer
}

func (s *pictureState) dropPictures() {
	s.Picture, s.pictureTiles, s.layers = Picture{}, s.pictureTiles[:0], nil
}

// walkHighlights walks the highlighted objects of each layer, and reports whether there is anything to show.
func (p *Plan) walkHighlights() bool {
	for subset := range outline.Subsets(p.stage, p.Section, p.Lens, p.Highlights) {
		l := &layer{kind: subset.Layer, subset: subset}
		if p.layers = append(p.layers, l); l.kind == outline.Scene {
			continue
		}
		// The view's mask and SkipTranslucent do not apply: a highlight that they leave out still shows, as hidden.
		l.filter = stage.Filter{Goal: subset.Goal, Section: p.Section, Mask: math.MaxUint64, CullAll: p.CullAll, CullNone: p.CullNone}
		l.culler.Walk(&cull.Search{Stage: p.stage, Store: p.store, Aperture: &p.Aperture, Filter: &l.filter, Pixels: p.Viewport(), Subset: &l.subset.Subset})
		l.numbering = cull.NewNumbering(&p.snapshot, l.culler.Span)
	}
	return len(p.layers) > 0
}

// appendTables writes the tables that all tiles share: the legend for IDs, or the styles and highlights for Outlines.
func (p *Plan) appendTables() (err error) {
	switch p.Form {
	case IDs:
		cutSpans := p.visible.CutSpans
		if p.Stats.Reused {
			cutSpans = p.capture.cutSpans
		}
		if p.Picture.Legend, err = idpass.NewLegend(p.snapshot, p.numbering, p.Goal, cutSpans, !p.ByPrimitive); err == nil {
			p.legend = p.Picture.Legend.Append(&p.Script)
		}
	case Outlines:
		p.styles = outline.AppendStyles(&p.Script, p.Highlights)
		for _, l := range p.layers {
			l.table, l.patches = l.subset.Append(&p.Script), l.subset.Patches.Append(&p.Script)
			if max(l.table.Words, l.patches.Words) > script.StorageWords(p.gpu) || p.snapshot.Ordinals >= cull.MaxRowOrdinals {
				return errors.New("the highlights are more scattered, or the objects more, than the device can bind")
			}
		}
	}
	return err
}

// exportTile writes the IDs and depths of a tile.
func (p *Plan) exportTile(b *visibility.Buffer) {
	words := idpass.ExportWords(b)
	if p.ToHost {
		p.pictureTiles = append(p.pictureTiles, pictureTile{b.Tile, p.Script.Answer(2 * words), idpass.RowLength(b)})
		p.Picture.Legend.Export(&p.Script, b, p.legend, p.pictureTiles[len(p.pictureTiles)-1].words)
		return
	}
	planes := script.Plane(2 * words)
	p.Picture.Legend.Export(&p.Script, b, p.legend, planes)
	for i := range 2 {
		p.Script.Export(i, p.Viewport().Size(), b.Tile, planes.Part(i*words, words), idpass.RowLength(b))
	}
}

// encodeOutlines paints the highlights, from a capture of the scene, in areas whose stencils fit the device.
func (p *Plan) encodeOutlines() error {
	margin, words := outline.Margin(p.Highlights), script.RangeWords(p.gpu)
	if p.stream != nil {
		words = p.partWords() / 2
		if err := p.endWave(); err != nil { // so that geometry can make room for the stencil
			return err
		}
	}
	side := min(outline.Side(words), 1<<12) - 2*margin
	if side < 1 {
		return fmt.Errorf("%w: too little for outlines %d pixels wide", gpu.ErrNoRoom, margin-1)
	}
	for _, area := range reduce.AppendTiles(nil, p.Viewport(), side) {
		stencil := outline.NewStencil(&p.Script, area, area.Inset(-margin).Intersect(p.Viewport()), p.Highlights, p.styles)
		if err := p.tag(stencil); err != nil {
			return err
		}
		if stencil.Spread(); p.ToHost {
			p.pictureTiles = append(p.pictureTiles, pictureTile{area, stencil.Answer(), area.Dx()})
		} else {
			stencil.Blend(&p.Canvas, image.Pt(int(p.Lens.Left), int(p.Lens.Top)), p.Linear)
		}
		if p.stream != nil {
			if err := p.endWave(); err != nil {
				return err
			}
		}
	}
	return nil
}

// tag marks the highlighted pixels of each layer in a stencil.
func (p *Plan) tag(stencil *outline.Stencil) error {
	for _, l := range p.layers {
		for n := range p.capture.tiles {
			scene := &p.capture.tiles[n]
			switch area := scene.Tile.Intersect(stencil.Pixels); {
			case area.Empty():
			case l.kind == outline.Scene:
				stencil.Tag(l.kind, scene, scene, p.numbering, l.table, l.patches)
			default:
				if err := p.drawLayer(l, l.culler.Pixels(area), func(b *visibility.Buffer) { stencil.Tag(l.kind, b, scene, l.numbering, l.table, l.patches) }); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// drawLayer draws only the primitives of a layer, and calls use with each tile.
func (p *Plan) drawLayer(l *layer, area image.Rectangle, use func(*visibility.Buffer)) error {
	wires := l.kind == outline.Wires
	if area.Empty() || !p.hasWork(&l.culler) {
		return nil
	}
	layout := visibility.Layout{DepthBias: wires, Layered: wires, Wide: l.numbering.Bits() > p.gpu.Tuning.IDBits}
	if err := p.startDrawing(area, layout); err != nil {
		return err
	}
	for _, tile := range p.tiles {
		p.draw.StartTile(tile, layout)
		pass := p.cullPass(cull.Visible)
		pass.Numbering, pass.Small = l.numbering, -1
		if err := p.drawTile(&l.culler, &pass, script.Range{}, func(b *cull.Batch) {
			outline.Filter(&p.Script, b, p.gpu.Tuning.Lanes, l.numbering, l.table)
			p.draw.Draw(b)
		}); err != nil {
			return err
		}
		use(&p.draw.Buffer)
	}
	return nil
}

// readPicture copies the picture's tiles out of the answer.
func (p *Plan) readPicture(words []uint32) {
	view, to := p.Viewport(), &p.Picture
	if p.Form == Outlines {
		to.RGBA = image.NewRGBA(view)
	} else {
		to.IDs, to.Depths = make([]uint32, view.Dx()*view.Dy()), make([]float32, view.Dx()*view.Dy())
	}
	for _, tile := range p.pictureTiles {
		all := tile.words.Of(words)
		for y := range tile.area.Dy() {
			from, at := y*tile.rowLength, (tile.area.Min.Y+y)*view.Dx()+tile.area.Min.X
			for x, word := range all[from : from+tile.area.Dx()] {
				if to.RGBA != nil {
					binary.LittleEndian.PutUint32(to.RGBA.Pix[4*(at+x):], word)
				} else {
					to.IDs[at+x], to.Depths[at+x] = word, math.Float32frombits(all[len(all)/2+from+x])
				}
			}
		}
	}
}
