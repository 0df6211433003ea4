package job

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// A key sets one thing in a query. It is a key of a job file, and a flag.
type key struct {
	name  string
	field string // what Go calls it, and so a pick.Fault
	help  string // a word in back quotes stands for the flag's value. Without one, the flag is a switch
	set   setter
}

// A query is what keys set, with what they need to do so.
type query struct {
	renderer.Query
	bitmaps *bitmaps
}

type setter func(q *query, in input) error

// into returns a setter that reads an input into one field.
func into[T any](field func(*query) *T, read func(input) (T, error)) setter {
	return func(q *query, in input) (err error) {
		*field(q), err = read(in)
		return err
	}
}

var queryKeys = slices.Concat(regionKeys, []key{
	{"radius", "Radius",
		"with -at, also look within this many `pixels`; with -ray, hit lines and points within this distance",
		into(func(q *query) *float64 { return &q.Radius }, input.number)},
	{"rank", "Rank", "with -at, the `order` of hits: cursor, depth or snap",
		into(func(q *query) *renderer.Rank { return &q.Rank }, readRank)},
	{"snap", "Snap", "with -at and -radius, snap to the first of these `kinds`: " + strings.Join(snapWords, ", "),
		into(func(q *query) *[]renderer.Snap { return &q.Snap }, readSnaps)},
	{"from", "From", "drop the perpendicular of -snap from `x,y,z`",
		func(q *query, in input) error { return in.numbers("x,y,z", q.From[:]) }},
	{"tolerance", "Tolerance", "with -pairs, surfaces that pass each other by no more than this `distance` only touch",
		into(func(q *query) *float64 { return &q.Tolerance }, readTolerance)},
	{"granularity", "ByPrimitive",
		"the `unit` of a selection: object (default), primitive, group, or feature for each feature ID", setGranularity},
	{"feature_label", "FeatureLabel", "report the feature IDs that have this `label` (default: the first set)",
		into(func(q *query) *string { return &q.FeatureLabel }, input.text)},
	{"target", "Target", "the `kind` to find: drawn (default), face, edge, vertex, cell or any",
		into(func(q *query) *scene.Target { return &q.Target }, readTarget)},
	{"through", "Through", "find hidden things too; with -at or -ray, all hits",
		into(func(q *query) *bool { return &q.Through }, input.boolean)},
	{"any", "Any", "with -ray, take whichever hit is found first",
		into(func(q *query) *bool { return &q.Any }, input.boolean)},
	{"window", "Window", "keep only what lies wholly inside the region",
		into(func(q *query) *bool { return &q.Window }, input.boolean)},
	{"subpixel", "Subpixel", "also keep what owns no pixel but is not hidden",
		into(func(q *query) *bool { return &q.Subpixel }, input.boolean)},
	{"locate", "Locate", "give the hits of a visible region their positions",
		into(func(q *query) *bool { return &q.Locate }, input.boolean)},
	{"limit", "Limit", "keep only the nearest `n` hits",
		into(func(q *query) *int { return &q.Limit }, readLimit)},
	{"mask", "Mask", "pick only objects whose mask shares one of these `bits`, such as 0x5",
		into(func(q *query) *uint64 { return &q.Mask }, readMask)},
	{"only", "Only", "leave out all but these `paths`, joined with +, and what is below them",
		into(func(q *query) *pick.Set { return &q.Only }, input.paths)},
	{"except", "Except", "leave out these `paths`, joined with +, and what is below them",
		into(func(q *query) *pick.Set { return &q.Except }, input.paths)},
	{"min_distance", "MinDistance", "ignore what is nearer than this `distance`",
		into(func(q *query) *float64 { return &q.MinDistance }, notNegative)},
	{"max_distance", "MaxDistance", "ignore what is beyond this `distance`",
		into(func(q *query) *float64 { return &q.MaxDistance }, positive)},
	{"ranges", "Ranges", "with -rays, the least and greatest distance for each, `min,max,...`",
		into(func(q *query) *[]mgl64.Vec2 { return &q.Region.Ranges }, readRanges)},
	{"skip_translucent", "SkipTranslucent", "see through translucent parts",
		into(func(q *query) *bool { return &q.SkipTranslucent }, input.boolean)},
})

