//go:build cgo

package window

import (
	"fmt"
	"slices"

	"github.com/vkpick/vkpick/vk"
)

// chooseFormat finds a format that shows the canvas's bytes as they are.
func (s *Swapchain) chooseFormat() error {
	d := s.device
	supported, err := d.Instance.GetPhysicalDeviceSurfaceSupportKHR(s.physical(), d.Host().QueueFamily, s.surface)
	if err != nil {
		return err
	}
	formats, err := d.Instance.GetPhysicalDeviceSurfaceFormatsKHR(s.physical(), s.surface)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(formats, func(f vk.SurfaceFormatKHR) bool {
		plainBytes := f.Format == vk.FormatB8G8R8A8Unorm || f.Format == vk.FormatR8G8B8A8Unorm
		return plainBytes && f.ColorSpace == vk.ColorSpaceSrgbNonlinearKHR
	})
	if supported != vk.True || i < 0 {
		return fmt.Errorf("%s cannot show 8-bit colour on this display: choose another with -device", d.Name)
	}
	s.format = formats[i]
	return nil
}

func (s *Swapchain) physical() vk.PhysicalDevice {
	return vk.PhysicalDevice(s.device.Host().PhysicalDevice)
}
