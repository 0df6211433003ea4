package main

import (
	"fmt"
	"io"
	"iter"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode/utf8"

	"github.com/vkpick/vkpick/cmd/internal/cli"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load"
)

// writeText writes one answer for reading: one hit in full, or up to show of them as a list.
func writeText(
	out io.Writer, file *load.Model, q renderer.Query, result *renderer.Result, viewport scene.Viewport, show int,
) {
	first, found := result.First()
	switch {
	case !found:
		fmt.Fprintln(out, describeMiss(q, viewport))
	case q.Region.Shape == renderer.ShapeNearestPair:
		writePair(out, &first)
	case pick.OneHit.Has(q.Region.Shape) && !q.Through:
		writeHit(out, file, q, &first)
	default:
		writeList(out, file, q, result, show)
	}
}

func describeMiss(q renderer.Query, viewport scene.Viewport) string {
	view := fmt.Sprintf("the %dx%d view", viewport.Width, viewport.Height)
	if pick.Paired.Has(q.Region.Shape) {
		return "no pair found"
	}
	if pick.InWorld.Has(q.Region.Shape) {
		return "nothing found; -info gives the model's bounds"
	}
	if q.Region.Shape != renderer.ShapeAt {
		return "nothing selected in " + view + "; -png FILE shows the region"
	}
	x, y := q.Region.Point.Vec2().Elem()
	if x < 0 || y < 0 || x >= float64(viewport.Width) || y >= float64(viewport.Height) {
		return fmt.Sprintf("nothing at %g,%g, which is outside %s; -size WxH changes that", x, y, view)
	}
	return fmt.Sprintf("nothing at %g,%g in %s; -radius N looks nearby, and -png FILE shows the view", x, y, view)
}

func writeHit(out io.Writer, file *load.Model, q renderer.Query, hit *renderer.Hit) {
	row := func(name, text string) { fmt.Fprintf(out, "  %-9s %s\n", name, text) }
	fmt.Fprintln(out, hit.Path)
	if q.ByGroup {
		row("member", hit.Member.String())
	}
	row("element", describeElement(hit))
	if f, err := hit.Item().Feature(q.Clip...); err == nil {
		row("form", cli.DescribeFeature(f))
	}
	if hit.Snap != renderer.SnapNone {
		row("snap", hit.Snap.String())
	}
	row("position", rounded(hit.Distance, hit.Position[:]...))
	if hit.Back {
		row("normal", rounded(0.1, hit.Normal[:]...)+" (seen from behind)")
	} else if hit.Normal.Len() != 0 {
		row("normal", rounded(0.1, hit.Normal[:]...))
	}
	row("distance", rounded(hit.Distance, hit.Distance))
	if q.Radius != 0 && pick.InWorld.Has(q.Region.Shape) {
		row("offset", rounded(q.Radius, hit.Offset))
	} else if q.Radius != 0 {
		row("offset", fmt.Sprintf("%.1f pixels", hit.Offset))
	}
	if hit.HasUV {
		row("uv", rounded(1, hit.UV[:]...))
	}
	if hit.HasFeatureID {
		row("feature", cli.DescribeFeatureID(hit))
	}
	for _, fact := range cli.Facts(file, hit) {
		row(fact.Name, fact.Value)
	}
}

func writePair(out io.Writer, hit *renderer.Hit) {
	components := hit.Other.Position.Sub(hit.Position)
	fmt.Fprintf(out, "%v\n%v\n  relation   %v\n", hit.Path, hit.Other.Path, hit.Relation)
	fmt.Fprintln(out, "  distance  ", rounded(hit.Distance, hit.Distance))
	fmt.Fprintln(out, "  components", rounded(hit.Distance, components[:]...))
	fmt.Fprintln(out, "  from      ", rounded(scaleOf(hit), hit.Position[:]...))
	fmt.Fprintln(out, "  to        ", rounded(scaleOf(hit), hit.Other.Position[:]...))
}

// scaleOf returns the scale at which to print a hit's position. A pair that meets has no distance to go by.
func scaleOf(hit *renderer.Hit) float64 {
	if hit.Relation != renderer.RelationNone && hit.Distance == 0 {
		return min(hit.Position.Len(), 1)
	}
	return hit.Distance
}

