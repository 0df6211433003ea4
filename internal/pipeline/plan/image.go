package plan

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/pipeline/reduce"
	"github.com/vkpick/vkpick/internal/pipeline/viewblock"
	"github.com/vkpick/vkpick/vk"
)

// An Image plans a reduction alone, on an image of IDs that the engine drew. Of its request, only the form (Spots with
// one point, or Area), the radius and the region matter.
type Image struct {
	Request
	Script script.Script

	best   reduce.Best
	counts reduce.Counts
}

// NewImage starts the plan for an image of some size.
func NewImage(size image.Point) *Image {
	m := new(Image)
	m.Lens = &spatial.Lens{Width: size.X, Height: size.Y, Scale: 1}
	return m
}

// Encode writes the script.
func (m *Image) Encode(g *gpu.Device, view vk.ImageView, layout vk.ImageLayout) {
	m.Script.Reset()
	m.Script.SetImage(view, layout)
	if m.Form == Spots {
		m.rank(g)
	} else {
		m.count(g)
	}
}

// startTiles writes the view for an area of the image, and cuts the area into tiles.
func (m *Image) startTiles(g *gpu.Device, area image.Rectangle) []image.Rectangle {
	m.Script.Input = viewblock.AppendView(m.Script.Input, &m.Aperture, area)
	return reduce.AppendTiles(nil, area, reduce.CountSide(g))
}

func (m *Image) rank(g *gpu.Device) {
	m.best.Start(m.Points, m.Radius, geom.ByCursor)
	for _, tile := range m.startTiles(g, m.aroundPoints()) {
		owners := reduce.InImage(tile)
		m.best.Reduce(&m.Script, g, &owners, m.Viewport())
	}
}

func (m *Image) count(g *gpu.Device) {
	tiles := m.startTiles(g, m.regionPixels())
	if len(tiles) == 0 {
		return
	}
	mask := m.appendRegionMask(&m.Script)
	for _, tile := range tiles {
		m.counts.Reduce(&m.Script, &reduce.Count{Owners: reduce.InImage(tile), Top: math.MaxUint32, Mask: mask})
	}
}

// A Found is an ID in the image.
type Found struct {
	ID     uint32
	Pixels int
	At     image.Point
}

// Read returns what the script has found, by rising ID.
func (m *Image) Read(words []uint32) (found []Found, err error) {
	winners, _ := m.best.Read(words, nil)
	for _, w := range winners {
		if w.ID != 0 {
			found = append(found, Found{ID: uint32(w.ID), Pixels: 1, At: w.Pixel})
		}
	}
	_, err = m.counts.Read(words, func(id uint64, pixels uint32) {
		found = append(found, Found{ID: uint32(id), Pixels: int(pixels)})
	})
	slices.SortFunc(found, func(a, b Found) int { return cmp.Compare(a.ID, b.ID) })
	// Sum each ID's counts over the tiles.
	merged := found[:0]
	for _, f := range found {
		if last := len(merged) - 1; last >= 0 && merged[last].ID == f.ID {
			merged[last].Pixels += f.Pixels
		} else {
			merged = append(merged, f)
		}
	}
	return merged, err
}
