package job

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// A key sets one thing in a query. It is a key of a job file, and a flag.
type key struct {
	name string
	form form
	help string // a word in back quotes stands for the flag's value
	set  func(q *Query, v value) error
}

var regionKeys = append([]key{
	{"at", numberList, "pick the pixel that holds `x,y`", setAt},
	{"rect", numberList, "select in the rectangle `x0,y0,x1,y1`", setRect},
	{"circle", numberList, "select in the circle `x,y,radius`", setCircle},
	{"lasso", pointList, "select inside the outline `x,y,x,y,...`", setLasso},
}, worldKeys...)

var queryKeys = slices.Concat(regionKeys, []key{
	{"radius", oneNumber, "with -at, also look within this many `pixels`; with -ray, hit lines and points within this distance",
		func(q *Query, v value) (err error) { q.Radius, err = v.notNegative(); return }},
	{"rank", oneWord, "with -at, the `order` of hits: cursor, depth or snap", setRank},
	{"snap", wordList, "with -at and -radius, snap to the first of these `kinds`: corner, midpoint, centre, intersection, perpendicular, edge, face", setSnap},
	{"from", numberList, "drop the perpendicular of -snap from `x,y,z`", func(q *Query, v value) error { return v.numbers("x,y,z", q.From[:]) }},
	{"granularity", oneWord, "the `unit` of a selection: object (default), primitive, or feature for each feature ID", setGranularity},
	{"feature_label", oneWord, "report the feature IDs that have this `label` (default: the first set)",
		func(q *Query, v value) (err error) { q.FeatureLabel, err = v.text(); return }},
	{"target", oneWord, "the `kind` to find: drawn (default), face, edge, vertex, cell or any", setTarget},
	{"through", onOff, "find hidden things too; with -at or -ray, all hits",
		func(q *Query, v value) (err error) { q.Through, err = v.boolean(); return }},
	{"any", onOff, "with -ray, take whichever hit is found first",
		func(q *Query, v value) (err error) { q.Any, err = v.boolean(); return }},
	{"window", onOff, "keep only what lies wholly inside the region",
		func(q *Query, v value) (err error) { q.Window, err = v.boolean(); return }},
	{"subpixel", onOff, "also keep what owns no pixel but is not hidden",
		func(q *Query, v value) (err error) { q.Subpixel, err = v.boolean(); return }},
	{"locate", onOff, "give the hits of a visible region their positions",
		func(q *Query, v value) (err error) { q.Locate, err = v.boolean(); return }},
	{"limit", oneNumber, "keep only the nearest `n` hits", setLimit},
	{"mask", oneWord, "pick only objects whose mask shares one of these `bits`, such as 0x5", setMask},
	{"min_distance", oneNumber, "ignore what is nearer than this `distance`",
		func(q *Query, v value) (err error) { q.MinDistance, err = v.notNegative(); return }},
	{"max_distance", oneNumber, "ignore what is beyond this `distance`",
		func(q *Query, v value) (err error) { q.MaxDistance, err = v.positive(); return }},
	{"skip_translucent", onOff, "see through translucent parts",
		func(q *Query, v value) (err error) { q.SkipTranslucent, err = v.boolean(); return }},
})

// sharedKeys stand at the top of a job, and hold for all its queries.
var sharedKeys = []key{
	{"cull", oneWord, "which back `faces` are not there: material (default), none or back", setCull},
	{"clip", planeList, "keep what has ax+by+cz+d >= 0, for each plane of `a,b,c,d,...`",
		func(q *Query, v value) (err error) { q.Clip, err = v.planes(renderer.MaxClipPlanes); return }},
	{"caps", onOff, "close the solids that -clip cuts, and make the outlines of cuts edges",
		func(q *Query, v value) (err error) { q.Caps, err = v.boolean(); return }},
	{"crease", oneNumber, "make faces, edges and vertices features, which end where the surface bends by these `degrees`", setCrease},
}

func names(keys []key) []string {
	names := make([]string, len(keys))
	for i, k := range keys {
		names[i] = k.name
	}
	return names
}

// A label spells a key as the user wrote it: in a file, or as a flag.
type label func(key string) string

// apply sets the members that are among keys.
func (q *Query) apply(keys []key, members []member, label label) error {
	for _, m := range members {
		if i := slices.IndexFunc(keys, func(k key) bool { return k.name == m.key }); i >= 0 {
			if err := keys[i].set(q, m.value); err != nil {
				return fmt.Errorf("%s %w", label(m.key), err)
			}
		}
	}
	return nil
}

// with returns q changed by the members of one query, which must agree with each other.
func (q Query) with(members []member, label label) (Query, error) {
	if err := q.apply(queryKeys, members, label); err != nil {
		return Query{}, err
	}
	regions := slices.DeleteFunc(names(regionKeys), func(name string) bool { return !has(members, name) })
	switch {
	case len(regions) > 1:
		return Query{}, fmt.Errorf("%s conflicts with %s: a query has one region", label(regions[0]), label(regions[1]))
	case len(regions) == 0 && q.Points == nil:
		return Query{}, fmt.Errorf(`has no region: give one of "%s"`, strings.Join(names(regionKeys), `", "`))
	case q.MaxDistance != 0 && q.MaxDistance < q.MinDistance:
		return Query{}, fmt.Errorf("%s is less than %s", label("max_distance"), label("min_distance"))
	case slices.Contains(q.Snap, renderer.SnapPerpendicular) && !has(members, "from"):
		return Query{}, fmt.Errorf("a perpendicular needs %s, the point to drop it from", label("from"))
	case q.Snap == nil && has(members, "from"):
		return Query{}, fmt.Errorf("%s needs %s", label("from"), label("snap"))
	case q.Any && q.Through:
		return Query{}, fmt.Errorf("%s conflicts with %s, which asks for all hits", label("any"), label("through"))
	case q.Snap != nil && q.Through:
		return Query{}, fmt.Errorf("%s conflicts with %s: a snap never takes what is hidden", label("snap"), label("through"))
	}
	if name := q.misplaced(); name != "" {
		return Query{}, fmt.Errorf("%s does not go with %s", label(name), label(regionKeys[q.Shape].name))
	}
	return q.Over(q.Region), nil
}

