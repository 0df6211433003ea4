package draw

import (
	"cmp"
	"image"
	"image/color"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/vk"
)

// Read returns the last picture, whose Samples are given, and waits for it.
func (p *Painter) Read(samples int) (*image.RGBA, error) {
	canvas := p.Canvas()
	buffer, err := p.NewBuffer(uint64(4*canvas.Width*canvas.Height), vk.BufferUsageTransferDstBit, gpu.Readback)
	if err != nil {
		return nil, err
	}
	defer buffer.Destroy()
	regions := []vk.BufferImageCopy{{
		ImageSubresource: vk.ImageSubresourceLayers{AspectMask: canvas.Aspect, LayerCount: 1},
		ImageExtent:      vk.Extent3D{Width: uint32(canvas.Width), Height: uint32(canvas.Height), Depth: 1},
	}}
	err = runOnce(p.Device, func(r *gpu.Recorder) {
		r.VK.CmdCopyImageToBuffer(r.Cmd, canvas.Handle, vk.ImageLayoutTransferSrcOptimal, buffer.Handle, regions)
		r.Barrier(gpu.TransferWrite, gpu.HostRead)
	})
	if err := cmp.Or(err, buffer.Invalidate()); err != nil {
		return nil, err
	}
	picture := image.NewRGBA(image.Rect(0, 0, canvas.Width/samples, canvas.Height/samples))
	for y := range picture.Rect.Dy() {
		for x := range picture.Rect.Dx() {
			picture.SetRGBA(x, y, average(buffer.Words()[(y*canvas.Width+x)*samples:], canvas.Width, samples))
		}
	}
	return picture, nil
}

// average returns the mean of the square at the start of some rows of BGRA pixels.
func average(pixels []uint32, stride, side int) color.RGBA {
	var r, g, b uint32
	for i := range side * side {
		p := pixels[i/side*stride+i%side]
		r += (p >> 16) & 255
		g += (p >> 8) & 255
		b += p & 255
	}
	n := uint32(side * side)
	return color.RGBA{uint8((r + n/2) / n), uint8((g + n/2) / n), uint8((b + n/2) / n), 255}
}
