package main

import (
	"errors"

	"github.com/vkpick/vkpick/cmd/demo/internal/draw"
	"github.com/vkpick/vkpick/cmd/demo/internal/overlay"
	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
	"github.com/vkpick/vkpick/internal/gpu"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
)

// content is a model on the device twice over: for the demo to draw, and for the library to pick.
type content struct {
	model  *viewer.Model
	drawn  *draw.Model
	picker *renderer.Renderer

	// What drawn has been told.
	time      float64
	selection int
}

func newContent(device *gpu.Device, model *viewer.Model) (*content, error) {
	picker, err := renderer.New(model.Scene, renderer.Options{Host: new(renderer.Host(device.Host())), Timestamps: true})
	if err != nil {
		return nil, err
	}
	c := &content{model: model, picker: picker}
	if err = c.warmUp(); err == nil {
		c.drawn, err = draw.NewModel(device, model.Scene, model.Harbour)
	}
	if err != nil {
		return nil, errors.Join(err, picker.Close())
	}
	return c, nil
}

// warmUp has the picker index a large model now, and not in the frame of the first hover.
func (c *content) warmUp() error {
	viewport := scene.Viewport{Width: 1024, Height: 1024}
	view, err := scene.Camera{}.Framing(c.model.Focus, viewport).View(viewport)
	if err == nil {
		_, _, err = c.picker.Pick(view, renderer.At(512, 512))
	}
	return err
}

// follow brings the drawn model up to the viewer's time and selection.
func (c *content) follow(v *viewer.Viewer) error {
	moved := c.time != v.Time
	if moved {
		if err := c.drawn.Update(); err != nil {
			return err
		}
	}
	if !moved && c.selection == v.Selection.Revision {
		return nil
	}
	c.time, c.selection = v.Time, v.Selection.Revision
	marks, err := overlay.SelectionMarks(v)
	if err != nil {
		return err
	}
	return c.drawn.Select(v.Selection.Holds, marks)
}

func (c *content) close() {
	if c != nil {
		c.drawn.Destroy()
		_ = c.picker.Close() // it fails only on a lost device, which a frame has reported
	}
}
