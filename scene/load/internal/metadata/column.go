package metadata

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/vkpick/vkpick/internal/model/text"
)

// A ColumnDef says where the values of one property are. Its buffer views are left as the file spells them.
type ColumnDef struct {
	Values, ArrayOffsets, StringOffsets json.RawMessage
	ArrayOffsetType, StringOffsetType   string
	Offset, Scale                       json.RawMessage
}

// A column is one property of a table. Each row has one element, or an array of them.
type column struct {
	name string
	*property
	values          []byte
	stored          bool // otherwise each row has the default
	arrays, strings offsets
	component       component
	width, count    int // components in an element, and elements in a row unless that varies
	enum            *enum

	offset, scale []float64 // for each component of a row, or one for all, or nil
	noData        []byte    // as appendRow writes it
}

// offsets say where each of some runs starts, and then where the last ends.
type offsets struct {
	component
	data []byte
}

func (o *offsets) at(i int) int { return int(o.bits(o.data, i)) }

// read reads and checks the offsets of a number of runs, and returns where the last run ends.
func (o *offsets) read(src Source, view json.RawMessage, kind string, runs int) (end int, err error) {
	o.component, err = componentOf(cmp.Or(kind, "UINT32"))
	if err != nil || o.signed {
		return 0, fmt.Errorf("the type %.40q is not an unsigned integer", kind)
	}
	o.data, err = src.View(view)
	if err != nil {
		return 0, err
	}
	if len(o.data)/o.size <= runs {
		return 0, fmt.Errorf("there are %d, and must be %d", len(o.data)/o.size, runs+1)
	}
	for i := range runs + 1 {
		next := o.bits(o.data, i)
		if next < uint64(end) || next > math.MaxInt32 {
			return 0, fmt.Errorf("offset %d is %d, after %d", i, next, end)
		}
		end = int(next)
	}
	return end, nil
}

// setType sets what the schema alone decides.
func (c *column) setType(s *Schema) (err error) {
	c.count = 1
	if c.Array {
		c.count = int(c.Count)
		if !(c.Count >= 0 && c.Count <= math.MaxInt32) || float64(c.count) != c.Count {
			return fmt.Errorf("an array cannot have a count of %g", c.Count)
		}
	}
	c.width = widths[c.Type]
	switch {
	case c.width > 0:
		c.component, err = componentOf(c.ComponentType)
	case c.Type == "ENUM":
		c.enum = s.Enums[c.EnumType]
		if c.enum == nil {
			return fmt.Errorf("the schema has no enum %.40q", c.EnumType)
		}
		c.enum.index()
		c.component, err = componentOf(cmp.Or(c.enum.ValueType, "UINT16"))
	case c.Type != "STRING" && c.Type != "BOOLEAN":
		return fmt.Errorf("unknown type %.40q", c.Type)
	}
	return err
}

// read checks that the views hold all the rows, so that appendRow cannot fail.
func (c *column) read(src Source, def *ColumnDef, rows int) (err error) {
	c.values, err = src.View(def.Values)
	if err != nil {
		return fmt.Errorf("values: %w", err)
	}
	elements := int64(rows) * int64(c.count)
	if c.Array && c.count == 0 {
		end, err := c.arrays.read(src, def.ArrayOffsets, def.ArrayOffsetType, rows)
		if err != nil {
			return fmt.Errorf("arrayOffsets: %w", err)
		}
		elements = int64(end)
	}
	if elements > math.MaxInt32 {
		return fmt.Errorf("it has %d elements, and may have %d", elements, math.MaxInt32)
	}
	need := elements * int64(max(c.width, 1)*c.component.size)
	switch c.Type {
	case "BOOLEAN":
		need = (elements + 7) / 8
	case "STRING":
		end, err := c.strings.read(src, def.StringOffsets, def.StringOffsetType, int(elements))
		if err != nil {
			return fmt.Errorf("stringOffsets: %w", err)
		}
		need = int64(end)
	}
	if need > int64(len(c.values)) {
		return fmt.Errorf("its values need %d bytes, and have %d", need, len(c.values))
	}
	c.stored = true
	if c.enum != nil && c.Array { // short values may stand for long names
		err = src.Spend(elements * int64(c.enum.longest))
	}
	return cmp.Or(err, c.setMapping(def))
}

