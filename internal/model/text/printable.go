package text

import (
	"strconv"
	"strings"
	"unicode"
)

// Printable returns s as one line that cannot disturb a terminal: what does not print is written
// as a Go escape.
func Printable(s string) string {
	var b strings.Builder
	for _, c := range s {
		if unicode.IsPrint(c) {
			b.WriteRune(c)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(c), "'"))
		}
	}
	return b.String()
}
