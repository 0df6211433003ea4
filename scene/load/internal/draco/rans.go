package draco

import "math/bits"

// An ans is the state of an asymmetric numeral system: a number from which each symbol is divided
// out in turn, and which is topped up from the end of its data whenever it falls below a floor.
type ans struct {
	data  []byte
	state uint32
}

// readANS reads a block that ends in its first state. The top two bits give that state's length.
func (c *cursor) readANS(floor uint32) ans {
	data := c.block()
	if len(data) == 0 || int(data[len(data)-1]>>6) >= len(data) {
		c.fail()
		return ans{state: floor}
	}
	size := 1 + int(data[len(data)-1]>>6)
	tail := cursor{rest: data[len(data)-size:]}
	return ans{data[:len(data)-size], floor + tail.littleEndian(size)&(1<<(8*size-2)-1)}
}

func (a *ans) refill(floor uint32) {
	for a.state < floor && len(a.data) > 0 {
		last := len(a.data) - 1
		a.state = a.state<<8 | uint32(a.data[last])
		a.data = a.data[:last]
	}
}

// A flagReader decodes booleans that all have the same probability.
type flagReader struct {
	ans
	odds uint32 // of true, in 256
}

const flagFloor = 4096

func (c *cursor) readFlags() flagReader {
	odds := 256 - uint32(c.byte())
	return flagReader{c.readANS(flagFloor), odds}
}

func (r *flagReader) next() bool {
	r.refill(flagFloor)
	scaled, slot := r.state>>8*r.odds, r.state&255
	if slot < r.odds {
		r.state = scaled + slot
		return true
	}
	r.state -= scaled + r.odds
	return false
}

// A slotRange is the range of slots that stand for a symbol, in proportion to its probability.
type slotRange struct{ symbol, start, end uint32 }

// readSlotRanges reads how 2^precision slots are divided, and leaves out symbols that never occur.
func (d *decoder) readSlotRanges(precision int) ([]slotRange, error) {
	const zeroRun = 3
	symbols := d.count(1 << 30)
	most := min(symbols, len(d.rest), 1<<precision)
	if err := d.spend(most, 12); err != nil {
		return nil, err
	}
	slotRanges, total := make([]slotRange, 0, most), uint32(0)
	for symbol := 0; symbol < symbols && total <= 1<<precision && !d.failed; symbol++ {
		head := d.byte()
		if more := int(head & 3); more == zeroRun {
			symbol += int(head >> 2)
		} else if slots := uint32(head>>2) | d.littleEndian(more)<<6; slots > 0 {
			slotRanges = append(slotRanges, slotRange{uint32(symbol), total, total + slots})
			total += slots
		}
	}
	if total != 1<<precision {
		return nil, errDamaged
	}
	return slotRanges, nil
}

// readRANS fills out with symbols from an alphabet of about 2^alphabetBits.
func (d *decoder) readRANS(out []int32, alphabetBits int) error {
	precision := min(max(3*alphabetBits/2, 12), 20)
	slotRanges, err := d.readSlotRanges(precision)
	if err != nil {
		return err
	}
	// The search for a slot's range starts from an index of the slot's top bits. That index is
	// small enough for the cache, and costs less to make than out does to fill.
	indexBits := min(precision, 16, bits.Len(uint(len(out)/4)))
	if err := d.spend(1<<indexBits, 4); err != nil {
		return err
	}
	index, shift, at := make([]uint32, 1<<indexBits), uint(precision-indexBits)&31, uint32(0)
	for i := range index {
		for slotRanges[at].end <= uint32(i)<<shift {
			at++
		}
		index[i] = at
	}
	floor, slotBits := uint32(4)<<precision, uint(precision)&31
	a := d.readANS(floor)
	for i := range out {
		a.refill(floor)
		slot := a.state & (1<<slotBits - 1)
		at := index[slot>>shift]
		for slotRanges[at].end <= slot {
			at++
		}
		s := slotRanges[at]
		a.state = a.state>>slotBits*(s.end-s.start) + slot - s.start
		out[i] = int32(s.symbol)
	}
	return nil
}
