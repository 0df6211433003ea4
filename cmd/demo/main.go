// Demo shows a model, or a harbour by night, and picks in it as an engine would: on its own
// device, in its own command buffer. docs/demo.md is its manual.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
	"github.com/vkpick/vkpick/cmd/demo/internal/window"
	"github.com/vkpick/vkpick/cmd/internal/cli"
	"github.com/vkpick/vkpick/cmd/internal/job"
	"github.com/vkpick/vkpick/scene"
)

const usage = `
Demo opens a window on a glTF, OBJ, STL, PLY, SPZ or LAS model, or on the built-in harbour.
Point to highlight, and click or drag to select: the paths go to standard output.
The window lists its keys.

  demo
  demo model.glb
  demo model.glb -screenshot out.png -do 'click:640,360 u'     without a window`

// tour is what -fallback does if -do is not given.
const tour = "click:640,360 click:250,290 click:925,350 u click:480,520 u hover:640,360"

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

// A command is one run of demo, with its flags.
type command struct {
	*cli.Command
	devices *cli.DeviceFlags
	loader  *cli.Loader

	viewport                     scene.Viewport
	screenshot, fallback, script string
	animation                    job.Animation
	time                         float64
	samples                      int
}

func run(args []string, stdout, stderr io.Writer) int {
	c := newCommand(stdout, stderr)
	return c.Run(args, c.main)
}

func newCommand(stdout, stderr io.Writer) *command {
	c := &command{Command: cli.New("demo", usage, stdout, stderr), viewport: scene.Viewport{Width: 1280, Height: 720}}
	c.devices = c.DeviceFlags()
	c.loader = c.Loader()
	c.loader.Options.BakeTextures = true
	c.loader.DefaultIdentity("id")
	job.SizeFlag(c.Flags, &c.viewport)
	c.Flags.StringVar(&c.screenshot, "screenshot", "", "open no window, and save the picture in this PNG `file`")
	c.Flags.StringVar(&c.fallback, "fallback", "",
		"where there is no display, make a few picks and save the picture in this PNG `file`")
	c.Flags.StringVar(&c.script, "do", "",
		"start with these `steps`: keys, hover:x,y, click:x,y, zoom:n, and drag, orbit or pan with :x,y,x,y")
	c.animation.Register(c.Flags)
	c.Flags.Float64Var(&c.time, "time", 0, "start the harbour or the clips at this many `seconds`")
	c.Flags.Float64Var(&c.viewport.Scale, "scale", 0,
		"`pixels` to a window unit (default: the screen's, or 1 in a screenshot)")
	c.Flags.IntVar(&c.samples, "samples", 0,
		"shade `n` by n samples for each pixel, 1 or 2 (default: 2 in a screenshot, or on a GPU without HiDPI)")
	return c
}

func (c *command) main(files []string) error {
	if err := c.checkUsage(files); err != nil {
		return err
	}
	if c.devices.List {
		return c.devices.Print()
	}
	return cmp.Or(c.show(files), c.devices.Verdict())
}

func (c *command) show(files []string) error {
	if c.screenshot != "" {
		return c.saveScreenshot(files, c.screenshot)
	}
	err := c.live(files)
	switch {
	case !errors.Is(err, window.ErrNoDisplay):
		return err
	case c.fallback == "":
		return fmt.Errorf("%w: -screenshot FILE draws without a window", err)
	}
	c.Notef("%v, so here are a few picks, and the picture goes to %s", err, c.fallback)
	c.script = cmp.Or(c.script, tour)
	return c.saveScreenshot(files, c.fallback)
}

func (c *command) checkUsage(files []string) error {
	_, scriptErr := viewer.ParseScript(c.script)
	switch {
	case len(files) > 1:
		return cli.Usagef("%q and %q are both taken for models: give one", files[0], files[1])
	case c.Given("screenshot") != "" && c.screenshot == "" || len(files) == 1 && files[0] == "":
		return cli.Usagef("a file's name is empty")
	case scriptErr != nil:
		return cli.Usagef("-do: %w", scriptErr)
	case math.IsNaN(c.time) || math.IsInf(c.time, 0):
		return cli.Usagef("-time must be a number of seconds")
	case c.Given("scale") != "" && !(c.viewport.Scale >= 0.5 && c.viewport.Scale <= 8):
		return cli.Usagef("-scale must be from 0.5 to 8")
	case c.Given("samples") != "" && c.samples != 1 && c.samples != 2:
		return cli.Usagef("-samples must be 1 or 2")
	}
	return cli.CheckOutput(cmp.Or(c.screenshot, c.fallback), ".png", files)
}
