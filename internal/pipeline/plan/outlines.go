package plan

import (
	"encoding/binary"
	"fmt"
	"image"
	"math"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
	"github.com/vkpick/vkpick/internal/pipeline/outline"
	"github.com/vkpick/vkpick/internal/pipeline/reduce"
	"github.com/vkpick/vkpick/internal/pipeline/visibility"
)

// outlines plans a picture of the highlights. It reads the scene's owners from a capture. Without one it draws them a
// tile at a time, and only where a highlight may be.
type outlines struct {
	*Plan
	subsets []subset
	styles  script.Range
	painted []pictureTile // if they go to the host
}

// A subset is the state of one outline.Subset.
type subset struct {
	outline.Subset
	tables outline.Tables // zero while they are not in the input
	// These are unused in the layer outline.Scene, if there is a capture.
	filter    stage.Filter
	culler    cull.Culler
	numbering cull.Numbering
}

// A stencil's side is at most maxStencilSide pixels. If a binding allows, it has leastPaintedSide within its margins.
const maxStencilSide, leastPaintedSide = 1 << 12, 64

func startOutlines(p *Plan) planner {
	p.area = p.Viewport()
	return &outlines{Plan: p}
}

func (o *outlines) encode() error {
	*o = outlines{Plan: o.Plan}
	o.takeSnapshot()
	if o.snapshot.Ordinals >= cull.MaxRowOrdinals {
		return fmt.Errorf("%d objects are more than outlines can number", o.snapshot.Ordinals)
	}
	o.listSubsets()
	if len(o.subsets) == 0 {
		return nil
	}
	if o.Reuse {
		o.captureAlways()
	}
	o.walkSubsets()
	highlighted := o.highlightedIn(o.area)
	if highlighted.Empty() {
		return nil
	}
	o.walkView(o.withNeighbours(highlighted))
	return inOrder(o.loadGeometry, o.appendStyles, o.captureScene, o.paint)
}

func (o *outlines) listSubsets() {
	var scout cull.Culler
	filter := o.filterFor(geom.Goal{})
	view := outline.View{Stage: o.stage, Section: o.Section, Lens: o.Lens}
	view.Pixels = func(u *cull.Subset) image.Rectangle {
		scout.Walk(new(o.searchOf(u, &filter)))
		return scout.Pixels(o.area)
	}
	all := outline.Subsets(view, o.Highlights, o.feed.roomWords())
	o.subsets = make([]subset, len(all))
	for i := range all {
		o.subsets[i].Subset = all[i]
	}
}

// filterFor returns the filter of a subset. The view's mask and SkipTranslucent do not apply: a highlight that they
// leave out still shows, as hidden.
func (o *outlines) filterFor(goal geom.Goal) stage.Filter {
	return stage.Filter{Goal: goal, Section: o.Section, Scope: o.Scope, Mask: math.MaxUint64, Cull: o.Cull}
}

func (o *outlines) searchOf(u *cull.Subset, filter *stage.Filter) cull.Search {
	search := o.search()
	search.Filter, search.Pixels, search.Subset = filter, o.area, u
	return search
}

// walkSubsets walks the highlighted objects: to draw them alone, or to learn where the scene must be drawn.
func (o *outlines) walkSubsets() {
	for i := range o.subsets {
		u := &o.subsets[i]
		u.filter = o.filterFor(u.Goal)
		search := o.searchOf(&u.Subset.Subset, &u.filter)
		switch {
		case u.Layer != outline.Scene:
			o.walk(&u.culler, &search)
			u.numbering = cull.NewNumbering(&o.snapshot, u.culler.Span)
		case !o.capture.active():
			u.culler.Walk(&search)
		}
	}
}

// reach returns the bounds of the pixels in an area that a subset may cover.
func (o *outlines) reach(u *subset, area image.Rectangle) image.Rectangle {
	if area.Empty() || u.Layer == outline.Scene && o.capture.active() {
		return area
	}
	return u.culler.Pixels(area)
}

// highlightedIn returns the bounds of the pixels in an area that must be tagged. With a capture, all must.
func (o *outlines) highlightedIn(area image.Rectangle) (all image.Rectangle) {
	if o.capture.active() {
		return area
	}
	for i := range o.subsets {
		all = all.Union(o.reach(&o.subsets[i], area))
	}
	return all
}

// withNeighbours adds the pixels round an area, against which the wires in it are tested too.
func (o *outlines) withNeighbours(area image.Rectangle) image.Rectangle {
	return area.Inset(-1).Intersect(o.area)
}

func (o *outlines) appendStyles() error {
	o.styles = outline.AppendStyles(&o.Script, o.Highlights)
	return o.feed.reserve(script.Flat, image.Point{})
}

func (o *outlines) captureScene() error {
	if !o.capture.active() {
		return nil
	}
	return o.eachCapturedTile(func(*visibility.Buffer) error { return nil })
}

