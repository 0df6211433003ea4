//go:build cgo

package window

import (
	"cmp"
	"fmt"
	"math"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/vk"
)

// A Swapchain shows images in a window, and follows its size.
type Swapchain struct {
	window   *Window
	device   *gpu.Device
	surface  vk.SurfaceKHR
	format   vk.SurfaceFormatKHR
	commands *gpu.Commands
	acquired vk.Semaphore

	handle vk.SwapchainKHR
	extent vk.Extent2D
	images []vk.Image
	filled []vk.Semaphore // one for each image
	// madeFor is the window's viewport when the images were made, or zero if they are out of date.
	madeFor scene.Viewport
}

// NewSwapchain needs a device with the window's extensions and VK_KHR_swapchain.
func (w *Window) NewSwapchain(d *gpu.Device) (s *Swapchain, err error) {
	s = &Swapchain{window: w, device: d}
	s.surface, err = w.native.Create(d.Host())
	if err != nil {
		return nil, err
	}
	var semaphoreErr error
	s.commands, err = d.NewCommands()
	s.acquired, semaphoreErr = s.newSemaphore()
	if err := cmp.Or(err, semaphoreErr, s.chooseFormat()); err != nil {
		s.Destroy()
		return nil, err
	}
	return s, nil
}

// CheckPresent returns why a device cannot show images in the window, or nil.
func (w *Window) CheckPresent(d *gpu.Device) error {
	s, err := w.NewSwapchain(d)
	if err != nil {
		return err
	}
	defer s.Destroy()
	if err := s.remake(); err != nil {
		return err
	}
	// Asking the display waits until it has taken the images. SwiftShader would free them first, which X treats as fatal.
	_, err = s.capabilities()
	return err
}

func (s *Swapchain) capabilities() (can vk.SurfaceCapabilitiesKHR, err error) {
	err = s.device.Instance.GetPhysicalDeviceSurfaceCapabilitiesKHR(s.physical(), s.surface, &can)
	return can, err
}

func (s *Swapchain) newSemaphore() (vk.Semaphore, error) {
	semaphore, err := s.device.VK.CreateSemaphore(&vk.SemaphoreCreateInfo{SType: vk.StructureTypeSemaphoreCreateInfo})
	return gpu.Made(s.device, semaphore, err)
}

// remake replaces the images with ones of the window's size. It leaves none if that is empty.
func (s *Swapchain) remake() error {
	d, viewport := s.device, s.window.Viewport()
	s.release()
	can, err := s.capabilities()
	if err != nil {
		return err
	}
	if can.SupportedUsageFlags&vk.ImageUsageTransferDstBit == 0 {
		return fmt.Errorf("%s cannot copy to a window: choose another with -device", d.Name)
	}
	s.extent = can.CurrentExtent
	if s.extent.Width == math.MaxUint32 {
		s.extent = vk.Extent2D{Width: uint32(viewport.Width), Height: uint32(viewport.Height)}
	}
	if s.extent.Width == 0 || s.extent.Height == 0 {
		return nil
	}
	s.madeFor = viewport
	return s.create(&can)
}

func (s *Swapchain) create(can *vk.SurfaceCapabilitiesKHR) error {
	d := s.device
	alpha := can.SupportedCompositeAlpha & -can.SupportedCompositeAlpha // the lowest bit: opaque, if it is offered
	handle, err := d.VK.CreateSwapchainKHR(&vk.SwapchainCreateInfoKHR{
		SType: vk.StructureTypeSwapchainCreateInfoKHR, Surface: s.surface, MinImageCount: can.MinImageCount,
		ImageFormat: s.format.Format, ImageColorSpace: s.format.ColorSpace, ImageExtent: s.extent, ImageArrayLayers: 1,
		ImageUsage: vk.ImageUsageTransferDstBit, PreTransform: can.CurrentTransform, CompositeAlpha: alpha,
		PresentMode: vk.PresentModeFifoKHR, Clipped: vk.True,
	})
	s.handle, err = gpu.Made(d, handle, err)
	if err != nil {
		return err
	}
	s.images, err = d.VK.GetSwapchainImagesKHR(s.handle)
	s.filled = make([]vk.Semaphore, len(s.images))
	for i := 0; i < len(s.filled) && err == nil; i++ {
		s.filled[i], err = s.newSemaphore()
	}
	return err
}

// release waits for the queue, and frees the images.
func (s *Swapchain) release() {
	d, host := s.device, s.device.Host()
	host.QueueLock.Lock()
	_ = d.Check(d.VK.QueueWaitIdle(vk.Queue(host.Queue))) // the next submit reports a lost device
	host.QueueLock.Unlock()
	d.VK.DestroySwapchainKHR(s.handle)
	for _, semaphore := range s.filled {
		d.VK.DestroySemaphore(semaphore)
	}
	s.handle = 0
	s.images = nil
	s.filled = nil
	s.madeFor = scene.Viewport{}
}

// Destroy waits for what is being shown, and frees the swapchain and its surface.
func (s *Swapchain) Destroy() {
	s.release()
	s.commands.Destroy()
	s.device.VK.DestroySemaphore(s.acquired)
	s.device.Instance.DestroySurfaceKHR(s.surface)
}
