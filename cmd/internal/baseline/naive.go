package baseline

import (
	"image"

	"github.com/vkpick/vkpick/internal/device/residency"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/host/sight"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
	"github.com/vkpick/vkpick/internal/pipeline/idpass"
	"github.com/vkpick/vkpick/internal/pipeline/reduce"
	"github.com/vkpick/vkpick/internal/pipeline/viewblock"
	"github.com/vkpick/vkpick/internal/pipeline/visibility"
	"github.com/vkpick/vkpick/scene"
)

// A Naive draws the IDs of the whole view for each pick.
type Naive struct {
	rig
	script   script.Script
	delivery residency.Delivery
	fitter   sight.DepthFitter
	culler   cull.Culler
	lists    cull.Lists
	best     reduce.Best
}

// NewNaive opens a device as renderer.Options.Device names it.
func NewNaive(s *scene.Scene, v scene.View, device string) (*Naive, error) {
	n := &Naive{}
	if err := n.open(s, v, device); err != nil {
		n.Close()
		return nil, err
	}
	return n, nil
}

// Pick draws the frame and returns a number for the primitive at a pixel, or 0 for none.
func (n *Naive) Pick(x, y int) (uint64, error) {
	n.script.Reset()
	n.delivery = residency.Delivery{}
	n.best.Start([]image.Point{{x, y}}, 0, geom.ByCursor)
	if err := n.encode(n.drawView); err != nil {
		return 0, err
	}
	words, err := n.run(&n.script, &n.delivery)
	if err != nil {
		return 0, err
	}
	winners, _ := n.best.Read(words, nil)
	return winners[0].ID, nil
}

func (n *Naive) drawView() error {
	view := n.aperture.Viewport()
	n.fitter.Fit(n.stage, &n.aperture)
	n.script.Input = viewblock.AppendView(n.script.Input, &n.aperture, view)
	search := sight.Search{Stage: n.stage, Aperture: &n.aperture, Filter: &n.filter}
	n.culler.Walk(&cull.Search{Search: search, Store: n.store, Pixels: view})
	n.culler.All().Ask(n.store)
	if err := n.store.Load(&n.script, &n.delivery); err != nil {
		return err
	}
	n.culler.Sort(n.culler.All())

	snapshot := n.stage.Snapshot()
	numbering := cull.NewNumbering(&snapshot, n.culler.Span)
	layout := visibility.Layout{Wide: numbering.Bits() > n.gpu.Tuning.IDBits}
	tiles := reduce.AppendTiles(nil, view, layout.TileSide(n.gpu))
	draw := idpass.Pass{Script: &n.script, Device: n.gpu, View: view, Format: script.Keyed, TileSize: tiles[0].Size()}
	if layout.Wide {
		draw.Format = script.Deep
	}
	n.lists.Start(&n.script, n.gpu, visibility.New(tiles[0], layout).Range.End())
	for _, tile := range tiles {
		draw.StartTile(tile, layout)
		if err := n.drawTile(&draw, numbering); err != nil {
			return err
		}
		owners := reduce.InBuffer(&draw.Buffer)
		n.best.Reduce(&n.script, n.gpu, &owners, view)
	}
	return nil
}

func (n *Naive) drawTile(draw *idpass.Pass, numbering cull.Numbering) error {
	buffer := &draw.Buffer
	pass := cull.Pass{
		Script: &n.script, Device: n.gpu, Lists: &n.lists,
		Numbering: numbering, Canvas: buffer.Canvas, Small: draw.Small(),
	}
	buffer.Clear(&n.script, script.Range{})
	for _, round := range n.culler.Rounds(buffer.Tile, &n.gpu.Tuning) {
		buffer.UpdatePyramid(&n.script, false)
		if err := n.culler.Cull(&pass, round, draw.Draw); err != nil {
			return err
		}
	}
	return nil
}
