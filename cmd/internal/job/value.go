package job

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
)

// A value is JSON whose syntax has been checked, as an [input]. Its methods check its type, which encoding/json does
// too loosely: that takes null for anything, pads or cuts arrays, and lets the last of two equal keys win.
type value []byte

// A member is one key of an object.
type member struct {
	key   string
	value value
}

func (v value) String() string { return string(v) }

func (v value) want(what string) error {
	const most = 60
	shown := []rune(strings.Join(strings.Fields(string(v[:min(len(v), 8*most)])), " "))
	if len(shown) > most {
		shown = append(shown[:most], []rune("...")...)
	}
	return fmt.Errorf("must be %s, not %s", what, string(shown))
}

// members returns an object's members in order. Each key must be known, in any letter case, and appear once.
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
		typed, _ := item.text() // a key is a string
		key = strings.ToLower(typed)
		switch {
		case !slices.Contains(known, key):
			return nil, fmt.Errorf("unknown key %.60q: the keys are %s", typed, strings.Join(known, ", "))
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

func (v value) list(what string, _ int) (int, iter.Seq2[int, input], error) {
	n, err := v.length(what)
	return n, func(yield func(int, input) bool) {
		for i, item := range v.items() {
			if !yield(i, item) {
				return
			}
		}
	}, err
}

func (v value) number() (float64, error) {
	n, err := strconv.ParseFloat(string(v), 64)
	return asNumber(v, n, err)
}

func (v value) numbers(form string, out []float64) error {
	count, _ := v.length("") // what is no list has too few numbers
	return fillNumbers(v, count, v.items(), form, out)
}

func (v value) vectors(names [2]string, others ...string) (pair [2]mgl64.Vec3, rest []member, err error) {
	members, err := v.members(append(names[:], others...))
	if err == nil {
		err = require(members, names[:]...)
	}
	for _, m := range members {
		if i := slices.Index(names[:], m.key); i < 0 {
			rest = append(rest, m)
		} else if err == nil {
			err = named(m.key, m.value.numbers("x,y,z", pair[i][:]))
		}
	}
	if err != nil {
		return pair, nil, fmt.Errorf("is wrong: %w", err)
	}
	return pair, rest, nil
}

func (v value) listAndLast(listName, lastName string) (list, last input, err error) {
	members, err := v.members([]string{listName, lastName})
	if err := cmp.Or(err, require(members, listName, lastName)); err != nil {
		return nil, nil, fmt.Errorf("is wrong: %w", err)
	}
	if members[0].key == lastName {
		slices.Reverse(members)
	}
	return members[0].value, members[1].value, nil
}

func named(key string, err error) error {
	if err != nil {
		return fmt.Errorf("%q %w", key, err)
	}
	return nil
}

func (v value) boolean() (bool, error) {
	if s := string(v); s != "true" && s != "false" {
		return false, v.want("true or false")
	}
	return v[0] == 't', nil
}

func (v value) text() (string, error) {
	switch {
	case v[0] != '"':
		return "", v.want("text in quotes")
	case !bytes.ContainsRune(v, '\\'): // most text has no escapes, and this is much quicker
		return string(v[1 : len(v)-1]), nil
	}
	var unescaped string
	err := json.Unmarshal(v, &unescaped)
	return unescaped, err
}
