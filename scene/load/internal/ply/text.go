package ply

import (
	"cmp"
	"math"

	"github.com/vkpick/vkpick/scene/load/internal/draft"
	"github.com/vkpick/vkpick/scene/load/internal/scan"
)

// A layout says how the records of a text lie on its lines.
type layout uint8

const (
	regular layout = iota // each has filled one line so far
	flowing               // they are runs of values, and line ends mean nothing
	ragged                // each has one line, and some of those have too many values or too few
)

// A textSource reads the body of an ASCII file.
type textSource struct {
	*scan.Scanner
	in     *draft.Input
	layout layout

	elements []element // the current one, and those after it
	record   int64
}

// nextLine moves past any comments to a line of values, and reports whether there is one.
func nextLine(s *scan.Scanner) bool {
	for s.Next() {
		if !s.AtWord("comment") && !s.AtWord("obj_info") {
			return true
		}
	}
	return false
}

// nextValue moves to the next value of a flowing text, and reports whether there is one.
func nextValue(s *scan.Scanner) bool { return s.More() && !s.AtWord("comment") || nextLine(s) }

func (s *textSource) cutShort() error { return cmp.Or(s.Failure(), s.Errorf("%w", errCutShort)) }

func (s *textSource) begin(elements []element, record int64) error {
	s.elements = elements
	s.record = record
	if s.layout != flowing && !nextLine(s.Scanner) {
		return s.cutShort()
	}
	return nil
}

func (s *textSource) value(_ scalar, isCoordinate bool) (float64, error) {
	if s.layout == regular && !s.More() {
		s.chooseLayout(false)
	}
	switch {
	case s.layout == flowing && !nextValue(s.Scanner), s.AtUnterminatedLine() && !s.More():
		return math.NaN(), s.Errorf("%w", errCutShort)
	case isCoordinate:
		return s.Coordinate()
	}
	return s.Number()
}

func (s *textSource) skip(int) bool { return false }

func (s *textSource) end() {
	if !s.More() || s.AtWord("comment") {
		return
	}
	if s.layout == regular {
		s.chooseLayout(true)
	}
	if s.layout == ragged {
		s.in.Warn("line %d has more values than the header lists", s.Line)
	}
}

// chooseLayout scans the rest of the file when a line first has too many values or too few. The format ignores line
// ends, so it chooses ragged only if the lines match the header's counts and the values do not.
func (s *textSource) chooseLayout(tooMany bool) {
	lines, records := int64(1), -s.record
	for _, e := range s.elements {
		if e.properties != nil {
			records += e.count
		}
	}
	fork := s.Hold()
	for rest := fork(); nextLine(rest); {
		if _, notNumber := rest.Number(); notNumber == nil {
			lines++
		}
	}
	s.layout = flowing
	linesMatch := lines == records || tooMany && lines > records
	if linesMatch && !s.addsUp(fork()) {
		s.layout = ragged
	}
}

// addsUp reports whether the values from the start of the current record on are just those that the header counts.
func (s *textSource) addsUp(rest *scan.Scanner) bool {
	record := s.record
	for _, e := range s.elements {
		for ; record < e.count && e.properties != nil; record++ {
			for i := range e.properties {
				if !skip(rest, &e.properties[i], e.name == "face") {
					return false
				}
			}
		}
		record = 0
	}
	return !nextValue(rest)
}

// skip passes the values of a property, and reports whether they are all there. A face of too few corners
// shows that an index has been taken for a length, after which the values may add up by chance.
func skip(s *scan.Scanner, p *property, ofFace bool) bool {
	count := 1.0
	if p.isList() {
		nextValue(s)
		count, _ = s.Number() // NaN if it is none
		if ofFace && count < 3 && cornerRoles[p.name] == roleCorners {
			return false
		}
	}
	for ; count >= 1 && nextValue(s); count-- {
		s.Field()
	}
	return count == 0
}

func (s *textSource) finish() error {
	if s.layout == flowing && nextValue(s.Scanner) || s.layout != flowing && nextLine(s.Scanner) {
		s.in.Warn("line %d and those after it are beyond what the header counts, and are ignored", s.Line)
	}
	return cmp.Or(s.Failure(), s.AmbiguousComma())
}
