package renderer

import (
	"context"
	"fmt"
	"image/color"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/model/pick"
	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/vk"
)

// checkCanvasFormat checks one of PrepareOptions.Outlines.
func (r *Renderer) checkCanvasFormat(format uint32) error {
	f := vk.Format(format)
	inVulkan11 := format <= uint32(vk.FormatE5B9G9R9UfloatPack32)
	if f == vk.FormatUndefined || inVulkan11 && r.gpu.Supports(f, vk.FormatFeatureColorAttachmentBlendBit) {
		return nil
	}
	return fmt.Errorf("%w: the device cannot blend into an image of VkFormat %d", ErrInvalidQuery, format)
}

// warmUpOutlines compiles the pipelines that show what queries like q find, on a canvas of some format, or on the host
// if that is 0.
func (r *Renderer) warmUpOutlines(ctx context.Context, format uint32, q Query, has contents) error {
	seenAs := warmUpFilter(q.Filter)
	return r.onWarmUpScenes(has, func(tiny *Renderer, v variant) error {
		if err := ctx.Err(); err != nil {
			return err
		}
		highlights := warmUpHighlights(tiny.scene, &q)
		if format != 0 {
			return tiny.drawOnOwnCanvas(format, v.view(), seenAs, highlights)
		}
		_, err := tiny.ReadOutlines(v.view(), seenAs, highlights...)
		return err
	})
}

// warmUpHighlights returns a highlight of a scene's objects, and one for each other kind of thing that q can find.
func warmUpHighlights(s *scene.Scene, q *Query) (highlights []pickpass.Highlight) {
	kinds := []scene.Kind{scene.KindObject}
	if pick.GoalOf(q).HasWireframe() {
		kinds = append(kinds, scene.KindEdge, scene.KindVertex)
	}
	if q.ByFeatureID {
		kinds = append(kinds, scene.KindFeatureID)
	}
	for _, kind := range kinds {
		var items []scene.Item
		for _, node := range s.Root().Children() {
			items = append(items, scene.Item{Path: node.Paths()[0], Kind: kind})
		}
		highlights = append(highlights, pickpass.Highlight{
			Set: scene.SetOf(items...), Outline: color.NRGBA{A: 255}, Width: 1, Hidden: 1,
		})
	}
	return highlights
}

// drawOnOwnCanvas draws outlines in a warm-up view as an engine would, and waits for them.
func (r *Renderer) drawOnOwnCanvas(format uint32, v scene.View, seenAs Filter, highlights []pickpass.Highlight) error {
	const layout = vk.ImageLayoutColorAttachmentOptimal
	port := v.Viewport()
	image, err := r.gpu.NewImage(port.Width, port.Height, vk.Format(format), vk.ImageUsageColorAttachmentBit)
	if err != nil {
		return err
	}
	defer image.Destroy()
	commands, err := r.gpu.NewCommands()
	if err != nil {
		return err
	}
	defer commands.Destroy()
	recorder, err := commands.Begin()
	if err != nil {
		return err
	}
	recorder.Transition(image, gpu.NoAccess, vk.ImageLayoutUndefined, gpu.ColorWrite, layout)
	canvas := pickpass.Canvas{
		View: uint64(image.View), Format: format, Layout: uint32(layout), Width: port.Width, Height: port.Height,
	}
	// The frame is left to end when the renderer closes.
	if err := r.Frame(uintptr(recorder.Cmd)).DrawOutlines(canvas, v, seenAs, highlights...); err != nil {
		return err
	}
	if err := commands.Submit(); err != nil {
		return err
	}
	_, err = commands.Wait(gpu.Forever)
	return err
}
