package visibility

import (
	"image"
	"math"

	"github.com/vkpick/vkpick/internal/device/script"
)

// Occluders is the struct of draw.glsl that says where a tile's samples and table of occluders are. See occluders.glsl.
type Occluders struct {
	across                  [2]int32
	samples, table, buckets uint32
}

// Samples returns how many samples the grid has.
func (o Occluders) Samples() int { return int(o.across[0] * o.across[1]) }

const (
	// A finer grid misses fewer small occluders, such as the panes of windows, but costs more than that saves.
	leastSpacing, mostSamples = 16, 3600
	pixelsPerBucket           = 512
)

// layOutOccluders places the occluders of a tile from a word on, and returns the word after them. A smaller tile never
// needs more words.
func layOutOccluders(size image.Point, at int) (o Occluders, end int) {
	pixels := size.X * size.Y
	spacing := max(leastSpacing, math.Sqrt(float64(pixels)/mostSamples))
	across := func(pixels int) int32 { return max(int32(float64(pixels)/spacing), 1) }
	room := min(script.Groups(size.X, leastSpacing)*script.Groups(size.Y, leastSpacing), mostSamples)
	table, buckets := at+script.AlignUp(room, 4), pixels/pixelsPerBucket+1
	o = Occluders{[2]int32{across(size.X), across(size.Y)}, uint32(at), uint32(table / 4), uint32(buckets)}
	return o, table + 4*buckets
}
