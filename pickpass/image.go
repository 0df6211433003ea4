package pickpass

import (
	"slices"

	"github.com/vkpick/vkpick/vk"
)

// An Image is the engine's IDs: one sample of VK_FORMAT_R32_UINT for each pixel, with sampled
// usage. ID 0 is the background. Pixels count from the top left.
type Image struct {
	View uint64 // the VkImageView
	// Layout is the VkImageLayout that the image is in: general, shader-read-only or read-only.
	Layout        uint32
	Width, Height int
	// Handle is the VkImage. The ID pass sets it, and a Reducer does not need it.
	Handle uint64
}

var sampledLayouts = []vk.ImageLayout{
	vk.ImageLayoutGeneral, vk.ImageLayoutShaderReadOnlyOptimal, vk.ImageLayoutReadOnlyOptimal,
	vk.ImageLayoutAttachmentFeedbackLoopOptimalEXT,
}

func (m Image) check() error {
	const maxSize = 1 << 15
	switch layout := vk.ImageLayout(m.Layout); {
	case m.View == 0:
		return invalidf("the image's View is null")
	case !slices.Contains(sampledLayouts, layout):
		return invalidf("the image's Layout is %d, and must be general, shader-read-only or read-only", m.Layout)
	case min(m.Width, m.Height) <= 0 || max(m.Width, m.Height) > maxSize:
		return invalidf("the image is %dx%d, and its sides must be from 1 to %d pixels", m.Width, m.Height, maxSize)
	}
	return nil
}
