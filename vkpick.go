// Package vkpick is the short way in: open a model, and pick in it.
//
// An engine uses package renderer, with its own scene and views. Package interact has selections and
// the pointer, and package pickpass draws IDs and outlines.
package vkpick

import (
	"errors"

	"github.com/vkpick/vkpick/renderer"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/scene/load"
)

// A Model is a file's scene, with a renderer on a device of its own.
type Model struct {
	Scene    *scene.Scene
	Renderer *renderer.Renderer
	// View is the view that picks are made in. At first it frames the whole model in 1280x720 pixels.
	View scene.View
	// File holds the rest of what was read: warnings, cameras, animations, and the properties and extras of hits.
	File *load.Model
}

// Open reads a glTF, OBJ, STL, PLY, SPZ or LAS file. Close the model when done, unless the program ends then.
func Open(name string) (*Model, error) {
	file, err := load.File(name, load.Options{})
	if err != nil {
		return nil, err
	}
	m := &Model{Scene: file.Scene, File: file}
	bounds, err := m.Scene.Bounds()
	if err != nil {
		return nil, err
	}
	viewport := scene.Viewport{Width: 1280, Height: 720}
	m.View, err = scene.Camera{}.Framing(bounds, viewport).View(viewport)
	if err != nil {
		return nil, err
	}
	m.Renderer, err = renderer.New(m.Scene, renderer.Options{})
	if err != nil {
		return nil, err
	}
	return m, nil
}

// Middle returns the window coordinates of the middle of the view, or zeros if there is no view.
func (m *Model) Middle() (x, y float64) {
	if m == nil || m.View == (scene.View{}) {
		return 0, 0
	}
	v := m.View.Viewport()
	return (float64(v.X) + float64(v.Width)/2) / v.Scale, (float64(v.Y) + float64(v.Height)/2) / v.Scale
}

var errNotOpened = errors.New("the model is nil, or was not made by Open")

// Pick returns what is at a point of the window, and whether there is anything. The path of a miss prints as nothing.
func (m *Model) Pick(x, y float64) (hit renderer.Hit, ok bool, err error) {
	if m == nil || m.Renderer == nil {
		return hit, false, errNotOpened
	}
	return m.Renderer.Pick(m.View, renderer.At(x, y))
}

// Select returns all the hits of any query, such as a [renderer.Rect].
func (m *Model) Select(q renderer.Query) (*renderer.Result, error) {
	if m == nil || m.Renderer == nil {
		return nil, errNotOpened
	}
	return m.Renderer.Select(m.View, q)
}

// Close frees the device. Closing again, or closing a nil model, does nothing.
func (m *Model) Close() error {
	if m == nil {
		return nil
	}
	return m.Renderer.Close()
}
