package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"image/png"
	"io"

	"github.com/vkpick/vkpick/cmd/internal/cli"
	"github.com/vkpick/vkpick/cmd/internal/job"
	"github.com/vkpick/vkpick/cmd/pick/internal/picture"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// maxPicturePixels is 8K twice over. A picture takes about 30 bytes a pixel while it is drawn.
const maxPicturePixels = 1 << 26

// answer prints the answer to each query as it comes, and then saves the picture.
func (c *command) answer(m model, view scene.View, j *job.Job) (err error) {
	if c.png != "" && j.Viewport.Width*j.Viewport.Height > maxPicturePixels {
		return fmt.Errorf("-png draws at most %s: use a smaller viewport", cli.Count(maxPicturePixels, "pixel"))
	}
	if c.png != "" && !j.HasView() {
		return errors.New(`-png needs a job with a "viewport" and a "camera"`)
	}
	if err := j.CheckPaths(m.scene); err != nil {
		return err
	}
	p := &picker{world: renderer.World{Scene: m.scene, View: view}, options: c.devices.Options()}
	defer func() { err = cmp.Or(err, p.renderer.Close()) }()
	pic := picture.New(view)
	progress := new(cli.Progress)
	if !cli.IsTerminal(c.Stdout) { // on a terminal, the answers themselves show progress
		progress = c.Progress("picking")
	}
	defer progress.Stop()
	out := bufio.NewWriterSize(c.Stdout, 1<<16)
	for i, q := range j.Queries {
		if p.needsDevice(&q) {
			if err := p.open(); err != nil {
				return err
			}
		}
		result, err := p.ask(q)
		if err := cmp.Or(m.checkLabel(q.FeatureLabel), err); err != nil {
			return fmt.Errorf("query %d: %w", i+1, err)
		}
		if c.json || c.job != "" {
			writeJSON(out, m.file, q, result)
		} else {
			writeText(out, m.file, q, result, j.Viewport, c.show)
		}
		if err := out.Flush(); err != nil {
			return fmt.Errorf("writing the answer: %w", err)
		}
		if c.png != "" {
			pic.Mark(q, result)
		}
		progress.Set(int64(i+1), int64(j.Count))
	}
	progress.Stop()
	if c.png == "" {
		return nil
	}
	if err := p.open(); err != nil {
		return err
	}
	settings, err := job.Resolve(j.Shared, m.scene)
	if err != nil {
		return err
	}
	return c.savePicture(pic, p.renderer, settings)
}

// A picker opens a device only if it is asked something that needs one.
type picker struct {
	world    renderer.World
	options  renderer.Options
	renderer *renderer.Renderer
}

func (p *picker) open() (err error) {
	if p.renderer == nil {
		p.renderer, err = renderer.New(p.world.Scene, p.options)
	}
	return err
}

// needsDevice reports whether a query is for the renderer. A plain click is not, unless a device was chosen.
func (p *picker) needsDevice(q *renderer.Query) bool {
	click := q.Region.Shape == renderer.ShapeAt && pick.CheckPlainClicks(q) == nil
	return pick.InView.Has(q.Region.Shape) && (!click || p.options.Device != "")
}

func (p *picker) ask(q renderer.Query) (*renderer.Result, error) {
	q, err := job.Resolve(q, p.world.Scene)
	if err != nil {
		return nil, err
	}
	if !p.needsDevice(&q) {
		return p.world.Select(q)
	}
	return p.renderer.Select(p.world.View, q)
}

func (c *command) savePicture(pic *picture.Picture, r *renderer.Renderer, settings renderer.Query) error {
	progress := c.Progress("drawing")
	defer progress.Stop()
	img, err := pic.Draw(r, settings, progress.Set)
	if err != nil {
		return fmt.Errorf("drawing the picture: %w", err)
	}
	return cli.WriteFile(c.png, func(w io.Writer) error { return png.Encode(w, img) })
}
