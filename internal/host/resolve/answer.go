package resolve

import (
	"image"

	"github.com/vkpick/vkpick/internal/model/stage"
)

// An Answer is what the passes found.
type Answer struct {
	// Records are in the order that breaks ties, so those of one object are together.
	Records []stage.Record
	// Spots has an entry for each point.
	Spots []Spot
	// Spans holds the primitives that were selected, and Leaving those with a point outside the region. Neither is
	// sorted.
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

// A Span is a range of one record's primitives, given by their positions in the order of its hierarchy. A span that
// owns pixels has only one primitive.
type Span struct {
	Record       int32
	First, Count uint32
	Pixels       uint32
}

// End returns the position after the last.
func (s Span) End() uint32 { return s.First + s.Count }

// Extend appends count positions that own no pixels. It lengthens the last span if they follow on from it.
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
