package passes

import (
	"image"
	"time"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/cull"
)

// Work is the host's side of one query: what was recorded, and then its answer. It keeps its
// memory from one query to the next.
type Work struct {
	Answer
	Stats Stats

	device *Device
	q      *cull.Request
	list   *cull.List
	serial uint64

	input   []uint32 // the view, the points or mask, and the lists
	staging []uint32
	uploads []upload

	drawn, tested drawList
	format        format
	marked        bool // some draws are marks
	holed         bool // some faces in pages are one-sided or have cutouts
	borrowed      bool // some positions are in the engine's buffers
	objectIDs     bool

	plan
	sorted, spare []uint64
	keys          [][4]uint32
}

// Stats measures the passes of one query.
type Stats struct {
	Drawn, Tested                 int
	BytesUploaded, BytesRead      int
	Upload, Draw, Reduce, Through time.Duration
}

// An Answer is what the passes found, in terms of the list.
type Answer struct {
	// Spots has an entry for each point, or for each pixel of a tile, row by row.
	Spots []Spot
	// Corners has three positions for each spot, if any record's are in the engine's buffer.
	Corners []mgl32.Vec3
	// Spans holds what was selected and Leaving what has a point outside the region, in no order.
	Spans, Leaving []Span
}

// A Spot is the primitive that won at a point.
type Spot struct {
	Record   int32 // -1 for a miss
	Position uint32
	X, Y     uint16 // the winning pixel
}

// Pixel returns the winning pixel.
func (s Spot) Pixel() image.Point { return image.Pt(int(s.X), int(s.Y)) }

// A Span is a range of positions in one record. If it owns pixels, it has one position.
type Span struct {
	Record       int32
	First, Count uint32
	Pixels       uint32
}

// End returns the position after the last.
func (s Span) End() uint32 { return s.First + s.Count }

// Start begins a query, and reports whether it needs the device. If not, its answer is ready.
func (w *Work) Start(q *cull.Request, list *cull.List) bool {
	w.Reset()
	w.q, w.list = q, list
	points := 0
	switch q.Form {
	case cull.Spots:
		points = len(q.Points)
	case cull.Tile:
		points = q.Pixels().Dx() * q.Pixels().Dy()
	}
	for range points {
		w.Spots = append(w.Spots, Spot{Record: -1})
	}
	for i := range list.Records {
		r := &list.Records[i]
		for _, run := range list.RunsOf(r) {
			if run.Role() <= cull.Test && !r.Blocks {
				return true
			}
		}
	}
	return false
}

// Reset empties the work, and lets go of the scene and the device.
func (w *Work) Reset() {
	clear(w.uploads)
	w.drawn.reset()
	w.tested.reset()
	w.Answer = Answer{w.Spots[:0], w.Corners[:0], w.Spans[:0], w.Leaving[:0]}
	w.Stats, w.device, w.q, w.list = Stats{}, nil, nil, nil
	w.input, w.staging, w.uploads = w.input[:0], w.staging[:0], w.uploads[:0]
	w.format, w.marked, w.holed, w.borrowed, w.objectIDs = flat, false, false, false, false
}

// Commit notes that the recording has run, so that its uploads are in place. Like recording, it
// must not overlap other calls on the device.
func (w *Work) Commit() {
	for _, u := range w.uploads {
		u.block.ready = true
	}
}
