package pickpass

import (
	"image"
	"image/color"
	"slices"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/itemset"
	"github.com/vkpick/vkpick/internal/pipeline/outline"
	"github.com/vkpick/vkpick/internal/pipeline/plan"
	"github.com/vkpick/vkpick/internal/pipeline/runner"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/vk"
)

// Limits of one call that draws outlines.
const (
	MaxHighlights = outline.MaxHighlights
	// MaxWidth is the greatest width of an outline, in pixels.
	MaxWidth = outline.MaxWidth
)

// A Highlight is a set of objects, subtrees or elements, with the way to show them. A later highlight covers an
// earlier one. Colours are sRGB.
type Highlight struct {
	// Set is read during the call, and not kept.
	Set *scene.Set
	// Outline goes round the pixels that the set covers, outside them, and is Width window units wide.
	// Edges and vertices are drawn in this colour too.
	Outline color.NRGBA
	Width   float64
	// Fill tints those pixels, as strongly as its alpha says.
	Fill color.NRGBA
	// Hidden, from 0 to 1, is the opacity of the outline and the fill where other things hide the set. Above 0, each
	// call draws the set one more time.
	Hidden float64
}

// A Canvas is the engine's colour image: one sample for each pixel, with colour attachment usage.
type Canvas struct {
	View uint64 // the VkImageView
	// Format is its VkFormat. Colours are written as linear values to sRGB and floating-point formats, and
	// sRGB-encoded to others.
	Format uint32
	// Layout is the VkImageLayout that it is in, and is left in.
	Layout        uint32
	Width, Height int
}

// DrawOutlines records a render pass that blends highlights over the viewport's part of a canvas. It
// waits for earlier commands, and later ones wait for it.
//
// It sees the scene as a pick does, so what is unpickable neither shows nor hides, unless it blocks.
func (f *Frame) DrawOutlines(onto Canvas, v scene.View, opts Options, highlights ...Highlight) error {
	out := plan.Output{Linear: slices.Contains(linearFormats, vk.Format(onto.Format)), Canvas: script.Canvas{
		View: vk.ImageView(onto.View), Size: image.Pt(onto.Width, onto.Height),
		CanvasKind: script.CanvasKind{Format: vk.Format(onto.Format), Layout: vk.ImageLayout(onto.Layout)},
	}}
	ask, err := askOutlines(f.frame().Runner(), v, opts, &out, highlights)
	if err != nil {
		return err
	}
	if err := onto.check(v.Viewport()); err != nil {
		return err
	}
	return f.record(ask, nil)
}

// ReadOutlines is [Frame.DrawOutlines] onto a transparent image of the viewport's size, for an engine on
// another API to lay over its own. It runs in a submission of its own, and waits for that.
func (p *Pass) ReadOutlines(v scene.View, opts Options, highlights ...Highlight) (*image.RGBA, error) {
	ask, err := askOutlines(p.runner(), v, opts, &plan.Output{ToHost: true}, highlights)
	if err != nil {
		return nil, err
	}
	var m *image.RGBA
	err = p.runner().Run(ask, func(j *runner.Job) { m = j.Picture.RGBA })
	return m, err
}

func askOutlines(
	r *runner.Runner, v scene.View, opts Options, out *plan.Output, highlights []Highlight,
) (runner.Ask, error) {
	if len(highlights) > MaxHighlights {
		return nil, invalidf("there are %d highlights, and may be %d", len(highlights), MaxHighlights)
	}
	for i, h := range highlights {
		width := h.Width * v.Viewport().Scale
		if !(h.Width >= 0 && width <= MaxWidth) {
			return nil, invalidf("highlight %d has a Width of %g, which must make from 0 to %d pixels", i, h.Width, MaxWidth)
		}
		if !(h.Hidden >= 0 && h.Hidden <= 1) {
			return nil, invalidf("highlight %d has a Hidden of %g, which must be from 0 to 1", i, h.Hidden)
		}
		out.Highlights = append(out.Highlights, outline.Highlight{
			Set: (*itemset.Set)(h.Set), Outline: h.Outline, Fill: h.Fill, Width: width, Hidden: h.Hidden,
		})
	}
	opts.Target = scene.TargetDrawn
	return askPicture(r, v, opts, plan.Outlines, out)
}

var (
	linearFormats = []vk.Format{
		vk.FormatR8G8B8Srgb, vk.FormatB8G8R8Srgb, vk.FormatR8G8B8A8Srgb, vk.FormatB8G8R8A8Srgb, vk.FormatA8B8G8R8SrgbPack32,
		vk.FormatR16G16B16Sfloat, vk.FormatR16G16B16A16Sfloat, vk.FormatR32G32B32Sfloat, vk.FormatR32G32B32A32Sfloat,
		vk.FormatB10G11R11UfloatPack32, vk.FormatE5B9G9R9UfloatPack32,
	}
	canvasLayouts = []vk.ImageLayout{
		vk.ImageLayoutGeneral, vk.ImageLayoutColorAttachmentOptimal, vk.ImageLayoutShaderReadOnlyOptimal,
		vk.ImageLayoutTransferSrcOptimal, vk.ImageLayoutTransferDstOptimal, vk.ImageLayoutPresentSrcKHR,
		vk.ImageLayoutAttachmentOptimal, vk.ImageLayoutReadOnlyOptimal, vk.ImageLayoutSharedPresentKHR,
		vk.ImageLayoutAttachmentFeedbackLoopOptimalEXT,
	}
)

func (c Canvas) check(port scene.Viewport) error {
	switch viewport := image.Rect(0, 0, port.Width, port.Height).Add(image.Pt(port.X, port.Y)); {
	case c.View == 0:
		return invalidf("the canvas's View is null")
	case c.Format == 0 || c.Format > uint32(vk.FormatE5B9G9R9UfloatPack32):
		return invalidf("the canvas's Format is %d, which is no colour format of Vulkan 1.1", c.Format)
	case !slices.Contains(canvasLayouts, vk.ImageLayout(c.Layout)):
		return invalidf("the canvas's Layout is %d, which is not one that holds a picture", c.Layout)
	case max(c.Width, c.Height) > scene.MaxViewportSize || !viewport.In(image.Rectangle{Max: image.Pt(c.Width, c.Height)}):
		return invalidf("the canvas is %dx%d, and must hold the viewport, %v", c.Width, c.Height, viewport)
	}
	return nil
}
