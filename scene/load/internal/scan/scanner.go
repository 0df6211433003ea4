package scan

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"github.com/vkpick/vkpick/internal/model/text"
	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

// A Scanner reads a line at a time. The bytes it returns last until it moves to another line.
type Scanner struct {
	// Line is the number of the current line, from 1.
	Line int

	src          *bufio.Reader
	limit        int
	line         []byte // the whole of the current one
	rest         []byte // of the current line
	long         []byte // holds a line that src cannot
	joined       []byte // holds continued lines
	unterminated bool
	err          error

	commas
}

// New returns a scanner of text in any encoding, before its first line.
func New(r io.Reader, limits *draft.Limits) *Scanner {
	return &Scanner{src: bufio.NewReaderSize(text.NewReader(r), draft.BufferSize), limit: limits.LineBytes}
}

// Next moves to the next line that is not blank, and reports whether there is one.
func (s *Scanner) Next() bool {
	for s.readLine() {
		if s.More() {
			return true
		}
	}
	return false
}

func (s *Scanner) readLine() bool {
	s.rest = nil
	if s.err != nil {
		return false
	}
	line, err := s.src.ReadSlice('\n')
	if err != nil {
		s.long = append(s.long[:0], line...)
		for errors.Is(err, bufio.ErrBufferFull) && len(s.long) <= s.limit {
			line, err = s.src.ReadSlice('\n')
			s.long = append(s.long, line...)
		}
		line = s.long
	}
	s.err = err
	if len(line) == 0 {
		return false
	}
	s.Line++
	s.rest = line
	s.unterminated = err != nil
	ok := s.fits() && s.clean()
	s.line = s.rest
	return ok
}

// Hold reads the rest of the text into memory, and returns a function that makes independent scanners of it, each at
// the start of the current line.
func (s *Scanner) Hold() (fork func() *Scanner) {
	line := bytes.Clone(s.line)
	s.line = line
	s.rest = bytes.Clone(s.rest)
	text, err := io.ReadAll(s.src)
	s.src.Reset(bytes.NewReader(text))
	if err != nil {
		s.err = err
	}
	return func() *Scanner {
		return &Scanner{src: bufio.NewReader(bytes.NewReader(text)), limit: s.limit, rest: line}
	}
}

// clean turns no-break spaces into spaces, and refuses NULs except as padding at a line's end.
// A run of them is what a download or a crash leaves unwritten.
func (s *Scanner) clean() bool {
	const noBreakSpace, mostPadding = "\u00a0", 512
	if bytes.IndexByte(s.rest, noBreakSpace[0]) >= 0 {
		s.rest = bytes.ReplaceAll(s.rest, []byte(noBreakSpace), []byte{' '})
	}
	at := bytes.IndexByte(s.rest, 0)
	switch {
	case at < 0:
	case len(s.rest)-at <= mostPadding && len(bytes.Trim(s.rest[at:], "\x00 \n")) == 0:
		s.rest = s.rest[:at]
	default:
		s.rest = nil
		s.err = s.Errorf("it holds NUL bytes, so the text is damaged or cut short")
	}
	return s.rest != nil
}

func (s *Scanner) fits() bool {
	if len(s.rest) <= s.limit {
		return true
	}
	s.rest = nil
	s.err = s.Errorf("its length is %w", draft.Over("LineBytes", s.limit, "bytes"))
	return false
}

// Continue joins the lines that follow to the current one while it ends in a backslash.
func (s *Scanner) Continue() {
	start, ok := continued(s.rest)
	if !ok {
		return
	}
	for s.joined = s.joined[:0]; ok && len(s.joined) <= s.limit; start, ok = continued(s.rest) {
		s.joined = append(append(s.joined, start...), ' ')
		s.readLine()
	}
	s.joined = append(s.joined, s.rest...)
	s.rest = s.joined
	s.fits()
}

func continued(line []byte) (start []byte, ok bool) {
	end := len(line) - 1
	for end >= 0 && line[end] <= ' ' {
		end--
	}
	if end < 0 || line[end] != '\\' {
		return nil, false
	}
	return line[:end], true
}

// AtUnterminatedLine reports whether the file ends within the current line.
func (s *Scanner) AtUnterminatedLine() bool { return s.unterminated }

// More skips blanks, and reports whether a field follows on this line. A # starts a comment,
// which runs to the line's end.
func (s *Scanner) More() bool {
	for i, c := range s.rest {
		if c > ' ' {
			s.rest = s.rest[i:]
			return c != '#'
		}
	}
	s.rest = nil
	return false
}

// AtWord reports whether the next field of the line starts with a word, in any case.
func (s *Scanner) AtWord(word string) bool {
	if !s.More() || s.rest[0]|0x20 != word[0] {
		return false
	}
	return len(s.rest) >= len(word) && bytes.EqualFold(s.rest[:len(word)], []byte(word))
}

// Field returns the next field of the line, or nil.
func (s *Scanner) Field() []byte {
	if !s.More() {
		return nil
	}
	rest, end := s.rest, 1
	// In 1.#QNAN, as Windows prints NaN, the # starts no comment.
	for end < len(rest) && rest[end] > ' ' && (rest[end] != '#' || rest[end-1] == '.') {
		end++
	}
	s.rest = rest[end:]
	return rest[:end]
}

// Back makes the last bytes of the field just read the next field. The line must not have been continued.
func (s *Scanner) Back(n int) { s.rest = s.line[len(s.line)-len(s.rest)-n:] }

// Name returns the rest of the line with single spaces between its words. Names such as
// "Part #3" are common, so only a # that stands alone starts a comment.
func (s *Scanner) Name() string {
	var name []byte
	for word := range bytes.FieldsFuncSeq(s.rest, func(c rune) bool { return c == ' ' || c == '\t' || c == '\n' }) {
		if string(word) == "#" {
			break
		}
		name = append(append(name, ' '), word...)
	}
	s.rest = nil
	return string(bytes.TrimPrefix(name, []byte{' '}))
}

// Errorf returns an error about the current line.
func (s *Scanner) Errorf(format string, args ...any) error {
	return fmt.Errorf("line %d: %w", s.Line, fmt.Errorf(format, args...))
}

// Failure returns what kept Next from reading to the end, if anything did.
func (s *Scanner) Failure() error {
	if errors.Is(s.err, io.EOF) {
		return nil
	}
	return s.err
}
