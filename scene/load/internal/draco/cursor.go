package draco

import (
	"encoding/binary"
	"math"
)

var le = binary.LittleEndian

// A cursor reads bytes. Once it has met the end or an impossible count, it gives only zeros.
type cursor struct {
	rest   []byte
	failed bool
}

func (c *cursor) fail() { c.rest, c.failed = nil, true }

// take returns the next n bytes, or nil if there are fewer.
func (c *cursor) take(n int) []byte {
	if n > len(c.rest) {
		c.fail()
		return nil
	}
	b := c.rest[:n]
	c.rest = c.rest[n:]
	return b
}

// littleEndian reads a number of at most four bytes.
func (c *cursor) littleEndian(bytes int) (v uint32) {
	for i, b := range c.take(bytes) {
		v |= uint32(b) << (8 * i)
	}
	return v
}

func (c *cursor) byte() byte     { return byte(c.littleEndian(1)) }
func (c *cursor) int32() int32   { return int32(c.littleEndian(4)) }
func (c *cursor) float() float32 { return math.Float32frombits(c.littleEndian(4)) }

func (c *cursor) varint() uint32 {
	v, n := binary.Uvarint(c.rest)
	if n <= 0 || v > math.MaxUint32 {
		c.fail()
		return 0
	}
	c.rest = c.rest[n:]
	return uint32(v)
}

// bounded returns n, or fails if it is more than most.
func (c *cursor) bounded(n uint64, most int) int {
	if n > uint64(max(most, 0)) {
		c.fail()
		return 0
	}
	return int(n)
}

// count reads a varint that must not be more than most.
func (c *cursor) count(most int) int { return c.bounded(uint64(c.varint()), most) }

// block reads a size, and then that many bytes.
func (c *cursor) block() []byte { return c.take(c.count(len(c.rest))) }

// A bitReader reads bits, from the lowest of each byte. Past the end it gives zeros.
type bitReader struct {
	data []byte
	at   uint64 // in bits
}

// read returns a number of at most 32 bits.
func (r *bitReader) read(bits uint32) uint32 {
	rest := r.data[min(r.at/8, uint64(len(r.data))):]
	if len(rest) < 8 {
		var padded [8]byte
		copy(padded[:], rest)
		rest = padded[:]
	}
	word := le.Uint64(rest) >> (r.at % 8)
	r.at += uint64(bits)
	return uint32(word & (1<<bits - 1))
}

// skip moves the cursor past the bytes that r, which started there, has touched.
func (c *cursor) skip(r *bitReader) { c.take(c.bounded((r.at+7)/8, len(c.rest))) }
