package gltf

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/vkpick/vkpick/internal/model/text"
	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

// Magic starts a binary glTF.
const Magic = "glTF"

var le = binary.LittleEndian

var errVersion = unsupported("only glTF 2.0 is read, and this is another version: " +
	"convert it, for example with gltf-pipeline")

// An unsupported is the error for a valid file that this package cannot read.
type unsupported string

func (u unsupported) Error() string { return string(u) }
func (u unsupported) Unwrap() error { return errors.ErrUnsupported }

// unpack returns a file's document and, if it has one, its binary chunk.
func unpack(in *draft.Input) (doc *document, bin []byte, err error) {
	source := io.Reader(in)
	if head, _ := in.Peek(len(Magic)); string(head) == Magic {
		var first []byte
		first, bin, err = chunks(in)
		if err != nil {
			return nil, nil, err
		}
		source = bytes.NewReader(first)
	}
	data, err := io.ReadAll(text.NewReader(source))
	if err != nil {
		return nil, nil, err
	}
	doc, err = parse(bytes.TrimRight(data, "\x00\x1a \t\n"), in)
	return doc, bin, err
}

func chunks(in *draft.Input) (first, bin []byte, err error) {
	const headerSize, chunkHeaderSize = 12, 8
	var header [headerSize]byte
	if _, err := io.ReadFull(in, header[:]); err != nil {
		return nil, nil, fmt.Errorf("cut short in its header, at byte %d", in.Size)
	}
	length := int64(le.Uint32(header[8:]))
	switch {
	case le.Uint32(header[4:]) != 2:
		return nil, nil, errVersion
	case length > in.Size:
		return nil, nil, fmt.Errorf("cut short at byte %d: its header promises %d", in.Size, length)
	}
	for at := int64(headerSize); at+chunkHeaderSize <= length && bin == nil; {
		if _, err := io.ReadFull(in, header[:chunkHeaderSize]); err != nil {
			return nil, nil, err
		}
		size := int64(le.Uint32(header[:]))
		if size > in.Size-at-chunkHeaderSize {
			return nil, nil, fmt.Errorf("cut short at byte %d: the chunk at byte %d promises %d bytes", in.Size, at, size)
		}
		data, err := draft.ReadAll(in, size)
		switch kind := string(header[4:chunkHeaderSize]); {
		case err != nil:
			return nil, nil, err
		case kind == "JSON" && first == nil:
			first = data
		case kind == "BIN\x00":
			bin = data
		}
		at += chunkHeaderSize + size
	}
	if first == nil {
		return nil, nil, fmt.Errorf("byte %d: the JSON chunk is missing", headerSize)
	}
	return first, bin, nil
}
