package main

import (
	"cmp"
	"context"

	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/scene"
)

// openDevice makes the demo's own device, which it lends to the picker.
func (c *command) openDevice(options gpu.Options) (*gpu.Device, error) {
	chosen := c.devices.Options()
	options.Device, options.Validate = chosen.Device, chosen.Validate
	return gpu.Open(options)
}

// start returns an engine on the model that was named, with the steps of -do queued.
func (c *command) start(device *gpu.Device, files []string, viewport scene.Viewport, q quality) (*engine, error) {
	model, err := c.firstModel(files)
	if err == nil && c.Given("animation") != "" {
		model.Layers, err = c.animation.Layers(model.File)
	}
	if err != nil {
		return nil, err
	}
	q.samples = cmp.Or(c.samples, q.samples)
	s := setup{device, c.devices.Options().MaxDeviceMemory}
	progress := c.Progress("preparing")
	first, err := s.newContent(context.Background(), model, progress.Set)
	progress.Stop()
	if err != nil {
		return nil, err
	}
	e, err := newEngine(s, first, viewport, q, c.Stdout)
	if err != nil {
		return nil, err
	}
	events, err := viewer.ParseScript(c.script)
	if err := cmp.Or(err, e.viewer.SetTime(c.time)); err != nil {
		e.close()
		return nil, err
	}
	for _, event := range events {
		e.viewer.Post(event)
	}
	return e, nil
}

func (c *command) firstModel(files []string) (*viewer.Model, error) {
	if len(files) == 0 {
		return viewer.Harbour()
	}
	file, err := c.loader.Load(files[0])
	if err != nil {
		return nil, err
	}
	return viewer.FileModel(files[0], file)
}
