package plan

import (
	"cmp"
	"fmt"
	"image"
	"maps"
	"slices"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
	"github.com/vkpick/vkpick/internal/pipeline/idpass"
	"github.com/vkpick/vkpick/internal/pipeline/reduce"
	"github.com/vkpick/vkpick/internal/pipeline/through"
	"github.com/vkpick/vkpick/internal/pipeline/viewblock"
	"github.com/vkpick/vkpick/internal/pipeline/visibility"
)

// A Plan carries one query from its request to its answer, and keeps its memory for the next.
//
// Set the Request, and call Narrow and then Encode while the stage is between Read and Done. Record
// the Script unless it is empty. Then call Read, and Reset. If the device has no room, call Stream in
// place of Encode, Record and Read.
type Plan struct {
	Request
	// Captures must be set for Reuse, and for the forms IDs and Outlines.
	Captures *Captures
	Script   script.Script
	Delivery residency.Delivery
	Answer   resolve.Answer
	Stats    Stats

	gpu      *gpu.Device
	stage    *stage.Stage
	store    *residency.Store
	stream   *stream // nil unless the script runs in parts
	area     image.Rectangle
	tiles    []image.Rectangle
	narrowed bool
	capture  *capture // nil unless the query reads or draws one

	fitter           cull.DepthFitter
	narrower         cull.Narrower
	visible, through cull.Culler
	snapshot         stage.Snapshot
	numbering        cull.Numbering
	lists            cull.Lists
	draw             idpass.Pass
	best             reduce.Best
	counts           reduce.Counts
	verdicts         through.Verdicts
	fetcher          through.Fetcher
	reader
	pictureState
}

// Stats counts what one query did.
type Stats struct {
	Drawn, Tested, BytesRead int
	Reused                   bool // it has read an earlier query's capture
}

// Prepare compiles the pipelines of a plain click.
func Prepare(d *script.Device) error {
	if err := d.Compile(idpass.Plain, script.Flat); err != nil {
		return err
	}
	return d.Compile(reduce.Probe, script.Flat)
}

// Reset drops the plan's references to the scene and the device.
func (p *Plan) Reset() {
	p.restart()
	p.narrower.Reset()
	p.gpu, p.stage, p.narrowed, p.Section = nil, nil, false, nil
}

// restart undoes Encode.
func (p *Plan) restart() {
	p.Script.Reset()
	p.visible.Reset()
	p.through.Reset()
	p.best.Start(nil, 0, 0)
	p.counts.Reset()
	p.verdicts.Reset()
	p.fetcher.Reset()
	p.dropFindings()
	p.dropPictures()
	p.Answer = resolve.Answer{Spots: p.Answer.Spots[:0], Spans: p.Answer.Spans[:0], Leaving: p.Answer.Leaving[:0]}
	p.Delivery, p.Stats, p.snapshot, p.draw = residency.Delivery{}, Stats{}, stage.Snapshot{}, idpass.Pass{}
	p.store, p.stream, p.capture = nil, nil, nil
}

// Narrow starts the query. If it is for a few pixels, the host looks for the primitives under them.
func (p *Plan) Narrow(st *stage.Stage, g *gpu.Device) {
	p.Reset()
	p.gpu, p.stage, p.Section = g, st, st.Section(&p.Caps)
	if p.fitter.Fit(st, &p.Aperture); p.Form == Snap {
		p.gatherSnap()
	}
	// When hits rank by distance from the cursor, a hit right under it wins. So the radius matters only if that pixel
	// may be empty.
	if radius := p.Radius; radius >= 1 && p.Form == Spots && p.Rank == geom.ByCursor && len(p.Points) == 1 {
		if p.Radius = 0; p.narrow() && p.narrower.SureToHit() {
			return
		}
		p.Radius = radius
	}
	p.narrow()
}

// narrow sets the area, and reports whether the host has found the primitives that may own its pixels.
func (p *Plan) narrow() bool {
	if p.area, p.narrowed = p.pixels(), false; p.Form != Spots || p.area.Empty() || p.WholeView {
		return false
	}
	// Points that are dense in their bounding rectangle are found sooner by one walk of that rectangle.
	const pixelsPerWalk, mostPixels = 32, 64 * 64
	side, pixels, spots := 2*int(p.Radius)+1, p.area.Dx()*p.area.Dy(), p.tiles[:0]
	switch crowded := len(p.Points)*(side*side+pixelsPerWalk) > pixels; {
	case crowded && pixels <= mostPixels:
		spots = append(spots, p.area)
	case !crowded && len(p.Points) <= p.gpu.Tuning.HostPoints && side*side <= mostPixels:
		for _, point := range p.Points {
			if spot := p.Around(point, p.Radius); !spot.Empty() {
				spots = append(spots, spot)
			}
		}
	}
	// Spots that are close on screen reach the same boxes, so in rows they find those in the cache.
	const rowHeight = 64
	slices.SortFunc(spots, func(a, b image.Rectangle) int { return cmp.Or(a.Min.Y/rowHeight-b.Min.Y/rowHeight, a.Min.X-b.Min.X) })
	p.tiles, p.narrowed = spots, len(spots) > 0 && p.narrower.Narrow(p.stage, &p.Aperture, &p.Filter, spots, &p.gpu.Tuning)
	return p.narrowed
}

