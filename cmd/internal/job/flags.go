package job

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

// A form says how a flag's text becomes the JSON of its key.
type form uint8

const (
	onOff form = iota
	oneWord
	wordList
	oneNumber
	numberList
	pointList
	planeList
	rayObject
	boxObject
)

func (f form) value(s string) (value, error) {
	switch f {
	case onOff:
		on, err := strconv.ParseBool(s)
		if err != nil {
			return nil, value(s).want("true or false")
		}
		return value(strconv.FormatBool(on)), nil
	case oneWord:
		return value(strconv.Quote(s)), nil
	}
	items := strings.FieldsFunc(s, func(r rune) bool { return strings.ContainsRune(",; \t()[]", r) })
	bracket := func(items []string) string { return "[" + strings.Join(items, ",") + "]" }
	if f == wordList {
		for i, word := range items {
			items[i] = strconv.Quote(strings.Trim(word, `"`))
		}
		return value(bracket(items)), nil
	}
	for i, field := range items {
		n, err := strconv.ParseFloat(field, 64)
		if err != nil || math.IsNaN(n) || math.IsInf(n, 0) {
			return nil, fmt.Errorf("%q is not a number", field)
		}
		items[i] = strconv.FormatFloat(n, 'g', -1, 64)
	}
	if f == oneNumber && len(items) == 1 {
		return value(items[0]), nil
	}
	if keys, ok := map[form][2]string{rayObject: {"origin", "direction"}, boxObject: {"min", "max"}}[f]; ok {
		if len(items) != 6 {
			return nil, fmt.Errorf("it needs 6 numbers, not %d", len(items))
		}
		return fmt.Appendf(nil, "{%q:%s,%q:%s}", keys[0], bracket(items[:3]), keys[1], bracket(items[3:])), nil
	}
	if size := map[form]int{pointList: 2, planeList: 4}[f]; size != 0 {
		var groups []string
		for group := range slices.Chunk(items, size) {
			groups = append(groups, bracket(group))
		}
		items = groups
	}
	return value(bracket(items)), nil
}

func flagName(key string) string { return strings.ReplaceAll(key, "_", "-") }

// Flags holds one query, as given on a command line.
type Flags struct{ members []member }

// Register adds a flag for each key of a query, and for each that a job's queries share.
func (f *Flags) Register(flags *flag.FlagSet) {
	for _, k := range slices.Concat(queryKeys, sharedKeys) {
		define := flags.Func
		if k.form == onOff {
			define = flags.BoolFunc
		}
		define(flagName(k.name), k.help, func(s string) error {
			if has(f.members, k.name) {
				return fmt.Errorf("-%s is given twice", flagName(k.name))
			}
			v, err := k.form.value(s)
			f.members = append(f.members, member{k.name, v})
			return err
		})
	}
}

// Given returns the name of a flag that was given, or "".
func (f *Flags) Given() string {
	if len(f.members) == 0 {
		return ""
	}
	return flagName(f.members[0].key)
}

// Query returns the query. Without a region, it picks the middle of the viewport.
func (f *Flags) Query(viewport scene.Viewport) (Query, error) {
	label := func(key string) string { return "-" + flagName(key) }
	q := Query{Region: Point(float64(viewport.Width/2), float64(viewport.Height/2))}
	if err := q.apply(sharedKeys, f.members, label); err != nil {
		return Query{}, err
	}
	return q.with(f.members, label)
}

// SizeFlag adds -size, which sets a viewport. Its value now is the default.
func SizeFlag(flags *flag.FlagSet, viewport *scene.Viewport) {
	help := fmt.Sprintf("the viewport's `WxH` in pixels (default %dx%d)", viewport.Width, viewport.Height)
	flags.Func("size", help, func(s string) error {
		v, err := numberList.value(strings.NewReplacer("x", ",", "X", ",", "×", ",").Replace(s))
		if err != nil {
			return err
		}
		return setViewport(viewport, v)
	})
}

// VectorFlag adds a flag that sets a vector from x,y,z.
func VectorFlag(flags *flag.FlagSet, vector *mgl64.Vec3, name, help string) {
	flags.Func(name, help, func(s string) error {
		v, err := numberList.value(s)
		if err != nil {
			return err
		}
		return v.numbers("x,y,z", vector[:])
	})
}
