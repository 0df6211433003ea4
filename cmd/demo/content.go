package main

import (
	"context"
	"errors"

	"github.com/vkpick/vkpick/cmd/demo/internal/draw"
	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/renderer"
)

// content is a model that is on the device twice: once for the demo to draw, and once for the library to pick.
type content struct {
	model  *viewer.Model
	drawn  *draw.Model
	picker *renderer.Renderer

	version uint64 // of the scene, when drawn was last updated
}

// A setup is how the picker of each model is made.
type setup struct {
	device    *gpu.Device
	maxMemory int64
}

// newContent has the picker prepare the model now, and not in the frame of the first hover.
func (s setup) newContent(
	ctx context.Context, model *viewer.Model, progress func(done, total int64),
) (*content, error) {
	host := renderer.Host(s.device.Host())
	picker, err := renderer.New(model.Scene, renderer.Options{Host: &host, Timestamps: true, MaxDeviceMemory: s.maxMemory})
	if err != nil {
		return nil, err
	}
	c := &content{model: model, picker: picker}
	err = picker.Prepare(ctx, renderer.PrepareOptions{Progress: progress})
	if err == nil {
		c.drawn, err = draw.NewModel(s.device, model.Scene, model.Harbour, model.Up)
	}
	if err != nil {
		return nil, errors.Join(err, picker.Close())
	}
	c.version = model.Scene.Version()
	return c, nil
}

// sync updates the drawn model from the scene.
func (c *content) sync() error {
	if c.version == c.model.Scene.Version() {
		return nil
	}
	err := c.drawn.Update()
	c.version = c.model.Scene.Version()
	return err
}

func (c *content) close() {
	if c != nil {
		c.drawn.Destroy()
		_ = c.picker.Close() // it fails only on a lost device, which a frame has reported
	}
}