func writeList(out io.Writer, file *load.Model, q renderer.Query, result *renderer.Result, show int) {
	noun := "object"
	switch {
	case pick.Paired.Has(q.Region.Shape):
		noun, file = "pair", nil // two paths fill a row
	case (pick.OneHit | pick.Batches).Has(q.Region.Shape):
		noun = "hit"
	case q.ByPrimitive:
		noun, file = "element", nil // the file's extras and properties would repeat for each
	case q.ByFeatureID:
		noun = "feature ID"
	case q.ByGroup:
		noun = "group"
	}
	heading := cli.Count(result.Len(), noun)
	if result.Truncated() {
		heading += ", and more beyond the limit"
	}
	fmt.Fprintln(out, heading)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	shown := 0
	for hit := range listed(q, result, show) {
		cells := []string{"", hit.Path.String()}
		if pick.Batches.Has(q.Region.Shape) {
			cells = slices.Insert(cells, 1, strconv.Itoa(hit.Point))
		}
		if hit.Relation != renderer.RelationNone {
			cells = append(cells, hit.Other.Path.String(), hit.Relation.String())
		}
		if isElement(&hit) {
			cells = append(cells, describeElement(&hit))
		}
		if countsPixels(q) {
			cells = append(cells, cli.Count(hit.Pixels, "pixel"))
		}
		if hit.Located {
			cells = append(cells, "distance "+rounded(hit.Distance, hit.Distance))
			cells = append(cells, "at "+rounded(scaleOf(&hit), hit.Position[:]...))
		}
		if about := summarise(file, &hit); about != "" {
			cells = append(cells, about)
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
		shown++
		if shown == show {
			break
		}
		if shown%1000 == 0 {
			_ = table.Flush() // the table holds its rows until then; out keeps any error
		}
	}
	_ = table.Flush()
	if rest := result.Len() - shown; rest > 0 {
		fmt.Fprintf(out, "  and %s more; -show 0 lists all\n", cli.Grouped(rest))
	}
}

// summarise returns a hit's feature ID, properties and extras, cut short to fit a row.
func summarise(file *load.Model, hit *renderer.Hit) string {
	const most = 120
	var pieces []string
	if hit.HasFeatureID {
		pieces = append(pieces, "feature ID "+cli.DescribeFeatureID(hit))
	}
	for _, fact := range cli.Facts(file, hit) {
		pieces = append(pieces, fact.Name+": "+fact.Value)
	}
	all := strings.Join(pieces, ", ")
	if utf8.RuneCountInString(all) > most {
		return fmt.Sprintf("%.*s...", most, all)
	}
	return all
}

// listed yields the hits in the order for reading: as they are, or, from a visible region
// that is shown in part, those that own the most pixels.
func listed(q renderer.Query, result *renderer.Result, show int) iter.Seq[renderer.Hit] {
	if show == 0 || !countsPixels(q) || q.Limit != 0 {
		return result.Hits()
	}
	var largest []renderer.Hit
	for hit := range result.Hits() {
		if i := sort.Search(len(largest), func(i int) bool { return largest[i].Pixels < hit.Pixels }); i < show {
			largest = slices.Insert(largest[:min(len(largest), show-1)], i, hit)
		}
	}
	return slices.Values(largest)
}

// countsPixels reports whether a query's hits have pixel counts.
func countsPixels(q renderer.Query) bool { return pick.Areas.Has(q.Region.Shape) && !q.Through }

func describeElement(hit *renderer.Hit) string {
	text := fmt.Sprint(hit.Kind, " ", hit.Index)
	if hit.Cut && hit.Kind != scene.KindCap {
		text += " of the cut"
	} else if hit.Kind == scene.KindEdge && hit.Crease == 0 {
		text += fmt.Sprintf(" (vertices %d and %d)", hit.Vertices[0], hit.Vertices[1])
	}
	if len(hit.Mesh.Parts()) > 1 {
		text += fmt.Sprint(" of part ", hit.Part)
	}
	return text
}

// rounded prints numbers to about a ten-thousandth of scale. That is finer than a pixel at that
// distance, however far from the origin they lie.
func rounded(scale float64, numbers ...float64) string {
	decimals := 4 - int(math.Floor(math.Log10(max(math.Abs(scale), 1e-12))))
	texts := make([]string, len(numbers))
	for i, n := range numbers {
		text := strconv.FormatFloat(n, 'f', max(decimals, 1), 64)
		texts[i] = strings.TrimSuffix(strings.TrimRight(text, "0"), ".")
		if texts[i] == "-0" {
			texts[i] = "0"
		}
	}
	return strings.Join(texts, ", ")
}
