package main

import (
	"cmp"
	"errors"
	"fmt"
	"html"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/vkpick/vkpick/internal/text"
)

// The layout of the chart, in pixels.
const (
	chartHeader = 62
	panelWidth  = 480
	panelHeight = 380
	plotLeft    = 66
	plotRight   = 340 // the labels of the lines stand beyond it
	plotTop     = 36
	plotBottom  = 326
	labelPitch  = 14
)

// caseStyles gives kindred cases kindred colours, and dashes the two yardsticks.
var caseStyles = map[string]struct{ colour, dashes string }{
	"point": {"#0b5cad", ""}, "network": {"#0b5cad", ""}, "move": {"#3b94c9", ""}, "hover": {"#12806a", ""}, "batch": {"#5a9632", ""},
	"rect512": {"#c97a00", ""}, "rectfull": {"#c2410c", ""}, "rect512-prims": {"#8a5a2b", ""}, "through512-prims": {"#c2306f", ""},
	"first-pick": {"#7445b5", ""}, "floor": {"#6e7781", "5 4"}, "naive": {"#24292f", "5 4"},
}

// A panel plots one family of scenes.
type panel struct {
	family string
	// lines holds the times in microseconds, by case and then by the scene's primitives.
	lines map[string]map[int][]float64
	sizes map[int]bool
}

// panelsOf returns the families that ran at several sizes, or all if none did.
func panelsOf(results []result) (panels []*panel) {
	for _, r := range results {
		i := slices.IndexFunc(panels, func(p *panel) bool { return p.family == r.family })
		if i < 0 {
			i, panels = len(panels), append(panels, &panel{r.family, map[string]map[int][]float64{}, map[int]bool{}})
		}
		p := panels[i]
		if p.lines[r.Case] == nil {
			p.lines[r.Case] = map[int][]float64{}
		}
		p.lines[r.Case][r.Primitives] = append(p.lines[r.Case][r.Primitives], plotted(r.P50))
		p.sizes[r.Primitives] = true
	}
	if several := slices.DeleteFunc(slices.Clone(panels), func(p *panel) bool { return len(p.sizes) < 2 }); len(several) > 0 {
		return several
	}
	return panels
}

// plotted keeps a time that was too short for the clock on a logarithmic axis.
func plotted(microseconds float64) float64 { return max(microseconds, 1e-3) }

// An axis maps a range of powers of ten to pixels.
type axis struct{ low, high, from, to float64 }

func (a axis) at(value float64) float64 {
	return a.from + (a.to-a.from)*(math.Log10(value)-a.low)/(a.high-a.low)
}

