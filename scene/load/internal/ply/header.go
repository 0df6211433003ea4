package ply

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/vkpick/vkpick/scene/load/internal/draft"
	"github.com/vkpick/vkpick/scene/load/internal/scan"
)

// A scalar is a type of value.
type scalar struct {
	size          int
	signed, float bool
}

var scalars = map[string]scalar{
	"char": {1, true, false}, "int8": {1, true, false}, "uchar": {1, false, false}, "uint8": {1, false, false},
	"short": {2, true, false}, "int16": {2, true, false}, "ushort": {2, false, false}, "uint16": {2, false, false},
	"int": {4, true, false}, "int32": {4, true, false}, "uint": {4, false, false}, "uint32": {4, false, false},
	"int64": {8, true, false}, "uint64": {8, false, false},
	"float": {4, true, true}, "float32": {4, true, true}, "double": {8, true, true}, "float64": {8, true, true},
}

type property struct {
	name   string
	value  scalar
	length scalar // zero unless it is a list
	role   role
	// unread and unreadBytes measure the run of single values without a role that starts here.
	unread, unreadBytes int
}

func (p *property) isList() bool { return p.length.size != 0 }

type element struct {
	name       string
	line       int
	count      int64
	properties []property

	kind  elementKind
	roles map[string]role // by the property's name; nil if the element is not read
}

// An elementKind tells the elements that describe splats from the others.
type elementKind uint8

const (
	plainElement elementKind = iota
	splatElement
	packedElement // compressed splats
	chunkElement  // the bounds of those
)

// names lists the properties for a message.
func (e *element) names() string {
	if e.properties == nil {
		return "none"
	}
	names := make([]string, len(e.properties))
	for i, p := range e.properties {
		names[i] = p.name
	}
	return draft.Quote(strings.Join(names, ", "))
}

type header struct {
	format   string
	elements []element
	ignored  int // the first line that was not understood, or 0
}

// find returns the first element of a name that has any records, or nil.
func (h *header) find(name string) *element {
	if i := slices.IndexFunc(h.elements, func(e element) bool { return e.name == name && e.count > 0 }); i >= 0 {
		return &h.elements[i]
	}
	return nil
}

var (
	binaryFormat = regexp.MustCompile(`(?i)[\r\n][ \t]*format[ \t]+binary_`)
	headerEnd    = regexp.MustCompile(`(?i)[\r\n][ \t]*end_header[ \t]*(\r\n|\r|\n|$)`)
)

// open reads the header, and returns the source of the values that follow.
func open(in *draft.Input) (*header, source, error) {
	start, _ := in.Peek(draft.BufferSize)
	if end := headerEnd.FindIndex(start); end != nil {
		start = start[:end[1]]
	}
	if !binaryFormat.Match(start) {
		s := scan.New(in, &in.Limits)
		h, err := readHeader(s, in)
		if err == nil && h.format != "ascii" {
			err = s.Errorf("a binary PLY has been saved as text, which destroys its data")
		}
		return h, &textSource{Scanner: s, in: in}, err
	}
	raw, err := rawHeader(in)
	if err != nil {
		return nil, nil, err
	}
	h, err := readHeader(scan.New(bytes.NewReader(raw), &in.Limits), in)
	if err != nil {
		return nil, nil, err
	}
	return h, &binarySource{in: in, bigEndian: h.format == "binary_big_endian", offset: int64(len(raw))}, nil
}

// rawHeader consumes the header of a binary file, and not a byte more: the data may start with
// what looks like a line end.
func rawHeader(in *draft.Input) ([]byte, error) {
	var raw []byte
	for lineStart := 0; len(raw) <= in.Limits.LineBytes; {
		c, err := in.ReadByte()
		if err != nil {
			return nil, fmt.Errorf(`cut short at byte %d, before "end_header"`, len(raw))
		}
		raw = append(raw, c)
		if c != '\r' && c != '\n' {
			continue
		}
		if !bytes.EqualFold(bytes.TrimSpace(raw[lineStart:]), []byte("end_header")) {
			lineStart = len(raw)
			continue
		}
		if next, _ := in.Peek(1); c == '\r' && raw[max(lineStart-1, 0)] != '\r' && string(next) == "\n" {
			_, _ = in.Discard(1)
			raw = append(raw, '\n')
		}
		return raw, nil
	}
	tooLong := draft.Over("LineBytes", in.Limits.LineBytes, "bytes")
	return nil, fmt.Errorf(`it has no "end_header", or its header is %w`, tooLong)
}

func readHeader(s *scan.Scanner, in *draft.Input) (*header, error) {
	h := new(header)
	for s.Next() {
		var err error
		switch keyword := word(s); keyword {
		case "ply", "comment", "obj_info":
		case "format":
			h.format = word(s)
			if h.format != "ascii" && h.format != "binary_little_endian" && h.format != "binary_big_endian" {
				err = s.Errorf("unknown format %s", draft.Quote(h.format))
			}
		case "element":
			err = h.addElement(s)
		case "property":
			err = h.addProperty(s)
		case "end_header":
			if h.format == "" {
				return nil, s.Errorf(`the header has no "format"`)
			}
			return h, h.checkCounts(in.Size)
		default:
			if _, notNumber := strconv.ParseFloat(keyword, 64); notNumber == nil && h.elements != nil {
				return nil, s.Errorf(`the data starts before "end_header"`)
			}
			h.ignored = cmp.Or(h.ignored, s.Line)
			in.Warn("line %d: the header line that starts with %s is ignored", s.Line, draft.Quote(keyword))
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, cmp.Or(s.Failure(), s.Errorf(`cut short before "end_header"`))
}

func word(s *scan.Scanner) string { return strings.ToLower(string(s.Field())) }

func (h *header) addElement(s *scan.Scanner) error {
	name, number := word(s), word(s)
	count, err := strconv.ParseInt(number, 10, 64)
	if err != nil || count < 0 {
		return s.Errorf("element %s has the count %s", draft.Quote(name), draft.Quote(number))
	}
	h.elements = append(h.elements, element{name: name, line: s.Line, count: count, roles: elementRoles[name]})
	return nil
}

func (h *header) addProperty(s *scan.Scanner) error {
	if h.elements == nil {
		return s.Errorf("a property comes before any element")
	}
	var p property
	kind := word(s)
	if kind == "list" {
		kind = word(s)
		if length, known := scalars[kind]; known {
			p.length = length
			kind = word(s)
		}
	}
	value, known := scalars[kind]
	if !known {
		return s.Errorf("unknown type %s", draft.Quote(kind))
	}
	p.value = value
	p.name = word(s)
	e := &h.elements[len(h.elements)-1]
	e.properties = append(e.properties, p)
	return nil
}

// checkCounts refuses counts that a file of this size cannot hold, before room is made for them.
func (h *header) checkCounts(size int64) error {
	left := size
	for _, e := range h.elements {
		var least int64 // bytes in a record
		for _, p := range e.properties {
			least += int64(cmp.Or(p.length.size, p.value.size))
		}
		if h.format == "ascii" {
			least = 2 * int64(len(e.properties))
		}
		if least > 0 && e.count > min(left/least, math.MaxUint32) {
			return fmt.Errorf("line %d: cut short, or wrongly counted: %d bytes cannot hold %d of element %s",
				e.line, size, e.count, draft.Quote(e.name))
		}
		left -= e.count * least
	}
	return nil
}
