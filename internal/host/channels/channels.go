// Package channels turns the owners of a view's pixels into images: an array for each thing that a hit says.
//
// It goes along each row, a run of pixels with one owner at a time. A run inside a triangle, a ball or a splat is
// worked out here. Any other pixel is resolved as a hit would be.
package channels

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// Arrays are the images of a view, row by row. Each is nil, or has a value for every pixel. renderer.Images says what
// they hold.
type Arrays struct {
	Objects, Parts, Indices []int32
	Kinds                   []geom.Kind
	Depths                  []float32
	Barycentrics, Normals   []mgl32.Vec3
	Vertices                [][3]int32
	FeatureIDs              []uint32

	// SetHit writes one pixel of every array, given its located hit.
	SetHit func(pixel int, hit *resolve.Item, query *resolve.Locator)
}

// NeedPlaces reports whether any array needs more of a hit than the name of its element.
func (a *Arrays) NeedPlaces() bool {
	return a.Depths != nil || a.Barycentrics != nil || a.Normals != nil || a.Vertices != nil || a.FeatureIDs != nil
}

// A span is a half-open range of the pixels in Arrays.
type span struct{ first, end int }

// fill sets a span of an array, unless that is nil.
func fill[T any](array []T, s span, value T) {
	if array == nil {
		return
	}
	run := array[s.first:s.end]
	for i := range run {
		run[i] = value
	}
}

// blank writes pixels that have no hit.
func (a *Arrays) blank(s span) {
	fill(a.Objects, s, -1)
	fill(a.Parts, s, -1)
	fill(a.Indices, s, -1)
	fill(a.Kinds, s, geom.Object)
	fill(a.Depths, s, float32(math.Inf(1)))
	fill(a.Barycentrics, s, mgl32.Vec3{})
	fill(a.Normals, s, mgl32.Vec3{})
	fill(a.Vertices, s, [3]int32{-1, -1, -1})
	fill(a.FeatureIDs, s, geom.NoID)
}

// A Tile is a rectangle of a visibility buffer.
type Tile struct {
	Area      image.Rectangle
	RowLength int
	// Owners has two words for each pixel, and the first is its value: id<<1 | pickable. If Lows is set, that is only
	// the high word of the value, and Lows has the low one.
	Owners, Lows []uint32
}

// A Finder sets the record of the primitive that has a number, and returns the primitive's position in that, if there
// is one.
type Finder func(number uint64, to *stage.Record) (position uint32, ok bool)

// A Painter writes the arrays of one view.
type Painter struct {
	*Arrays
	Locator resolve.Locator
	// Top less an ID is the primitive's number. Its low PrimitiveBits count within an object.
	Top           uint64
	PrimitiveBits int
	// NewFinder returns a finder for one goroutine.
	NewFinder func() Finder
}

// rowsPerJob is how many rows one goroutine takes at a time. Neighbouring rows mostly need the same vertices.
const rowsPerJob = 16

// Paint writes an area of the view, on all cores. The tiles are in reading order, and the pixels outside them have no
// hit. It fails if a tile names what is not in the scene, or an object whose number is too large.
func (p *Painter) Paint(area image.Rectangle, tiles []Tile) error {
	jobs := (area.Dy() + rowsPerJob - 1) / rowsPerJob
	brushes := make([]*brush, parallel.Workers(jobs))
	for i := range brushes {
		brushes[i] = newBrush(p)
	}
	parallel.Each(len(brushes), jobs, func(worker, job int) {
		top := area.Min.Y + job*rowsPerJob
		for y := top; y < min(top+rowsPerJob, area.Max.Y); y++ {
			brushes[worker].paintRow(area, tiles, y)
		}
	})
	var failure error
	for _, b := range brushes {
		if b.failure != nil {
			failure = b.failure
		}
		b.release()
	}
	return failure
}
