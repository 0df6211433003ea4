package overlay

import (
	"fmt"
	"image/color"
	"math"
	"strings"
	"time"

	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
	"github.com/vkpick/vkpick/cmd/internal/cli"
	"github.com/vkpick/vkpick/renderer"
)

// A fact is one row of the card. Without a name, it explains the row above.
type fact struct{ name, value string }

// card describes the hit under the cursor, and the selection, above a height.
func (s *sheet) card(v *viewer.Viewer, above float64) {
	const rowHeight = 21
	hit := subject(v)
	title, colour := titleOf(v, hit)
	facts := factsOf(v, hit)
	room := s.size.X() - 2*margin - 2*pad
	title = s.fit(strong, title, room)
	width := s.width(strong, title)
	nameWidth := 68.0
	for i, f := range facts {
		facts[i].name = s.fit(body, f.name, room/3)
		nameWidth = max(nameWidth, s.width(body, facts[i].name)+10)
	}
	for i, f := range facts {
		facts[i].value = s.fit(body, f.value, room-nameWidth)
		width = max(width, 250, nameWidth+s.width(body, facts[i].value))
	}
	size := point{width + 2*pad, 2*pad + 14 + rowHeight*float64(len(facts))}
	corner := point{margin, above - margin - size.Y()}
	s.box(corner, size, 9, panel)
	at := corner.Add(point{pad, pad + 12})
	s.text(at, strong, title, colour)
	for i, f := range facts {
		row := at.Add(point{0, 3 + rowHeight*float64(i+1)})
		s.text(row, body, f.name, dimInk)
		value := row.Add(point{nameWidth, 0})
		if f.name == "" {
			s.text(value.Sub(point{0, 2}), small, f.value, dimInk)
		} else {
			s.text(value, body, f.value, ink)
		}
	}
}

// subject is the hit under the cursor, unless a click there has stepped behind it.
func subject(v *viewer.Viewer) *renderer.Hit {
	if v.Hover == nil || v.AtLastClick() {
		return v.Picked
	}
	return v.Hover
}

func titleOf(v *viewer.Viewer, hit *renderer.Hit) (string, color.NRGBA) {
	switch hit {
	case nil:
		return "Point at something", dimInk
	case v.Picked:
		return hit.Path.String(), selected
	}
	return hit.Path.String(), hovered
}

func factsOf(v *viewer.Viewer, hit *renderer.Hit) (facts []fact) {
	if hit != nil {
		facts = append(facts, fact{"element", fmt.Sprintf("%v %d of part %d", hit.Kind, hit.Index, hit.Part)})
		if f, err := hit.Item().Feature(); err == nil {
			facts = append(facts, fact{"form", cli.DescribeFeature(f)})
			if f.Radius > 0 {
				facts = append(facts, fact{"radius", fmt.Sprintf("%.5g, fits to %.2g", f.Radius, f.Deviation)})
			}
		}
		if harbour := v.Model.Harbour; harbour != nil {
			facts = append(facts, fact{"rows", strings.Trim(fmt.Sprint(harbour.Display.Rows(hit.Path)), "[]")},
				fact{"", "as (segment, label, offset)"})
		}
		facts = append(facts, fact{"position", describePosition(hit)})
		facts = append(facts, fileFacts(v, hit)...)
	}
	if v.Cost != (viewer.Cost{}) {
		facts = append(facts, fact{"pick", describeCost(v.Cost)})
	}
	if v.Selected != "" {
		facts = append(facts, fact{"selected", v.Selected})
	}
	return facts
}

// fileFacts returns a hit's feature ID, and the first of its properties and extras.
func fileFacts(v *viewer.Viewer, hit *renderer.Hit) (facts []fact) {
	const most = 6
	if hit.HasFeatureID {
		facts = append(facts, fact{"feature ID", cli.DescribeFeatureID(hit)})
	}
	all := cli.Facts(v.Model.File, hit)
	for _, f := range all[:min(len(all), most)] {
		facts = append(facts, fact{f.Name, f.Value})
	}
	if len(all) > most {
		facts = append(facts, fact{"", fmt.Sprintf("and %s more", cli.Grouped(len(all)-most))})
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
