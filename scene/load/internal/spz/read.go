package spz

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

const (
	magic     = "NGSP"
	gzipMagic = "\x1f\x8b"
	// zstdVersion is the first in which each column has a Zstandard stream, and the header is not compressed.
	zstdVersion = 4
	mostDegree  = 4
)

var le = binary.LittleEndian

// Fits reports whether a file that starts with head is an SPZ.
func Fits(head []byte) bool {
	if r, err := gzip.NewReader(bytes.NewReader(head)); err == nil {
		head = make([]byte, len(magic))
		_, _ = io.ReadFull(r, head) // if it fails, they do not match
	}
	return bytes.HasPrefix(head, []byte(magic))
}

// Read reads an SPZ.
func Read(in *draft.Input) (*draft.Model, error) {
	splats, err := Decode(in.Reader, in.Size, func(bytes int64) error {
		if float64(bytes) > in.Limits.Allowance(in.Size) {
			return fmt.Errorf("it expands %w", in.Limits.OverExpansion())
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	part, err := splats.Part(in)
	if err != nil {
		return nil, err
	}
	return draft.OneMesh(draft.UpY, part)
}

// A header is the start of every version.
type header struct {
	Magic          [4]byte
	Version, Count uint32
	Degree         uint8 // of the spherical harmonics
	FractionBits   uint8 // of a coordinate
	Flags          uint8
	Streams        uint8 // from zstdVersion on
}

// Decode reads the size bytes of an SPZ. It first asks spend for the memory that the header calls for, and then takes
// memory only as the data arrives.
func Decode(file *bufio.Reader, size int64, spend func(bytes int64) error) (*draft.Splats, error) {
	start, _ := file.Peek(len(gzipMagic))
	zipped := string(start) == gzipMagic
	r := io.Reader(file)
	if zipped {
		unzipped, err := gzip.NewReader(file)
		if err != nil {
			return nil, damaged("its gzip header", err)
		}
		unzipped.Multistream(false)
		r = unzipped
	}
	c := new(columns)
	if err := binary.Read(r, le, &c.header); err != nil {
		return nil, damaged("its header", err)
	}
	if err := c.check(); err != nil {
		return nil, err
	}
	if err := spend(int64(c.Count) * draft.SplatBytes); err != nil {
		return nil, err
	}
	var err error
	if c.Version >= zstdVersion && !zipped {
		err = c.readStreams(r, size)
	} else {
		err = c.readInTurn(r)
	}
	if err != nil {
		return nil, err
	}
	return c.splats(), nil
}

func (h *header) check() error {
	switch {
	case string(h.Magic[:]) != magic:
		return fmt.Errorf("it is not an SPZ: it starts with %s", draft.Quote(h.Magic[:]))
	case h.Version < 1 || h.Version > zstdVersion:
		return fmt.Errorf("%w: SPZ version %d: only 1 to %d are read", errors.ErrUnsupported, h.Version, zstdVersion)
	case h.Degree > mostDegree:
		return fmt.Errorf("its spherical harmonics have degree %d, and may have %d", h.Degree, mostDegree)
	case h.Version > 1 && h.FractionBits > 30:
		return fmt.Errorf("its coordinates cannot have %d fractional bits", h.FractionBits)
	}
	return nil
}

// damaged describes a failure to read something.
func damaged(what string, err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("cut short, or wrongly counted, in %s", what)
	}
	return fmt.Errorf("damaged in %s: %w", what, err)
}

// readInTurn reads the columns from one stream, and goes on to its end, where gzip has its checksum.
func (c *columns) readInTurn(r io.Reader) error {
	for column := range columnCount {
		if err := c.read(column, r); err != nil {
			return err
		}
	}
	const mostExtensionBytes = 16 << 20
	if _, err := io.Copy(io.Discard, io.LimitReader(r, mostExtensionBytes)); err != nil {
		return damaged("its last bytes", err)
	}
	return nil
}

// A stream is one entry in the table of contents.
type stream struct{ Packed, Unpacked uint64 }

// readContents reads from the end of the common header to the first stream, and checks the table of contents.
func (c *columns) readContents(r io.Reader, size int64) ([]stream, error) {
	const readSoFar, headerBytes = 20, 32
	var tableStart uint32
	if err := binary.Read(r, le, &tableStart); err != nil {
		return nil, damaged("its header", err)
	}
	streams := make([]stream, c.Streams)
	left := size - int64(tableStart) - int64(binary.Size(streams))
	if tableStart < headerBytes || left < 0 {
		return nil, fmt.Errorf("cut short, or damaged: its table of contents cannot be at byte %d", tableStart)
	}
	if _, err := io.CopyN(io.Discard, r, int64(tableStart-readSoFar)); err != nil {
		return nil, damaged("its extensions", err)
	}
	if err := binary.Read(r, le, streams); err != nil {
		return nil, damaged("its table of contents", err)
	}
	for i, s := range streams {
		if s.Packed > uint64(left) {
			return nil, fmt.Errorf("cut short: stream %d has %d of its %d bytes", i, left, s.Packed)
		}
		left -= int64(s.Packed)
	}
	return streams, nil
}

// readStreams reads each column from a stream of its own. The last, of spherical harmonics, is not needed.
func (c *columns) readStreams(r io.Reader, size int64) error {
	streams, err := c.readContents(r, size)
	if err != nil || c.Count == 0 {
		return err
	}
	// The decoder allocates the window that a stream claims. The format asks it to accept 8 MiB.
	window := uint64(max(8<<20, 64*size))
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(min(window, 1<<31)))
	if err != nil {
		return err
	}
	defer decoder.Close()
	for column := range harmonics {
		if column >= len(streams) || streams[column].Unpacked != uint64(c.bytesOf(column)) {
			return fmt.Errorf("its table of contents does not have the %s of %d splats", columnNames[column], c.Count)
		}
		if err := decoder.Reset(io.LimitReader(r, int64(streams[column].Packed))); err != nil {
			return err
		}
		if err := c.read(column, decoder); err != nil {
			return err
		}
		if _, err := io.CopyN(io.Discard, decoder, 1); !errors.Is(err, io.EOF) {
			return fmt.Errorf("damaged at the end of its %s", columnNames[column])
		}
	}
	return nil
}
