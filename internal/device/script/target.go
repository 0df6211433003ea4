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

func (f Format) pixelBytes() int { return 4 << f }

func (f Format) vulkan() vk.Format {
	return [formats]vk.Format{vk.FormatR32Uint, vk.FormatR32G32Uint, vk.FormatR32G32B32A32Uint}[f]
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
		step := 1 << max(bits.Len(uint(n))-5, 3)
		return min(AlignUp(n, step), d.gpu.Limits.FramebufferSize)
	}
	const usage = vk.ImageUsageColorAttachmentBit | vk.ImageUsageSampledBit |
		vk.ImageUsageTransferSrcBit | vk.ImageUsageTransferDstBit
	t.destroy(d)
	t.capacity = image.Pt(up(size.X), up(size.Y))
	width, height := t.capacity.X, t.capacity.Y
	t.depth, err = d.gpu.NewImage(width, height, d.gpu.DepthFormat, vk.ImageUsageDepthStencilAttachmentBit)
	if err != nil {
		return err
	}
	t.ids, err = d.gpu.NewImage(width, height, f.vulkan(), usage)
	return err
}

func (t *target) destroy(d *Device) {
	d.gpu.VK.DestroyFramebuffer(t.framebuffer)
	t.ids.Destroy()
	t.depth.Destroy()
	*t = target{}
}
