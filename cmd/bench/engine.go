package main

import (
	"cmp"
	"errors"
	"fmt"
	"image/color"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/vk"
)

const outlinedObjects = 100

// openDevice opens the device that a renderer with these options would.
func openDevice(o *renderer.Options) (*gpu.Device, error) {
	return gpu.Open(gpu.Options{Device: o.Device, Validate: o.Validate})
}

// An engine has a device with a command buffer and a colour image, and lends the device to a renderer.
type engine struct {
	device   *gpu.Device
	commands *gpu.Commands
	image    *gpu.Image
	renderer *renderer.Renderer
}

// start makes all that the engine has. Close it even if that fails.
func (e *engine) start(s *subject) (err error) {
	e.device, err = openDevice(&s.options)
	if err != nil {
		return err
	}
	e.commands, err = e.device.NewCommands()
	if err != nil {
		return err
	}
	port := s.view.Viewport()
	e.image, err = e.device.NewImage(port.Width, port.Height, vk.FormatR8G8B8A8Unorm, vk.ImageUsageColorAttachmentBit)
	if err != nil {
		return err
	}
	lent := renderer.Options{Host: new(renderer.Host(e.device.Host())), MaxDeviceMemory: s.options.MaxDeviceMemory}
	e.renderer, err = renderer.New(s.scene, lent)
	return err
}

func (e *engine) close() {
	e.commands.Destroy()
	_ = e.renderer.Close()
	e.image.Destroy()
	e.device.Close()
}

// drawFrame records the ID pass and a highlight, submits them and waits.
func (e *engine) drawFrame(view scene.View, opts pickpass.Options, highlight pickpass.Highlight) error {
	const layout = vk.ImageLayoutColorAttachmentOptimal
	recorder, err := e.commands.Begin()
	if err != nil {
		return err
	}
	recorder.Transition(e.image, gpu.ColorWrite, vk.ImageLayoutUndefined, gpu.ColorWrite, layout)
	frame := e.renderer.Frame(uintptr(recorder.Cmd))
	defer frame.Abandon()

	canvas := pickpass.Canvas{
		View: uint64(e.image.View), Format: uint32(e.image.Format), Layout: uint32(layout),
		Width: e.image.Width, Height: e.image.Height,
	}
	_, err = frame.DrawIDs(view, opts)
	if err := errors.Join(err, frame.DrawOutlines(canvas, view, opts, highlight)); err != nil {
		return err
	}
	if err := e.commands.Submit(); err != nil {
		return err
	}
	_, err = e.commands.Wait(gpu.Forever)
	frame.Done()
	return err
}

// someVisible returns objects from all over the view.
func (s *subject) someVisible(count int) (*scene.Set, error) {
	visible, err := s.renderer.Select(s.view, s.fullFrame())
	some, seen := new(scene.Set), 0
	for hit := range visible.Hits() {
		if (seen+1)*count/visible.Len() > seen*count/visible.Len() {
			some.Add(scene.Item{Path: hit.Path})
		}
		seen++
	}
	return some, err
}

func outlineTrial(s *subject) (*trial, error) {
	set, err := s.someVisible(outlinedObjects)
	if err != nil {
		return nil, err
	}
	e := new(engine)
	if err := e.start(s); err != nil {
		e.close()
		return nil, fmt.Errorf("the engine's side: %w", err)
	}
	opts := s.shared.PassOptions()
	highlight := pickpass.Highlight{Set: set, Outline: color.NRGBA{255, 148, 33, 255}, Width: 2}
	return &trial{close: e.close, step: func(int) error {
		return cmp.Or(s.forgetViews(), e.drawFrame(s.view, opts, highlight))
	}}, nil
}
