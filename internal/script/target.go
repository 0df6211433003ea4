package script

import (
	"image"

	"github.com/vkpick/vkpick/internal/gpu"
	"github.com/vkpick/vkpick/vk"
)

// A Format is how many words a pixel of the ID attachment holds: see face.frag.
type Format uint8

// The formats.
const (
	Flat  Format = iota // the ID alone
	Keyed               // and the key that it won with
	Deep                // and the low word of a wide ID, and the veil
	formats
)

func (f Format) vulkan() vk.Format {
	return [formats]vk.Format{vk.FormatR32Uint, vk.FormatR32G32Uint, vk.FormatR32G32B32A32Uint}[f]
}

// newRenderPass makes a pass that clears or keeps both attachments, and leaves the IDs ready to be read.
func (d *Device) newRenderPass(f Format, keep bool) (vk.RenderPass, error) {
	attachments := []vk.AttachmentDescription{{
		Format: f.vulkan(), Samples: vk.SampleCount1Bit, LoadOp: vk.AttachmentLoadOpClear, StoreOp: vk.AttachmentStoreOpStore,
		StencilLoadOp: vk.AttachmentLoadOpDontCare, StencilStoreOp: vk.AttachmentStoreOpDontCare,
		FinalLayout: vk.ImageLayoutShaderReadOnlyOptimal,
	}, {
		Format: d.gpu.DepthFormat, Samples: vk.SampleCount1Bit, LoadOp: vk.AttachmentLoadOpClear, StoreOp: vk.AttachmentStoreOpStore,
		StencilLoadOp: vk.AttachmentLoadOpDontCare, StencilStoreOp: vk.AttachmentStoreOpDontCare,
		FinalLayout: vk.ImageLayoutDepthStencilAttachmentOptimal,
	}}
	for i := range attachments {
		if a := &attachments[i]; keep {
			a.LoadOp, a.InitialLayout = vk.AttachmentLoadOpLoad, a.FinalLayout
		}
	}
	const (
		readers = vk.PipelineStageComputeShaderBit
		writers = vk.PipelineStageColorAttachmentOutputBit | vk.PipelineStageEarlyFragmentTestsBit | vk.PipelineStageLateFragmentTestsBit
		writes  = vk.AccessColorAttachmentWriteBit | vk.AccessDepthStencilAttachmentWriteBit
	)
	dependencies := []vk.SubpassDependency{{
		SrcSubpass: vk.SubpassExternal, SrcStageMask: readers | writers, SrcAccessMask: writes,
		DstStageMask: writers, DstAccessMask: writes | vk.AccessColorAttachmentReadBit | vk.AccessDepthStencilAttachmentReadBit,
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

// A target is the attachments of the ID pass.
type target struct {
	size        image.Point
	ids, depth  *gpu.Image
	framebuffer vk.Framebuffer
}

// fit makes sure of attachments of at least a size. Those far too large are replaced too: they hold
// memory, and a software driver pays for all their pixels.
func (t *target) fit(d *Device, size image.Point, f Format) error {
	const step, spare = 8, 64 * 64
	if t.size.X >= size.X && t.size.Y >= size.Y && t.size.X*t.size.Y <= 4*size.X*size.Y+spare {
		return nil
	}
	if both := image.Pt(max(size.X, t.size.X), max(size.Y, t.size.Y)); both.X*both.Y <= spare {
		size = both
	}
	t.destroy(d)
	up := func(n int) int { return min(AlignUp(n, step), d.gpu.Limits.FramebufferSize) }
	t.size = image.Pt(up(size.X), up(size.Y))
	err := t.create(d, f)
	if err != nil {
		t.destroy(d)
	}
	return err
}

func (t *target) create(d *Device, f Format) (err error) {
	if t.depth, err = d.gpu.NewImage(t.size.X, t.size.Y, d.gpu.DepthFormat, vk.ImageUsageDepthStencilAttachmentBit); err != nil {
		return err
	}
	if t.ids, err = d.gpu.NewImage(t.size.X, t.size.Y, f.vulkan(), vk.ImageUsageColorAttachmentBit|vk.ImageUsageSampledBit); err != nil {
		return err
	}
	views := []vk.ImageView{t.ids.View, t.depth.View}
	framebuffer, err := d.gpu.VK.CreateFramebuffer(&vk.FramebufferCreateInfo{
		SType: vk.StructureTypeFramebufferCreateInfo, RenderPass: d.renderPasses[f][0],
		AttachmentCount: 2, PAttachments: &views[0], Width: uint32(t.size.X), Height: uint32(t.size.Y), Layers: 1,
	})
	t.framebuffer, err = gpu.Made(d.gpu, framebuffer, err)
	return err
}

func (t *target) destroy(d *Device) {
	d.gpu.VK.DestroyFramebuffer(t.framebuffer)
	t.ids.Destroy()
	t.depth.Destroy()
	*t = target{}
}
