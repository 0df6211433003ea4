package plan

import (
	"errors"
	"image"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/host/sight"
	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
	"github.com/vkpick/vkpick/internal/pipeline/idpass"
	"github.com/vkpick/vkpick/internal/pipeline/reduce"
	"github.com/vkpick/vkpick/internal/pipeline/through"
	"github.com/vkpick/vkpick/internal/pipeline/viewblock"
)

// A Plan carries one query from its request to its answer, and keeps its memory for the next.
//
// Set the Request, and call Narrow and then Encode while the stage is between Read and Done. Record
// the Script unless it is empty. Then call Read, and Reset. If the device has no room, call Stream in
// place of Encode, Record and Read.
type Plan struct {
	Request
	// Captures must be set for Reuse.
	Captures *Captures
	// Stop, once it is closed, makes Encode fail and Selection return early, with a selection that must not be used.
	Stop     parallel.Stop
	Script   script.Script
	Delivery residency.Delivery
	Answer   resolve.Answer
	Picture  Picture
	Found    []Found // in an engine's image, by rising ID
	Stats    Stats

	// Narrow sets these.
	gpu     *gpu.Device
	stage   *stage.Stage
	planner planner
	area    image.Rectangle // the pixels that the answer is about; empty if none are drawn

	// Encode sets these.
	store     *residency.Store
	feed      feed
	walked    []*cull.Culler
	snapshot  stage.Snapshot
	numbering cull.Numbering
	capture   captureUse
	halvings  int // of the sides of tiles: see Stream
	listsAt   int // where the lists start in working memory, after the largest visibility buffer so far

	// The steps, which keep their memory from one query to the next.
	fitter           sight.DepthFitter
	narrower         cull.HostList
	visible, through cull.Culler
	lists            cull.Lists
	tiles            []image.Rectangle
	draw             idpass.Pass
	best             reduce.Best
	counts           reduce.Counts
	verdicts         through.Verdicts
	lender
	reader
}

// A planner knows the passes of one form of query. It adds them to the Plan that it embeds.
type planner interface {
	// encode adds the form's passes to the script. It starts afresh if it is called again.
	encode() error
	// read sets the Answer or the Picture from the words that the script returned.
	read(words []uint32) error
}

// Stats counts what one query did. Nothing in a plan depends on it.
type Stats struct {
	Drawn, Tested, BytesRead int
	Reused                   bool // it has read an earlier query's capture
}

// Prepare compiles the pipelines of a click that the host has narrowed but cannot settle.
func Prepare(d *script.Device) error {
	if err := d.Compile(idpass.Plain, script.Flat); err != nil {
		return err
	}
	return d.Compile(reduce.Probe, script.Flat)
}

// Narrow starts the query, and does the part of it that needs no device. If the query is for a few pixels, the host
// settles their owners, or else looks for the primitives under them.
func (p *Plan) Narrow(st *stage.Stage, g *gpu.Device) {
	p.Reset()
	p.gpu, p.stage = g, st
	p.Section, p.Scope = st.Section(&p.Caps), st.Scope(p.Sets)
	if hits := p.settleSpots(); hits != nil {
		p.planner = settledSpots{hits}
		return
	}
	p.fitter.Fit(st, &p.Aperture)
	p.planner = p.startPlanner()
}

func (p *Plan) startPlanner() planner {
	switch {
	case p.Form == Spots:
		return startSpots(p)
	case p.Form == Snap:
		return startSnap(p)
	case p.Form == IDs:
		return startIDs(p)
	case p.Form == Channels:
		return startChannels(p)
	case p.Form == Outlines:
		return startOutlines(p)
	case p.Form == ImageSpot:
		return startImageSpot(p)
	case p.Form == ImageArea:
		return startImageArea(p)
	case p.Through:
		return throughArea{p}
	}
	return startVisibleArea(p)
}

var errFixedDepth = errors.New("a pinhole camera needs a floating-point depth buffer, which this device lacks: " +
	"choose another device, or make the view of a projection with a near plane")

// Encode writes the script, and has the store load the geometry that the script reads. It follows the store's Begin.
func (p *Plan) Encode(store *residency.Store) error { return p.encodeWith(store, atOnce{p}) }

func (p *Plan) encodeWith(store *residency.Store, f feed) error {
	if p.FixedDepth && p.Lens.Boundless && !p.Settled() {
		return errFixedDepth
	}
	p.store, p.feed = store, f
	p.Script.Input = viewblock.AppendView(p.Script.Input, &p.Aperture, p.area)
	p.lists.Within = p.workWords()
	p.lists.Start(&p.Script, p.gpu, p.listsAt)
	if err := p.planner.encode(); err != nil {
		return err
	}
	p.lists.Finish()
	return p.Stop.Err()
}

// inOrder adds passes to a script, and stops at the first that fails.
func inOrder(passes ...func() error) error {
	for _, pass := range passes {
		if err := pass(); err != nil {
			return err
		}
	}
	return nil
}

// Read sets the Answer from the words that the script returned. An empty script returns none.
func (p *Plan) Read(words []uint32) error {
	p.Stats = Stats{Reused: p.capture.reused}
	p.Stats.Drawn, p.Stats.Tested = p.lists.Totals(words)
	p.noteRead(min(len(words), 1)) // the stamp
	p.noteRead(p.lent.ReadFits(words))
	return p.planner.read(words)
}

func (p *Plan) noteRead(words int) { p.Stats.BytesRead += 4 * words }

// Selection resolves the Answer, which it reorders.
func (p *Plan) Selection() *resolve.Selection {
	if s, settled := p.planner.(settledSpots); settled {
		return s.hits
	}
	if p.Form == Spots {
		return resolve.AtPoints(p.Locator(), &p.Answer, p.Points)
	}
	rules := p.rules()
	rules.Snapshot, rules.Stop = &p.snapshot, p.Stop
	if p.Form == Snap {
		return resolve.Snap(&rules, &p.Snapping, &p.Answer, p.Points[0], p.Radius)
	}
	return resolve.InRegion(&rules, &p.Answer)
}

// Reset drops the plan's references to the scene and the device.
func (p *Plan) Reset() {
	p.undoEncode()
	p.narrower.Reset()
	p.gpu, p.stage, p.planner, p.Section, p.Scope = nil, nil, nil, nil, nil
	p.area = image.Rectangle{}
}

func (p *Plan) undoEncode() {
	p.Script.Reset()
	p.visible.Reset()
	p.through.Reset()
	p.best.Start(nil, 0, 0)
	p.counts.Reset()
	p.verdicts.Reset()
	p.resetLender()
	p.dropFindings()
	clear(p.walked)
	p.walked = p.walked[:0]
	p.Answer = resolve.Answer{Spots: p.Answer.Spots[:0], Spans: p.Answer.Spans[:0], Leaving: p.Answer.Leaving[:0]}
	p.Delivery, p.Picture, p.Stats = residency.Delivery{}, Picture{}, Stats{}
	p.snapshot, p.capture, p.draw = stage.Snapshot{}, captureUse{}, idpass.Pass{}
	p.store, p.feed = nil, nil
	p.halvings, p.listsAt = 0, 0
	p.Found = nil
}
