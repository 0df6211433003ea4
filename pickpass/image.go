package pickpass

import (
	"errors"
	"fmt"

	"github.com/vkpick/vkpick/vk"
)

// An Image is the engine's IDs: one sample of VK_FORMAT_R32_UINT for each pixel, with sampled
// usage. ID 0 is the background. Pixels count from the top left.
type Image struct {
	View uint64 // the VkImageView
	// Layout is the VkImageLayout that the image is in: general, or shader-read-only.
	Layout        uint32
	Width, Height int
	// Handle is the VkImage. The ID pass sets it, and a Reducer does not need it.
	Handle uint64
}

func (m Image) check() error {
	const maxSize = 1 << 15
	switch layout := vk.ImageLayout(m.Layout); {
	case m.View == 0:
		return errors.New("the image's View is null")
	case layout != vk.ImageLayoutGeneral && layout != vk.ImageLayoutShaderReadOnlyOptimal:
		return fmt.Errorf("the image's Layout is %d, and must be general or shader-read-only", m.Layout)
	case min(m.Width, m.Height) <= 0 || max(m.Width, m.Height) > maxSize:
		return fmt.Errorf("the image is %dx%d, and its sides must be from 1 to %d pixels", m.Width, m.Height, maxSize)
	}
	return nil
}
