package job

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// An input is what a user gave for a key: a JSON [value] in a job, or the [argument] of a flag. Its errors read on
// from the key's name.
type input interface {
	// String returns the input as it was typed.
	String() string
	// want returns the error for an input that is not what it should be.
	want(what string) error
	boolean() (bool, error)
	text() (string, error)
	number() (float64, error)
	// numbers fills out from a list of exactly that length. The form, such as "x,y", names them.
	numbers(form string, out []float64) error
	// list returns the length and the items of a list. A flag has no brackets, so width says how many of its words
	// make an item.
	list(what string, width int) (int, iter.Seq2[int, input], error)
	// vectors returns two named vectors. A job may have some other keys beside them.
	vectors(names [2]string, others ...string) ([2]mgl64.Vec3, []member, error)
	// listAndLast returns a list and one more input. A job names them, and a flag has the second as its last word.
	listAndLast(listName, lastName string) (list, last input, err error)
	// paths returns a list of paths, for Resolve.
	paths() (pick.Set, error)
	// pairs returns the members "a" and "b", which are lists of paths, and "within" if there is one.
	pairs() ([]member, error)
}

// asNumber returns what strconv.ParseFloat has made of an input, if that is a number that a query may hold.
func asNumber[In input](in In, n float64, err error) (float64, error) {
	switch {
	case math.Abs(n) > spatial.MaxCoordinate:
		return 0, in.want(fmt.Sprintf("a number within %g of zero", spatial.MaxCoordinate))
	case err != nil || math.IsNaN(n):
		return 0, in.want("a number")
	}
	return n, nil
}

// fillNumbers is input.numbers, for a list that has count items.
func fillNumbers[In input](in In, count int, items iter.Seq2[int, In], form string, out []float64) (err error) {
	if count != len(out) {
		what := fmt.Sprintf("%d numbers, [%s]", len(out), form)
		if count > len(out) {
			what += ", with no decimal comma"
		}
		return in.want(what)
	}
	for i, item := range items {
		out[i], err = item.number()
		if err != nil {
			return fmt.Errorf("has a bad %s: it %w", strings.Split(form, ",")[i], err)
		}
	}
	return nil
}

// numberIf returns a number that passes a test.
func numberIf(in input, what string, ok func(float64) bool) (float64, error) {
	n, err := in.number()
	if err == nil && !ok(n) {
		err = in.want(what)
	}
	return n, err
}

func positive(in input) (float64, error) {
	return numberIf(in, "more than 0", func(n float64) bool { return n > 0 })
}

func notNegative(in input) (float64, error) {
	return numberIf(in, "0 or more", func(n float64) bool { return n >= 0 })
}

// choice returns what a keyword stands for. It may be in any letter case.
func choice[T any](in input, words []string, meanings ...T) (T, error) {
	word, _ := in.text() // what is not text is no keyword
	if i := slices.Index(words, strings.ToLower(word)); i >= 0 {
		return meanings[i], nil
	}
	var none T
	last := len(words) - 1
	return none, in.want(fmt.Sprintf(`"%s" or %q`, strings.Join(words[:last], `", "`), words[last]))
}

// groups reads a list of up to most groups of numbers, such as points. numbersOf returns the numbers of one.
func groups[T any](in input, noun, form string, most int, numbersOf func(*T) []float64) ([]T, error) {
	width := len(numbersOf(new(T)))
	n, items, err := in.list(fmt.Sprintf("a list of %ss, [[%s],...]", noun, form), width)
	if err != nil {
		return nil, err
	}
	if n > most {
		return nil, fmt.Errorf("has %d %ss, and the limit is %d", n, noun, most)
	}
	all := make([]T, n)
	for i, item := range items {
		if err := item.numbers(form, numbersOf(&all[i])); err != nil {
			return nil, fmt.Errorf("%s %d %w", noun, i+1, err)
		}
	}
	return all, nil
}

func planes(in input, most int) ([]mgl64.Vec4, error) {
	return groups(in, "plane", "a,b,c,d", most, func(plane *mgl64.Vec4) []float64 { return plane[:] })
}
