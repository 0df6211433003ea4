package script

import (
	"image"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/vk"
)

// A passKind is the flags that choose among the render passes of a format.
type passKind uint8

const (
	keeps passKind = 1 << iota // Pass.Keep
	loadsPlane
	storesPlane
	passKinds
)

func (p *Pass) kind() passKind {
	return passKind(Bit(p.Keep))*keeps | passKind(Bit(p.Loads))*loadsPlane | passKind(Bit(p.Stores))*storesPlane
}

func (d *Device) attachments(f Format, kind passKind) []vk.AttachmentDescription {
	ids := keptAttachment(f.vulkan(), vk.ImageLayoutShaderReadOnlyOptimal)
	depth := keptAttachment(d.gpu.DepthFormat, vk.ImageLayoutDepthStencilAttachmentOptimal)
	if kind&keeps == 0 {
		ids.LoadOp, ids.InitialLayout = vk.AttachmentLoadOpClear, vk.ImageLayoutUndefined
		depth.LoadOp, depth.InitialLayout = vk.AttachmentLoadOpClear, vk.ImageLayoutUndefined
	}
	if kind&loadsPlane != 0 {
		ids.LoadOp, ids.InitialLayout = vk.AttachmentLoadOpLoad, vk.ImageLayoutTransferDstOptimal
	}
	if kind&storesPlane != 0 {
		ids.FinalLayout = vk.ImageLayoutTransferSrcOptimal
	}
	return []vk.AttachmentDescription{ids, depth}
}

// newRenderPass makes an ID render pass. All kinds have the same dependencies, so that they share pipelines.
func (d *Device) newRenderPass(f Format, kind passKind) (vk.RenderPass, error) {
	subpass := vk.SubpassDescription{
		ColorAttachmentCount:    1,
		PColorAttachments:       &vk.AttachmentReference{Layout: vk.ImageLayoutColorAttachmentOptimal},
		PDepthStencilAttachment: &vk.AttachmentReference{Attachment: 1, Layout: vk.ImageLayoutDepthStencilAttachmentOptimal},
	}
	const depthTests = vk.PipelineStageEarlyFragmentTestsBit | vk.PipelineStageLateFragmentTestsBit
	writes := gpu.Access{
		Stages: vk.PipelineStageColorAttachmentOutputBit | depthTests,
		Mask:   vk.AccessColorAttachmentWriteBit | vk.AccessDepthStencilAttachmentWriteBit,
	}
	reads := gpu.Access{Mask: vk.AccessColorAttachmentReadBit | vk.AccessDepthStencilAttachmentReadBit}
	before := writes.Or(gpu.TransferWrite).Or(gpu.Access{Stages: vk.PipelineStageComputeShaderBit})
	dependencies := [2]vk.SubpassDependency{
		entering(before, writes.Or(reads)),
		// Later commands read the IDs, and may overwrite what the draws have read.
		leaving(writes.Or(gpu.Access{Stages: drawUse.Stages}), gpu.ComputeRead.Or(gpu.TransferRead)),
	}
	return d.createRenderPass(d.attachments(f, kind), &subpass, &dependencies)
}

// startIDPass begins an ID render pass. Its barrier has readied the attachment for any plane.
func (s *Slot) startIDPass(p *Pass) {
	r, target := &s.recorder, &s.targets[p.Format]
	if p.Loads {
		plane := s.place(p.Plane)
		area := r.areaOf(p, plane)
		r.VK.CmdCopyBufferToImage(r.Cmd, plane.handle, target.ids.Handle, vk.ImageLayoutTransferDstOptimal, area)
	}
	// Clearing all of an attachment is quicker than clearing most of it.
	all := image.Rectangle{Max: target.size}
	pass := s.device.renderPasses[p.Format][p.kind()]
	s.beginPass(pass, target.framebuffer, all, p.Frame.Sub(p.Tile.Min), p.Area.Sub(p.Tile.Min))
}

// endPass ends any render pass, and copies the IDs back to its plane if it stores them.
func (s *Slot) endPass(p *Pass) {
	r := &s.recorder
	r.VK.CmdEndRenderPass(r.Cmd)
	if !p.Stores {
		return
	}
	const copied, read = vk.ImageLayoutTransferSrcOptimal, vk.ImageLayoutShaderReadOnlyOptimal
	plane, ids := s.place(p.Plane), s.targets[p.Format].ids
	r.VK.CmdCopyImageToBuffer(r.Cmd, ids.Handle, copied, plane.handle, r.areaOf(p, plane))
	if ids == s.descriptors.sampled { // later dispatches bind it, even if they never read it
		r.Transition(ids, gpu.TransferRead, copied, gpu.ComputeRead, read)
	}
}

// areaOf returns the region for a copy between a pass's plane and its attachment.
func (r *recorder) areaOf(p *Pass, plane place) []vk.BufferImageCopy {
	first := p.Area.Min.Sub(p.Tile.Min)
	r.planeArea[0] = vk.BufferImageCopy{
		BufferOffset:     plane.offset + uint64(p.Format.pixelBytes()*(first.Y*p.RowLength+first.X)),
		BufferRowLength:  uint32(p.RowLength),
		ImageSubresource: vk.ImageSubresourceLayers{AspectMask: vk.ImageAspectColorBit, LayerCount: 1},
		ImageOffset:      vk.Offset3D{X: int32(first.X), Y: int32(first.Y)},
		ImageExtent:      vk.Extent3D{Width: uint32(p.Area.Dx()), Height: uint32(p.Area.Dy()), Depth: 1},
	}
	return r.planeArea[:]
}
