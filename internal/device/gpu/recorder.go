package gpu

import "github.com/vkpick/vkpick/vk"

// Access is one side of a barrier: some stages, and what they do to memory.
type Access struct {
	Stages vk.PipelineStageFlags
	Mask   vk.AccessFlags
}

// Or returns the union of a and b.
func (a Access) Or(b Access) Access { return Access{a.Stages | b.Stages, a.Mask | b.Mask} }

// The usual sides of a barrier.
var (
	NoAccess      = Access{Stages: vk.PipelineStageTopOfPipeBit} // as a source: nothing to wait for
	TransferRead  = Access{vk.PipelineStageTransferBit, vk.AccessTransferReadBit}
	TransferWrite = Access{vk.PipelineStageTransferBit, vk.AccessTransferWriteBit}
	VertexRead    = Access{vk.PipelineStageVertexShaderBit, vk.AccessShaderReadBit}
	FragmentRead  = Access{vk.PipelineStageFragmentShaderBit, vk.AccessShaderReadBit}
	ColorWrite    = Access{vk.PipelineStageColorAttachmentOutputBit, vk.AccessColorAttachmentWriteBit}
	ComputeRead   = Access{vk.PipelineStageComputeShaderBit, vk.AccessShaderReadBit}
	ComputeWrite  = Access{vk.PipelineStageComputeShaderBit, vk.AccessShaderWriteBit}
	HostRead      = Access{vk.PipelineStageHostBit, vk.AccessHostReadBit}
)

// Recorder writes into the command buffer Cmd, whoever owns it. It holds the
// structs that its calls point to, so a Recorder that is kept allocates nothing.
// Set VK once, and Cmd for each recording.
type Recorder struct {
	VK  *vk.DeviceTable
	Cmd vk.CommandBuffer
	// Barriers counts those that it has recorded.
	Barriers int

	memory  [1]vk.MemoryBarrier
	buffers []vk.BufferMemoryBarrier
	image   [1]vk.ImageMemoryBarrier
	region  [1]vk.BufferCopy
	sets    [2]vk.DescriptorSet
}

// Barrier records a global memory barrier: the accesses in from complete before the accesses in to begin.
func (r *Recorder) Barrier(from, to Access) {
	r.memory[0] = vk.MemoryBarrier{SType: vk.StructureTypeMemoryBarrier, SrcAccessMask: from.Mask, DstAccessMask: to.Mask}
	r.VK.CmdPipelineBarrier(r.Cmd, from.Stages, to.Stages, 0, r.memory[:], nil, nil)
	r.Barriers++
}

// Transition is a barrier on one image that also changes its layout. It reads only
// m's Handle and Aspect, so an Image of just those can stand for a foreign one.
func (r *Recorder) Transition(m *Image, from Access, oldLayout vk.ImageLayout, to Access, newLayout vk.ImageLayout) {
	r.setImage(m, from, oldLayout, to, newLayout)
	r.VK.CmdPipelineBarrier(r.Cmd, from.Stages, to.Stages, 0, nil, nil, r.image[:])
	r.Barriers++
}

// BarrierOn is Barrier for the memory of only some buffers.
func (r *Recorder) BarrierOn(buffers []vk.Buffer, from, to Access) {
	r.setBuffers(buffers, from, to)
	r.VK.CmdPipelineBarrier(r.Cmd, from.Stages, to.Stages, 0, nil, r.buffers, nil)
	r.Barriers++
}

// BarrierAndDiscard is BarrierOn, and also gives an image a new layout, in which its contents are undefined.
func (r *Recorder) BarrierAndDiscard(buffers []vk.Buffer, from, to Access, m *Image, layout vk.ImageLayout) {
	r.setBuffers(buffers, from, to)
	r.setImage(m, from, vk.ImageLayoutUndefined, to, layout)
	r.VK.CmdPipelineBarrier(r.Cmd, from.Stages, to.Stages, 0, nil, r.buffers, r.image[:])
	r.Barriers++
}

func (r *Recorder) setBuffers(buffers []vk.Buffer, from, to Access) {
	r.buffers = r.buffers[:0]
	for _, b := range buffers {
		r.buffers = append(r.buffers, vk.BufferMemoryBarrier{
			SType: vk.StructureTypeBufferMemoryBarrier, SrcAccessMask: from.Mask, DstAccessMask: to.Mask,
			SrcQueueFamilyIndex: vk.QueueFamilyIgnored, DstQueueFamilyIndex: vk.QueueFamilyIgnored,
			Buffer: b, Size: vk.WholeSize,
		})
	}
}

func (r *Recorder) setImage(m *Image, from Access, oldLayout vk.ImageLayout, to Access, newLayout vk.ImageLayout) {
	r.image[0] = vk.ImageMemoryBarrier{
		SType: vk.StructureTypeImageMemoryBarrier, SrcAccessMask: from.Mask, DstAccessMask: to.Mask,
		OldLayout: oldLayout, NewLayout: newLayout,
		SrcQueueFamilyIndex: vk.QueueFamilyIgnored, DstQueueFamilyIndex: vk.QueueFamilyIgnored,
		Image:            m.Handle,
		SubresourceRange: vk.ImageSubresourceRange{AspectMask: m.Aspect, LevelCount: 1, LayerCount: 1},
	}
}

// Copy copies size bytes from src to dst.
func (r *Recorder) Copy(dst vk.Buffer, dstOffset uint64, src vk.Buffer, srcOffset, size uint64) {
	r.region[0] = vk.BufferCopy{SrcOffset: srcOffset, DstOffset: dstOffset, Size: size}
	r.VK.CmdCopyBuffer(r.Cmd, src, dst, r.region[:])
}

// BindSets binds one or two descriptor sets, from set 0 on, with no dynamic offsets.
func (r *Recorder) BindSets(point vk.PipelineBindPoint, layout vk.PipelineLayout, sets ...vk.DescriptorSet) {
	r.VK.CmdBindDescriptorSets(r.Cmd, point, layout, 0, r.sets[:copy(r.sets[:], sets)], nil)
}
