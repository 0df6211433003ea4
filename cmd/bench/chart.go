package main

import (
	"bytes"
	"errors"
	"image/color"
	"io"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/vkpick/vkpick/internal/model/text"
)

// The layout of the chart, in points.
const (
	panelWidth   = 380
	panelHeight  = 280
	legendWidth  = 125
	headerHeight = 36
	margin       = 10
)

func init() { plot.DefaultFont = font.Font{Typeface: "Liberation", Variant: "Sans"} }

// caseColours gives related cases related colours.
var caseColours = map[string]color.Color{
	"point":            rgb(0x0b5cad),
	"network":          rgb(0x0b5cad),
	"move":             rgb(0x3b94c9),
	"aperture":         rgb(0x5a4fcf),
	"hover":            rgb(0x12806a),
	"batch":            rgb(0x5a9632),
	"rect512":          rgb(0xc97a00),
	"rectfull":         rgb(0xc2410c),
	"rect512-prims":    rgb(0x8a5a2b),
	"through512-prims": rgb(0xc2306f),
	"first-pick":       rgb(0x7445b5),
	"floor":            rgb(0x6e7781),
	"naive":            rgb(0x24292f),
}

func rgb(hex uint32) color.Color {
	return color.RGBA{uint8(hex >> 16), uint8(hex >> 8), uint8(hex), 0xff}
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
			i = len(panels)
			panels = append(panels, &panel{r.family, map[string]map[int][]float64{}, map[int]bool{}})
		}
		p := panels[i]
		if p.lines[r.Case] == nil {
			p.lines[r.Case] = map[int][]float64{}
		}
		p.lines[r.Case][r.Primitives] = append(p.lines[r.Case][r.Primitives], plotted(r.P50))
		p.sizes[r.Primitives] = true
	}
	several := slices.DeleteFunc(slices.Clone(panels), func(p *panel) bool { return len(p.sizes) < 2 })
	if len(several) > 0 {
		return several
	}
	return panels
}

// plotted keeps a time that was too short for the clock on a logarithmic axis.
func plotted(microseconds float64) float64 { return max(microseconds, 1e-3) }

// drawChart writes an SVG of median latency against scene size. All its panels share one time axis.
func drawChart(w io.Writer, results []result) error {
	panels := panelsOf(results)
	if len(panels) == 0 {
		return errors.New("there is nothing to draw")
	}
	var plots []*plot.Plot
	fastest, slowest := math.Inf(1), 0.0
	for _, p := range panels {
		chart, err := p.plot()
		if err != nil {
			return err
		}
		plots = append(plots, chart)
		fastest, slowest = min(fastest, chart.Y.Min), max(slowest, chart.Y.Max)
	}
	tiles := draw.Tiles{
		Cols: min(len(plots), 2), Rows: (len(plots) + 1) / 2,
		PadTop: headerHeight, PadLeft: margin, PadBottom: margin, PadY: margin,
	}
	svg := vgsvg.New(vg.Length(tiles.Cols*panelWidth), vg.Length(headerHeight+tiles.Rows*panelHeight))
	canvas := draw.New(svg)
	drawHeader(canvas, plots[0].Title.TextStyle, results[0])
	for i, chart := range plots {
		chart.Y.Min, chart.Y.Max = decades(fastest, slowest)
		tile := draw.Crop(tiles.At(canvas, i%tiles.Cols, i/tiles.Cols), 0, -legendWidth, 0, 0)
		chart.Legend.XOffs = chart.DataCanvas(tile).Size().X + margin
		chart.Draw(tile)
	}
	var out bytes.Buffer
	if _, err := svg.WriteTo(&out); err != nil {
		return err
	}
	// The font is not embedded, so name others of the same widths for a viewer that lacks it.
	const family, fallbacks = "font-family:Liberation Sans", ",Arial,Helvetica,sans-serif"
	_, err := w.Write(bytes.ReplaceAll(out.Bytes(), []byte(family), []byte(family+fallbacks)))
	return err
}

// drawHeader paints the background, and writes the title with the device that a result came from.
func drawHeader(canvas draw.Canvas, style draw.TextStyle, r result) {
	title := "Median latency against scene size\n" + text.Printable(r.Device)
	if r.Software {
		title += ": a software driver, not a GPU"
	}
	canvas.SetColor(color.White)
	canvas.Fill(canvas.Path())
	style.XAlign, style.Font.Size = draw.XLeft, 10
	canvas.FillText(style, vg.Point{X: margin, Y: canvas.Max.Y - margin/2}, title)
}

// plot returns the panel's lines on logarithmic axes.
func (p *panel) plot() (*plot.Plot, error) {
	chart, grid := plot.New(), plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{0xb0}, color.Gray{0xb0}
	chart.Add(grid)
	chart.Title.Text, chart.X.Label.Text = p.family, "primitives in the scene"
	chart.X.Scale, chart.X.Tick.Marker = plot.LogScale{}, logTicks(short[float64])
	chart.Y.Scale, chart.Y.Tick.Marker = plot.LogScale{}, logTicks(duration)
	chart.X.Label.TextStyle.Font.Size, chart.Legend.TextStyle.Font.Size = 10, 9
	chart.Legend.Top, chart.Legend.Left, chart.Legend.Padding = true, true, 3
	for i, name := range caseNames() {
		var medians plotter.XYs
		for _, size := range slices.Sorted(maps.Keys(p.lines[name])) {
			medians = append(medians, plotter.XY{X: float64(max(size, 1)), Y: quantile(p.lines[name][size], 0.5)})
		}
		if medians == nil {
			continue
		}
		line, dots, err := plotter.NewLinePoints(medians)
		if err != nil {
			return nil, err
		}
		line.Color = caseColours[name]
		if line.Color == nil {
			line.Color = plotutil.DarkColors[i%len(plotutil.DarkColors)]
		}
		if name == "floor" || name == "naive" { // the two baselines
			line.Dashes = []vg.Length{4, 3}
		}
		line.Width, dots.Color, dots.Shape = 1.5, line.Color, draw.CircleGlyph{}
		chart.Add(line, dots)
		chart.Legend.Add(name, line)
	}
	chart.X.Min, chart.X.Max = decades(chart.X.Min, chart.X.Max)
	return chart, nil
}

// decades widens a range to two different powers of ten, so that its axis has labels however narrow it is.
func decades(low, high float64) (from, to float64) {
	from = math.Pow(10, math.Floor(math.Log10(low)))
	return from, max(10*from, math.Pow(10, math.Ceil(math.Log10(high))))
}

// logTicks puts a tick, labelled by format, at each power of ten.
func logTicks(format func(float64) string) plot.Ticker {
	return plot.TickerFunc(func(from, to float64) (ticks []plot.Tick) {
		for power := math.Round(math.Log10(from)); power <= math.Round(math.Log10(to)); power++ {
			ticks = append(ticks, plot.Tick{Value: math.Pow(10, power), Label: format(math.Pow(10, power))})
		}
		return ticks
	})
}
