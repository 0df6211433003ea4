package renderer

import (
	"image"

	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/scene"
)

// DrawIDs is [pickpass.Frame.DrawIDs], on the geometry that the renderer has on the device.
func (f *Frame) DrawIDs(v scene.View, opts pickpass.Options) (*pickpass.IDs, error) {
	return (*pickpass.Frame)(f.frame).DrawIDs(v, opts)
}

// DrawOutlines is [pickpass.Frame.DrawOutlines], on the geometry that the renderer has on the device.
func (f *Frame) DrawOutlines(
	onto pickpass.Canvas, v scene.View, opts pickpass.Options, highlights ...pickpass.Highlight,
) error {
	return (*pickpass.Frame)(f.frame).DrawOutlines(onto, v, opts, highlights...)
}

// ReadIDs is [pickpass.Pass.ReadIDs] on the renderer's device, whether that is its own or lent.
func (r *Renderer) ReadIDs(v scene.View, opts pickpass.Options) (*pickpass.IDImage, error) {
	return (*pickpass.Pass)(r.runner).ReadIDs(v, opts)
}

// ReadOutlines is [pickpass.Pass.ReadOutlines] on the renderer's device, whether that is its own or lent.
func (r *Renderer) ReadOutlines(
	v scene.View, opts pickpass.Options, highlights ...pickpass.Highlight,
) (*image.RGBA, error) {
	return (*pickpass.Pass)(r.runner).ReadOutlines(v, opts, highlights...)
}
