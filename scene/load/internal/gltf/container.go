package gltf

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strings"

	"github.com/vkpick/vkpick/internal/text"
	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

// Magic starts a binary glTF.
const Magic = "glTF"

var le = binary.LittleEndian

var errVersion = unsupported("only glTF 2.0 is read, and this is another version: convert it, for example with gltf-pipeline")

// An unsupported is the error for a sound file that we cannot read.
type unsupported string

func (u unsupported) Error() string { return string(u) }
func (u unsupported) Unwrap() error { return errors.ErrUnsupported }

// unpack returns a file's document and, if it has one, its binary chunk.
func unpack(in *draft.Input) (doc *document, bin []byte, err error) {
	source := io.Reader(in)
	if head, _ := in.Peek(len(Magic)); string(head) == Magic {
		var first []byte
		if first, bin, err = chunks(in); err != nil {
			return nil, nil, err
		}
		source = bytes.NewReader(first)
	}
	data, err := io.ReadAll(text.NewReader(source))
	if err != nil {
		return nil, nil, err
	}
	doc, err = parse(bytes.TrimRight(data, "\x00\x1a \t\n"), in)
	return doc, bin, err
}

func chunks(in *draft.Input) (first, bin []byte, err error) {
	const headerSize, chunkHeaderSize = 12, 8
	var header [headerSize]byte
	if _, err := io.ReadFull(in, header[:]); err != nil {
		return nil, nil, fmt.Errorf("cut short in its header, at byte %d", in.Size)
	}
	length := int64(le.Uint32(header[8:]))
	switch {
	case le.Uint32(header[4:]) != 2:
		return nil, nil, errVersion
	case length > in.Size:
		return nil, nil, fmt.Errorf("cut short at byte %d: its header promises %d", in.Size, length)
	}
	for at := int64(headerSize); at+chunkHeaderSize <= length && bin == nil; {
		if _, err := io.ReadFull(in, header[:chunkHeaderSize]); err != nil {
			return nil, nil, err
		}
		size := int64(le.Uint32(header[:]))
		if size > in.Size-at-chunkHeaderSize {
			return nil, nil, fmt.Errorf("cut short at byte %d: the chunk at byte %d promises %d bytes", in.Size, at, size)
		}
		data, err := draft.ReadAll(in, size)
		switch kind := string(header[4:chunkHeaderSize]); {
		case err != nil:
			return nil, nil, err
		case kind == "JSON" && first == nil:
			first = data
		case kind == "BIN\x00":
			bin = data
		}
		at += chunkHeaderSize + size
	}
	if first == nil {
		return nil, nil, fmt.Errorf("byte %d: the JSON chunk is missing", headerSize)
	}
	return first, bin, nil
}

func parse(data []byte, in *draft.Input) (*document, error) {
	if at := mendNonNumbers(data); at >= 0 {
		in.Warn("line %d: NaN and Infinity are not JSON", lineAt(data, int64(at)))
	}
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

var stringOrNonNumber = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|-?(?:NaN|Infinity)`)

// mendNonNumbers overwrites the bare NaN and Infinity that some exporters write with strings of
// the same length, which are a fault only where a number is read. It returns where the first was, or -1.
func mendNonNumbers(data []byte) (first int) {
	if first = -1; !bytes.Contains(data, []byte("NaN")) && !bytes.Contains(data, []byte("Infinity")) {
		return first
	}
	for rest := data; ; {
		at := stringOrNonNumber.FindIndex(rest)
		if at == nil {
			return first
		}
		if word := rest[at[0]:at[1]]; word[0] != '"' {
			if word[0], word[len(word)-1] = '"', '"'; first < 0 {
				first = len(data) - len(rest) + at[0]
			}
		}
		rest = rest[at[1]:]
	}
}

func lineAt(data []byte, offset int64) int {
	return 1 + bytes.Count(data[:min(offset, int64(len(data)))], []byte{'\n'})
}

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
		if strings.HasPrefix(e.Error(), "unexpected end") {
			return fmt.Errorf("line %d: the JSON is cut short", lineAt(data, e.Offset))
		}
		return fmt.Errorf("line %d, byte %d of the JSON: %w", lineAt(data, e.Offset), e.Offset, err)
	}
	e, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return err
	}
	want := map[reflect.Kind]string{
		reflect.Int64: "a whole number from 0", reflect.Float64: "a finite number", reflect.String: "a string",
		reflect.Bool: "true or false", reflect.Slice: "a list", reflect.Struct: "an object", reflect.Map: "an object",
	}[e.Type.Kind()]
	return fmt.Errorf("JSON %s: found %s, and it must be %s", fieldPath(e.Field), e.Value, want)
}

// fieldPath spells a path of Go fields as the file does.
func fieldPath(fields string) string {
	var keys []string
	for key := range strings.SplitSeq(fields, ".") {
		if key == "" || key == "span" || key == "extent" {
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
