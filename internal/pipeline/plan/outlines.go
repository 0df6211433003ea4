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
	"github.com/vkpick/vkpick/internal/pipeline/outline"
	"github.com/vkpick/vkpick/internal/pipeline/reduce"
	"github.com/vkpick/vkpick/internal/pipeline/visibility"
)

// outlines plans a picture of the highlights.
type outlines struct {
	*Plan
	layers  []*layer
	styles  script.Range
	painted []pictureTile // if they go to the host
}

// A layer is the state of one outline.Subset. Those of the kind outline.Scene are not drawn, and use no culler.
type layer struct {
	*outline.Subset
	table, patches script.Range
	filter         stage.Filter
	culler         cull.Culler
	numbering      cull.Numbering
}

func startOutlines(p *Plan) planner {
	p.area = p.Viewport()
	return &outlines{Plan: p}
}

func (o *outlines) encode() error {
	*o = outlines{Plan: o.Plan}
	o.takeSnapshot()
	o.walkHighlights()
	if len(o.layers) == 0 {
		return nil
	}
	o.captureAlways()
	o.walkView(o.area)
	return inOrder(o.loadGeometry, o.appendTables, o.captureScene, o.paint)
}

// walkHighlights lists the layers, and walks the highlighted objects of those that are drawn alone.
func (o *outlines) walkHighlights() {
	for subset := range outline.Subsets(o.stage, o.Section, o.Lens, o.Highlights) {
		l := &layer{Subset: subset}
		o.layers = append(o.layers, l)
		if l.Layer == outline.Scene {
			continue
		}
		// The view's mask and SkipTranslucent do not apply: a highlight that they leave out still shows, as hidden.
		l.filter = stage.Filter{Goal: l.Goal, Section: o.Section, Mask: math.MaxUint64, Cull: o.Cull}
		search := o.search()
		search.Filter, search.Pixels, search.Subset = &l.filter, o.area, &subset.Subset
		o.walk(&l.culler, &search)
		l.numbering = cull.NewNumbering(&o.snapshot, l.culler.Span)
	}
}

// appendTables writes the styles, and what each layer highlights.
func (o *outlines) appendTables() error {
	o.styles = outline.AppendStyles(&o.Script, o.Highlights)
	for _, l := range o.layers {
		l.table = l.Append(&o.Script)
		l.patches = l.Patches.Append(&o.Script)
		tooLarge := max(l.table.Words, l.patches.Words) > script.StorageWords(o.gpu)
		if tooLarge || o.snapshot.Ordinals >= cull.MaxRowOrdinals {
			return errors.New("the highlights are more scattered, or the objects more, than the device can bind")
		}
	}
	return nil
}

func (o *outlines) captureScene() error {
	return o.eachCapturedTile(func(*visibility.Buffer) error { return nil })
}

// paint paints the view in areas whose stencils fit the device.
func (o *outlines) paint() error {
	margin := outline.Margin(o.Highlights)
	side := min(outline.Side(o.feed.roomWords()), 1<<12) - 2*margin
	if side < 1 {
		return fmt.Errorf("%w: too little for outlines %d pixels wide", gpu.ErrNoRoom, margin-1)
	}
	for _, area := range reduce.AppendTiles(nil, o.area, side) {
		// Geometry may have to make room for the stencil.
		if err := o.feed.release(); err != nil {
			return err
		}
		stencil := outline.NewStencil(&o.Script, area, area.Inset(-margin).Intersect(o.area), o.Highlights, o.styles)
		for i := range o.capture.tiles {
			if err := o.tag(stencil, &o.capture.tiles[i]); err != nil {
				return err
			}
		}
		stencil.Spread(o.gpu)
		if o.ToHost {
			o.painted = append(o.painted, pictureTile{area, stencil.Answer(), area.Dx()})
		} else {
			stencil.Blend(&o.Canvas, image.Pt(int(o.Lens.Left), int(o.Lens.Top)), o.Linear)
		}
	}
	return o.feed.release()
}

// tag marks in a stencil the highlighted pixels of each layer, within one tile of the scene.
func (o *outlines) tag(stencil *outline.Stencil, scene *visibility.Buffer) error {
	area := scene.Tile.Intersect(stencil.Pixels)
	if area.Empty() {
		return nil
	}
	for _, l := range o.layers {
		if l.Layer == outline.Scene {
			stencil.Tag(l.Layer, scene, scene, o.numbering, l.table, l.patches)
			continue
		}
		d := drawing{
			culler: &l.culler, numbering: l.numbering, area: l.culler.Pixels(area), only: l.table,
			layout: o.layoutFor(l.Layer == outline.Wires, l.numbering.Bits()),
		}
		if d.area.Empty() || !o.feed.hasWork(d.culler) {
			continue
		}
		err := o.drawTiles(&d, nil, func(b *visibility.Buffer) error {
			stencil.Tag(l.Layer, b, scene, l.numbering, l.table, l.patches)
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (o *outlines) read(words []uint32) error {
	if !o.ToHost {
		return nil
	}
	picture := image.NewRGBA(o.area)
	for first, row := range rowsOf(o.painted, words, o.area.Dx()) {
		for x, word := range row {
			binary.LittleEndian.PutUint32(picture.Pix[4*(first+x):], word)
		}
	}
	o.Picture.RGBA = picture
	return nil
}
