package draco

import "fmt"

// The ways to store Edgebreaker's symbols.
const (
	standardCoding = 0 // one bit for symbolC, and three for the others
	valenceCoding  = 2 // an entropy-coded list for each valence of the gate's vertex
)

// Valences are told apart within this range.
const minValence, maxValence = 2, 7

// A symbolSource holds Edgebreaker's symbols, and the flags that are stored among them.
type symbolSource struct {
	coding    byte
	bits      bitReader
	byValence [maxValence - minValence + 1][]int32 // each from last to first
	closed    flagReader                           // for each patch, whether it has no border
	seams     []flagReader                         // for each attribute, whether each edge is a seam
}

func (d *decoder) readSymbolSource(coding byte, symbols, seamSets int) (*symbolSource, error) {
	s := &symbolSource{coding: coding, seams: make([]flagReader, seamSets)}
	if coding == standardCoding {
		s.bits.data = d.block()
		if symbols/8 > len(s.bits.data) {
			return nil, errDamaged
		}
	} else if coding != valenceCoding {
		return nil, unsupported(fmt.Sprintf("Edgebreaker coding %d", coding))
	}
	s.closed = d.readFlags()
	for i := range s.seams {
		s.seams[i] = d.readFlags()
	}
	if coding == standardCoding {
		return s, nil
	}
	for i := range s.byValence {
		list, err := d.readSymbols(d.count(symbols), 1)
		if err != nil {
			return nil, err
		}
		s.byValence[i] = list
		symbols -= len(list)
	}
	if symbols > 1 { // the first is always symbolE, and is not stored
		return nil, errDamaged
	}
	return s, nil
}

// next returns the symbol that follows a gate whose vertex has a valence, which is 0 for the first
// symbol. If there are no more, it returns a number that is no symbol.
func (s *symbolSource) next(valence int32) int32 {
	if s.coding == standardCoding {
		if s.bits.read(1) == 0 {
			return symbolC
		}
		return symbolS + int32(s.bits.read(2))
	}
	if valence == 0 {
		return symbolE
	}
	list := &s.byValence[min(max(valence, minValence), maxValence)-minValence]
	last := len(*list) - 1
	if last < 0 {
		return -1
	}
	symbol := (*list)[last]
	*list = (*list)[:last]
	return symbol
}
