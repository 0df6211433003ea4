package main

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"fmt"
	"io"
	"runtime"
	"strings"

	"github.com/vkpick/vkpick/internal/model/text"
	"github.com/vkpick/vkpick/renderer"
)

// reportScenes have a few sizes of each family, to chart, and the largest last.
var reportScenes = []string{
	"scan-10k", "scan-1m", "scan-4m", "plant-1k", "plant-20k", "forest-5k", "forest-100k", "cloud-200k", "cloud-2m",
}

// A page is what -report gathers, scene by scene.
type page struct {
	device   bytes.Buffer
	scenes   bytes.Buffer
	verdicts []string
	tuned    []string // the names of scenes
	settings [][]setting
}

// literal returns text that Markdown shows as it is, in a table too.
func literal(s string) string {
	var b strings.Builder
	for _, c := range text.Printable(s) {
		if strings.ContainsRune("\\`*_[]<>|&~#!$", c) {
			b.WriteByte('\\')
		}
		b.WriteRune(c)
	}
	return b.String()
}

func writeRow(out io.Writer, cells ...string) {
	fmt.Fprintf(out, "| %s |\n", strings.Join(cells, " | "))
}

func writeHeader(out io.Writer, cells ...string) {
	writeRow(out, cells...)
	fmt.Fprintf(out, "| --- |%s\n", strings.Repeat(" --: |", len(cells)-1))
}

// describe writes the table of the device that a renderer with these options opens.
func (p *page) describe(o *renderer.Options) error {
	g, err := openDevice(o)
	if err != nil {
		return err
	}
	defer g.Close()
	if err := g.SetBudget(o.MaxDeviceMemory); err != nil {
		return err
	}
	kind := g.Type.String()
	if g.Software {
		kind = "a software driver: its figures say nothing of a GPU's"
	}
	host := fmt.Sprintf("%s/%s, %d cores, %s", runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0), runtime.Version())
	fmt.Fprint(&p.device, "| | |\n| --- | --- |\n")
	for _, row := range [][2]string{
		{"device", g.Name},
		{"driver", g.Driver},
		{"kind", kind},
		{"host", host},
		{"64-bit atomics", fmt.Sprint(g.Host().Int64Atomics)},
		{"unified memory", fmt.Sprint(g.Unified)},
		{"budget", size(float64(g.Budget()))},
		{"limits", fmt.Sprintf("%+v", g.Limits)},
		{"thresholds", fmt.Sprintf("%+v", g.Tuning)},
	} {
		writeRow(&p.device, row[0], literal(row[1]))
	}
	return nil
}

func (p *page) add(r *report) {
	viewport := r.view.Viewport()
	fmt.Fprintf(&p.scenes, "\n### %s\n\n%s, at %dx%d.\n\n", literal(r.name), r.contents(), viewport.Width, viewport.Height)
	writeHeader(&p.scenes, "case", "p50", "p99", "n", "submit", "device: cull", "draw", "reduce", "through")
	for _, result := range r.results {
		steps := result.passes
		if steps == nil {
			steps = new(passes)
		}
		writeRow(&p.scenes, result.Case, duration(result.P50), duration(result.P99), short(result.N),
			duration(steps.Submit), duration(steps.DeviceCull),
			duration(steps.Draw), duration(steps.Reduce), duration(steps.Through))
	}
	if !r.wrong {
		verdict := fmt.Sprintf("%s: %d checked against the reference, all right", literal(r.name), r.checked)
		p.verdicts = append(p.verdicts, verdict)
	}
	if r.settings != nil {
		p.tuned = append(p.tuned, literal(r.name))
		p.settings = append(p.settings, r.settings)
	}
}

func (p *page) addFailure(err error) {
	p.verdicts = append(p.verdicts, "**FAILED** "+literal(err.Error()))
}

const thresholdsHeading = "\n## Thresholds\n\n" +
	"Medians of `aperture` for HostSteps, and of `rectfull` for the rest. The device's own value is bold.\n\n"

func (p *page) write(w io.Writer, results []result) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, "# vkpick on this machine\n\n%s\n## Answers\n\n- %s\n", &p.device, strings.Join(p.verdicts, "\n- "))
	if len(p.settings) > 0 {
		fmt.Fprint(out, thresholdsHeading)
		writeHeader(out, append([]string{"threshold"}, p.tuned...)...)
		for i, s := range p.settings[0] {
			cells := []string{fmt.Sprint(s.threshold, " ", s.value)}
			if s.usual {
				cells[0] = "**" + cells[0] + "**"
			}
			for _, settings := range p.settings {
				cells = append(cells, duration(settings[i].p50))
			}
			writeRow(out, cells...)
		}
	}
	if len(results) > 0 {
		var chart bytes.Buffer
		if err := drawChart(&chart, results); err != nil {
			return err
		}
		fmt.Fprintf(out, "\n## Times\n%s\n## Chart\n\n![Latency against scene size](data:image/svg+xml;base64,%s)\n",
			&p.scenes, base64.StdEncoding.EncodeToString(chart.Bytes()))
	}
	return out.Flush()
}
