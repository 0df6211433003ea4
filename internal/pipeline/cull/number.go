package cull

import (
	"math/bits"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// A Numbering numbers every primitive that a query reaches, in the order that breaks ties, as ordinal<<PrimitiveBits |
// primitive. On the device a primitive's ID is Top minus its number, because there the greatest ID wins and 0 means
// nothing.
type Numbering struct {
	Ordinals      uint64 // greater than every object's ordinal
	PrimitiveBits int
}

// NewNumbering numbers the objects of a snapshot, each of which has at most span primitives.
func NewNumbering(s *stage.Snapshot, span uint32) Numbering {
	return Numbering{s.Ordinals, bits.Len32(max(span, 1) - 1)}
}

// Bits returns how many bits an ID needs.
func (n Numbering) Bits() int { return bits.Len64(n.Ordinals) + n.PrimitiveBits }

// Top returns the highest ID.
func (n Numbering) Top() uint64 { return (n.Ordinals+1)<<n.PrimitiveBits - 1 }

// Number returns the number of a primitive of an object.
func (n Numbering) Number(ordinal uint64, primitive uint32) uint64 {
	return ordinal<<n.PrimitiveBits | uint64(primitive)
}

// A Decoder turns the numbers that the device found into records, from the snapshot alone.
type Decoder struct {
	// Records are in the order that breaks ties, so those of one object are together.
	Records []stage.Record

	snapshot  *stage.Snapshot
	numbering Numbering
	filter    stage.Filter
	lens      *spatial.Lens

	ordinal  uint64
	state    *stage.State // nil before the first object
	instance int
	pieces   stage.Pieces
	inCut    bool // pieces has moved on to the object's section cut
}

// Start forgets the last query. If lens is nil, records get no ToEye.
func (d *Decoder) Start(s *stage.Snapshot, n Numbering, f stage.Filter, lens *spatial.Lens) {
	clear(d.Records)
	*d = Decoder{Records: d.Records[:0], snapshot: s, numbering: n, filter: f, lens: lens}
}

// Find returns the record and position of the primitive with a number, if there is one. Numbers must not decrease from
// call to call. Primitive 0 may stand for the whole object.
func (d *Decoder) Find(number uint64) (record int32, position uint32, ok bool) {
	ordinal, primitive := number>>d.numbering.PrimitiveBits, uint32(number&(1<<d.numbering.PrimitiveBits-1))
	if d.state == nil || ordinal != d.ordinal {
		if !d.moveTo(ordinal) {
			return 0, 0, false
		}
	}
	if primitive >= d.pieces.End() {
		if !d.seek(primitive) || primitive > 0 && primitive < d.pieces.First {
			return 0, 0, false
		}
		d.Records = append(d.Records, stage.Record{})
		r := &d.Records[len(d.Records)-1]
		r.Name(d.state, d.instance, &d.pieces.Piece)
		if d.lens != nil {
			r.Place(d.state, d.instance, d.lens)
		}
	}
	return int32(len(d.Records) - 1), max(primitive, d.pieces.First) - d.pieces.First, true
}

func (d *Decoder) seek(primitive uint32) bool {
	if found := d.pieces.Seek(primitive); found || d.inCut {
		return found
	}
	cut := d.filter.Section.Source(d.state, d.instance, d.filter.Goal, !d.state.Unpickable)
	d.inCut = true
	d.pieces.Continue(&cut)
	return d.pieces.Seek(primitive)
}

func (d *Decoder) moveTo(ordinal uint64) (ok bool) {
	if d.state != nil && ordinal-d.state.First < uint64(d.state.Transforms.Len()) {
		d.instance = int(ordinal - d.state.First)
	} else {
		d.state, d.instance, ok = d.snapshot.Object(ordinal)
		if !ok {
			d.state = nil
			return false
		}
	}
	d.ordinal = ordinal
	d.pieces = d.state.Pieces(d.filter.Goal, !d.state.Unpickable)
	d.inCut = false
	return true
}
