package main

import (
	"cmp"
	"image"
	"image/png"
	"io"
	"math"

	"github.com/vkpick/vkpick/cmd/internal/cli"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/renderer"
)

// saveScreenshot saves what the window would show after the steps of -do.
func (c *command) saveScreenshot(files []string, path string) error {
	device, err := c.openDevice(gpu.Options{})
	if err != nil {
		return err
	}
	defer device.Close()
	viewport := c.viewport
	viewport.Scale = cmp.Or(viewport.Scale, 1)
	e, err := c.start(device, files, viewport, quality{samples: 2, budget: math.MaxInt})
	if err != nil {
		return err
	}
	defer e.close()
	e.overlay.Pointer = true
	picture, err := e.snapshot()
	if err != nil {
		return err
	}
	if e.viewer.Notice != "" {
		c.Notef("%s", e.viewer.Notice)
	}
	encoder := png.Encoder{CompressionLevel: png.BestCompression}
	return cli.WriteFile(path, func(w io.Writer) error { return encoder.Encode(w, picture) })
}

// snapshot runs frames until every event has had its effect, and returns the last.
func (e *engine) snapshot() (*image.RGBA, error) {
	for e.viewer.HasQuestions() || e.stale() {
		record := e.paint
		if e.viewer.HasQuestions() {
			record = func(*gpu.Recorder, *renderer.Frame) error { return nil }
		}
		if err := e.frame(record, func() {}); err != nil {
			return nil, err
		}
	}
	return e.painter.Read(e.samples())
}