// drawChart writes an SVG of median latency against scene size. All its panels share one time axis.
func drawChart(w io.Writer, results []result) error {
	panels := panelsOf(results)
	if len(panels) == 0 {
		return errors.New("there is nothing to draw")
	}
	y := axis{math.Inf(1), math.Inf(-1), plotBottom, plotTop}
	for _, r := range results {
		if slices.ContainsFunc(panels, func(p *panel) bool { return p.family == r.family }) {
			power := math.Floor(math.Log10(plotted(r.P50)))
			y.low, y.high = min(y.low, power), max(y.high, power+1)
		}
	}
	columns := min(len(panels), 2)
	width, height := columns*panelWidth, chartHeader+(len(panels)+columns-1)/columns*panelHeight
	device := results[0].Device
	if results[0].Software {
		device += ": a software driver, not a GPU"
	}
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img" font-family="Helvetica, Arial, sans-serif" font-size="12">
<title>Median latency against scene size</title>
<rect width="%[1]d" height="%[2]d" fill="#fff"/>
<text x="16" y="28" font-size="17" font-weight="bold" fill="#24292f">Median latency against scene size</text>
<text x="16" y="48" fill="#57606a">%s</text>
`, width, height, html.EscapeString(text.Printable(device)))
	for i, p := range panels {
		fmt.Fprintf(&svg, `<g transform="translate(%d,%d)">`+"\n", i%columns*panelWidth, chartHeader+i/columns*panelHeight)
		p.draw(&svg, y)
		svg.WriteString("</g>\n")
	}
	_, err := io.WriteString(w, svg.String()+"</svg>\n")
	return err
}

func label(svg io.Writer, x, y float64, anchor, colour, words string) {
	fmt.Fprintf(svg, `<text x="%.1f" y="%.1f" text-anchor="%s" fill="%s">%s</text>`+"\n", x, y, anchor, colour, words)
}

func rule(svg io.Writer, x0, y0, x1, y1 float64, colour string) {
	fmt.Fprintf(svg, `<path d="M%.1f %.1fL%.1f %.1f" stroke="%s" stroke-width="0.8"/>`+"\n", x0, y0, x1, y1, colour)
}

func (p *panel) draw(svg io.Writer, y axis) {
	const grid, ink = "#e1e4e8", "#57606a"
	sizes := slices.Sorted(maps.Keys(p.sizes))
	x := axis{math.Log10(float64(sizes[0])) - 0.12, math.Log10(float64(sizes[len(sizes)-1])) + 0.12, plotLeft, plotRight}
	fmt.Fprintf(svg, `<text x="%d" y="%d" font-size="14" font-weight="bold" fill="#24292f">%s</text>`+"\n", plotLeft, plotTop-14, p.family)
	for power := y.low; power <= y.high; power++ {
		value := math.Pow(10, power)
		rule(svg, plotLeft, y.at(value), plotRight, y.at(value), grid)
		label(svg, plotLeft-8, y.at(value)+4, "end", ink, span(value))
	}
	free := 0.0
	for _, size := range sizes {
		if at := x.at(float64(size)); at >= free {
			rule(svg, at, plotTop, at, plotBottom+4, grid)
			label(svg, at, plotBottom+18, "middle", ink, short(size))
			free = at + 36
		}
	}
	label(svg, (plotLeft+plotRight)/2, plotBottom+38, "middle", ink, "primitives in the scene")
	var ends []lineEnd
	for _, name := range caseNames() {
		if p.lines[name] != nil {
			ends = append(ends, p.drawLine(svg, name, x, y))
		}
	}
	drawNames(svg, ends)
}

type lineEnd struct {
	name string
	x, y float64
}

func (p *panel) drawLine(svg io.Writer, name string, x, y axis) lineEnd {
	style, end, points := caseStyles[name], lineEnd{name: name}, []string{}
	for _, size := range slices.Sorted(maps.Keys(p.lines[name])) {
		median := quantile(p.lines[name][size], 0.5)
		end.x, end.y = x.at(float64(size)), y.at(median)
		points = append(points, fmt.Sprintf("%.1f,%.1f", end.x, end.y))
		fmt.Fprintf(svg, `<circle cx="%.1f" cy="%.1f" r="3" fill="%s"><title>%s: %s</title></circle>`+"\n", end.x, end.y, style.colour, name, span(median))
	}
	fmt.Fprintf(svg, `<polyline points="%s" fill="none" stroke="%s" stroke-width="2" stroke-dasharray="%s"/>`+"\n",
		strings.Join(points, " "), style.colour, cmp.Or(style.dashes, "none"))
	return end
}

// drawNames names each line beside its end, moving the names apart where lines end together.
func drawNames(svg io.Writer, ends []lineEnd) {
	slices.SortStableFunc(ends, func(a, b lineEnd) int { return cmp.Compare(a.y, b.y) })
	above := math.Inf(-1)
	for i, end := range ends {
		y := min(max(end.y, above+labelPitch), float64(plotBottom-(len(ends)-1-i)*labelPitch))
		colour := caseStyles[end.name].colour
		rule(svg, end.x+6, end.y, plotRight+14, y, colour)
		label(svg, plotRight+18, y+4, "start", colour, end.name)
		above = y
	}
}
