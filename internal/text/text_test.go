package text

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf16"
	"unicode/utf8"
)

func wide(s string, order binary.AppendByteOrder) string {
	var b []byte
	for _, unit := range utf16.Encode([]rune(s)) {
		b = order.AppendUint16(b, unit)
	}
	return string(b)
}

func TestEveryWayOfSavingReadsTheSame(t *testing.T) {
	const want = "o Tür €\n\nv 1 2 3\n"
	for name, saved := range map[string]string{
		"plain":          want,
		"mark":           mark + want,
		"two marks":      mark + mark + want,
		"CRLF":           strings.ReplaceAll(want, "\n", "\r\n"),
		"CR":             strings.ReplaceAll(want, "\n", "\r"),
		"Windows-1252":   "o T\xfcr \x80\n\nv 1 2 3\n",
		"UTF-16LE":       wide(want, binary.LittleEndian),
		"UTF-16BE":       wide(want, binary.BigEndian),
		"UTF-16LE, mark": wide(mark+want, binary.LittleEndian),
		"UTF-16BE, mark": wide(mark+strings.ReplaceAll(want, "\n", "\r\n"), binary.BigEndian),
	} {
		if err := iotest.TestReader(NewReader(iotest.OneByteReader(strings.NewReader(saved))), []byte(want)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestCharactersAndLineEndsSurviveChunkBoundaries(t *testing.T) {
	for pad := chunkSize - 8; pad <= chunkSize; pad++ {
		filler := strings.Repeat("x", pad)
		got, err := io.ReadAll(NewReader(strings.NewReader(filler + "\r\n😀\r\r\nend\xe9")))
		if tail := strings.TrimPrefix(string(got), filler); err != nil || tail != "\n😀\n\nendé" {
			t.Errorf("after %d bytes: %q, %v", pad, tail, err)
		}
	}
}

func TestAReadErrorIsNotLost(t *testing.T) {
	_, err := io.ReadAll(NewReader(iotest.TimeoutReader(strings.NewReader("abc"))))
	if !errors.Is(err, iotest.ErrTimeout) {
		t.Errorf("got %v", err)
	}
}

func TestPrintable(t *testing.T) {
	if got, want := Printable("é \x1b[2J\n\u202e'"), `é \x1b[2J\n\u202e'`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzReader(f *testing.F) {
	f.Add([]byte("a\r\n\xe9\r"))
	f.Add([]byte(wide(mark+"a\r😀", binary.BigEndian)))
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := io.ReadAll(NewReader(bytes.NewReader(data)))
		if err != nil || !utf8.Valid(got) || bytes.ContainsRune(got, '\r') {
			t.Errorf("got %q, %v", got, err)
		}
	})
}
