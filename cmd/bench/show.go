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

const dragSteps, outlinedObjects = 100, 100

// forgetViews makes the renderer drop the IDs that it keeps, by an edit that changes nothing.
func (s *subject) forgetViews() error {
	s.scene.Defer(func() error { return nil })
	return s.scene.Update()
}

// dragTrial times a whole drag as one step. Only its last rectangle is profiled and checked.
func dragTrial(s *subject) (*trial, error) {
	from, to := s.rect.Region.Point, s.rect.Region.Opposite
	var queries []renderer.Query
	for i := range dragSteps {
		corner := from.Add(to.Sub(from).Mul(float64(i+1) / dragSteps))
		q := over(s.shared, renderer.Rect(from.X(), from.Y(), corner.X(), corner.Y()))
		q.Reuse = true
		queries = append(queries, q)
	}
	ask := s.queryTrial(queries...).step
	return &trial{picks: dragSteps, queries: queries[dragSteps-1:], step: func(int) error {
		err := s.forgetViews()
		for i := 0; i < dragSteps && err == nil; i++ {
			err = ask(i)
		}
		return err
	}}, nil
}

// someVisible returns objects from all over the view.
func (s *subject) someVisible(count int) (*scene.Set, error) {
	full, _ := fullFrameTrial(s)
	visible, err := s.renderer.Select(s.view, full.queries[0])
	some, i := new(scene.Set), 0
	for hit := range visible.Hits() {
		if i++; i*count/visible.Len() > (i-1)*count/visible.Len() {
			some.Add(scene.Item{Path: hit.Path})
		}
	}
	return some, err
}

// outlineTrial acts as an engine would, with a command buffer and a colour image on the renderer's device.
func outlineTrial(s *subject) (*trial, error) {
	set, err := s.someVisible(outlinedObjects)
	if err != nil {
		return nil, err
	}
	opts, highlight := s.shared.PassOptions(), pickpass.Highlight{Set: set, Outline: color.NRGBA{255, 148, 33, 255}, Width: 2}
	device, viewport := gpu.Of(s.renderer), s.view.Viewport()
	canvas, canvasErr := device.NewImage(viewport.Width, viewport.Height, vk.FormatR8G8B8A8Unorm, vk.ImageUsageColorAttachmentBit)
	commands, err := device.NewCommands()
	t := &trial{close: func() {
		commands.Destroy()
		canvas.Destroy()
	}}
	if err := cmp.Or(canvasErr, err); err != nil {
		t.close()
		return nil, fmt.Errorf("the engine's side: %w", err)
	}
	t.step = func(int) error {
		recorder, err := commands.Begin()
		if err := cmp.Or(err, s.forgetViews()); err != nil {
			return err
		}
		recorder.Transition(canvas, gpu.ColorWrite, vk.ImageLayoutUndefined, gpu.ColorWrite, vk.ImageLayoutColorAttachmentOptimal)
		frame := s.renderer.Frame(uintptr(recorder.Cmd))
		defer frame.Abandon()
		_, err = frame.DrawIDs(s.view, opts)
		if err := errors.Join(err, frame.DrawOutlines(pickpass.Canvas{
			View: uint64(canvas.View), Format: uint32(canvas.Format), Layout: uint32(vk.ImageLayoutColorAttachmentOptimal), Width: canvas.Width, Height: canvas.Height,
		}, s.view, opts, highlight)); err != nil {
			return err
		}
		if err = commands.Submit(); err == nil {
			_, err = commands.Wait(gpu.Forever)
			frame.Done()
		}
		return err
	}
	return t, nil
}
