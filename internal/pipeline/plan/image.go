package plan

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/pipeline/reduce"
	"github.com/vkpick/vkpick/vk"
)

// An EngineImage is an image of IDs that the engine drew.
type EngineImage struct {
	View   vk.ImageView
	Layout vk.ImageLayout
	Size   image.Point
}

// StartOn makes q a request to reduce an engine's image, with no scene. Then set either one point and a radius, with
// the form ImageSpot, or the region, with the form ImageArea.
func (q *Request) StartOn(m EngineImage) {
	*q = Request{Source: m, Points: q.Points[:0]}
	q.Lens = &spatial.Lens{Width: m.Size.X, Height: m.Size.Y, Scale: 1}
}

// A Found is an ID in an engine's image.
type Found struct {
	ID     uint32
	Pixels int
	At     image.Point
}

// imageTiles binds the engine's image, and cuts the plan's area into tiles.
func (p *Plan) imageTiles() []image.Rectangle {
	p.Script.SetImage(p.Source.View, p.Source.Layout)
	return reduce.AppendTiles(nil, p.area, reduce.CountSide(p.gpu))
}

// imageSpot plans the search for the ID nearest a pixel of an engine's image.
type imageSpot struct{ *Plan }

func startImageSpot(p *Plan) planner {
	p.area = p.aroundPoints()
	return imageSpot{p}
}

func (m imageSpot) encode() error {
	m.best.Start(m.Points, m.Radius, geom.ByCursor)
	for _, tile := range m.imageTiles() {
		owners := reduce.InImage(tile)
		m.best.Reduce(&m.Script, m.gpu, &owners, m.Viewport())
	}
	return nil
}

func (m imageSpot) read(words []uint32) error {
	if w := m.readWinners(words)[0]; w.ID != 0 {
		m.Found = []Found{{ID: uint32(w.ID), Pixels: 1, At: w.Pixel}}
	}
	return nil
}

// imageArea plans a count of the pixels of each ID in a region of an engine's image.
type imageArea struct{ *Plan }

func startImageArea(p *Plan) planner {
	p.area = p.regionPixels()
	return imageArea{p}
}

func (m imageArea) encode() error {
	if m.area.Empty() {
		return nil
	}
	mask := m.appendRegionMask(&m.Script)
	for _, tile := range m.imageTiles() {
		m.counts.Reduce(&m.Script, m.gpu, &reduce.Count{Owners: reduce.InImage(tile), Top: math.MaxUint32, Mask: mask})
	}
	return nil
}

func (m imageArea) read(words []uint32) error {
	var counts []Found // an ID has one for each tile that it is in
	_, err := m.counts.Read(words, func(id uint64, pixels uint32) {
		counts = append(counts, Found{ID: uint32(id), Pixels: int(pixels)})
	})
	slices.SortFunc(counts, func(a, b Found) int { return cmp.Compare(a.ID, b.ID) })
	sums := counts[:0]
	for _, count := range counts {
		if last := len(sums) - 1; last >= 0 && sums[last].ID == count.ID {
			sums[last].Pixels += count.Pixels
		} else {
			sums = append(sums, count)
		}
	}
	m.Found = sums
	return err
}
