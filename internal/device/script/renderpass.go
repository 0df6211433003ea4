package script

import (
	"image"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/vk"
)

// keptAttachment describes an attachment whose contents are loaded and stored, in one layout before and after.
func keptAttachment(format vk.Format, layout vk.ImageLayout) vk.AttachmentDescription {
	return vk.AttachmentDescription{
		Format: format, Samples: vk.SampleCount1Bit,
		LoadOp: vk.AttachmentLoadOpLoad, StoreOp: vk.AttachmentStoreOpStore,
		StencilLoadOp: vk.AttachmentLoadOpDontCare, StencilStoreOp: vk.AttachmentStoreOpDontCare,
		InitialLayout: layout, FinalLayout: layout,
	}
}

// entering makes a pass wait for earlier commands.
func entering(before, within gpu.Access) vk.SubpassDependency {
	return vk.SubpassDependency{
		SrcSubpass: vk.SubpassExternal, SrcStageMask: before.Stages, SrcAccessMask: before.Mask,
		DstStageMask: within.Stages, DstAccessMask: within.Mask,
	}
}

// leaving makes later commands wait for a pass.
func leaving(within, after gpu.Access) vk.SubpassDependency {
	return vk.SubpassDependency{
		SrcStageMask: within.Stages, SrcAccessMask: within.Mask,
		DstSubpass: vk.SubpassExternal, DstStageMask: after.Stages, DstAccessMask: after.Mask,
	}
}

func (d *Device) createRenderPass(
	attachments []vk.AttachmentDescription, subpass *vk.SubpassDescription, dependencies *[2]vk.SubpassDependency,
) (vk.RenderPass, error) {
	pass, err := d.gpu.VK.CreateRenderPass(&vk.RenderPassCreateInfo{
		SType:           vk.StructureTypeRenderPassCreateInfo,
		AttachmentCount: uint32(len(attachments)), PAttachments: &attachments[0],
		SubpassCount: 1, PSubpasses: subpass,
		DependencyCount: uint32(len(dependencies)), PDependencies: &dependencies[0],
	})
	return gpu.Made(d.gpu, pass, err)
}

func (d *Device) newFramebuffer(pass vk.RenderPass, size image.Point, views ...vk.ImageView) (vk.Framebuffer, error) {
	framebuffer, err := d.gpu.VK.CreateFramebuffer(&vk.FramebufferCreateInfo{
		SType: vk.StructureTypeFramebufferCreateInfo, RenderPass: pass,
		AttachmentCount: uint32(len(views)), PAttachments: &views[0],
		Width: uint32(size.X), Height: uint32(size.Y), Layers: 1,
	})
	return gpu.Made(d.gpu, framebuffer, err)
}
