package plan

import (
	"cmp"
	"image"
	"slices"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/host/sight"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/pipeline/reduce"
	"github.com/vkpick/vkpick/internal/pipeline/visibility"
)

// narrowedSpots plans the best hit round each of some points, where the host has found the few primitives that may own
// their pixels. Those travel with the query, so the device culls nothing. It is the plan of a small aperture.
type narrowedSpots struct{ *Plan }

func (s narrowedSpots) encode() error {
	s.best.Start(s.Points, s.Radius, s.Rank)
	if !s.narrower.Hittable() {
		return nil
	}
	return inOrder(s.loadCutouts, s.drawAndRank)
}

func (s narrowedSpots) loadCutouts() error {
	s.narrower.Ask(s.store)
	return s.store.Load(&s.Script, &s.Delivery)
}

func (s narrowedSpots) drawAndRank() error {
	batches := s.narrower.Encode(&s.Script, s.store, &s.Aperture, script.RangeWords(s.gpu))
	wireframe := batches[len(batches)-1].Class.IsWireframe()
	layout := visibility.Layout{DepthBias: wireframe, Layered: wireframe}
	format := script.Flat
	if s.Radius >= 1 {
		format = script.Keyed
	}
	for _, tile := range s.startTiles(s.area, layout, format, s.hasNoPointNear) {
		s.draw.StartTile(tile, layout)
		s.draw.DrawNarrowed(batches)
		owners := reduce.InAttachment(tile)
		if wireframe {
			owners = reduce.InBuffer(&s.draw.Buffer)
		}
		s.best.Reduce(&s.Script, s.gpu, &owners, s.Viewport())
	}
	return nil
}

func (s narrowedSpots) read(words []uint32) error {
	if s.narrower.Hittable() {
		s.Stats.Drawn = len(s.narrower.Primitives)
	}
	s.Answer.Records = s.narrower.Records
	for i, w := range s.readWinners(words) {
		if w.ID == 0 {
			continue
		}
		found, ok := s.narrower.Primitive(w.ID)
		if !ok {
			return script.ErrGarbage
		}
		s.Answer.Spots[i].Record, s.Answer.Spots[i].Position = found.Record, found.Position
	}
	return nil
}

// narrowSpots sets the area, and reports whether the host has found the primitives that may own the points' pixels.
func (p *Plan) narrowSpots() bool {
	p.area = p.aroundPoints()
	if p.area.Empty() {
		return false
	}
	p.tiles = p.appendWalks(p.tiles[:0])
	budget := sight.Budget{Steps: p.gpu.Tuning.HostSteps, Candidates: p.gpu.Tuning.HostPrimitives}
	if len(p.tiles) > 0 && p.wantsNearestInDisc() {
		return p.narrower.NarrowToNearest(new(p.sight()), p.Points[0], p.Radius, budget)
	}
	return len(p.tiles) > 0 && p.narrower.Narrow(new(p.sight()), p.tiles, budget)
}

// wantsNearestInDisc reports whether the query is for the surface nearest the eye, in one disc that is wholly in view.
func (p *Plan) wantsNearestInDisc() bool {
	whole := pixelsOf(p.area) == p.spotSide()*p.spotSide()
	return len(p.Points) == 1 && whole && p.Rank == geom.ByDepth && !p.HasWireframe()
}

// mostWalkedPixels is the area of the largest rectangle for which the host walks down to the primitives.
const mostWalkedPixels = 64 * 64

// appendWalks appends the rectangles for which the host should walk the scene. There are none if the points are too
// many for it, or their radius too large.
func (p *Plan) appendWalks(walks []image.Rectangle) []image.Rectangle {
	const (
		pixelsPerWalk = 32 // what it costs to start one
		rowHeight     = 64
	)
	spotPixels := p.spotSide() * p.spotSide()
	// Points that are dense in their bounding rectangle are found sooner by one walk of that rectangle.
	if len(p.Points)*(spotPixels+pixelsPerWalk) > pixelsOf(p.area) {
		if pixelsOf(p.area) > mostWalkedPixels {
			return walks
		}
		return append(walks, p.area)
	}
	if len(p.Points) > p.gpu.Tuning.HostPoints || spotPixels > mostWalkedPixels {
		return walks
	}
	for _, point := range p.Points {
		if spot := p.Around(point, p.Radius); !spot.Empty() {
			walks = append(walks, spot)
		}
	}
	// Spots that are close on screen reach the same boxes, so in rows they find those in the cache.
	slices.SortFunc(walks, func(a, b image.Rectangle) int {
		return cmp.Or(a.Min.Y/rowHeight-b.Min.Y/rowHeight, a.Min.X-b.Min.X)
	})
	return walks
}
