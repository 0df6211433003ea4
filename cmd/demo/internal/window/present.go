//go:build cgo

package window

import (
	"errors"
	"math"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/vk"
)

// Present scales an image, which is ready to be the source of a transfer, to the window. It
// reports whether that worked: if the window has changed under it, call it again.
func (s *Swapchain) Present(source *gpu.Image) (shown bool, err error) {
	if s.madeFor != s.window.Viewport() {
		err = s.remake()
	}
	if err != nil || s.handle == 0 {
		return false, err
	}
	err = s.present(source)
	if errors.Is(err, vk.ErrorOutOfDateKHR) {
		s.madeFor = scene.Viewport{}
		return false, nil
	}
	return err == nil, s.device.Check(err)
}

// Wait returns when the last image given to Present has been copied.
func (s *Swapchain) Wait() error {
	_, err := s.commands.Wait(gpu.Forever)
	return err
}

func (s *Swapchain) present(source *gpu.Image) error {
	d, host := s.device, s.device.Host()
	if err := s.Wait(); err != nil {
		return err
	}
	index, _, err := d.VK.AcquireNextImageKHR(s.handle, math.MaxUint64, s.acquired, 0)
	if err != nil {
		return err
	}
	recorder, err := s.commands.Begin()
	if err != nil {
		return err
	}
	s.blit(recorder, source, s.images[index])
	if err := s.submit(&s.filled[index]); err != nil {
		return err
	}
	host.QueueLock.Lock()
	defer host.QueueLock.Unlock()
	_, err = d.VK.QueuePresentKHR(vk.Queue(host.Queue), &vk.PresentInfoKHR{
		SType: vk.StructureTypePresentInfoKHR, WaitSemaphoreCount: 1, PWaitSemaphores: &s.filled[index],
		SwapchainCount: 1, PSwapchains: &s.handle, PImageIndices: &index,
	})
	return err
}

// submit puts the commands between a wait for the image and a signal. Each also covers the
// batches on its far side, in the order of submission.
func (s *Swapchain) submit(filled *vk.Semaphore) error {
	wait := vk.SubmitInfo{
		SType: vk.StructureTypeSubmitInfo, WaitSemaphoreCount: 1, PWaitSemaphores: &s.acquired,
		PWaitDstStageMask: new(vk.PipelineStageTransferBit),
	}
	if err := s.device.Submit([]vk.SubmitInfo{wait}, 0); err != nil {
		return err
	}
	if err := s.commands.Submit(); err != nil {
		return err
	}
	signal := vk.SubmitInfo{SType: vk.StructureTypeSubmitInfo, SignalSemaphoreCount: 1, PSignalSemaphores: filled}
	return s.device.Submit([]vk.SubmitInfo{signal}, 0)
}

// blit averages each square of four pixels when the source is twice the window's size.
func (s *Swapchain) blit(r *gpu.Recorder, source *gpu.Image, image vk.Image) {
	target := &gpu.Image{Handle: image, Aspect: vk.ImageAspectColorBit}
	level := vk.ImageSubresourceLayers{AspectMask: vk.ImageAspectColorBit, LayerCount: 1}
	region := vk.ImageBlit{SrcSubresource: level, DstSubresource: level}
	region.SrcOffsets[1] = vk.Offset3D{X: int32(source.Width), Y: int32(source.Height), Z: 1}
	region.DstOffsets[1] = vk.Offset3D{X: int32(s.extent.Width), Y: int32(s.extent.Height), Z: 1}
	filter := vk.FilterLinear
	if region.SrcOffsets == region.DstOffsets {
		filter = vk.FilterNearest // which a software driver does as a plain copy
	}
	const from, to = vk.ImageLayoutTransferSrcOptimal, vk.ImageLayoutTransferDstOptimal
	acquired := gpu.Access{Stages: vk.PipelineStageTransferBit}
	presented := gpu.Access{Stages: vk.PipelineStageBottomOfPipeBit}
	r.Transition(target, acquired, vk.ImageLayoutUndefined, gpu.TransferWrite, to)
	r.VK.CmdBlitImage(r.Cmd, source.Handle, from, image, to, []vk.ImageBlit{region}, filter)
	r.Transition(target, gpu.TransferWrite, to, presented, vk.ImageLayoutPresentSrcKHR)
}
