package text

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"slices"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Mark is the byte-order mark, in UTF-8.
const Mark = "\ufeff"

// NewReader returns the text of r as valid UTF-8, with no byte-order mark and with every line ended by LF.
//
// A mark says what the encoding is, and otherwise it is UTF-8. Stored files depend on three more rules: UTF-16
// needs no mark if it starts with an ASCII character, a second mark is dropped, and a byte that is not
// UTF-8 is Windows-1252.
func NewReader(r io.Reader) io.Reader {
	source := bufio.NewReader(r)
	start, err := source.Peek(2)
	if err != nil && !errors.Is(err, io.EOF) {
		return failedReader{err}
	}
	return transform.NewReader(source, transform.Chain(
		unicode.BOMOverride(unmarked(start).NewDecoder()), unicode.BOMOverride(transform.Nop), orWindows1252{}, unixLines{},
	))
}

// unmarked returns the encoding of text that has no mark.
func unmarked(start []byte) encoding.Encoding {
	switch {
	case len(start) < 2 || (start[0] == 0) == (start[1] == 0):
		return encoding.Nop
	case start[0] == 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
}

// IsBinary reports whether the start of a file has a NUL character, other than as padding at the end of a
// line. It decodes nothing.
func IsBinary(head []byte) bool {
	size, padded := 1, false // of a character
	if unmarked(head) != encoding.Nop || bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff")) {
		size = 2
	}
	for c := range slices.Chunk(head, size) {
		switch string(bytes.Trim(c, "\x00")) {
		case "":
			padded = true
		case "\r", "\n":
			padded = false
		case " ":
		default:
			if padded {
				return true
			}
		}
	}
	return false
}

type failedReader struct{ err error }

func (r failedReader) Read([]byte) (int, error) { return 0, r.err }

// orWindows1252 passes UTF-8, and decodes each other byte.
type orWindows1252 struct{ transform.NopResetter }

func (orWindows1252) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	if utf8.Valid(src) && len(src) <= len(dst) { // this is many times faster than the validator
		return transform.Nop.Transform(dst, src, atEOF)
	}
	for {
		n, _, err := encoding.UTF8Validator.Transform(dst[written:], src[read:], atEOF)
		if written, read = written+n, read+n; !errors.Is(err, encoding.ErrInvalidUTF8) {
			return written, read, err
		}
		if len(dst)-written < utf8.UTFMax {
			return written, read, transform.ErrShortDst
		}
		written, read = written+utf8.EncodeRune(dst[written:], charmap.Windows1252.DecodeByte(src[read])), read+1
	}
}

// unixLines replaces CRLF and CR by LF.
type unixLines struct{ transform.NopResetter }

func (unixLines) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for {
		line, rest, found := bytes.Cut(src[read:], []byte{'\r'})
		n := copy(dst[written:], line)
		switch written, read = written+n, read+n; {
		case !found && n == len(line):
			return written, read, nil
		case written == len(dst):
			return written, read, transform.ErrShortDst
		case len(rest) == 0 && !atEOF:
			return written, read, transform.ErrShortSrc
		}
		dst[written] = '\n'
		written, read = written+1, len(src)-len(bytes.TrimPrefix(rest, []byte{'\n'}))
	}
}
