package gltf

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strings"

	"github.com/vkpick/vkpick/internal/model/text"
	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

// Some exporters write a bare NaN or Infinity, which JSON lacks. These numbers stand in for them. They overflow every
// float type, so they are an error only where the value is read.
const standInNaN, standInInfinity = "7e7777", "8e8888"

var (
	stringOrWord = regexp.MustCompile(`"(?:[^"\\]|\\.)*"?|[-+.\w]+`)
	standIns     = map[string]string{"NaN": standInNaN, "Infinity": standInInfinity}
	asWritten    = strings.NewReplacer("number ", "", standInNaN, "NaN", standInInfinity, "Infinity")
)

func parse(data []byte, in *draft.Input) (*document, error) {
	doc, err := decodeDocument(data, in)
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	atNonNumber := ok && syntax.Offset > 0 && strings.ContainsRune("NI", rune(data[syntax.Offset-1]))
	if !atNonNumber {
		return doc, err
	}
	data, err = replaceNonNumbers(data, in)
	if err != nil {
		return nil, err
	}
	return decodeDocument(data, in)
}

func decodeDocument(data []byte, in *draft.Input) (*document, error) {
	if err := checkLists(data, &in.Limits); err != nil {
		return nil, err
	}
	doc := new(document)
	err := json.Unmarshal(data, doc)
	switch version := strings.Trim(string(doc.Asset.Version), `"`); {
	case version != "" && version != "2" && !strings.HasPrefix(version, "2."):
		return nil, errVersion
	case err != nil:
		return nil, explain(locate(err, data), data)
	case version == "" && doc.Nodes == nil && doc.Meshes == nil:
		return nil, errors.New(`it is JSON, but not glTF: it has no "asset"`)
	}
	return doc, nil
}

// replaceNonNumbers replaces each bare NaN or Infinity with its stand-in. It fails if the result is still not JSON.
func replaceNonNumbers(data []byte, in *draft.Input) ([]byte, error) {
	var replaced []byte
	padded := bytes.Clone(data) // with replacements of equal length, so that errors keep their columns
	copied, line, isName := 0, 1, false
	for at := 0; ; {
		found := stringOrWord.FindIndex(data[at:])
		if found == nil {
			return append(replaced, data[copied:]...), unmarshal(padded, new(skipped))
		}
		start, word := at+found[0], string(data[at+found[0]:at+found[1]])
		if standIn := standIns[strings.TrimPrefix(word, "-")]; standIn != "" {
			line += bytes.Count(data[copied:start], []byte{'\n'})
			in.Warn("line %d: a bare %s is not JSON", line, word)
			copy(padded[start:], fmt.Sprintf("%*d", len(word), 0))
			if word[0] == '-' {
				standIn = "-" + standIn
			}
			if isName {
				standIn = "null"
			}
			replaced = append(append(replaced, data[copied:start]...), standIn...)
			copied = start + len(word)
		}
		at, isName = start+len(word), word == `"name"`
	}
}

// withoutNonNumbers returns a value with null for each stand-in.
func withoutNonNumbers(value json.RawMessage) json.RawMessage {
	if !bytes.Contains(value, []byte(standInNaN)) && !bytes.Contains(value, []byte(standInInfinity)) {
		return value
	}
	return stringOrWord.ReplaceAllFunc(value, func(word []byte) []byte {
		if size := strings.TrimPrefix(string(word), "-"); size == standInNaN || size == standInInfinity {
			return []byte("null")
		}
		return word
	})
}

// unmarshal is json.Unmarshal with errors in the file's terms.
func unmarshal[T any](data []byte, into *T) error { return explain(json.Unmarshal(data, into), data) }

// locate adds to a type error which item of the document's list holds it. Package json does not say.
func locate(err error, data []byte) error {
	e, ok := errors.AsType[*json.UnmarshalTypeError](err)
	var members map[string]json.RawMessage
	if !ok || json.Unmarshal(data, &members) != nil {
		return err
	}
	list, below, _ := strings.Cut(fieldPath(e.Field), ".")
	var items []json.RawMessage
	_ = json.Unmarshal(members[list], &items) // what is no list has no items
	for i, item := range items {
		if json.Unmarshal(fmt.Appendf(nil, "{%q:[%s]}", list, item), new(document)) != nil {
			e.Field = fmt.Sprintf("%s[%d].%s", list, i, below)
			break
		}
	}
	return err
}

// explain rewords an error of package json in the file's terms.
func explain(err error, data []byte) error {
	if e, ok := errors.AsType[*json.SyntaxError](err); ok {
		return text.Locate(e, data)
	}
	e, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return err
	}
	want := map[reflect.Kind]string{
		reflect.Int64: "a whole number from 0", reflect.Float64: "a finite number", reflect.String: "a string",
		reflect.Bool: "true or false", reflect.Slice: "a list", reflect.Struct: "an object", reflect.Map: "an object",
	}[e.Type.Kind()]
	return fmt.Errorf("JSON %s: found %s, and it must be %s", fieldPath(e.Field), asWritten.Replace(e.Value), want)
}

// fieldPath spells a path of Go fields as the file does.
func fieldPath(fields string) string {
	var keys []string
	for key := range strings.SplitSeq(fields, ".") {
		if key == "" || key == "span" || key == "extent" || key == "textureUse" {
			continue
		}
		if key == "URI" {
			key = "uri"
		} else if !strings.Contains(key, "_") {
			key = strings.ToLower(key[:1]) + key[1:]
		}
		keys = append(keys, key)
	}
	return strings.Join(keys, ".")
}
