// Bench times picks on this machine's Vulkan device. docs/bench.md is its manual.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/pprof"
	"slices"
	"strings"
	"time"

	"github.com/vkpick/vkpick/cmd/internal/cli"
	"github.com/vkpick/vkpick/cmd/internal/job"
	"github.com/vkpick/vkpick/scene"
)

const usage = `
Bench times picks on this machine's Vulkan device, and checks a sample of the answers.
Without a model or -scene it runs every case on scenes that it generates.

  bench
  bench -report report.md                        all that we need to know of your GPU
  bench model.glb                                your own model
  bench -scene scan-40m -case aperture,floor -budget 2s
  bench -scene forest-10k,forest-100k,forest-1m -svg chart.svg
  bench -benchstat -count 10 -case point > new.txt
  bench -json -job job.json model.glb            the job's view and points`

// defaultScenes are small enough to take under a minute on a software driver.
var defaultScenes = []string{"scan-10k", "scan-100k", "scan-1m", "plant-1k", "forest-5k", "cloud-200k"}

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

// A command is one run of bench, with its flags.
type command struct {
	*cli.Command
	devices *cli.DeviceFlags
	loader  *cli.Loader

	cases, scenes        []string
	viewport             scene.Viewport
	budget, checkBudget  time.Duration
	count, calls         int
	job, svg, cpuProfile string
	json, benchstat      bool
	report               bool
	page                 page
}

func run(args []string, stdout, stderr io.Writer) int {
	c := &command{Command: cli.New("bench", usage, stdout, stderr), viewport: scene.Viewport{Width: 1920, Height: 1080}}
	c.devices, c.loader = c.DeviceFlags(), c.Loader()
	c.listFlag(&c.cases, "case", "run only these `cases`: "+strings.Join(caseNames(), ", "))
	c.listFlag(&c.scenes, "scene",
		"generate these `scenes`: scan, plant, forest, cloud, balls or splats, with a size such as scan-40m")
	job.SizeFlag(c.Flags, &c.viewport)
	c.Flags.DurationVar(&c.budget, "budget", 200*time.Millisecond, "time each case for this long")
	c.Flags.DurationVar(&c.checkBudget, "check", time.Second,
		"check each scene's answers for about this long; 0 checks none")
	c.Flags.IntVar(&c.count, "count", 1, "run each case `n` times, for benchstat")
	c.Flags.IntVar(&c.calls, "calls", 100_000, "give the network case `n` calls")
	c.Flags.StringVar(&c.job, "job", "", "take the view, the points and the rectangle from this job `file`")
	c.Flags.BoolVar(&c.json, "json", false, "print a line of JSON for each case")
	c.Flags.BoolVar(&c.benchstat, "benchstat", false, "print in the format of Go benchmarks")
	c.Flags.BoolVar(&c.report, "report", false,
		"check, time and tune the device, and print one page of Markdown, or write it to the .md file that is named")
	c.Flags.StringVar(&c.svg, "svg", "", "draw latency against scene size in this `file`")
	c.Flags.StringVar(&c.cpuProfile, "cpuprofile", "", "write a CPU profile to this `file`")
	return c.Run(args, c.main)
}

func (c *command) listFlag(list *[]string, name, help string) {
	c.Flags.Func(name, help, func(s string) error {
		items := strings.FieldsFunc(strings.ToLower(s), func(r rune) bool { return r == ',' || r == ' ' })
		if len(items) == 0 {
			return errors.New("the list is empty")
		}
		*list = append(*list, items...)
		return nil
	})
}

func isMarkdown(path string) bool { return strings.EqualFold(filepath.Ext(path), ".md") }

