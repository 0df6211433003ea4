package text

import (
	"bytes"
	"encoding/json"
	"fmt"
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

// PrintableJSON returns the same value as one line that cannot disturb a terminal, or nil if data is not JSON.
func PrintableJSON(data []byte) json.RawMessage {
	var compact bytes.Buffer
	if json.Compact(&compact, data) != nil {
		return nil
	}
	out := make([]byte, 0, compact.Len())
	for _, c := range compact.String() {
		if unicode.IsPrint(c) {
			out = utf8.AppendRune(out, c)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, c) { // it can only be within a string
			out = fmt.Appendf(out, `\u%04x`, unit)
		}
	}
	return out
}
