package job

import (
	"bytes"
	"encoding/json"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A value is JSON whose syntax has been checked. Its methods check its type, which
// encoding/json does too loosely: that takes null for anything, pads or cuts arrays, folds the
// case of keys and lets the last of two equal keys win.
type value []byte

// A member is one key of an object.
type member struct {
	key   string
	value value
}

// want returns the error for a value that is not what it should be.
func (v value) want(what string) error {
	const most = 60
	shown := []rune(strings.Join(strings.Fields(string(v[:min(len(v), 8*most)])), " "))
	if len(shown) > most {
		shown = append(shown[:most], []rune("...")...)
	}
	return fmt.Errorf("must be %s, not %s", what, string(shown))
}

// members returns an object's members in order. Each key must be known, and appear once.
func (v value) members(known []string) ([]member, error) {
	if !bytes.HasPrefix(v, []byte("{")) {
		return nil, v.want("an object")
	}
	var members []member
	var key string
	for i, item := range v.items() {
		if i%2 == 1 {
			members = append(members, member{key, item})
			continue
		}
		if key = string(item[1 : len(item)-1]); strings.Contains(key, `\`) {
			_ = json.Unmarshal(item, &key) // it is a string
		}
		switch {
		case !slices.Contains(known, key):
			return nil, fmt.Errorf("unknown key %.60q: the keys are %s", key, strings.Join(known, ", "))
		case has(members, key):
			return nil, fmt.Errorf("key %q appears twice", key)
		}
	}
	return members, nil
}

// items yields a list's items, or an object's keys and values in turn. Unlike encoding/json it copies nothing, as a job
// may take most of the memory that is allowed.
func (v value) items() iter.Seq2[int, value] {
	return func(yield func(int, value) bool) {
		n, start, depth, quoted := 0, 1, 0, false
		for i := 1; i < len(v); i++ {
			switch c := v[i]; {
			case c == '\\':
				i++
			case c == '"' || quoted:
				quoted = quoted != (c == '"')
			case c == '[' || c == '{':
				depth++
			case depth > 0 && (c == ']' || c == '}'):
				depth--
			case depth == 0 && (c == ',' || c == ':' || i == len(v)-1):
				if item := bytes.TrimSpace(v[start:i]); len(item) == 0 || !yield(n, item) {
					return
				}
				n, start = n+1, i+1
			}
		}
	}
}

func has(members []member, key string) bool {
	return slices.ContainsFunc(members, func(m member) bool { return m.key == key })
}

// length returns the number of items in a list.
func (v value) length(what string) (n int, err error) {
	if !bytes.HasPrefix(v, []byte("[")) {
		return 0, v.want(what)
	}
	for range v.items() {
		n++
	}
	return n, nil
}

func (v value) number() (float64, error) {
	n, err := strconv.ParseFloat(string(v), 64)
	if math.Abs(n) > spatial.MaxCoordinate {
		return 0, v.want(fmt.Sprintf("a number within %g of zero", spatial.MaxCoordinate))
	}
	if err != nil {
		return 0, v.want("a number")
	}
	return n, nil
}

// numberIf returns a number that passes a test.
func (v value) numberIf(what string, ok func(float64) bool) (float64, error) {
	n, err := v.number()
	if err == nil && !ok(n) {
		err = v.want(what)
	}
	return n, err
}

func (v value) positive() (float64, error) {
	return v.numberIf("more than 0", func(n float64) bool { return n > 0 })
}

func (v value) notNegative() (float64, error) {
	return v.numberIf("0 or more", func(n float64) bool { return n >= 0 })
}

// numbers fills out from an array of exactly that length. The form, such as "x,y", names them.
func (v value) numbers(form string, out []float64) error {
	n, err := v.length("")
	if err != nil || n != len(out) {
		what := fmt.Sprintf("%d numbers, [%s]", len(out), form)
		if n > len(out) {
			what += ", with no decimal comma"
		}
		return v.want(what)
	}
	for i, item := range v.items() {
		if out[i], err = item.number(); err != nil {
			return fmt.Errorf("has a bad %s: it %w", strings.Split(form, ",")[i], err)
		}
	}
	return nil
}

func (v value) boolean() (bool, error) {
	if s := string(v); s != "true" && s != "false" {
		return false, v.want("true or false")
	}
	return v[0] == 't', nil
}

func (v value) text() (s string, err error) {
	if v[0] != '"' || json.Unmarshal(v, &s) != nil {
		return "", v.want("text in quotes")
	}
	return s, nil
}

// choice returns what a word stands for.
func choice[T any](v value, words []string, meanings ...T) (T, error) {
	var word string
	if json.Unmarshal(v, &word) == nil && slices.Contains(words, word) {
		return meanings[slices.Index(words, word)], nil
	}
	var none T
	last := len(words) - 1
	return none, v.want(fmt.Sprintf(`"%s" or %q`, strings.Join(words[:last], `", "`), words[last]))
}
