package stl

import (
	"bytes"
	"cmp"

	"github.com/vkpick/vkpick/scene/load/internal/draft"
	"github.com/vkpick/vkpick/scene/load/internal/scan"
)

type textReader struct {
	*scan.Scanner
	in    *draft.Input
	model draft.Model

	solid   *solid // nil between solids
	name    string
	inFacet bool
	corners []uint32
	facets  int // so far in the file
}

// ReadText reads an ASCII STL.
func ReadText(in *draft.Input) (*draft.Model, error) {
	r := &textReader{Scanner: scan.New(in, &in.Limits), in: in}
	for r.Next() {
		for word := r.Field(); word != nil; word = r.Field() {
			if err := r.keyword(word); err != nil {
				return nil, err
			}
		}
	}
	if err := cmp.Or(r.Failure(), r.AmbiguousComma()); err != nil {
		return nil, err
	}
	if r.solid != nil || r.model.Nodes == nil {
		return nil, r.Errorf(`cut short: the file ends before "endsolid"`)
	}
	return new(r.model), nil
}

func (r *textReader) keyword(word []byte) error {
	switch string(word) {
	case "vertex":
		return r.vertex()
	case "facet":
		return r.startFacet()
	case "facetnormal":
		r.skipNormal()
		return r.startFacet()
	case "normal":
		r.skipNormal()
	case "outer", "loop", "outerloop", "endloop":
	case "endfacet":
		return r.endFacet()
	case "solid":
		err := r.endSolid()
		r.solid = newSolid(r.in, 0)
		r.name = r.Name()
		return err
	case "endsolid":
		r.Name()
		return r.endSolid()
	case "color":
		r.Name()
	case "end":
		if second := r.Field(); second != nil {
			return r.keyword(append([]byte("end"), second...))
		}
		return r.otherWord(word)
	default:
		return r.otherWord(word)
	}
	return nil
}

func (r *textReader) otherWord(word []byte) error {
	switch lower := lowerASCII(word); {
	case !bytes.Equal(lower, word):
		return r.keyword(lower)
	case bytes.HasPrefix(word, []byte("endsolid")) && r.solid != nil: // with the name run on
		return r.keyword([]byte("endsolid"))
	case bytes.HasPrefix(word, []byte("solid")) && r.solid == nil: // the same, if facets follow
		r.Back(len(word) - len("solid"))
		r.name = r.Name()
		return nil
	case r.solid == nil:
		r.Name() // passes the rest of the line
		if r.model.Nodes == nil {
			return r.Errorf(`it is not an STL: it starts with %s, not "solid"`, draft.Quote(word))
		}
		r.in.Warn("line %d: text after a solid is ignored", r.Line)
		return nil
	case r.AtUnterminatedLine() && !r.More():
		return r.Errorf("cut short at %s", draft.Quote(word))
	}
	return r.Errorf("%s is not a keyword of STL", draft.Quote(word))
}

// lowerASCII returns a copy of the same length.
func lowerASCII(word []byte) []byte {
	lower := bytes.Clone(word)
	for i, c := range lower {
		if c >= 'A' && c <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return lower
}

// skipNormal checks a normal, which is not used: the order of the corners gives the front.
func (r *textReader) skipNormal() {
	for n := 0; n < 3 && r.More(); n++ {
		if _, err := r.Number(); err != nil {
			r.in.Warn("%v, in a normal", err)
		}
	}
}

func (r *textReader) startFacet() error {
	if r.inFacet {
		return r.Errorf(`a facet starts before the last one's "endfacet"`)
	}
	if r.solid == nil {
		r.solid = newSolid(r.in, 0)
	}
	r.inFacet = true
	r.corners = r.corners[:0]
	return nil
}

func (r *textReader) vertex() error {
	p, err := r.Position()
	switch {
	case err != nil:
		return err
	case !r.inFacet:
		return r.Errorf("a vertex lies outside any facet")
	}
	r.corners = append(r.corners, r.solid.weld(&p))
	return nil
}

func (r *textReader) endFacet() error {
	if !r.inFacet || len(r.corners) < 3 {
		return r.Errorf("a facet ends without three vertices")
	}
	r.solid.faces.Add(r.facets, r.corners...)
	r.facets++
	r.inFacet = false
	return nil
}

func (r *textReader) endSolid() error {
	if r.inFacet {
		return r.Errorf(`a solid ends before its last "endfacet"`)
	}
	s, name := r.solid, r.name
	r.solid = nil
	r.name = ""
	if s == nil {
		return nil
	}
	return s.addTo(&r.model, name)
}
