package text

import (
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
// A mark says what the encoding is, and otherwise it is UTF-8. A byte that is not UTF-8 is Windows-1252, as saved
// selections hold names that were read so.
func NewReader(r io.Reader) io.Reader {
	return transform.NewReader(r, transform.Chain(unicode.BOMOverride(transform.Nop), orWindows1252{}, unixLines{}))
}

// IsBinary reports whether the start of a file has a NUL character, other than as padding at the end of a
// line. It decodes nothing.
func IsBinary(head []byte) bool {
	size := 1 // of a character
	if bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff")) {
		size = 2
	}
	padded := false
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

// orWindows1252 passes UTF-8, and decodes each other byte.
type orWindows1252 struct{ transform.NopResetter }

func (orWindows1252) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	if utf8.Valid(src) && len(src) <= len(dst) { // this is many times faster than the validator
		return transform.Nop.Transform(dst, src, atEOF)
	}
	for {
		n, _, err := encoding.UTF8Validator.Transform(dst[written:], src[read:], atEOF)
		written += n
		read += n
		if !errors.Is(err, encoding.ErrInvalidUTF8) {
			return written, read, err
		}
		if len(dst)-written < utf8.UTFMax {
			return written, read, transform.ErrShortDst
		}
		written += utf8.EncodeRune(dst[written:], charmap.Windows1252.DecodeByte(src[read]))
		read++
	}
}

// unixLines replaces CRLF and CR by LF.
type unixLines struct{ transform.NopResetter }

func (unixLines) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for {
		line, rest, found := bytes.Cut(src[read:], []byte{'\r'})
		n := copy(dst[written:], line)
		written += n
		read += n
		switch {
		case !found && n == len(line):
			return written, read, nil
		case written == len(dst):
			return written, read, transform.ErrShortDst
		case len(rest) == 0 && !atEOF:
			return written, read, transform.ErrShortSrc
		}
		dst[written] = '\n'
		written++
		read = len(src) - len(bytes.TrimPrefix(rest, []byte{'\n'}))
	}
}