func (c *command) main(files []string) (err error) {
	pagePath := ""
	if i := slices.IndexFunc(files, isMarkdown); c.report && i >= 0 {
		pagePath = files[i]
		files = slices.Delete(files, i, i+1)
	}
	if err := cmp.Or(c.checkUsage(files), cli.CheckOutput(pagePath, ".md", nil)); err != nil {
		return err
	}
	if c.devices.List {
		return c.devices.Print()
	}
	sources, err := c.sources(files)
	if err != nil {
		return err
	}
	if c.report {
		if err := c.page.describe(new(c.devices.Options())); err != nil {
			return err
		}
	}
	if c.cpuProfile != "" {
		stop, failed := startCPUProfile(c.cpuProfile)
		if failed != nil {
			return failed
		}
		defer func() { err = cmp.Or(err, stop()) }()
	}
	var all []result
	for i, source := range sources {
		r := report{first: i == 0, last: i == len(sources)-1}
		r.tunes = c.report && source.family != "network" && (r.last || sources[i+1].family != source.family)
		failure := c.bench(source, &r)
		if failure != nil && !c.report {
			return failure
		}
		all = append(all, r.results...)
		if failure != nil { // the page reports it
			c.page.addFailure(failure)
			err = cmp.Or(err, failure)
		}
	}
	write := func(w io.Writer) error { return c.page.write(w, all) }
	if pagePath != "" {
		err = cmp.Or(err, cli.WriteFile(pagePath, write))
	} else if c.report {
		err = cmp.Or(err, write(c.Stdout))
	}
	if c.svg != "" {
		err = cmp.Or(err, cli.WriteFile(c.svg, func(w io.Writer) error { return drawChart(w, all) }))
	}
	return cmp.Or(err, c.devices.Verdict())
}

func (c *command) checkUsage(files []string) error {
	for _, name := range c.cases {
		if !slices.Contains(caseNames(), name) {
			return cli.Usagef("unknown case %q: the cases are %s", name, strings.Join(caseNames(), ", "))
		}
	}
	switch {
	case c.json && c.benchstat:
		return cli.Usagef("-json conflicts with -benchstat")
	case c.report && (c.json || c.benchstat || c.checkBudget == 0):
		return cli.Usagef("-report does not go with -json, -benchstat or -check 0")
	case c.budget <= 0 || c.count < 1 || c.calls < 1:
		return cli.Usagef("-budget, -count and -calls must be more than 0")
	case c.checkBudget < 0:
		return cli.Usagef("-check must be 0 or more")
	case c.job != "" && len(files)+len(c.scenes) == 0:
		return cli.Usagef("-job needs the model that it was written for")
	case c.job != "" && c.Given("size") != "":
		return cli.Usagef("-size does not go with -job, whose file holds the view")
	}
	inputs := append(slices.Clip(files), c.job)
	return cmp.Or(cli.CheckOutput(c.svg, ".svg", inputs), cli.CheckOutput(c.cpuProfile, ".prof", inputs))
}

func startCPUProfile(path string) (stop func() error, err error) {
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	if err := pprof.StartCPUProfile(file); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return func() error { pprof.StopCPUProfile(); return file.Close() }, nil
}

// bench runs one scene: it times the cases, profiles and checks them, and prints the report.
func (c *command) bench(source source, r *report) (err error) {
	s, err := c.open(source)
	if err != nil {
		return err
	}
	defer func() {
		err = cmp.Or(err, s.renderer.Close())
		if err != nil {
			err = fmt.Errorf("%s: %w", source.name, err)
		}
	}()
	progress := c.Progress(source.name)
	defer progress.Stop()
	groups := slices.Repeat(source.groups, c.count)
	steps := int64(len(groups) + 2)
	var trials []*trial
	for i, group := range groups {
		timed, err := s.time(group, c.budget)
		if err != nil {
			return err
		}
		trials = append(trials, timed...)
		progress.Set(int64(i+1), steps)
	}
	if err := s.profile(trials); err != nil {
		return err
	}
	progress.Set(steps-1, steps)
	checked, wrong := s.check(trials[:len(trials)/c.count], c.checkBudget)
	if r.tunes && wrong == nil {
		r.settings, err = s.tune(c.budget)
		if err != nil {
			return err
		}
	}
	progress.Stop()
	for _, t := range trials {
		if slices.Contains(source.cases, t.name) {
			r.results = append(r.results, t.result)
		}
	}
	r.subject, r.checked, r.wrong = s, checked, wrong != nil
	if err := c.print(r); err != nil {
		return fmt.Errorf("writing the results: %w", err)
	}
	return wrong
}
