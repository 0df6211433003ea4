package text

import (
	"bufio"
	"bytes"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

const (
	chunkSize = 64 << 10
	// sampleSize is how many bytes are looked at to recognise UTF-16 without a byte-order mark.
	sampleSize = 256
	mark       = "\ufeff"
)

// NewReader returns the text of r as valid UTF-8, with no byte-order mark and with every line
// ended by LF. It reads UTF-8, and UTF-16 of either byte order with or without a mark. A byte
// that is not UTF-8 is taken as Windows-1252, which covers Latin-1.
func NewReader(r io.Reader) io.Reader { return &reader{raw: r} }

type reader struct {
	raw     io.Reader
	src     *bufio.Reader // UTF-8 or Latin-1; nil until the first read
	ready   []byte        // converted and not yet read
	scratch []byte
	afterCR bool
	err     error
}

func (r *reader) Read(p []byte) (int, error) {
	if r.src == nil {
		r.start()
	}
	for len(r.ready) == 0 && r.err == nil {
		r.fill()
	}
	if len(r.ready) == 0 {
		return 0, r.err
	}
	n := copy(p, r.ready)
	r.ready = r.ready[n:]
	return n, nil
}

func (r *reader) start() {
	r.src = bufio.NewReaderSize(&stickyReader{r: r.raw}, chunkSize)
	sample, _ := r.src.Peek(sampleSize)
	if order, ok := utf16Order(sample); ok {
		r.src = bufio.NewReaderSize(unicode.UTF16(order, unicode.IgnoreBOM).NewDecoder().Reader(r.src), chunkSize)
	}
	for head, _ := r.src.Peek(len(mark)); string(head) == mark; head, _ = r.src.Peek(len(mark)) {
		_, _ = r.src.Discard(len(mark))
	}
}

// A stickyReader repeats its first error, so that a look ahead cannot lose it.
type stickyReader struct {
	r   io.Reader
	err error
}

func (s *stickyReader) Read(p []byte) (n int, err error) {
	if s.err == nil {
		n, s.err = s.r.Read(p)
	}
	return n, s.err
}

// utf16Order recognises UTF-16 by its mark, or by the zero half of the ASCII characters that
// any of our formats is full of.
func utf16Order(sample []byte) (order unicode.Endianness, ok bool) {
	switch {
	case bytes.HasPrefix(sample, []byte{0xff, 0xfe}):
		return unicode.LittleEndian, true
	case bytes.HasPrefix(sample, []byte{0xfe, 0xff}):
		return unicode.BigEndian, true
	}
	var little, big int
	for i := 0; i+1 < len(sample); i += 2 {
		if a, b := sample[i], sample[i+1]; a != 0 && b == 0 {
			little++
		} else if a == 0 && b != 0 {
			big++
		}
	}
	if order = unicode.LittleEndian; big > little {
		order = unicode.BigEndian
	}
	return order, max(little, big) > len(sample)/16 && min(little, big)*4 < max(little, big)
}

// fill converts the next chunk, which ends between two characters.
func (r *reader) fill() {
	chunk, err := r.src.Peek(chunkSize)
	if r.err = err; err == nil {
		chunk = chunk[:len(chunk)-unfinished(chunk)]
	}
	_, _ = r.src.Discard(len(chunk))
	if !utf8.Valid(chunk) {
		r.scratch = appendUTF8(r.scratch[:0], chunk)
		chunk = r.scratch
	}
	if r.afterCR {
		chunk = bytes.TrimPrefix(chunk, []byte{'\n'})
	}
	r.afterCR = bytes.HasSuffix(chunk, []byte{'\r'})
	r.ready = unixLines(chunk)
}

// unfinished returns how many bytes at the end of b start a character and do not complete it.
func unfinished(b []byte) int {
	for n := 1; n < utf8.UTFMax && n <= len(b); n++ {
		if tail := b[len(b)-n:]; utf8.RuneStart(tail[0]) && !utf8.FullRune(tail) {
			return n
		}
	}
	return 0
}

func appendUTF8(out, in []byte) []byte {
	for len(in) > 0 {
		c, size := utf8.DecodeRune(in)
		if c == utf8.RuneError && size == 1 {
			c = charmap.Windows1252.DecodeByte(in[0])
		}
		out, in = utf8.AppendRune(out, c), in[size:]
	}
	return out
}

// unixLines replaces CRLF and CR by LF, in place.
func unixLines(b []byte) []byte {
	line, rest, found := bytes.Cut(b, []byte{'\r'})
	out := b[:len(line)]
	for found {
		line, rest, found = bytes.Cut(bytes.TrimPrefix(rest, []byte{'\n'}), []byte{'\r'})
		out = append(append(out, '\n'), line...)
	}
	return out
}
