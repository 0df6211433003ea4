package las

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

// Magic starts a LAS, and a LAZ too.
const Magic = "LASF"

var le = binary.LittleEndian

// A layout says where a format of point has what is read, after its three coordinates.
type layout struct {
	bytes     int // at least
	class     int
	classMask uint8 // the other bits are flags
	colour    int   // 0 if it has none
}

// layouts is indexed by the format's number.
var layouts = []layout{
	{20, 15, 31, 0}, {28, 15, 31, 0}, {26, 15, 31, 20}, {34, 15, 31, 28}, {57, 15, 31, 0}, {63, 15, 31, 28},
	{30, 16, 255, 0}, {36, 16, 255, 30}, {38, 16, 255, 30}, {59, 16, 255, 0}, {67, 16, 255, 30},
}

// A header is the public header block, as far as it is read.
type header struct {
	_             [24]byte
	Major, Minor  uint8
	_             [68]byte
	Bytes         uint16 // of the header
	PointsStart   uint32
	_             uint32
	Format        uint8
	PointBytes    uint16
	ShortCount    uint32
	_             [5]uint32
	Scale, Offset mgl64.Vec3
	_             [6]float64

	WavesStart uint64 // from version 1.3 on

	RecordsStart uint64 // from version 1.4 on
	_            uint32
	LongCount    uint64
}

// The bytes of a header up to the fields that each version adds.
const headerBytes12, headerBytes13, headerBytes14 = 227, 235, 255

// readHeader leaves the input at the first point.
func readHeader(in *draft.Input) (*header, error) {
	start, _ := in.Peek(headerBytes14)
	if len(start) < headerBytes12 {
		return nil, errors.New("cut short in its header")
	}
	h := decodeHeader(start)
	switch {
	case h.Minor < 3 || h.Bytes < headerBytes13:
		h = decodeHeader(start[:headerBytes12])
	case h.Minor < 4 || h.Bytes < headerBytes14:
		h = decodeHeader(start[:min(len(start), headerBytes13)])
	}
	if err := h.check(in.Size); err != nil {
		return nil, err
	}
	if spare := h.pointsEnd(in.Size) - int64(h.PointsStart) - h.count()*int64(h.PointBytes); spare >= int64(h.PointBytes) {
		in.Warn("%d bytes beyond the points that the header counts are ignored", spare)
	}
	_, err := in.Discard(int(h.PointsStart))
	return h, err
}

// decodeHeader takes the fields that are past the end of its bytes as zero.
func decodeHeader(start []byte) *header {
	var whole [headerBytes14]byte
	copy(whole[:], start)
	h := new(header)
	_, _ = binary.Decode(whole[:], le, h) // it has the size of h
	return h
}

// count returns the number of points. Where the two fields differ, the specification has the older one hold.
func (h *header) count() int64 {
	if h.ShortCount != 0 {
		return int64(h.ShortCount)
	}
	return int64(min(h.LongCount, math.MaxInt64))
}

// pointsEnd returns where the next section, or the end of the file, is.
func (h *header) pointsEnd(size int64) int64 {
	end := uint64(size)
	for _, start := range []uint64{h.WavesStart, h.RecordsStart} {
		if start != 0 {
			end = min(end, start)
		}
	}
	return int64(end)
}

func (h *header) check(size int64) error {
	const compressed = 0xc0 // bits of the format that LASzip sets
	switch {
	case h.Format&compressed != 0:
		return fmt.Errorf(`%w: it is LAZ, which is compressed: convert it to LAS, with "laszip -i in.laz -o out.las" `+
			`or "pdal translate in.laz out.las"`, errors.ErrUnsupported)
	case h.Major != 1:
		return fmt.Errorf("%w: LAS version %d.%d", errors.ErrUnsupported, h.Major, h.Minor)
	case int(h.Format) >= len(layouts):
		return fmt.Errorf("%w: point format %d: only 0 to %d are read", errors.ErrUnsupported, h.Format, len(layouts)-1)
	case int(h.PointBytes) < layouts[h.Format].bytes:
		return fmt.Errorf("its points have %d bytes, and format %d needs %d",
			h.PointBytes, h.Format, layouts[h.Format].bytes)
	case h.PointsStart < headerBytes12:
		return fmt.Errorf("its points start at byte %d, within its header", h.PointsStart)
	case size < int64(h.PointsStart) || h.count() > min((size-int64(h.PointsStart))/int64(h.PointBytes), math.MaxUint32):
		return fmt.Errorf("cut short, or wrongly counted: %d bytes cannot hold %d points from byte %d on",
			size, h.count(), h.PointsStart)
	case !draft.Usable(h.Scale.Mul(1<<32)) || !draft.Usable(h.Offset) || h.Scale[0]*h.Scale[1]*h.Scale[2] == 0:
		return fmt.Errorf("its scale %v and offset %v give no usable coordinates", h.Scale, h.Offset)
	}
	return nil
}
