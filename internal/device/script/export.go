package script

import (
	"image"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/vk"
)

// exports are the two images that a slot lends to the engine: IDs, then depths.
type exports [2]*gpu.Image

// Export copies rows of rowLength words into the rectangle to of an export image: which is 0 for IDs and 1 for
// depths. Size is the size of the whole image.
func (s *Script) Export(which int, size image.Point, to image.Rectangle, from Range, rowLength int) {
	s.exportSize = size
	c := s.add(export, &Call{Buffers: [4]Range{1: from}}, from.Words)
	c.size = [2]int{which, rowLength}
	c.pass.Tile = to
}

// Exports returns the images that the last recording wrote. Later commands find them in the
// shader-read-only layout, until the slot records again.
func (s *Slot) Exports() [2]*gpu.Image { return s.exports }

func (e *exports) fit(g *gpu.Device, size image.Point) (err error) {
	const usage = vk.ImageUsageSampledBit | vk.ImageUsageTransferSrcBit | vk.ImageUsageTransferDstBit
	for i, format := range [...]vk.Format{vk.FormatR32Uint, vk.FormatR32Sfloat} {
		if m := e[i]; size != (image.Point{}) && (m == nil || m.Width != size.X || m.Height != size.Y) {
			m.Destroy()
			e[i], err = g.NewImage(size.X, size.Y, format, usage)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// startWriting readies both images to be copied to, if the script writes them.
func (e *exports) startWriting(r *recorder, script *Script) {
	if script.exportSize == (image.Point{}) {
		return
	}
	for _, m := range e {
		r.Transition(m, gpu.NoAccess, vk.ImageLayoutUndefined, gpu.TransferWrite, vk.ImageLayoutTransferDstOptimal)
	}
}

// finishWriting readies them for the engine to read.
func (e *exports) finishWriting(r *recorder, script *Script) {
	if script.exportSize == (image.Point{}) {
		return
	}
	for _, m := range e {
		r.Transition(m, gpu.TransferWrite, vk.ImageLayoutTransferDstOptimal, anyAccess, vk.ImageLayoutShaderReadOnlyOptimal)
	}
}

func (e *exports) copy(r *recorder, c *command, from place) {
	to, area := e[c.size[0]], c.pass.Tile
	r.VK.CmdCopyBufferToImage(r.Cmd, from.handle, to.Handle, vk.ImageLayoutTransferDstOptimal, []vk.BufferImageCopy{{
		BufferOffset: from.offset, BufferRowLength: uint32(c.size[1]),
		ImageSubresource: vk.ImageSubresourceLayers{AspectMask: to.Aspect, LayerCount: 1},
		ImageOffset:      vk.Offset3D{X: int32(area.Min.X), Y: int32(area.Min.Y)},
		ImageExtent:      vk.Extent3D{Width: uint32(area.Dx()), Height: uint32(area.Dy()), Depth: 1},
	}})
}
