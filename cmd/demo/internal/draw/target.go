package draw

import (
	"image"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/vk"
)

const colourFormat = vk.FormatB8G8R8A8Unorm

// The attachments of a layer. The canvas has only the first.
const (
	colourAttachment = iota
	idAttachment
	depthAttachment
)

// A pass is a render pass, with what its images must be.
type pass struct {
	handle  vk.RenderPass
	formats []vk.Format
	readBy  vk.ImageUsageFlags
}

// newPass makes a pass that leaves its images to be sampled if it has several, or else copied.
func newPass(k *resources, load vk.AttachmentLoadOp, formats ...vk.Format) pass {
	p := pass{formats: formats, readBy: vk.ImageUsageTransferSrcBit}
	rest := vk.ImageLayoutTransferSrcOptimal
	colours := []vk.AttachmentReference{
		{Attachment: colourAttachment, Layout: vk.ImageLayoutColorAttachmentOptimal},
		{Attachment: idAttachment, Layout: vk.ImageLayoutColorAttachmentOptimal},
	}
	subpass := vk.SubpassDescription{ColorAttachmentCount: 1, PColorAttachments: &colours[0]}
	if len(formats) > 1 {
		p.readBy = vk.ImageUsageSampledBit
		rest = vk.ImageLayoutShaderReadOnlyOptimal
		subpass.ColorAttachmentCount = 2
		subpass.PDepthStencilAttachment = &vk.AttachmentReference{
			Attachment: depthAttachment,
			Layout:     vk.ImageLayoutDepthStencilAttachmentOptimal,
		}
	}
	attachments := make([]vk.AttachmentDescription, len(formats))
	for i, format := range formats {
		attachments[i] = vk.AttachmentDescription{
			Format: format, Samples: vk.SampleCount1Bit, LoadOp: load, FinalLayout: rest,
			StencilLoadOp: vk.AttachmentLoadOpDontCare, StencilStoreOp: vk.AttachmentStoreOpDontCare,
		}
		if load == vk.AttachmentLoadOpLoad {
			attachments[i].InitialLayout = rest
		}
	}
	dependencies := []vk.SubpassDependency{dependency(vk.SubpassExternal, 0), dependency(0, vk.SubpassExternal)}
	p.handle = own(k, k.VK.DestroyRenderPass)(k.VK.CreateRenderPass(&vk.RenderPassCreateInfo{
		SType: vk.StructureTypeRenderPassCreateInfo, AttachmentCount: uint32(len(attachments)), PAttachments: &attachments[0],
		SubpassCount: 1, PSubpasses: &subpass, DependencyCount: uint32(len(dependencies)), PDependencies: &dependencies[0],
	}))
	return p
}

// dependency orders a pass against the other passes, and against copies of the canvas.
func dependency(from, to uint32) vk.SubpassDependency {
	const (
		stages = vk.PipelineStageEarlyFragmentTestsBit | vk.PipelineStageFragmentShaderBit |
			vk.PipelineStageLateFragmentTestsBit | vk.PipelineStageColorAttachmentOutputBit
		writes = vk.AccessColorAttachmentWriteBit | vk.AccessDepthStencilAttachmentWriteBit
		reads  = vk.AccessColorAttachmentReadBit | vk.AccessDepthStencilAttachmentReadBit | vk.AccessShaderReadBit
	)
	d := vk.SubpassDependency{
		SrcSubpass: from, SrcStageMask: stages, SrcAccessMask: writes,
		DstSubpass: to, DstStageMask: stages, DstAccessMask: reads | writes,
	}
	if from == vk.SubpassExternal {
		d.SrcStageMask |= vk.PipelineStageTransferBit
	} else {
		d.DstStageMask |= vk.PipelineStageTransferBit
		d.DstAccessMask |= vk.AccessTransferReadBit
	}
	return d
}

// A target is the images of a pass.
type target struct {
	size        image.Point
	images      []*gpu.Image
	framebuffer vk.Framebuffer
}

func newTarget(k *resources, p pass, size image.Point) target {
	t := target{size: size}
	var views []vk.ImageView
	for i, format := range p.formats {
		usage := vk.ImageUsageColorAttachmentBit
		if i == depthAttachment {
			usage = vk.ImageUsageDepthStencilAttachmentBit
		}
		made := own(k, (*gpu.Image).Destroy)(k.NewImage(size.X, size.Y, format, usage|p.readBy))
		if made == nil {
			return t
		}
		t.images = append(t.images, made)
		views = append(views, made.View)
	}
	t.framebuffer = own(k, k.VK.DestroyFramebuffer)(k.VK.CreateFramebuffer(&vk.FramebufferCreateInfo{
		SType: vk.StructureTypeFramebufferCreateInfo, RenderPass: p.handle,
		AttachmentCount: uint32(len(views)), PAttachments: &views[0],
		Width: uint32(size.X), Height: uint32(size.Y), Layers: 1,
	}))
	return t
}

// begin starts a pass. All that it clears becomes zero: no colour, no ID, and infinitely far.
func (t *target) begin(r *gpu.Recorder, p pass) {
	area := image.Rectangle{Max: t.size}
	zeros := make([]vk.ClearValue, len(t.images))
	r.VK.CmdBeginRenderPass(r.Cmd, &vk.RenderPassBeginInfo{
		SType:      vk.StructureTypeRenderPassBeginInfo,
		RenderPass: p.handle, Framebuffer: t.framebuffer, RenderArea: rect2D(area),
		ClearValueCount: uint32(len(zeros)), PClearValues: &zeros[0],
	}, vk.SubpassContentsInline)
	r.VK.CmdSetViewport(r.Cmd, 0, []vk.Viewport{{Width: float32(t.size.X), Height: float32(t.size.Y), MaxDepth: 1}})
	scissor(r, area)
}

func scissor(r *gpu.Recorder, to image.Rectangle) {
	r.VK.CmdSetScissor(r.Cmd, 0, []vk.Rect2D{rect2D(to)})
}

func rect2D(r image.Rectangle) vk.Rect2D {
	return vk.Rect2D{
		Offset: vk.Offset2D{X: int32(r.Min.X), Y: int32(r.Min.Y)},
		Extent: vk.Extent2D{Width: uint32(r.Dx()), Height: uint32(r.Dy())},
	}
}
