package resolve

import (
	"image"

	"github.com/vkpick/vkpick/internal/cull"
)

// An Answer is what the passes found.
type Answer struct {
	// Records are in the order that breaks ties, so those of one object are together.
	Records []cull.Record
	// Spots has an entry for each point.
	Spots []Spot
	// Spans holds what was selected, and Leaving what has a point outside the region, in no order.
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

// Extend adds some positions without pixels, to the last span if they follow that.
func Extend(spans []Span, record int32, first, count uint32) []Span {
	switch n := len(spans) - 1; {
	case count == 0:
	case n >= 0 && spans[n].Record == record && spans[n].End() == first && spans[n].Pixels == 0:
		spans[n].Count += count
	default:
		spans = append(spans, Span{Record: record, First: first, Count: count})
	}
	return spans
}
