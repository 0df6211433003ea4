package metadata

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/model/text"
)

// columnBytes is about what a column costs beside its views.
const columnBytes = 512

// A Source is the file that a table is in.
type Source struct {
	// View returns the bytes of a buffer view, which the table keeps.
	View func(view json.RawMessage) ([]byte, error)
	// Spend accounts for memory before it is allocated.
	Spend func(bytes int64) error
	// LeftOut is told of each property that cannot be read.
	LeftOut func(property string, why error)
}

// A TableDef is a property table as a file states it.
type TableDef struct {
	Class      string
	Count      float64
	Properties map[string]ColumnDef
}

// A Table has a row of properties for each feature ID. It never changes.
type Table struct {
	Rows    int
	columns []*column // by name
}

// Table reads a property table whose class is in the schema.
func (s *Schema) Table(def *TableDef, src Source) (*Table, error) {
	class, known := s.Classes[def.Class]
	if !known {
		return nil, fmt.Errorf("the schema has no class %.40q", def.Class)
	}
	if !(def.Count >= 0 && def.Count <= math.MaxInt32) || def.Count != math.Trunc(def.Count) {
		return nil, fmt.Errorf("it cannot have a count of %g", def.Count)
	}
	for _, name := range slices.Sorted(maps.Keys(def.Properties)) {
		if class.Properties[name] == nil {
			src.LeftOut(name, fmt.Errorf("class %.40q does not have it", def.Class))
		}
	}
	if err := src.Spend(columnBytes * int64(len(class.Properties))); err != nil {
		return nil, err
	}
	t := &Table{Rows: int(def.Count)}
	for _, name := range slices.Sorted(maps.Keys(class.Properties)) {
		if p := class.Properties[name]; p == nil {
			continue
		} else if err := t.add(&column{name: name, property: p}, s, def, src); err != nil {
			src.LeftOut(name, err)
		}
	}
	return t, nil
}

func (t *Table) add(c *column, s *Schema, def *TableDef, src Source) error {
	if stored, ok := def.Properties[c.name]; ok {
		const bytesPerByte = 16 // of the schema's text, as numbers
		if err := src.Spend(bytesPerByte * int64(len(c.Offset)+len(c.Scale)+len(c.NoData))); err != nil {
			return err
		}
		if err := c.setType(s); err != nil {
			return err
		}
		if err := c.read(src, &stored, t.Rows); err != nil {
			return err
		}
	}
	t.columns = append(t.columns, c)
	return nil
}

// Row returns an object with the properties that a row has, or nil if there is no such row.
func (t *Table) Row(row int) json.RawMessage {
	if t == nil || row < 0 || row >= t.Rows {
		return nil
	}
	out := []byte{'{'}
	for _, c := range t.columns {
		if value := c.value(row); value != nil {
			if len(out) > 1 {
				out = append(out, ',')
			}
			out = append(append(text.AppendQuoted(out, c.name), ':'), value...)
		}
	}
	return text.PrintableJSON(append(out, '}'))
}