// paint paints the view in areas whose stencils fit a binding, and whose colours fit the answer.
func (o *outlines) paint() error {
	margin := outline.Margin(o.Highlights)
	stencilSide := max(outline.Side(o.workWords()), 2*margin+leastPaintedSide)
	stencilSide = min(stencilSide, outline.Side(script.RangeWords(o.gpu)), maxStencilSide)
	side := min(stencilSide-2*margin, outline.Side(o.feed.roomWords()))
	if side < 1 {
		return fmt.Errorf("%w: too little for outlines %d pixels wide", gpu.ErrNoRoom, margin-1)
	}
	for _, area := range reduce.AppendTiles(nil, o.area, side) {
		if err := o.paintArea(area, area.Inset(-margin).Intersect(o.area)); err != nil {
			return err
		}
	}
	return nil
}

// paintArea tags the pixels in and round an area, spreads their outlines, and paints the area.
func (o *outlines) paintArea(area, pixels image.Rectangle) error {
	highlighted := o.highlightedIn(pixels)
	if highlighted.Empty() {
		return nil
	}
	// Geometry may have to make room for the stencil.
	if err := o.feed.release(); err != nil {
		return err
	}
	tag := o.drawAndTag
	if o.capture.active() {
		tag = o.tagCapture
	}
	stencil := outline.NewStencil(&o.Script, o.sceneTileWords(), area, pixels, o.Highlights, o.styles)
	if err := tag(stencil, highlighted); err != nil {
		return err
	}
	stencil.Spread(o.gpu)
	if o.ToHost {
		o.painted = append(o.painted, pictureTile{area, stencil.Answer(), area.Dx()})
	} else {
		stencil.Blend(&o.Canvas, image.Pt(int(o.Lens.Left), int(o.Lens.Top)), o.Linear)
	}
	return nil
}

func (o *outlines) tagCapture(stencil *outline.Stencil, area image.Rectangle) error {
	for i := range o.capture.tiles {
		if err := o.tag(stencil, &o.capture.tiles[i], area); err != nil {
			return err
		}
	}
	return nil
}

// sceneTileWords returns how much of the script's Plane drawAndTag takes, ahead of the stencil.
func (o *outlines) sceneTileWords() int {
	if o.capture.active() {
		return 0
	}
	layout := o.sceneDrawing(o.area, 0).layout
	side := o.tileSide(layout)
	largest := visibility.New(image.Rect(0, 0, side, side).Intersect(o.area), layout)
	return script.AlignUp(largest.PlaneWords(), script.Alignment)
}

// drawAndTag draws the scene in an area a tile at a time. It sets each tile aside, as subsets may be drawn over it.
func (o *outlines) drawAndTag(stencil *outline.Stencil, area image.Rectangle) error {
	d := o.sceneDrawing(area, 0)
	for _, tile := range reduce.AppendTiles(nil, area, o.tileSide(d.layout)-2) {
		tile = o.highlightedIn(tile)
		if tile.Empty() {
			continue
		}
		d.area = o.withNeighbours(tile)
		scene := visibility.New(d.area, d.layout)
		scene.Range = script.Plane(0, scene.PlaneWords())
		err := o.drawTiles(&d, nil, func(b *visibility.Buffer) error {
			o.Script.Copy(scene.Range, b.Range.Part(0, scene.Range.Words))
			return nil
		})
		if err != nil {
			return err
		}
		if err := o.tag(stencil, &scene, tile); err != nil {
			return err
		}
	}
	return nil
}

// tag marks in a stencil the highlighted pixels of each subset, where an area meets one tile of the scene.
func (o *outlines) tag(stencil *outline.Stencil, scene *visibility.Buffer, area image.Rectangle) error {
	for i := range o.subsets {
		u := &o.subsets[i]
		tile := scene.Tile
		if u.Layer == outline.Wires {
			tile = o.withNeighbours(tile) // one of its pixels may let a wire show just beside it
		}
		reached := o.reach(u, area.Intersect(tile))
		if reached.Empty() {
			continue
		}
		if err := o.appendTables(u); err != nil {
			return err
		}
		owners := outline.Owners{Buffer: scene, Area: reached, Numbering: o.numbering, Scene: scene}
		if u.Layer == outline.Scene {
			stencil.Tag(u.Layer, u.tables, &owners)
		} else if err := o.drawAloneAndTag(stencil, u, owners); err != nil {
			return err
		}
	}
	return nil
}

func (o *outlines) drawAloneAndTag(stencil *outline.Stencil, u *subset, owners outline.Owners) error {
	if !o.feed.hasWork(&u.culler) {
		return nil
	}
	d := drawing{
		culler: &u.culler, numbering: u.numbering, area: owners.Area, only: u.tables.Rows,
		layout: o.layoutFor(u.Layer == outline.Wires, u.numbering.Bits()),
	}
	return o.drawTiles(&d, nil, func(b *visibility.Buffer) error {
		owners.Buffer, owners.Area, owners.Numbering = b, b.Tile, u.numbering
		stencil.Tag(u.Layer, u.tables, &owners)
		return nil
	})
}

// appendTables writes a subset to the input, unless it is there.
func (o *outlines) appendTables(u *subset) error {
	if u.tables != (outline.Tables{}) {
		return nil
	}
	dropped, err := o.feed.roomForTables()
	if err != nil {
		return err
	}
	if dropped {
		for i := range o.subsets {
			o.subsets[i].tables = outline.Tables{}
		}
	}
	u.tables = u.Append(&o.Script)
	o.feed.keepTables()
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
