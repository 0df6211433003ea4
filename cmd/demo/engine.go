package main

import (
	"cmp"
	"io"
	"time"

	"github.com/vkpick/vkpick/cmd/demo/internal/draw"
	"github.com/vkpick/vkpick/cmd/demo/internal/overlay"
	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
	"github.com/vkpick/vkpick/cmd/internal/cli"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// fenceSlice is how long a frame waits for the device before it attends to the window again.
const fenceSlice = 20 * time.Millisecond

// quality is what a frame may cost.
type quality struct {
	samples int // each way, for each pixel
	budget  int // primitives; a heavier scene fills in over several frames
}

// An engine draws a viewer's state and answers its questions, in one command buffer a frame.
type engine struct {
	setup
	commands *gpu.Commands
	painter  *draw.Painter
	quality  quality
	content  *content
	viewer   *viewer.Viewer
	overlay  overlay.Overlay
}

// newEngine takes the content over, even if it fails.
func newEngine(s setup, first *content, viewport scene.Viewport, q quality, out io.Writer) (*engine, error) {
	e := &engine{setup: s, quality: q, content: first}
	var errs [3]error
	e.viewer, errs[0] = viewer.New(first.model, viewport, out)
	e.commands, errs[1] = s.device.NewCommands()
	e.painter, errs[2] = draw.NewPainter(s.device, q.budget)
	if err := cmp.Or(errs[:]...); err != nil {
		e.close()
		return nil, err
	}
	e.overlay.Device = cli.Describe(e.content.picker.Device())
	return e, nil
}

// frame records the viewer's questions and then whatever record does, and submits them. It calls
// attend now and then until they have run, and passes on the answers.
func (e *engine) frame(record func(*gpu.Recorder, *renderer.Frame) error, attend func()) error {
	recorder, err := e.commands.Begin()
	if err != nil {
		return err
	}
	frame := e.content.picker.Frame(uintptr(recorder.Cmd))
	defer frame.Abandon() // does nothing after Done
	picks := recordPicks(frame, e.viewer.Questions())
	if err := record(recorder, frame); err != nil {
		return err
	}
	if err := e.submit(attend); err != nil {
		return err
	}
	frame.Done()
	for _, p := range picks {
		p.deliver()
	}
	return nil
}

func (e *engine) submit(attend func()) error {
	if err := e.commands.Submit(); err != nil {
		return err
	}
	for {
		if done, err := e.commands.Wait(fenceSlice); done || err != nil {
			return err
		}
		attend()
	}
}

// stale reports whether the canvas is behind the viewer.
func (e *engine) stale() bool { return e.viewer.Changed() || !e.painter.Finished() }

func (e *engine) paint(r *gpu.Recorder, frame *renderer.Frame) error {
	v := e.viewer
	picture := draw.Picture{
		Model:       e.content.drawn,
		View:        v.View,
		Up:          v.Model.Up,
		Samples:     e.samples(),
		Clip:        v.Section.Planes(),
		Time:        v.Time,
		FalseColour: v.FalseColour,
		Highlight:   func(canvas pickpass.Canvas) error { return e.highlight(frame, canvas) },
	}
	if lit := v.Lit(); !v.Selection.Covers(lit) {
		picture.Hover = lit.Path
	}
	if err := cmp.Or(e.content.sync(), e.overlay.Compose(&picture, v)); err != nil {
		return err
	}
	v.Shown()
	return e.painter.Paint(r, &picture)
}

// highlight has the library draw over the canvas, which may have several pixels for each of the view's.
func (e *engine) highlight(frame *renderer.Frame, canvas pickpass.Canvas) (err error) {
	v, view := e.viewer, e.viewer.View
	if samples := e.samples(); samples > 1 {
		toEye, projection := view.Matrices()
		fine := scene.Viewport{Width: canvas.Width, Height: canvas.Height, Scale: view.Viewport().Scale * float64(samples)}
		view, err = scene.NewView(toEye, projection, scene.VulkanReversed, fine)
		if err != nil {
			return err
		}
	}
	// The harbour's beam is light, and hides nothing.
	opts := pickpass.Options{Clip: v.Section.Planes(), Caps: true, SkipTranslucent: v.Model.Harbour != nil}
	if v.Section.On() {
		err = frame.DrawOutlines(canvas, view, opts, overlay.Caps(v))
	}
	err = cmp.Or(err, frame.DrawOutlines(canvas, view, opts, overlay.Highlights(v)...))
	if err != nil && v.Notice != err.Error() {
		v.Fail(err)
	}
	return nil
}

// samples is as the quality says, unless the device has no image that large.
func (e *engine) samples() int {
	viewport := e.viewer.View.Viewport()
	return max(1, min(e.quality.samples, e.device.Limits.FramebufferSize/max(viewport.Width, viewport.Height)))
}

// show takes other content, or closes it if it cannot be shown.
func (e *engine) show(c *content) error {
	err := e.viewer.Show(c.model)
	if err == nil {
		e.content, c = c, e.content
	}
	c.close()
	return err
}

func (e *engine) close() {
	e.commands.Destroy()
	e.content.close()
	if e.painter != nil {
		e.painter.Destroy()
	}
}
