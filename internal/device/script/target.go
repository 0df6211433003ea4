package script

import (
	"image"
	"math/bits"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/vk"
)

// A Format is how many words a pixel of the ID attachment holds: see face.frag.
type Format uint8

// The formats.
const (
	Flat  Format = iota // the ID alone
	Keyed               // and the key that it won with
	Deep                // the ID, the key, the low word of a wide ID, and the biased depth
	formats
)

func (f Format) vulkan() vk.Format {
	return [formats]vk.Format{vk.FormatR32Uint, vk.FormatR32G32Uint, vk.FormatR32G32B32A32Uint}[f]
}

// newRenderPass makes a pass that clears or keeps both attachments, and leaves the IDs ready to be read.
func (d *Device) newRenderPass(f Format, keep bool) (vk.RenderPass, error) {
	attachments := []vk.AttachmentDescription{
		keptAttachment(f.vulkan(), vk.ImageLayoutShaderReadOnlyOptimal),
		keptAttachment(d.gpu.DepthFormat, vk.ImageLayoutDepthStencilAttachmentOptimal),
	}
	if !keep {
		for i := range attachments {
			attachments[i].LoadOp = vk.AttachmentLoadOpClear
			attachments[i].InitialLayout = vk.ImageLayoutUndefined
		}
	}
	subpass := vk.SubpassDescription{
		ColorAttachmentCount:    1,
		PColorAttachments:       &vk.AttachmentReference{Layout: vk.ImageLayoutColorAttachmentOptimal},
		PDepthStencilAttachment: &vk.AttachmentReference{Attachment: 1, Layout: vk.ImageLayoutDepthStencilAttachmentOptimal},
	}
	const (
		depthTests = vk.PipelineStageEarlyFragmentTestsBit | vk.PipelineStageLateFragmentTestsBit
		// Later commands may overwrite the lists that these stages read.
		listReaders = vk.PipelineStageDrawIndirectBit | vk.PipelineStageVertexShaderBit | vk.PipelineStageFragmentShaderBit
	)
	writes := gpu.Access{
		Stages: vk.PipelineStageColorAttachmentOutputBit | depthTests,
		Mask:   vk.AccessColorAttachmentWriteBit | vk.AccessDepthStencilAttachmentWriteBit,
	}
	reads := gpu.Access{Mask: vk.AccessColorAttachmentReadBit | vk.AccessDepthStencilAttachmentReadBit}
	before := writes.Or(gpu.Access{Stages: vk.PipelineStageComputeShaderBit})
	after := gpu.ComputeRead.Or(gpu.Access{Stages: vk.PipelineStageTransferBit})
	dependencies := [2]vk.SubpassDependency{
		entering(before, writes.Or(reads)),
		leaving(writes.Or(gpu.Access{Stages: listReaders}), after),
	}
	return d.createRenderPass(attachments, &subpass, &dependencies)
}

// A target is the attachments of the ID pass.
type target struct {
	capacity    image.Point // the size of the images
	ids, depth  *gpu.Image
	idle        underuse
	size        image.Point // of the framebuffer, which covers a corner of the images
	framebuffer vk.Framebuffer
}

// fit provides a framebuffer of at least the given size. It also replaces a framebuffer that is far too large,
// as a software driver pays for every pixel. The images are kept when only the framebuffer changes.
func (t *target) fit(d *Device, size image.Point, f Format) error {
	const spare, pixelBytes = 64 * 64, 8
	if !covers(t.capacity, size) || !t.idle.keeps(pixelBytes*t.capacity.X*t.capacity.Y, pixelBytes*size.X*size.Y) {
		if err := t.resize(d, size, f); err != nil {
			t.destroy(d)
			return err
		}
	}
	if covers(t.size, size) && t.size.X*t.size.Y <= 4*size.X*size.Y+spare {
		return nil
	}
	if both := join(size, t.size); both.X*both.Y <= spare {
		size = both
	}
	size = image.Pt(min(AlignUp(size.X, 8), t.capacity.X), min(AlignUp(size.Y, 8), t.capacity.Y))
	d.gpu.VK.DestroyFramebuffer(t.framebuffer)
	var err error
	t.framebuffer, err = d.newFramebuffer(d.renderPasses[f][0], size, t.ids.View, t.depth.View)
	if err != nil {
		size = image.Point{}
	}
	t.size = size
	return err
}

func covers(a, b image.Point) bool { return a.X >= b.X && a.Y >= b.Y }

func join(a, b image.Point) image.Point { return image.Pt(max(a.X, b.X), max(a.Y, b.Y)) }

// resize makes new images. When growing, it rounds up, and shrinks neither side.
func (t *target) resize(d *Device, size image.Point, f Format) (err error) {
	if !covers(t.capacity, size) {
		size = join(size, t.capacity)
	}
	up := func(n int) int {
		step := 1 << max(bits.Len(uint(n))-4, 3)
		return min(AlignUp(n, step), d.gpu.Limits.FramebufferSize)
	}
	t.destroy(d)
	t.capacity = image.Pt(up(size.X), up(size.Y))
	width, height := t.capacity.X, t.capacity.Y
	t.depth, err = d.gpu.NewImage(width, height, d.gpu.DepthFormat, vk.ImageUsageDepthStencilAttachmentBit)
	if err != nil {
		return err
	}
	t.ids, err = d.gpu.NewImage(width, height, f.vulkan(), vk.ImageUsageColorAttachmentBit|vk.ImageUsageSampledBit)
	return err
}

func (t *target) destroy(d *Device) {
	d.gpu.VK.DestroyFramebuffer(t.framebuffer)
	t.ids.Destroy()
	t.depth.Destroy()
	*t = target{}
}