// sharedKeys stand at the top of a job, and hold for all its queries.
var sharedKeys = []key{
	{"cull", "Cull", "which back `faces` are not there: material (default), none or back",
		into(func(q *query) *renderer.Cull { return &q.Cull }, readCull)},
	{"clip", "Clip", "keep what has ax+by+cz+d >= 0, for each plane of `a,b,c,d,...`", setClip},
	{"caps", "Caps", "close the solids that -clip cuts, and make the outlines of cuts edges",
		into(func(q *query) *bool { return &q.Caps }, input.boolean)},
	{"crease", "Crease", "make faces, edges and vertices features, which end where the surface bends by these `degrees`",
		into(func(q *query) *float64 { return &q.Crease }, positive)},
}

var allKeys = slices.Concat(queryKeys, sharedKeys)

func names(keys []key) []string {
	names := make([]string, len(keys))
	for i, k := range keys {
		names[i] = k.name
	}
	return names
}

var snaps, snapWords = listSnaps()

func listSnaps() (snaps []renderer.Snap, words []string) {
	for snap := renderer.SnapCorner; snap <= renderer.SnapFace; snap++ {
		snaps = append(snaps, snap)
		words = append(words, snap.String())
	}
	return snaps, words
}

func readSnaps(in input) (chosen []renderer.Snap, err error) {
	const what = `a list of kinds, such as ["corner","edge"]`
	n, items, err := in.list(what, 1)
	if err != nil || n == 0 {
		return nil, in.want(what)
	}
	for i, item := range items {
		snap, err := choice(item, snapWords, snaps...)
		if err != nil {
			return nil, fmt.Errorf("kind %d %w", i+1, err)
		}
		if !slices.Contains(chosen, snap) {
			chosen = append(chosen, snap)
		}
	}
	return chosen, nil
}

func setGranularity(q *query, in input) error {
	units := []string{"object", "primitive", "feature", "group"}
	unit, err := choice(in, units, units...)
	q.ByPrimitive, q.ByFeatureID, q.ByGroup = unit == "primitive", unit == "feature", unit == "group"
	return err
}

func setClip(q *query, in input) (err error) {
	q.Clip, err = planes(in, renderer.MaxClipPlanes)
	return err
}

func readRank(in input) (renderer.Rank, error) {
	return choice(in, []string{"cursor", "depth", "snap"}, renderer.RankCursor, renderer.RankDepth, renderer.RankSnap)
}

func readCull(in input) (renderer.Cull, error) {
	return choice(in, []string{"material", "none", "back"}, renderer.CullMaterial, renderer.CullNone, renderer.CullBack)
}

func readTarget(in input) (scene.Target, error) {
	return choice(in, []string{"drawn", "face", "edge", "vertex", "cell", "any"},
		scene.TargetDrawn, scene.TargetFace, scene.TargetEdge, scene.TargetVertex, scene.TargetCell, scene.TargetAny)
}

func readLimit(in input) (int, error) {
	n, err := numberIf(in, "a whole number, 1 or more", func(n float64) bool { return n >= 1 && n == math.Trunc(n) })
	return int(min(n, math.MaxInt32)), err
}

// readMask also takes text, as many JSON writers cannot hold a 64-bit number.
func readMask(in input) (uint64, error) {
	digits := strings.ToLower(strings.Trim(in.String(), `"`))
	base := 10
	if strings.HasPrefix(digits, "0x") || strings.HasPrefix(digits, "0b") {
		base = 0
	}
	mask, err := strconv.ParseUint(digits, base, 64)
	if err != nil || mask == 0 {
		return 0, in.want(`up to 64 bits, not all 0, such as 5 or "0x5"`)
	}
	return mask, nil
}
