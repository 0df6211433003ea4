package text

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// Locate adds the line and column to an error that package json has found in data. Both count from 1.
func Locate(err *json.SyntaxError, data []byte) error {
	before := data[:min(max(err.Offset-1, 0), int64(len(data)))] // Offset counts the byte that was refused
	column := 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
	cause := "not JSON"
	if strings.HasPrefix(err.Error(), "unexpected end") {
		cause = "cut short"
	}
	return fmt.Errorf("line %d, column %d: %s: %w", 1+bytes.Count(before, []byte{'\n'}), column, cause, err)
}

var quoted = regexp.MustCompile(`"(?:[^"\\]|\\.)*"`)

// AppendQuoted appends a JSON string with no more escapes than it needs.
func AppendQuoted(out []byte, s string) []byte {
	buffer := bytes.NewBuffer(out)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(s) // any string can be written to memory
	return bytes.TrimSuffix(buffer.Bytes(), []byte{'\n'})
}

// PrintableJSON returns the same value as one line that cannot disturb a terminal, or nil if data is not JSON.
// A string comes out the same however it was escaped.
func PrintableJSON(data []byte) json.RawMessage {
	var compact bytes.Buffer
	if json.Compact(&compact, data) != nil {
		return nil
	}
	data = compact.Bytes()
	if bytes.IndexByte(data, '\\') >= 0 {
		data = quoted.ReplaceAllFunc(data, func(literal []byte) []byte {
			var s string
			_ = json.Unmarshal(literal, &s) // the literal is a valid JSON string
			return AppendQuoted(nil, s)
		})
	}
	out := make([]byte, 0, len(data))
	for _, c := range string(data) {
		if unicode.IsPrint(c) {
			out = utf8.AppendRune(out, c)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, c) { // in compact JSON this can only be inside a string
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
	return out
}
