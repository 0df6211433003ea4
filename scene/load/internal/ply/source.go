package ply

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"math/bits"

	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

// errCutShort is wrapped by the errors of a source that has nothing more to give.
var errCutShort = errors.New("cut short")

// A source yields the values of records. Its errors say where it is.
type source interface {
	// begin moves to a record of elements[0]. The rest of elements are those that follow in the file.
	begin(elements []element, record int64) error
	// end follows the last value of a record.
	end()
	// value reads the next value. With an error it returns NaN.
	value(t scalar, isCoordinate bool) (float64, error)
	// skip passes values of some bytes in all, and reports whether it could do so without reading each.
	skip(bytes int) bool
	// finish checks the source after the last record.
	finish() error
	// Errorf returns an error about the current place.
	Errorf(format string, args ...any) error
}

type binarySource struct {
	in        *draft.Input
	bigEndian bool
	window    []byte // peeked from in
	used      int    // of window
	offset    int64  // of window in the file
}

func (s *binarySource) begin([]element, int64) error { return nil }
func (s *binarySource) end()                         {}

func (s *binarySource) value(t scalar, _ bool) (float64, error) {
	var word uint64 // the next eight bytes
	if s.used+8 <= len(s.window) {
		word = binary.LittleEndian.Uint64(s.window[s.used:])
	} else {
		word = s.refill()
		if len(s.window) < t.size {
			return math.NaN(), s.Errorf("%w", errCutShort)
		}
	}
	s.used += t.size
	spare := uint(64-8*t.size) & 63
	if s.bigEndian {
		word = bits.ReverseBytes64(word)
	} else {
		word <<= spare
	}
	switch {
	case !t.float && t.signed:
		return float64(int64(word) >> spare), nil
	case !t.float:
		return float64(word >> spare), nil
	case t.size == 4:
		return float64(math.Float32frombits(uint32(word >> 32))), nil
	}
	return math.Float64frombits(word), nil
}

func (s *binarySource) skip(bytes int) bool {
	if s.used+bytes > len(s.window) {
		return false
	}
	s.used += bytes
	return true
}

// refill moves the window on, and returns its first eight bytes, padded with zeros.
func (s *binarySource) refill() uint64 {
	_, _ = s.in.Discard(s.used)
	s.offset += int64(s.used)
	s.used = 0
	s.window, _ = s.in.Peek(draft.BufferSize)
	var first [8]byte
	copy(first[:], s.window)
	return binary.LittleEndian.Uint64(first[:])
}

func (s *binarySource) finish() error {
	const lineEnd = 2 // bytes that some exporters add
	if left := s.in.Size - s.offset - int64(s.used); left > lineEnd {
		s.in.Warn("%d bytes beyond what the header counts are ignored", left)
	}
	return nil
}

func (s *binarySource) Errorf(format string, args ...any) error {
	return fmt.Errorf("byte %d: %w", s.offset+int64(s.used), fmt.Errorf(format, args...))
}
