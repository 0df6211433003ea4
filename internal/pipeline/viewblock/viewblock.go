// Package viewblock encodes an aperture as the shaders of every pass read it.
package viewblock

import (
	"image"
	"math"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/host/aperture"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/vk"
)

const (
	// planeRows is the rows that the View block has for planes, with the row of zeros that ends them.
	planeRows = 11
	// A grid has cells of about gridCell pixels, and at most maxGridSide of them each way.
	gridCell, maxGridSide = 8, 128
)

// PrecisionOf returns the precision of a device.
func PrecisionOf(g *gpu.Device) aperture.Precision {
	return aperture.Precision{SubPixelBits: g.Limits.SubPixelBits, FixedDepth: g.DepthFormat != vk.FormatD32Sfloat}
}

func appendRect(words []uint32, r spatial.Rect) []uint32 {
	return script.AppendFloats(words, r.X0, r.Y0, r.X1, r.Y1)
}

// appendColumns appends a projection as a mat4.
func appendColumns(words []uint32, p *spatial.Projection) []uint32 {
	return script.AppendFloats(words,
		p.X.X, p.Y.X, p.Z.X, p.W.X,
		p.X.Y, p.Y.Y, p.Z.Y, p.W.Y,
		p.X.Z, p.Y.Z, p.Z.Z, p.W.Z,
		p.X.W, p.Y.W, p.Z.W, p.W.W)
}

// AppendView appends the block View of view.glsl. Area is the pixels that the query draws.
func AppendView(words []uint32, a *aperture.Aperture, area image.Rectangle) []uint32 {
	end := len(words) + script.ViewWords
	l, region := a.Lens, &a.Region
	z := a.DepthOrigin()
	shift := spatial.Translation(spatial.Vec{0, 0, z})
	p := a.Projection()
	p = p.After(&shift)
	words = appendColumns(words, &p)
	for _, plane := range a.Planes {
		plane = plane.After(&shift)
		words = script.AppendFloats(words, plane.X, plane.Y, plane.Z, plane.W)
	}
	words = append(words, make([]uint32, 4*(planeRows-len(a.Planes)))...)

	bounds, radius := a.Bounds(), region.Radius
	grace := min(aperture.Grace, (bounds.X1-bounds.X0)/4, (bounds.Y1-bounds.Y0)/4)
	if a.Loose {
		grace, radius = 0, radius+aperture.LooseReach
	}
	thin := spatial.Rect{X0: bounds.X0 - grace, Y0: bounds.Y0 - grace, X1: bounds.X1 - grace, Y1: bounds.Y1 - grace}
	words = appendRect(appendRect(appendRect(words, bounds), bounds.Grown(-grace)), thin)
	scale, floor := a.Epsilon()
	words = script.AppendFloats(words, region.Centre.X, region.Centre.Y, radius, aperture.Grace)
	words = script.AppendFloats(words, scale, floor, a.Near-z, a.Far-z)
	words = append(words, uint32(area.Min.X), uint32(area.Min.Y), uint32(area.Max.X), uint32(area.Max.Y))
	words = script.AppendFloats(words, float64(l.Width), float64(l.Height))
	words = append(words, script.Bit(l.Ortho))
	far, near := a.Ends()
	words = script.AppendFloats(words, a.Band(), a.Snap(), a.Guard(), far, near)
	words = append(words, script.Bit(a.Loose))
	return append(words, make([]uint32, end-len(words))...)
}

// AppendGrid appends the region as grid.glsl reads it, in at most about gridWords words, and returns the cells along
// each side. It is a summed-area table over the bounds: for each corner of the grid, how many cells above and to the
// left of it are wholly inside the region, plus 1<<16 for each that is wholly outside.
func AppendGrid(words []uint32, a *aperture.Aperture, gridWords int) ([]uint32, uint32) {
	b, side := a.Bounds(), 1
	if a.Region.Outline != spatial.Rectangle && !a.Loose {
		side = min(1+int(max(b.X1-b.X0, b.Y1-b.Y0))/gridCell, maxGridSide, int(math.Sqrt(float64(gridWords))))
	}
	width, height := (b.X1-b.X0)/float64(side), (b.Y1-b.Y0)/float64(side)
	words = append(words, make([]uint32, side+1)...)
	for y := range side {
		row := uint32(0)
		words = append(words, 0)
		for x := range side {
			cell := spatial.Rect{X0: b.X0 + float64(x)*width, Y0: b.Y0 + float64(y)*height}
			cell.X1, cell.Y1 = math.Min(cell.X0+width, b.X1), math.Min(cell.Y0+height, b.Y1)
			row += [...]uint32{spatial.Inside: 1, spatial.Outside: 1 << 16}[a.Locate(cell)]
			words = append(words, words[len(words)-side-1]+row)
		}
	}
	return script.Pad(words, 4), uint32(side)
}
