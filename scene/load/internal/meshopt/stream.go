package meshopt

import (
	"encoding/binary"
	"errors"
	"fmt"
)

var le = binary.LittleEndian

var errDamaged = errors.New("its meshopt data is damaged or cut short")

// A Stream is a compressed buffer view.
type Stream struct {
	Data          []byte
	Count, Stride int // of elements, and the bytes in each
	Mode, Filter  string
}

// Check tells whether Data could hold what the stream claims, without decoding it.
func (s *Stream) Check() error {
	var strideOK bool
	var most int // elements
	switch s.Mode {
	case "ATTRIBUTES":
		// A block costs at least one byte for each four of the stride.
		strideOK = s.Stride > 0 && s.Stride <= maxStride && s.Stride%4 == 0
		most = len(s.Data) / max(s.Stride/4, 1) * maxBlock
	case "TRIANGLES":
		strideOK = s.Stride == 2 || s.Stride == 4
		most = 3 * len(s.Data)
		if s.Count%3 != 0 {
			return fmt.Errorf("%d meshopt indices do not make whole triangles", s.Count)
		}
	case "INDICES":
		strideOK = s.Stride == 2 || s.Stride == 4
		most = len(s.Data)
	default:
		return fmt.Errorf("unknown meshopt mode %.40q", s.Mode)
	}
	switch {
	case !strideOK:
		return fmt.Errorf("meshopt mode %s cannot have a byteStride of %d", s.Mode, s.Stride)
	case s.Count < 0 || s.Count > most:
		return fmt.Errorf("%d bytes of meshopt data cannot hold %d elements", len(s.Data), s.Count)
	}
	_, err := s.filter()
	return err
}

// Decode returns the elements of a stream that has passed Check.
func (s *Stream) Decode() ([]byte, error) {
	decode := decodeAttributes
	switch s.Mode {
	case "TRIANGLES":
		decode = decodeTriangles
	case "INDICES":
		decode = decodeIndices
	}
	out := make([]byte, s.Count*s.Stride)
	if !decode(out, s.Data, s.Stride) {
		return nil, errDamaged
	}
	filter, err := s.filter()
	for at := 0; filter != nil && at < len(out); at += s.Stride {
		filter(out[at : at+s.Stride])
	}
	return out, err
}

// A cursor reads bytes. Past the end it gives zeros, and sets overrun.
type cursor struct {
	rest    []byte
	overrun bool
}

var zeros [maxBlock]byte

// take returns the next n bytes, which are at most maxBlock.
func (c *cursor) take(n int) []byte {
	if n > len(c.rest) {
		c.overrun = true
		return zeros[:n]
	}
	b := c.rest[:n]
	c.rest = c.rest[n:]
	return b
}

func (c *cursor) byte() byte { return c.take(1)[0] }

func (c *cursor) varint() (v uint32) {
	for shift := 0; shift < 35; shift += 7 {
		b := c.byte()
		v |= uint32(b&0x7f) << shift
		if b < 0x80 {
			break
		}
	}
	return v
}

// done reports whether exactly all bytes have been read.
func (c *cursor) done() bool { return !c.overrun && len(c.rest) == 0 }

// unzigzag maps 0, 1, 2, 3 to 0, -1, 1, -2.
func unzigzag[T uint8 | uint16 | uint32](v T) T { return v>>1 ^ -(v & 1) }