// setMapping reads the offset, the scale and the noData value.
func (c *column) setMapping(def *ColumnDef) (err error) {
	factors := func(own, inherited json.RawMessage) (list []float64) {
		if own == nil {
			own = inherited
		}
		for _, leaf := range leaves(own) {
			x, notNumber := strconv.ParseFloat(leaf, 64)
			list = append(list, x)
			err = cmp.Or(err, notNumber)
		}
		if len(list) > 1 && len(list) != c.width*max(c.count, 1) || err != nil {
			err = errors.New("its offset and scale must have a number for each component")
		}
		return list
	}
	c.offset, c.scale = factors(def.Offset, c.Offset), factors(def.Scale, c.Scale)
	if c.NoData != nil {
		c.noData = canonical(c.NoData, c.component)
	}
	return err
}

// leaves returns the text of each number in some nested lists.
func leaves(value json.RawMessage) []string {
	if string(value) == "null" {
		return nil
	}
	return strings.FieldsFunc(string(value), func(c rune) bool { return c <= ' ' || strings.ContainsRune("[],", c) })
}

// canonical writes a value from a schema as appendRow writes a stored value, so that the two can be compared.
func canonical(value json.RawMessage, c component) (out []byte) {
	decoder := json.NewDecoder(bytes.NewReader(value))
	decoder.UseNumber()
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		if token != json.Delim(']') && len(out) > 0 && out[len(out)-1] != '[' {
			out = append(out, ',')
		}
		switch t := token.(type) {
		case json.Number:
			out = append(out, c.canonical(string(t))...)
		case string:
			out = text.AppendQuoted(out, t)
		default:
			out = fmt.Append(out, t)
		}
	}
	return out
}

// value returns what a row has as JSON, or nil.
func (c *column) value(row int) []byte {
	if !c.stored || c.noData != nil && bytes.Equal(c.appendRow(nil, row, false), c.noData) {
		return c.Default
	}
	return c.appendRow(nil, row, c.Normalized || c.offset != nil || c.scale != nil)
}

func (c *column) appendRow(out []byte, row int, mapped bool) []byte {
	if !c.Array {
		return c.appendElement(out, row, 0, mapped)
	}
	first, count := row*c.count, c.count
	if count == 0 {
		first = c.arrays.at(row)
		count = c.arrays.at(row+1) - first
	}
	return appendList(out, count, func(out []byte, i int) []byte { return c.appendElement(out, first+i, i, mapped) })
}

// appendElement appends one element, given its index in the column and its index in its row.
func (c *column) appendElement(out []byte, element, place int, mapped bool) []byte {
	number := func(out []byte, i int) []byte {
		bits := c.component.bits(c.values, element*c.width+i)
		if !mapped {
			return c.component.appendExact(out, bits)
		}
		i += place * c.width
		scaled := float64(factor(c.scale, i, 1) * c.component.value(bits, c.Normalized))
		return appendFloat(out, factor(c.offset, i, 0)+scaled, 64)
	}
	switch c.Type {
	case "BOOLEAN":
		return strconv.AppendBool(out, c.values[element/8]>>(element%8)&1 != 0)
	case "STRING":
		return text.AppendQuoted(out, string(c.values[c.strings.at(element):c.strings.at(element+1)]))
	case "ENUM":
		value := c.component.appendExact(nil, c.component.bits(c.values, element))
		if name, known := c.enum.names[string(value)]; known {
			value = name
		}
		return append(out, value...)
	case "SCALAR":
		return number(out, 0)
	}
	return appendList(out, c.width, number)
}

func factor(list []float64, i int, absent float64) float64 {
	if list == nil {
		return absent
	}
	return list[i%len(list)]
}

func appendList(out []byte, count int, appendItem func(out []byte, i int) []byte) []byte {
	out = append(out, '[')
	for i := range count {
		if i > 0 {
			out = append(out, ',')
		}
		out = appendItem(out, i)
	}
	return append(out, ']')
}
