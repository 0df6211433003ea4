package draco

import "math"

// An Attribute holds a value for each point.
type Attribute struct {
	ID         uint32
	Type       Type
	Components int
	Normalized bool   // integers stand for fractions of their type's largest
	Data       []byte // little-endian and without gaps
}

// A Type is the type of an attribute's components.
type Type byte

// The types, by their numbers in a stream.
const (
	Int8 Type = 1 + iota
	Uint8
	Int16
	Uint16
	Int32
	Uint32
	Int64
	Uint64
	Float32
	Float64
	Bool
)

var typeSizes = [...]int{
	Int8: 1, Uint8: 1, Bool: 1,
	Int16: 2, Uint16: 2,
	Int32: 4, Uint32: 4, Float32: 4,
	Int64: 8, Uint64: 8, Float64: 8,
}

// Largest returns the value that stands for 1 in a normalised attribute.
func (t Type) Largest() float64 {
	if t >= Float32 {
		return 1
	}
	signBits := int(t % 2)
	return math.Ldexp(1, 8*typeSizes[t]-signBits) - 1
}

// At returns component i, counted through all points. It is not normalised.
func (a *Attribute) At(i int) float64 {
	size := typeSizes[a.Type]
	var word [8]byte
	copy(word[:size], a.Data[i*size:])
	bits, spare := le.Uint64(word[:]), 64-8*size
	switch a.Type {
	case Float32:
		return float64(math.Float32frombits(uint32(bits)))
	case Float64:
		return math.Float64frombits(bits)
	case Int8, Int16, Int32, Int64:
		return float64(int64(bits<<spare) >> spare)
	}
	return float64(bits)
}
