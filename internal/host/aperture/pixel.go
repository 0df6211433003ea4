package aperture

import (
	"image"

	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// Outside stands for every pixel beyond the viewport.
var Outside = image.Pt(-1, -1)

// PixelAt returns the pixel that holds a point of the window, or Outside.
func PixelAt(lens *spatial.Lens, x, y float64) image.Point {
	p := lens.FromWindow(x, y)
	if p.X >= 0 && p.Y >= 0 && p.X < float64(lens.Width) && p.Y < float64(lens.Height) {
		return image.Pt(int(p.X), int(p.Y))
	}
	return Outside
}

// AppendPixels appends the pixel of an At, or that of each point of a Batch.
func AppendPixels(pixels []image.Point, lens *spatial.Lens, region *pick.Region) []image.Point {
	if region.Shape == pick.At {
		return append(pixels, PixelAt(lens, region.Point[0], region.Point[1]))
	}
	for _, p := range region.Points {
		pixels = append(pixels, PixelAt(lens, p[0], p[1]))
	}
	return pixels
}
