package gpu

import (
	"fmt"

	"github.com/vkpick/vkpick/vk"
)

// Image is a device-local 2D image of one level and sample, with its view.
type Image struct {
	Handle        vk.Image
	View          vk.ImageView // null if the image is only for transfers
	Width, Height int
	Format        vk.Format
	Aspect        vk.ImageAspectFlags

	device *Device
	memory allocation
}

// NewImage creates a colour or depth image, in the undefined layout.
func (d *Device) NewImage(width, height int, format vk.Format, usage vk.ImageUsageFlags) (*Image, error) {
	if limit := d.Limits.FramebufferSize; min(width, height) < 1 || max(width, height) > limit {
		return nil, fmt.Errorf("image of %dx%d: each side must be from 1 to %d", width, height, limit)
	}
	m := &Image{Width: width, Height: height, Format: format, Aspect: vk.ImageAspectColorBit, device: d}
	if format == vk.FormatD32Sfloat || format == vk.FormatX8D24UnormPack32 || format == vk.FormatD16Unorm {
		m.Aspect = vk.ImageAspectDepthBit
	}
	err := m.create(usage)
	if err == nil && usage&^(vk.ImageUsageTransferSrcBit|vk.ImageUsageTransferDstBit) != 0 {
		err = m.createView()
	}
	if err != nil {
		m.Destroy()
		return nil, fmt.Errorf("image of %dx%d: %w", width, height, d.Check(err))
	}
	return m, nil
}

func (m *Image) create(usage vk.ImageUsageFlags) error {
	d := m.device
	handle, err := d.VK.CreateImage(&vk.ImageCreateInfo{
		SType: vk.StructureTypeImageCreateInfo, ImageType: vk.ImageType2D, Format: m.Format,
		Extent:    vk.Extent3D{Width: uint32(m.Width), Height: uint32(m.Height), Depth: 1},
		MipLevels: 1, ArrayLayers: 1, Samples: vk.SampleCount1Bit, Tiling: vk.ImageTilingOptimal, Usage: usage,
	})
	if err != nil {
		return err
	}
	m.Handle = handle
	var req vk.MemoryRequirements
	d.VK.GetImageMemoryRequirements(handle, &req)
	m.memory, err = d.memory.alloc(&req, privateMemory, true)
	if err != nil {
		return err
	}
	return d.VK.BindImageMemory(handle, m.memory.block.memory, m.memory.offset)
}

func (m *Image) createView() error {
	view, err := m.device.VK.CreateImageView(&vk.ImageViewCreateInfo{
		SType: vk.StructureTypeImageViewCreateInfo, Image: m.Handle, ViewType: vk.ImageViewType2D, Format: m.Format,
		SubresourceRange: vk.ImageSubresourceRange{AspectMask: m.Aspect, LevelCount: 1, LayerCount: 1},
	})
	if err == nil {
		m.View = view
	}
	return err
}

// Destroy frees the image, its view and its memory.
func (m *Image) Destroy() {
	if m == nil || m.device == nil {
		return
	}
	m.device.VK.DestroyImageView(m.View)
	m.device.VK.DestroyImage(m.Handle)
	m.device.memory.free(m.memory)
	*m = Image{}
}
