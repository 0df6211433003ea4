package metadata

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"

	"github.com/vkpick/vkpick/internal/model/text"
)

// A Schema says what the columns of tables mean.
type Schema struct {
	Classes map[string]struct{ Properties map[string]*property }
	Enums   map[string]*enum
}

type property struct {
	Type, ComponentType, EnumType string
	Array, Normalized             bool
	Count                         float64 // of a fixed-length array
	Offset, Scale                 json.RawMessage
	NoData, Default               json.RawMessage
}

type enum struct {
	ValueType string
	Values    []struct {
		Name  string
		Value json.Number
	}

	names   map[string][]byte // as JSON, by the text of the value
	longest int
}

// index sets names and longest.
func (e *enum) index() {
	if e.names != nil {
		return
	}
	e.names = map[string][]byte{}
	for _, v := range e.Values {
		name := text.AppendQuoted(nil, v.Name)
		e.names[string(v.Value)], e.longest = name, max(e.longest, len(name))
	}
}

// widths holds how many components each numeric type has.
var widths = map[string]int{"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}

// A component is a type of number.
type component struct {
	size          int
	signed, float bool
}

var components = map[string]component{
	"INT8": {1, true, false}, "INT16": {2, true, false}, "INT32": {4, true, false}, "INT64": {8, true, false},
	"UINT8": {size: 1}, "UINT16": {size: 2}, "UINT32": {size: 4}, "UINT64": {size: 8},
	"FLOAT32": {4, true, true}, "FLOAT64": {8, true, true},
}

func componentOf(name string) (component, error) {
	c, known := components[name]
	if !known {
		return c, fmt.Errorf("unknown component type %.40q", name)
	}
	return c, nil
}

// bits returns the bits of component i in data. A signed integer is extended to 64 bits.
func (c component) bits(data []byte, i int) (bits uint64) {
	for n, b := range data[i*c.size:][:c.size] {
		bits |= uint64(b) << (8 * n)
	}
	if spare := 64 - 8*c.size; c.signed && !c.float {
		return uint64(int64(bits<<spare) >> spare)
	}
	return bits
}

// value converts a component's bits to a number. A normalised one runs from 0 or -1 to 1.
func (c component) value(bits uint64, normalised bool) float64 {
	x, most := float64(bits), math.Exp2(float64(8*c.size))-1
	switch {
	case c.float && c.size == 4:
		return float64(math.Float32frombits(uint32(bits)))
	case c.float:
		return math.Float64frombits(bits)
	case c.signed:
		x, most = float64(int64(bits)), (most-1)/2
	}
	if normalised {
		return max(x/most, -1)
	}
	return x
}

// appendExact appends the shortest text that tells a number from all others of its type.
func (c component) appendExact(out []byte, bits uint64) []byte {
	switch {
	case c.float:
		return appendFloat(out, c.value(bits, false), 8*c.size)
	case c.signed:
		return strconv.AppendInt(out, int64(bits), 10)
	}
	return strconv.AppendUint(out, bits, 10)
}

// canonical writes a number from a schema as appendExact would, so that the two can be compared.
func (c component) canonical(number string) string {
	x, err := strconv.ParseFloat(number, 64)
	switch _, notInteger := strconv.ParseInt(number, 10, 64); {
	case c.float && c.size == 4:
		x = float64(float32(x))
		fallthrough
	case c.float:
		return string(appendFloat(nil, x, 8*c.size))
	case err == nil && notInteger != nil && math.Abs(x) < 1<<53:
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return number
}

// appendFloat appends x as JSON, with null for NaN and the infinities.
func appendFloat(out []byte, x float64, bits int) []byte {
	switch size := math.Abs(x); {
	case x == 0:
		return append(out, '0')
	case !(size <= math.MaxFloat64):
		return append(out, "null"...)
	case size < 1e-6 || size >= 1e21:
		return strconv.AppendFloat(out, x, 'e', -1, bits)
	}
	return strconv.AppendFloat(out, x, 'f', -1, bits)
}
