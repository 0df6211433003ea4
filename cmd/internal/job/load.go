package job

import (
	"cmp"
	"flag"

	"github.com/vkpick/vkpick/scene/load"
)

// LoadFlags adds -alpha-cutoff and -point-radius, which say what a model's loader makes of it.
func LoadFlags(flags *flag.FlagSet, o *load.Options) {
	flags.Func("alpha-cutoff", "cut blended materials and splats where their `alpha` is below this (splats: 0.15)",
		func(text string) error { return setAlphaCutoff(&o.AlphaCutoff, argument(text)) })
	flags.Func("point-radius", "make each point a ball of this `radius` in the world",
		func(text string) error { return setPointRadius(&o.PointRadius, argument(text)) })
}

func setAlphaCutoff(cutoff *float64, in input) (err error) {
	*cutoff, err = numberIf(in, "from 0 to 1", func(n float64) bool { return n >= 0 && n <= 1 })
	*cutoff = cmp.Or(*cutoff, load.NoAlphaCutoff) // the loader takes zero for its default
	return err
}

func setPointRadius(radius *float64, in input) (err error) {
	*radius, err = notNegative(in)
	return err
}
