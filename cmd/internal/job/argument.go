package job

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
)

// An argument is the text of a flag, as an [input].
type argument string

// words splits the argument at commas, and at whatever else people write in a list.
func (a argument) words() (words []argument) {
	for word := range strings.FieldsFuncSeq(string(a), func(r rune) bool { return strings.ContainsRune(",; \t()[]", r) }) {
		words = append(words, argument(strings.Trim(word, `"`)))
	}
	return words
}

func (a argument) String() string { return string(a) }

func (a argument) want(what string) error { return fmt.Errorf("must be %s, not %.60q", what, a) }

func (a argument) text() (string, error) { return string(a), nil }

func (a argument) boolean() (bool, error) {
	on, err := strconv.ParseBool(strings.ToLower(string(a)))
	if err != nil {
		return false, a.want("true or false")
	}
	return on, nil
}

func (a argument) number() (float64, error) {
	words := a.words()
	if len(words) != 1 {
		return 0, a.want("a number")
	}
	n, err := strconv.ParseFloat(string(words[0]), 64)
	return asNumber(a, n, err)
}

func (a argument) numbers(form string, out []float64) error {
	words := a.words()
	return fillNumbers(a, len(words), slices.All(words), form, out)
}

func (a argument) list(_ string, width int) (int, iter.Seq2[int, input], error) {
	var items []input
	for group := range slices.Chunk(a.words(), width) {
		items = append(items, joined(group))
	}
	return len(items), slices.All(items), nil
}

func (a argument) vectors([2]string, ...string) ([2]mgl64.Vec3, []member, error) {
	var n [6]float64
	err := a.numbers("x,y,z,x,y,z", n[:])
	return [2]mgl64.Vec3{mgl64.Vec3(n[:3]), mgl64.Vec3(n[3:])}, nil, err
}

func (a argument) listAndLast(listName, lastName string) (list, last input, err error) {
	words := a.words()
	if len(words) < 2 {
		return nil, nil, a.want(fmt.Sprintf("the %s, and then the %s", listName, lastName))
	}
	return joined(words[:len(words)-1]), words[len(words)-1], nil
}

func joined(words []argument) argument {
	var all strings.Builder
	for _, word := range words {
		all.WriteString("," + string(word))
	}
	return argument(all.String()[1:])
}