// Encode writes the script, and has the store load the geometry that the script reads. It follows the store's Begin.
func (p *Plan) Encode(store *residency.Store) error {
	p.store, p.Script.Input = store, viewblock.AppendView(p.Script.Input, &p.Aperture, p.area)
	p.best.Start(p.Points, p.Radius, p.Rank)
	p.lists.Start(&p.Script, p.gpu, 0)
	switch {
	case p.Form == Snap:
		return p.encodeSnap()
	case p.narrowed:
		return p.encodeNarrowed()
	}
	if p.snapshot = p.stage.Snapshot(); p.Form == Outlines && !p.walkHighlights() {
		return nil
	}
	if err := p.walk(); err != nil {
		return err
	}
	if err := p.appendTables(); err != nil {
		return err
	}
	if p.hasWork(&p.visible) || p.capture != nil || p.Form == IDs {
		if err := p.encodeVisible(); err != nil {
			return err
		}
	}
	if p.Form == Outlines {
		if err := p.encodeOutlines(); err != nil {
			return err
		}
	}
	if p.hasWork(&p.through) {
		if err := p.reserve(); err != nil {
			return err
		}
		test := through.Test{Shape: p.Region.Outline, Touches: p.Through, Leaves: p.Window}
		if err := p.encodeTest(&p.through, cull.Through, image.Rectangle{}, &test); err != nil {
			return err
		}
	}
	p.lists.Finish()
	return p.encodeFetches()
}

// encodeNarrowed draws what the host has found, and reduces it.
func (p *Plan) encodeNarrowed() error {
	if !p.narrower.Hittable() {
		return nil
	}
	p.narrower.Ask(p.store)
	if err := p.store.Load(&p.Script, &p.Delivery); err != nil {
		return err
	}
	batches := p.narrower.Encode(&p.Script, p.store, script.RangeWords(p.gpu))
	wireframe, format := batches[len(batches)-1].Class.IsWireframe(), script.Flat
	if p.Radius >= 1 {
		format = script.Keyed
	}
	layout := visibility.Layout{DepthBias: wireframe, Layered: wireframe}
	p.startTiles(p.area, layout, format)
	for _, tile := range p.tiles {
		p.draw.StartTile(tile, layout)
		p.draw.DrawNarrowed(batches)
		owners := reduce.InAttachment(tile)
		if wireframe {
			owners = reduce.InBuffer(&p.draw.Buffer)
		}
		p.best.Reduce(&p.Script, p.gpu, &owners, p.Viewport())
	}
	p.Stats.Drawn = len(p.narrower.Primitives)
	return nil
}

// walk walks the top of the hierarchies, and numbers what it reaches. Unless the query is streamed, it also loads that
// geometry and sorts it into jobs.
func (p *Plan) walk() error {
	search := cull.Search{Stage: p.stage, Store: p.store, Aperture: &p.Aperture, Filter: &p.Filter, Inside: p.Through, Outside: p.Window}
	if p.needsThroughPass() {
		p.through.Walk(&search)
	}
	p.chooseCapture()
	if search.Pixels, search.Inside, search.Outside = p.drawnArea(), false, false; !search.Pixels.Empty() && !p.Stats.Reused {
		p.visible.Walk(&search)
	}
	if p.numbering = cull.NewNumbering(&p.snapshot, max(p.visible.Span, p.through.Span)); p.Stats.Reused {
		p.numbering = p.capture.numbering
	}
	if p.capture != nil && !p.Stats.Reused {
		p.capture.cutSpans = maps.Clone(p.visible.CutSpans)
	}
	if p.numbering.Bits() > 63 {
		return fmt.Errorf("%d objects of up to %d primitives are more than a region can number", p.snapshot.Ordinals, max(p.visible.Span, p.through.Span))
	}
	if p.stream != nil {
		return nil
	}
	cullers := []*cull.Culler{&p.visible, &p.through}
	for _, l := range p.layers {
		cullers = append(cullers, &l.culler)
	}
	for _, c := range cullers {
		c.All().Ask(p.store)
	}
	if err := p.store.Load(&p.Script, &p.Delivery); err != nil {
		return err
	}
	for _, c := range cullers {
		c.Sort(c.All())
	}
	return nil
}

// drawnArea returns the pixels that the scene is drawn on.
func (p *Plan) drawnArea() image.Rectangle {
	if p.capture != nil {
		return p.Viewport()
	}
	return p.area
}

func (p *Plan) cullPass(purpose cull.Purpose) cull.Pass {
	pass := cull.Pass{Script: &p.Script, Device: p.gpu, Lists: &p.lists, Numbering: p.numbering, Canvas: p.draw.Buffer.Canvas, Purpose: purpose, Pause: p.flushIfLarge}
	if purpose == cull.Visible {
		pass.Small = p.draw.Small()
	}
	return pass
}

// encodeTest culls for the through pass, and runs it.
func (p *Plan) encodeTest(c *cull.Culler, purpose cull.Purpose, tile image.Rectangle, test *through.Test) error {
	// The host tests the range of distances, so with a range it needs every primitive.
	test.ByObject, test.Lanes = p.byObject() && !p.Ranged(), p.gpu.Tuning.Lanes
	pass := p.cullPass(purpose)
	return p.eachRound(c, tile, false, func(round cull.Round) error {
		return c.Cull(&pass, round, func(b *cull.Batch) {
			test.Outline = c.Outline()
			p.verdicts.Test(&p.Script, b, test)
		})
	})
}

// encodeFetches reads back the engine's buffers that were reached, if hits must be placed.
func (p *Plan) encodeFetches() error {
	for _, c := range [...]*cull.Culler{&p.visible, &p.through} {
		for i := 0; i < len(c.Buffers) && p.needsPositions(); i++ {
			if err := p.fetcher.Fetch(&p.Script, p.gpu, c.Buffers[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

// Borrows reports whether the answer depends on an engine's buffers, which can change without our knowing.
func (p *Plan) Borrows() bool { return !p.fetcher.Empty() }
