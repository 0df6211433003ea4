package gltf

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/vkpick/vkpick/internal/model/text"
	"github.com/vkpick/vkpick/scene/load/internal/draft"
	"github.com/vkpick/vkpick/scene/load/internal/metadata"
)

const structuralMetadata = "EXT_structural_metadata"

type metadataDef struct {
	Schema         *metadata.Schema
	SchemaURI      string
	PropertyTables []json.RawMessage

	PropertyTextures, PropertyAttributes count
}

// readTables reads the property tables. No fault in them stops a load.
func (r *reader) readTables(extension json.RawMessage) {
	def, err := r.metadata(extension)
	if err != nil {
		r.in.Warn("%s is left out: %v", structuralMetadata, err)
		return
	}
	if n := def.PropertyTextures + def.PropertyAttributes; n > 0 {
		r.in.Warn("%s: only property tables are read, and not its %d property textures and attributes", structuralMetadata, n)
	}
	r.model.Tables = make([]*metadata.Table, len(def.PropertyTables))
	for i := range def.PropertyTables {
		table, err := decode[metadata.TableDef](def.PropertyTables, ref(i+1), "property table")
		if err == nil {
			r.model.Tables[i], err = def.Schema.Table(table, r.tableSource(i))
		}
		if err != nil {
			r.in.Warn("property table %d is left out: %v", i, err)
		}
	}
}

func (r *reader) metadata(extension json.RawMessage) (*metadataDef, error) {
	def := new(metadataDef)
	if err := unmarshal(withoutNonNumbers(extension), def); err != nil {
		return nil, err
	}
	switch {
	case def.Schema != nil || len(def.PropertyTables) == 0:
		return def, nil
	case def.SchemaURI == "":
		return nil, errors.New("it has no schema")
	}
	data, err := r.fetch(def.SchemaURI)
	if err == nil {
		data, _ = io.ReadAll(text.NewReader(bytes.NewReader(data))) // reading memory cannot fail
		def.Schema = new(metadata.Schema)
		err = unmarshal(data, def.Schema)
	}
	if err != nil {
		return nil, fmt.Errorf("its schemaUri: %w", err)
	}
	return def, nil
}

func (r *reader) tableSource(table int) metadata.Source {
	spend := func(bytes int64) error { return r.spend(&r.metadataBytes, bytes) }
	return metadata.Source{
		Spend: spend,
		View: func(view json.RawMessage) ([]byte, error) {
			var at ref
			if view != nil && at.UnmarshalJSON(view) != nil {
				return nil, fmt.Errorf("%s is not the number of a buffer view", draft.Quote([]byte(view)))
			}
			data, _, err := r.view(at)
			if err == nil {
				err = spend(int64(len(data)))
			}
			if err != nil {
				return nil, err
			}
			return bytes.Clone(data), nil // so that the table does not hold the whole buffer
		},
		LeftOut: func(property string, why error) {
			r.in.Warn("property table %d: %s is left out: %v", table, draft.Quote(property), why)
		},
	}
}

// extrasOf returns a node's extras, or nil if they hold nothing.
func extrasOf(def *nodeDef) json.RawMessage {
	if def.Extras == nil {
		return nil
	}
	extras := text.PrintableJSON(withoutNonNumbers(def.Extras))
	if string(extras) == "null" || string(extras) == "{}" {
		return nil
	}
	return extras
}
