package job

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"unicode/utf8"
)

// slips are what people write that JSON lacks. Each pattern ends at the byte that was refused.
var slips = []struct {
	pattern *regexp.Regexp
	cause   string
}{
	{regexp.MustCompile(`:\s*-?\d+,\d$`), "a number has a decimal comma: write a point"},
	{regexp.MustCompile(`,\s*[]}]$`), "a comma has nothing after it: remove it"},
	{regexp.MustCompile(`(^|[\s,[{])[/#]$`), "JSON has no comments: remove this one"},
	{regexp.MustCompile(`[:,[]\s*-?[NI]$`), "JSON has no NaN, Infinity or None: write a number"},
	{regexp.MustCompile(`[:,[{]\s*'$`), "JSON has no single quotes: write double ones"},
	{regexp.MustCompile("^\\s*`$"), "the job is in a Markdown fence: remove it"},
}

// checkSyntax names the place and the cause if data is not one JSON value.
func checkSyntax(data []byte) error {
	if len(bytes.TrimSpace(data)) == 0 {
		return errors.New("the job is empty")
	}
	if json.Valid(data) {
		return nil
	}
	var syntax *json.SyntaxError
	err := json.Unmarshal(data, new(struct{}))
	if !errors.As(err, &syntax) {
		return err
	}
	read := data[:syntax.Offset]
	cause := "not JSON: " + syntax.Error()
	for _, slip := range slips {
		if len(read) < len(data) && slip.pattern.Match(read[max(0, len(read)-100):]) {
			cause = slip.cause
		}
	}
	if json.Valid(read[:len(read)-1]) {
		cause = "there is more text after the job"
	}
	column := utf8.RuneCount(read[bytes.LastIndexByte(read, '\n')+1:])
	return fmt.Errorf("line %d, column %d: %s", 1+bytes.Count(read, []byte("\n")), max(1, column), cause)
}
