package plan

import (
	"image"
	"iter"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/host/channels"
	"github.com/vkpick/vkpick/internal/pipeline/idpass"
	"github.com/vkpick/vkpick/internal/pipeline/outline"
)

// An Output says where the pictures of the forms IDs, Outlines and Channels go.
type Output struct {
	// ToHost has the script put the picture in its answer. Otherwise IDs go to the slot's exports, and outlines are
	// blended over Canvas. Linear says that Canvas holds linear light.
	ToHost     bool
	Canvas     script.Canvas
	Linear     bool
	Highlights []outline.Highlight
	Arrays     *channels.Arrays
}

// A Picture is the host's result of the forms IDs and Outlines. Only Legend is set before Read.
type Picture struct {
	Legend *idpass.Legend
	IDs    []uint32
	Depths []float32
	RGBA   *image.RGBA
}

// A pictureTile is a rectangle of a picture, and where its pixels are in the answer.
type pictureTile struct {
	area      image.Rectangle
	words     script.Range
	rowLength int
}

// rowsOf yields each row of each tile in an answer, after the index of its first pixel in a picture of some width.
func rowsOf(tiles []pictureTile, answer []uint32, width int) iter.Seq2[int, []uint32] {
	return func(yield func(int, []uint32) bool) {
		for _, tile := range tiles {
			words := tile.words.Of(answer)
			for y := range tile.area.Dy() {
				first := (tile.area.Min.Y+y)*width + tile.area.Min.X
				if !yield(first, words[y*tile.rowLength:][:tile.area.Dx()]) {
					return
				}
			}
		}
	}
}
