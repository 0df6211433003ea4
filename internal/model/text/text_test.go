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
		"mark":           Mark + want,
		"CRLF":           strings.ReplaceAll(want, "\n", "\r\n"),
		"CR":             strings.ReplaceAll(want, "\n", "\r"),
		"Windows-1252":   "o T\xfcr \x80\n\nv 1 2 3\n",
		"UTF-16LE, mark": wide(Mark+want, binary.LittleEndian),
		"UTF-16BE, mark": wide(Mark+strings.ReplaceAll(want, "\n", "\r\n"), binary.BigEndian),
	} {
		if err := iotest.TestReader(NewReader(iotest.OneByteReader(strings.NewReader(saved))), []byte(want)); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestCharactersAndLineEndsSurviveChunkBoundaries(t *testing.T) {
	const chunkSize = 4096 // of package transform
	for pad := chunkSize - 8; pad <= chunkSize; pad++ {
		filler := strings.Repeat("x", pad)
		got, err := io.ReadAll(NewReader(strings.NewReader(filler + "\r\n😀\r\r\nend\xe9")))
		if tail := strings.TrimPrefix(string(got), filler); err != nil || tail != "\n😀\n\nendé" {
			t.Errorf("after %d bytes: %q, %v", pad, tail, err)
		}
	}
}

func TestAReadErrorIsNotLost(t *testing.T) {
	for _, start := range []string{"a", "abc"} {
		if _, err := io.ReadAll(NewReader(iotest.TimeoutReader(strings.NewReader(start)))); !errors.Is(err, iotest.ErrTimeout) {
			t.Errorf("after %q: got %v", start, err)
		}
	}
}

func TestOnlyANULCharacterMakesAFileBinary(t *testing.T) {
	for head, want := range map[string]bool{
		"v 1 2 3\n\x00\x00\n": false, wide("v 1", binary.BigEndian): true, wide(Mark+"vĀ\n", binary.LittleEndian): false,
		wide(Mark+"solid a\x00\x00\r\nfacet", binary.BigEndian): false,
		"ply\n\x00\xbf\x00\xbf":                                 true, "x\x00\x00\x00y": true, "\x00\x00\x01": true,
	} {
		if IsBinary([]byte(head)) != want {
			t.Errorf("%q is binary: want %v", head, want)
		}
	}
}

func TestPrintableJSONKeepsTheValue(t *testing.T) {
	if got, want := string(PrintableJSON([]byte("[\n\"é \u009b\U000e0001\", \"\\u00e9\\/\\\"\", 1.0]"))), `["é \u009b\udb40\udc01","é/\"",1.0]`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestPrintable(t *testing.T) {
	if got, want := Printable("é \x1b[2J\n\u202e'"), `é \x1b[2J\n\u202e'`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func FuzzReader(f *testing.F) {
	f.Add([]byte("a\r\n\xe9\r"))
	f.Add([]byte(wide(Mark+"a\r😀", binary.BigEndian)))
	f.Fuzz(func(t *testing.T, data []byte) {
		got, err := io.ReadAll(NewReader(bytes.NewReader(data)))
		if err != nil || !utf8.Valid(got) || bytes.ContainsRune(got, '\r') {
			t.Errorf("got %q, %v", got, err)
		}
	})
}
