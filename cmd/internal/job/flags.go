package job

import (
	"flag"
	"fmt"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

func flagName(key string) string { return strings.ReplaceAll(key, "_", "-") }

// Flags holds one query, as given on a command line.
type Flags struct{ given []givenFlag }

type givenFlag struct {
	key  string
	text argument
}

// Register adds a flag for each key of a query, and for each that a job's queries share.
func (f *Flags) Register(flags *flag.FlagSet) {
	for _, k := range allKeys {
		define := flags.BoolFunc
		if strings.Contains(k.help, "`") {
			define = flags.Func
		}
		define(flagName(k.name), k.help, func(text string) error {
			if slices.ContainsFunc(f.given, func(g givenFlag) bool { return g.key == k.name }) {
				return fmt.Errorf("-%s is given twice", flagName(k.name))
			}
			f.given = append(f.given, givenFlag{k.name, argument(text)})
			return nil
		})
	}
}

// Given returns the name of a flag that was given, or "".
func (f *Flags) Given() string {
	if len(f.given) == 0 {
		return ""
	}
	return flagName(f.given[0].key)
}

// Query returns the query. Without a region, it picks the middle of the viewport.
func (f *Flags) Query(viewport scene.Viewport) (renderer.Query, error) {
	middle := renderer.At(float64(viewport.Width/2), float64(viewport.Height/2))
	d := draft{
		query: query{Query: middle, bitmaps: &bitmaps{viewport: viewport}},
		label: func(key string) string { return "-" + flagName(key) },
	}
	for _, g := range f.given {
		if err := d.set(allKeys, g.key, g.text); err != nil {
			return renderer.Query{}, err
		}
	}
	return d.query.Query, d.check()
}

// SizeFlag adds -size, which sets a viewport. Its value now is the default.
func SizeFlag(flags *flag.FlagSet, viewport *scene.Viewport) {
	help := fmt.Sprintf("the viewport's `WxH` in pixels (default %dx%d)", viewport.Width, viewport.Height)
	flags.Func("size", help, func(text string) error {
		return setViewport(viewport, argument(strings.NewReplacer("x", ",", "X", ",", "×", ",").Replace(text)))
	})
}

// VectorFlag adds a flag that sets a vector from x,y,z.
func VectorFlag(flags *flag.FlagSet, vector *mgl64.Vec3, name, help string) {
	flags.Func(name, help, func(text string) error { return argument(text).numbers("x,y,z", vector[:]) })
}
