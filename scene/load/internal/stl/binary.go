package stl

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene/load/internal/draft"
	"github.com/vkpick/vkpick/scene/load/internal/scan"
)

const (
	titleSize  = 80
	headerSize = titleSize + 4
	facetSize  = 50
	normalSize = 12
)

var le = binary.LittleEndian

// FitsBinary reports whether a file is exactly as long as its start would promise in a binary STL.
func FitsBinary(head []byte, size int64) bool {
	return len(head) >= headerSize && size == headerSize+facetSize*int64(le.Uint32(head[titleSize:]))
}

// ReadBinary reads a binary STL.
func ReadBinary(in *draft.Input) (*draft.Model, error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(in, header[:]); err != nil {
		return nil, fmt.Errorf("cut short at byte %d, in the header of a binary STL", in.Size)
	}
	count, err := facetCount(in, int64(le.Uint32(header[titleSize:])))
	if err != nil {
		return nil, err
	}
	s := newSolid(in, count)
	for i := range count {
		facet, err := in.Peek(facetSize)
		if err != nil {
			return nil, fmt.Errorf("triangle %d, at byte %d: %w", i, headerSize+facetSize*int64(i), err)
		}
		s.addFacet(i, facet[normalSize:])
		_, _ = in.Discard(facetSize)
	}
	m := new(draft.Model)
	return m, s.addTo(m, solidName(header[:titleSize], &in.Limits))
}

func facetCount(in *draft.Input, promised int64) (int, error) {
	room, spare := (in.Size-headerSize)/facetSize, (in.Size-headerSize)%facetSize
	switch {
	case promised > room:
		return 0, fmt.Errorf("cut short at byte %d: its header promises %d triangles, and it holds %d",
			in.Size, promised, room)
	case promised == 0 && room > 0 && spare == 0:
		in.Warn("its header counts no triangles, but it holds %d", room)
		return int(room), nil
	case promised == 0 && room > 0:
		return 0, fmt.Errorf("byte %d: its header counts no triangles, and the rest is not a whole number of them", titleSize)
	case promised < room || spare > 0:
		in.Warn("%d bytes after its %d triangles are ignored", (room-promised)*facetSize+spare, promised)
	}
	return int(promised), nil
}

func (s *solid) addFacet(number int, data []byte) {
	var corners [3]uint32
	for c := range corners {
		var p mgl64.Vec3
		for axis := range p {
			p[axis] = float64(math.Float32frombits(le.Uint32(data[12*c+4*axis:])))
		}
		corners[c] = s.weld(&p)
	}
	s.faces.Add(number, corners[:]...)
}

// solidName returns the name in a title that reads "solid NAME". Other titles name the exporter.
func solidName(title []byte, limits *draft.Limits) string {
	title, _, _ = bytes.Cut(title, []byte{0})
	if s := scan.New(bytes.NewReader(title), limits); s.Next() && string(s.Field()) == "solid" {
		return s.Name()
	}
	return ""
}
