package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/vkpick/vkpick/cmd/internal/cli"
)

// A report holds all the results for one scene.
type report struct {
	*subject
	results  []result
	checked  int  // answers found right
	wrong    bool // the check ended with an error
	first    bool // of the scenes of this run
	last     bool
	tunes    bool
	settings []setting
}

func (c *command) print(r *report) error {
	out := bufio.NewWriter(c.Stdout)
	switch {
	case c.report:
		c.page.add(r)
	case c.json:
		for _, result := range r.results {
			line, err := json.Marshal(result)
			if err != nil {
				return err
			}
			fmt.Fprintf(out, "%s\n", line)
		}
	case c.benchstat:
		r.writeBenchstat(out)
	default:
		r.writeTable(out)
	}
	return out.Flush()
}

func (r *report) writeBenchstat(out io.Writer) {
	if r.first {
		fmt.Fprintf(out, "goos: %s\ngoarch: %s\n", runtime.GOOS, runtime.GOARCH)
		fmt.Fprintf(out, "pkg: vkpick\ndevice: %s\n", cli.Describe(r.renderer.Device()))
	}
	scene := strings.Join(strings.Fields(r.name), "_")
	for _, result := range r.results {
		fmt.Fprintf(out, "BenchmarkPick/scene=%s/case=%s-%d\t%d\t%.1f ns/op\t%.1f p99-ns/op\t%g allocs/op",
			scene, result.Case, runtime.GOMAXPROCS(0), result.N, 1e3*result.P50, 1e3*result.P99, result.Allocs)
		if result.memory != nil {
			fmt.Fprintf(out, "\t%d read-B/op\t%d held-B", result.BytesRead, result.OnHost+result.OnDevice)
		}
		fmt.Fprintln(out)
	}
}

const tableRow = "  %-16s %8s %8s %8s %5s %7s %8s %8s %8s %8s %8s %8s %7s\n"

const legend = `
p50, p99 and allocs are for one pick or selection; n counts the readings. From cull to read,
the figures are medians for one call; draw, reduce and through are timestamps on the device.
floor is the least that a pick on this device can cost, and naive draws the whole frame.
`

func (r *report) writeTable(out io.Writer) {
	if device := r.renderer.Device(); r.first {
		fmt.Fprintf(out, "Device: %s\n", cli.Describe(device))
		fmt.Fprintf(out, "Host:   %s/%s, %s\n", runtime.GOOS, runtime.GOARCH, cli.Count(runtime.GOMAXPROCS(0), "core"))
		if device.Software {
			fmt.Fprintln(out, "This driver runs on the CPU. Its figures say nothing of a GPU's.")
		}
	}
	viewport := r.view.Viewport()
	fmt.Fprintf(out, "\n%s: %s, at %dx%d\n", r.name, r.contents(), viewport.Width, viewport.Height)
	fmt.Fprintf(out, tableRow, "case", "p50", "p99", "a second", "n", "× floor",
		"cull", "draw", "reduce", "through", "resolve", "read", "allocs")
	for _, result := range r.results {
		p, read := result.passes, "-"
		if p == nil {
			p = new(passes)
		} else {
			read = size(float64(p.BytesRead))
		}
		overFloor := "-"
		if result.OverFloor != 0 {
			overFloor = fmt.Sprintf("%.2f", result.OverFloor)
		}
		fmt.Fprintf(out, tableRow, result.Case,
			duration(result.P50), duration(result.P99), short(result.PerSecond), short(result.N), overFloor,
			duration(p.Cull), duration(p.Draw), duration(p.Reduce), duration(p.Through), duration(p.Resolve),
			read, short(result.Allocs))
	}
	r.writeMemory(out)
	if r.checked > 0 && !r.wrong {
		fmt.Fprintf(out, "  checked %s against the reference: all right\n", cli.Count(r.checked, "answer"))
	}
	if r.last {
		fmt.Fprint(out, legend)
	}
}

func (r *report) contents() string {
	var parts []string
	for i, n := range []int{r.census.Shown.Triangles, r.census.Shown.Lines, r.census.Shown.Points} {
		if n > 0 {
			parts = append(parts, cli.Count(n, []string{"triangle", "line", "point"}[i]))
		}
	}
	return strings.Join(parts, ", ") + " in " + cli.Count(r.census.Objects, "object")
}

// writeMemory prints what was held after the first case that uses the renderer, and at most.
func (r *report) writeMemory(out io.Writer) {
	measured := slices.DeleteFunc(slices.Clone(r.results), func(r result) bool { return r.memory == nil })
	if len(measured) == 0 {
		return
	}
	total := func(r result) int64 { return r.OnHost + r.OnDevice }
	most := slices.MaxFunc(measured, func(a, b result) int { return int(total(a) - total(b)) })
	shown := []result{measured[0]}
	if most.Case != measured[0].Case {
		shown = append(shown, most)
	}
	for _, result := range shown {
		each, unit := r.memoryPerUnit(result.memory)
		fmt.Fprintf(out, "  holds %s after %s (%s host, %s device): %s %s\n", size(float64(total(result))), result.Case,
			size(float64(result.OnHost)), size(float64(result.OnDevice)), size(each), unit)
	}
}

// memoryPerUnit divides memory by what the scene mostly consists of. That is instances where meshes are repeated.
func (r *report) memoryPerUnit(m *memory) (bytes float64, unit string) {
	stored := r.census.Stored
	switch {
	case 2*stored.Total() <= r.census.Shown.Total() || max(stored.Triangles, stored.Points) == 0:
		return m.PerInstance, "an instance"
	case stored.Points > stored.Triangles:
		return m.PerPoint, "a point"
	}
	return m.PerTriangle, "a triangle"
}

// scaled prints n to three figures, in the unit that suits it. Each unit is a thousand of the one before.
func scaled(n float64, units ...string) string {
	for ; n >= 999.5 && len(units) > 1; units = units[1:] {
		n /= 1000
	}
	if n >= 999.5 || n < 0.005 {
		return fmt.Sprintf("%.0f%s", n, units[0])
	}
	if n < 1 {
		return fmt.Sprintf("%.2f%s", n, units[0])
	}
	return strconv.FormatFloat(n, 'g', 3, 64) + units[0]
}

func short[T int | float64](n T) string { return scaled(float64(n), "", "k", "M", "G") }

func size(bytes float64) string { return scaled(bytes, " B", " kB", " MB", " GB") }

func duration(microseconds float64) string {
	if microseconds == 0 {
		return "-"
	}
	return scaled(1e3*microseconds, " ns", " µs", " ms", " s")
}
