// Pick says what is at a pixel, or in a region, of a model. docs/pick.md is its manual.
package main

import (
	"cmp"
	"io"
	"math"
	"os"
	"slices"

	"github.com/vkpick/vkpick/cmd/internal/cli"
	"github.com/vkpick/vkpick/cmd/internal/job"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

const usage = `
Pick says what is at a pixel, or in a region, of a glTF, OBJ, STL, PLY, SPZ or LAS model.
Without a model it uses the built-in harbour, and without a region the middle pixel.

  pick model.glb -at 640,360                     what is at this pixel?
  pick model.glb -at 640,360 -through            and behind it?
  pick model.glb -at 640,360 -radius 12 -target vertex
  pick model.glb -rect 400,200,800,500 -window -png selected.png
  pick model.glb -ray 0,10,0,0,-1,0              what is below this point?
  pick model.glb -pairs /hvac,/structural,0      what clashes?
  pick -job job.json model.glb                   a line of JSON for each query
  pick -info model.glb                           what it holds, as JSON

Pixels count from the top left. Flags may come before or after the file.`

func main() { os.Exit(run(os.Args[1:], os.Stdout, os.Stderr)) }

// A command is one run of pick, with its flags.
type command struct {
	*cli.Command
	devices *cli.DeviceFlags
	loader  *cli.Loader

	query     job.Flags
	viewport  scene.Viewport
	camera    scene.Camera
	pinhole   scene.Pinhole
	animation job.Animation
	time      float64

	job, png   string
	info, json bool
	show       int
}

// The flags of the two sorts of camera. A job file replaces them, with -size and the flags of a query.
var (
	lookAtFlags  = []string{"eye", "look", "up", "fovy", "ortho"}
	pinholeFlags = []string{"intrinsics", "world-to-camera"}
)

func run(args []string, stdout, stderr io.Writer) int {
	c := &command{Command: cli.New("pick", usage, stdout, stderr), viewport: scene.Viewport{Width: 1280, Height: 720}}
	c.devices, c.loader = c.DeviceFlags(), c.Loader()
	c.query.Register(c.Flags)
	job.SizeFlag(c.Flags, &c.viewport)
	job.VectorFlag(c.Flags, &c.camera.Eye, "eye", "put the camera at `x,y,z` (default: where it frames the model)")
	job.VectorFlag(c.Flags, &c.camera.Target, "look", "turn the camera to `x,y,z` (default: the model's middle)")
	job.VectorFlag(c.Flags, &c.camera.Up, "up", "the direction `x,y,z` that is up (default 0,1,0, or the format's)")
	c.Flags.Float64Var(&c.camera.FovY, "fovy", 0, "the vertical field of view in `degrees` (default 45)")
	c.Flags.Float64Var(&c.camera.Ortho, "ortho", 0, "make the view orthographic, and this many `units` high")
	job.PinholeFlags(c.Flags, &c.pinhole)
	c.animation.Register(c.Flags)
	c.Flags.Float64Var(&c.time, "time", 0, "with -animation, the time in the clips, in `seconds`")
	c.Flags.StringVar(&c.job, "job", "", "answer the queries of a JSON `file`, or of standard input if it is -")
	c.Flags.StringVar(&c.png, "png", "", "save a picture of the IDs, the region and the selection in this `file`")
	c.Flags.BoolVar(&c.info, "info", false, "print what the model holds, as JSON; needs no Vulkan")
	c.Flags.BoolVar(&c.json, "json", false, "print the answer as JSON, as -job does")
	c.Flags.IntVar(&c.show, "show", 20, "list at most `n` hits for reading; 0 lists all")
	return c.Run(args, c.main)
}

func (c *command) main(files []string) error {
	if err := c.checkUsage(files); err != nil {
		return err
	}
	if c.devices.List {
		return c.devices.Print()
	}
	j, err := c.readJob()
	if err != nil {
		return err
	}
	if err := c.loader.Follow(j); err != nil {
		return err
	}
	m, err := c.open(files)
	if err != nil {
		return err
	}
	if c.Given("animation") != "" {
		j.Animation = c.animation.At(c.time)
	}
	if err := j.Animation.Pose(m.file); err != nil {
		return err
	}
	if c.info {
		return c.printInfo(m)
	}
	if c.Given(pinholeFlags...) != "" {
		j.Pinhole = &c.pinhole
	} else if c.job == "" {
		j.Camera, err = c.frame(m)
		if err != nil {
			return err
		}
	}
	view, err := j.View(m.scene)
	if err != nil {
		return err
	}
	return cmp.Or(c.answer(m, view, j), c.devices.Verdict())
}

func (c *command) checkUsage(files []string) error {
	lookAt, pinhole := c.Given(lookAtFlags...), c.Given(pinholeFlags...)
	asking := cmp.Or(c.query.Given(), c.Given("size"), lookAt, pinhole)
	switch {
	case len(files) > 1:
		return cli.Usagef("%q and %q are both taken for models: give one, and put no spaces in a list of numbers",
			files[0], files[1])
	case c.Given("job") != "" && c.job == "" || c.Given("png") != "" && c.png == "" || len(files) == 1 && files[0] == "":
		return cli.Usagef("a file's name is empty")
	case c.info && cmp.Or(asking, c.Given("job", "png")) != "":
		return cli.Usagef("-%s does not go with -info", cmp.Or(asking, c.Given("job", "png")))
	case c.job != "" && asking != "":
		return cli.Usagef("-%s does not go with -job, whose file holds the view and the queries", asking)
	case pinhole != "" && lookAt != "":
		return cli.Usagef("-%s does not go with -%s, which is for a pinhole camera", lookAt, pinhole)
	case pinhole != "" && (c.Given("intrinsics") == "" || c.Given("world-to-camera") == "" || c.Given("size") == ""):
		return cli.Usagef("a pinhole camera needs -intrinsics, -world-to-camera, and the -size of its pictures")
	case c.Given("fovy") != "" && c.Given("ortho") != "":
		return cli.Usagef("-fovy conflicts with -ortho: a view is in perspective or orthographic")
	case c.Given("fovy") != "" && !(c.camera.FovY > 0 && c.camera.FovY < 180):
		return cli.Usagef("-fovy must be between 0 and 180 degrees")
	case c.Given("ortho") != "" && !(c.camera.Ortho > 0):
		return cli.Usagef("-ortho must be more than 0")
	case c.Given("time") != "" && (c.Given("animation") == "" || math.IsNaN(c.time)):
		return cli.Usagef("-time needs -animation, and a number of seconds")
	case c.job != "" && c.Given("animation") != "":
		return cli.Usagef(`-animation does not go with -job: give the file an "animation"`)
	case c.show < 0:
		return cli.Usagef("-show must be 0 or more")
	}
	return cli.CheckOutput(c.png, ".png", append(files, c.job))
}

// readJob returns the job file, or else the query of the flags, as yet without a camera.
func (c *command) readJob() (*job.Job, error) {
	switch c.job {
	case "":
		q, err := c.query.Query(c.viewport)
		if err != nil {
			return nil, cli.Usagef("%w", err)
		}
		return &job.Job{Viewport: c.viewport, Shared: q, Queries: slices.All([]renderer.Query{q}), Count: 1}, nil
	case "-":
		return job.Parse(os.Stdin)
	}
	return job.Read(c.job)
}