// misplaced names a setting that has no meaning in the query's region, if there is one.
func (q *Query) misplaced() string {
	at, ray := q.Shape == At, q.Shape == Ray
	switch {
	case q.Window && q.Pointed():
		return "window"
	case q.Subpixel && (at || q.InWorld()):
		return "subpixel"
	case q.Snap != nil && !at:
		return "snap"
	case q.Radius != 0 && !at && !ray:
		return "radius"
	case q.Rank != renderer.RankDefault && !at:
		return "rank"
	case q.Any && !ray:
		return "any"
	case q.Through && q.Shape == Nearest:
		return "through"
	case q.MinDistance != 0 && q.InWorld() && !ray:
		return "min_distance"
	case q.MaxDistance != 0 && q.InWorld() && !q.Pointed():
		return "max_distance"
	}
	return ""
}

func setAt(q *Query, v value) error {
	var n [2]float64
	err := v.numbers("x,y", n[:])
	q.Region = Point(n[0], n[1])
	return err
}

func setRect(q *Query, v value) error {
	var n [4]float64
	err := v.numbers("x0,y0,x1,y1", n[:])
	q.Region = Box(n[0], n[1], n[2], n[3])
	return err
}

func setCircle(q *Query, v value) error {
	var n [3]float64
	err := v.numbers("x,y,radius", n[:])
	if err == nil && n[2] < 0 {
		err = v.want("a circle whose radius is 0 or more")
	}
	q.Region = Region{Shape: Circle, Points: []mgl64.Vec2{{n[0], n[1]}}, Reach: n[2]}
	return err
}

func setLasso(q *Query, v value) error {
	n, err := v.length("a list of points, [[x,y],...]")
	if err != nil {
		return err
	}
	if n > renderer.MaxLassoPoints {
		return fmt.Errorf("has %d points, and the limit is %d", n, renderer.MaxLassoPoints)
	}
	q.Region = Region{Shape: Lasso, Points: make([]mgl64.Vec2, n)}
	for i, item := range v.items() {
		if err := item.numbers("x,y", q.Points[i][:]); err != nil {
			return fmt.Errorf("point %d %w", i+1, err)
		}
	}
	return nil
}

func setCrease(q *Query, v value) (err error) {
	q.Crease, err = v.numberIf("more than 0 and at most 180 degrees", func(n float64) bool { return n > 0 && n <= 180 })
	return err
}

func setSnap(q *Query, v value) error {
	const what = `a list of kinds, such as ["corner","edge"]`
	if n, err := v.length(what); err != nil || n == 0 {
		return v.want(what)
	}
	var words []string
	var snaps []renderer.Snap
	for snap := renderer.SnapCorner; snap <= renderer.SnapFace; snap++ {
		words, snaps = append(words, snap.String()), append(snaps, snap)
	}
	for i, item := range v.items() {
		snap, err := choice(item, words, snaps...)
		if err != nil {
			return fmt.Errorf("kind %d %w", i+1, err)
		}
		if !slices.Contains(q.Snap, snap) {
			q.Snap = append(q.Snap, snap)
		}
	}
	return nil
}

func setGranularity(q *Query, v value) error {
	units := []string{"object", "primitive", "feature"}
	unit, err := choice(v, units, units...)
	q.ByPrimitive, q.ByFeatureID = unit == "primitive", unit == "feature"
	return err
}

func setRank(q *Query, v value) (err error) {
	q.Rank, err = choice(v, []string{"cursor", "depth", "snap"}, renderer.RankCursor, renderer.RankDepth, renderer.RankSnap)
	return err
}

func setCull(q *Query, v value) (err error) {
	q.Cull, err = choice(v, []string{"material", "none", "back"}, renderer.CullMaterial, renderer.CullNone, renderer.CullBack)
	return err
}

func setTarget(q *Query, v value) (err error) {
	q.Target, err = choice(v, []string{"drawn", "face", "edge", "vertex", "cell", "any"},
		scene.TargetDrawn, scene.TargetFace, scene.TargetEdge, scene.TargetVertex, scene.TargetCell, scene.TargetAny)
	return err
}

func setLimit(q *Query, v value) error {
	n, err := v.numberIf("a whole number, 1 or more", func(n float64) bool { return n >= 1 && n == math.Trunc(n) })
	q.Limit = int(min(n, math.MaxInt32))
	return err
}

// setMask also takes text, as many JSON writers cannot hold a 64-bit number.
func setMask(q *Query, v value) (err error) {
	digits, base := strings.ToLower(strings.Trim(string(v), `"`)), 10
	if strings.HasPrefix(digits, "0x") || strings.HasPrefix(digits, "0b") {
		base = 0
	}
	if q.Mask, err = strconv.ParseUint(digits, base, 64); err != nil || q.Mask == 0 {
		return v.want(`up to 64 bits, not all 0, such as 5 or "0x5"`)
	}
	return nil
}
