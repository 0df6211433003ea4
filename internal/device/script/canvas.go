package script

import (
	"fmt"
	"image"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/vk"
)

// A Canvas is a colour image that the engine owns, and that draws can blend over.
type Canvas struct {
	View vk.ImageView
	CanvasKind
	Size image.Point
}

// A CanvasKind is what a render pass must know of a canvas. The image is in Layout both before and after the pass.
type CanvasKind struct {
	Format vk.Format
	Layout vk.ImageLayout
}

func (k CanvasKind) layoutInPass() vk.ImageLayout {
	if k.Layout == vk.ImageLayoutSharedPresentKHR {
		return k.Layout // which an image can never leave
	}
	return vk.ImageLayoutColorAttachmentOptimal
}

// Blend draws a list of triangles over a canvas, in a render pass of its own. Their colours are
// premultiplied. The viewport is the whole canvas. A script has one canvas.
func (s *Script) Blend(onto *Canvas, area image.Rectangle, call *Call, vertices int) {
	const blendCost = 16 // of a pixel
	s.canvas = *onto
	s.add(beginBlend, nil, blendCost*area.Dx()*area.Dy()).pass.Tile = area
	s.add(blend, call, 0).size[0] = vertices
	s.add(endPass, nil, 0)
}

// canvasPass returns a render pass that waits for all earlier work, and that all later work waits for.
func (d *Device) canvasPass(k CanvasKind) (vk.RenderPass, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if pass, ok := d.canvasPasses[k]; ok {
		return pass, nil
	}
	if !d.gpu.Supports(k.Format, vk.FormatFeatureColorAttachmentBlendBit) {
		return 0, fmt.Errorf("the device cannot blend into an image of VkFormat %d", k.Format)
	}
	pass, err := d.newCanvasPass(k)
	if err == nil {
		d.canvasPasses[k] = pass
	}
	return pass, err
}

func (d *Device) newCanvasPass(k CanvasKind) (vk.RenderPass, error) {
	blending := gpu.Access{
		Stages: vk.PipelineStageColorAttachmentOutputBit,
		Mask:   vk.AccessColorAttachmentReadBit | vk.AccessColorAttachmentWriteBit,
	}
	blended := gpu.Access{Stages: blending.Stages, Mask: vk.AccessColorAttachmentWriteBit}
	canvas := keptAttachment(k.Format, k.Layout)
	subpass := vk.SubpassDescription{
		ColorAttachmentCount: 1, PColorAttachments: &vk.AttachmentReference{Layout: k.layoutInPass()},
	}
	dependencies := [2]vk.SubpassDependency{entering(anyWrite, blending), leaving(blended, anyAccess)}
	return d.createRenderPass([]vk.AttachmentDescription{canvas}, &subpass, &dependencies)
}

// A canvasTarget is the render pass and framebuffer for the canvas of a slot's last recording.
type canvasTarget struct {
	pass        vk.RenderPass
	framebuffer vk.Framebuffer
}

// fit makes a framebuffer for the canvas. It never reuses one, as the engine may have destroyed its image view and been
// given the same handle again.
func (t *canvasTarget) fit(d *Device, c *Canvas) (err error) {
	t.destroy(d)
	if c.View == 0 {
		return nil
	}
	t.pass, err = d.canvasPass(c.CanvasKind)
	if err != nil {
		return err
	}
	t.framebuffer, err = d.newFramebuffer(t.pass, c.Size, c.View)
	return err
}

func (t *canvasTarget) destroy(d *Device) {
	if t.framebuffer != 0 {
		d.gpu.VK.DestroyFramebuffer(t.framebuffer)
	}
	*t = canvasTarget{}
}
