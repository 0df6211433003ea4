package overlay

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
	"github.com/vkpick/vkpick/cmd/internal/cli"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// A fact is one row of the card. Without a name, it explains the row above.
type fact struct{ name, value string }

// factsOf returns the rows of the card. Those that the user has asked for come first, as the last may not fit.
func factsOf(v *viewer.Viewer, hit *renderer.Hit) []fact {
	facts := slices.Concat(spanFacts(v), selectionFacts(v, hit))
	if hit != nil {
		facts = slices.Concat(facts, featureFacts(v, hit), fileFacts(v, hit), hitFacts(v, hit))
	}
	if v.Cost != (viewer.Cost{}) {
		facts = append(facts, fact{"pick", describeCost(v.Cost)})
	}
	return facts
}

// firstFacts returns at most a number of facts. The last then counts those left out, if there is room for that.
func firstFacts(facts []fact, most int) []fact {
	if len(facts) <= most || most <= leastRows {
		return facts[:min(len(facts), most)]
	}
	return append(facts[:most-1], fact{"", fmt.Sprintf("and %s more", cli.Grouped(len(facts)-most+1))})
}

// spanFacts gives the distance that is being measured, with its components.
func spanFacts(v *viewer.Viewer) []fact {
	ends := spanEnds(v)
	if len(ends) < 2 {
		if v.ShowsGap && !v.Measuring {
			return []fact{{"distance", "select two things"}}
		}
		return nil
	}
	facts := []fact{{"distance", describeSpan(v, ends)}}
	if ends[0] == ends[1] {
		return facts
	}
	for axis, length := range viewer.Components(ends[1].Sub(ends[0])) {
		facts = append(facts, fact{"along " + "xyz"[axis:axis+1], fmt.Sprintf("%.6g", length)})
	}
	return facts
}

// selectionFacts says what is selected, unless the card is about just that.
func selectionFacts(v *viewer.Viewer, hit *renderer.Hit) []fact {
	for only := range v.Selection.All() {
		switch {
		case v.Selection.Len() > 1:
			return []fact{{"selected", v.Selected}}
		case hit != nil && (only == hit.Item() || only == scene.Item{Path: hit.Path}):
			return nil
		}
		above, _ := splitPath(only.Path)
		return []fact{{"selected", strings.TrimPrefix(v.Selected, above+"/")}}
	}
	return nil
}

// featureFacts gives the form and the measures of a face or an edge.
func featureFacts(v *viewer.Viewer, hit *renderer.Hit) []fact {
	f, err := hit.Item().Feature(v.Section.Planes()...)
	if err != nil || hit.Kind == scene.KindVertex {
		return nil
	}
	facts := []fact{{"form", f.Form.String()}}
	add := func(name string, value float64) {
		if value > 0 {
			facts = append(facts, fact{name, fmt.Sprintf("%.6g", value)})
		}
	}
	add("area", f.Area)
	add("length", f.Length)
	add("radius", f.Radius)
	add("tube radius", f.TubeRadius)
	add("angle", f.Angle)
	if f.Radius > 0 {
		facts = append(facts, fact{"fits to", fmt.Sprintf("%.2g", f.Deviation)})
	}
	return facts
}

// fileFacts returns a hit's feature ID, and the first of its properties and extras.
func fileFacts(v *viewer.Viewer, hit *renderer.Hit) (facts []fact) {
	const most = 7
	for _, f := range cli.Facts(v.Model.File, hit) {
		facts = append(facts, fact{f.Name, f.Value})
	}
	facts = firstFacts(facts, most)
	if hit.HasFeatureID {
		facts = slices.Insert(facts, 0, fact{"feature ID", cli.DescribeFeatureID(hit)})
	}
	return facts
}

// hitFacts says where a hit is, in the hierarchy and in the world.
func hitFacts(v *viewer.Viewer, hit *renderer.Hit) (facts []fact) {
	if above, _ := splitPath(hit.Path); above != "" {
		facts = append(facts, fact{"in", above})
	}
	facts = append(facts, fact{"element", fmt.Sprintf("%v %d of part %d", hit.Kind, hit.Index, hit.Part)})
	facts = append(facts, fact{"position", describePosition(hit)})
	if harbour := v.Model.Harbour; harbour != nil {
		rows := strings.Trim(fmt.Sprint(harbour.Display.Rows(hit.Path)), "[]")
		facts = append(facts, fact{"rows", rows}, fact{"", "as (segment, label, offset)"})
	}
	return facts
}

// describePosition keeps enough decimals to tell one pixel from the next.
func describePosition(hit *renderer.Hit) string {
	decimals := max(3-int(math.Floor(math.Log10(max(hit.Distance, 1e-12)))), 0)
	x, y, z := hit.Position.Elem()
	return fmt.Sprintf("%.*f, %.*f, %.*f", decimals, x, decimals, y, decimals, z)
}

func describeCost(c viewer.Cost) string {
	if c.Reused {
		return describeTime(c.Host) + ", from kept IDs"
	}
	if c.OnHost {
		return describeTime(c.Host) + ", on the host"
	}
	return fmt.Sprintf("%s host + %s device", describeTime(c.Host), describeTime(c.Device))
}

func describeTime(d time.Duration) string {
	if d < time.Millisecond {
		return fmt.Sprintf("%d µs", d.Round(time.Microsecond).Microseconds())
	}
	return fmt.Sprintf("%.1f ms", d.Seconds()*1e3)
}
