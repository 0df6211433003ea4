// Package reduce reduces the owners of a tile's pixels to an answer on the device: the best owner
// near each of some points, or each distinct owner with its pixels. Only that is read back.
package reduce

import (
	"image"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/pipeline/visibility"
)

// A source is where the owners are read from, as reduce.glsl numbers them.
type source uint32

const (
	engineImage source = iota
	attachment
	buffer
	wideBuffer
)

// Owners says where the owners of a tile's pixels are.
type Owners struct {
	tile    image.Rectangle
	source  source
	layered bool
	canvas  visibility.Canvas
	memory  script.Range
}

// InImage returns the owners in a tile of the engine's image, which holds plain IDs.
func InImage(tile image.Rectangle) Owners {
	return Owners{tile: tile, source: engineImage, canvas: visibility.CanvasOf(tile)}
}

// InAttachment returns the owners that the render pass has just drawn.
func InAttachment(tile image.Rectangle) Owners {
	return Owners{tile: tile, source: attachment, canvas: visibility.CanvasOf(tile)}
}

// InBuffer returns the owners in a visibility buffer.
func InBuffer(b *visibility.Buffer) Owners {
	return Owners{b.Tile, buffer + source(script.Bit(b.Wide)), b.Layered, b.Canvas, b.Range}
}

// Within returns o restricted to the pixels in area.
func (o Owners) Within(area image.Rectangle) Owners {
	o.tile = o.tile.Intersect(area)
	return o
}

// AppendTiles cuts area into tiles no longer than side, and appends them. The first is the largest.
func AppendTiles(tiles []image.Rectangle, area image.Rectangle, side int) []image.Rectangle {
	width, height := evenShare(area.Dx(), side), evenShare(area.Dy(), side)
	for y := area.Min.Y; y < area.Max.Y; y += height {
		for x := area.Min.X; x < area.Max.X; x += width {
			tiles = append(tiles, image.Rect(x, y, x+width, y+height).Intersect(area))
		}
	}
	return tiles
}

// evenShare cuts a length into as few shares of at most most as it can, and returns their length. Tiles of one size
// waste no memory.
func evenShare(length, most int) int {
	return script.Groups(length, max(script.Groups(length, most), 1))
}
