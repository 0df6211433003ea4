package passes

import (
	"image"

	"github.com/vkpick/vkpick/internal/gpu"
	"github.com/vkpick/vkpick/vk"
)

// A format is what a pixel of the ID attachment holds: see owner.glsl.
type format uint8

const (
	flat format = iota // the ID alone
	deep               // also what ranking and the veil need
	formats
)

func (f format) vulkan() vk.Format {
	return [formats]vk.Format{vk.FormatR32Uint, vk.FormatR32G32B32A32Uint}[f]
}

// newRenderPass makes a pass that clears both attachments and leaves the IDs ready to be read.
func (d *Device) newRenderPass(f format) (vk.RenderPass, error) {
	attachments := []vk.AttachmentDescription{{
		Format: f.vulkan(), Samples: vk.SampleCount1Bit, LoadOp: vk.AttachmentLoadOpClear, StoreOp: vk.AttachmentStoreOpStore,
		StencilLoadOp: vk.AttachmentLoadOpDontCare, StencilStoreOp: vk.AttachmentStoreOpDontCare,
		FinalLayout: vk.ImageLayoutShaderReadOnlyOptimal,
	}, {
		Format: d.gpu.DepthFormat, Samples: vk.SampleCount1Bit, LoadOp: vk.AttachmentLoadOpClear, StoreOp: vk.AttachmentStoreOpDontCare,
		StencilLoadOp: vk.AttachmentLoadOpDontCare, StencilStoreOp: vk.AttachmentStoreOpDontCare,
		FinalLayout: vk.ImageLayoutDepthStencilAttachmentOptimal,
	}}
	const (
		readers = vk.PipelineStageFragmentShaderBit | vk.PipelineStageComputeShaderBit
		writers = vk.PipelineStageColorAttachmentOutputBit | vk.PipelineStageEarlyFragmentTestsBit | vk.PipelineStageLateFragmentTestsBit
		writes  = vk.AccessColorAttachmentWriteBit | vk.AccessDepthStencilAttachmentWriteBit
	)
	dependencies := []vk.SubpassDependency{{
		SrcSubpass: vk.SubpassExternal, SrcStageMask: readers | writers, SrcAccessMask: writes,
		DstStageMask: writers, DstAccessMask: writes | vk.AccessDepthStencilAttachmentReadBit,
	}, {
		SrcStageMask: writers, SrcAccessMask: writes,
		DstSubpass: vk.SubpassExternal, DstStageMask: readers, DstAccessMask: vk.AccessShaderReadBit,
	}}
	pass, err := d.gpu.VK.CreateRenderPass(&vk.RenderPassCreateInfo{
		SType: vk.StructureTypeRenderPassCreateInfo, AttachmentCount: 2, PAttachments: &attachments[0],
		SubpassCount: 1, PSubpasses: &vk.SubpassDescription{
			ColorAttachmentCount:    1,
			PColorAttachments:       &vk.AttachmentReference{Layout: vk.ImageLayoutColorAttachmentOptimal},
			PDepthStencilAttachment: &vk.AttachmentReference{Attachment: 1, Layout: vk.ImageLayoutDepthStencilAttachmentOptimal},
		},
		DependencyCount: 2, PDependencies: &dependencies[0],
	})
	return gpu.Made(d.gpu, pass, err)
}

// The images of a target.
const (
	surfaces = iota
	marks
)

// A target is the attachments of the ID pass. The image of marks is made on first need.
type target struct {
	size         image.Point
	format       format
	depth        *gpu.Image
	ids          [2]*gpu.Image
	framebuffers [2]vk.Framebuffer
}

// fit makes sure of an image. Attachments far too large are replaced too: they hold memory, and
// a software driver pays for all their pixels.
func (t *target) fit(d *Device, size image.Point, f format, which int) (fresh bool, err error) {
	const step, spare = 8, 64 * 64
	if t.format != f || t.size.X < size.X || t.size.Y < size.Y || t.size.X*t.size.Y > 4*size.X*size.Y+spare {
		if size.X*size.Y <= spare && t.size.X*t.size.Y <= spare && max(size.X, t.size.X)*max(size.Y, t.size.Y) <= spare {
			size = image.Pt(max(size.X, t.size.X), max(size.Y, t.size.Y))
		}
		t.destroy(d)
		up := func(n int) int { return min((n+step-1)/step*step, d.gpu.Limits.FramebufferSize) }
		t.size, t.format = image.Pt(up(size.X), up(size.Y)), f
	}
	if t.framebuffers[which] != 0 {
		return false, nil
	}
	if err := t.add(d, which); err != nil {
		t.destroy(d)
		return true, err
	}
	return true, nil
}

func (t *target) add(d *Device, which int) (err error) {
	if t.depth == nil {
		if t.depth, err = d.gpu.NewImage(t.size.X, t.size.Y, d.gpu.DepthFormat, vk.ImageUsageDepthStencilAttachmentBit); err != nil {
			return err
		}
	}
	t.ids[which], err = d.gpu.NewImage(t.size.X, t.size.Y, t.format.vulkan(), vk.ImageUsageColorAttachmentBit|vk.ImageUsageSampledBit)
	if err != nil {
		return err
	}
	views := []vk.ImageView{t.ids[which].View, t.depth.View}
	framebuffer, err := d.gpu.VK.CreateFramebuffer(&vk.FramebufferCreateInfo{
		SType: vk.StructureTypeFramebufferCreateInfo, RenderPass: d.renderPasses[t.format],
		AttachmentCount: 2, PAttachments: &views[0], Width: uint32(t.size.X), Height: uint32(t.size.Y), Layers: 1,
	})
	t.framebuffers[which], err = gpu.Made(d.gpu, framebuffer, err)
	return err
}

func (t *target) destroy(d *Device) {
	for i, ids := range t.ids {
		d.gpu.VK.DestroyFramebuffer(t.framebuffers[i])
		ids.Destroy()
	}
	t.depth.Destroy()
	*t = target{}
}
