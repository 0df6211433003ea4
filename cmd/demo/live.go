//go:build cgo

package main

import (
	"github.com/vkpick/vkpick/cmd/demo/internal/window"
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/scene"
	"github.com/vkpick/vkpick/vk"
)

// live shows the model in a window until the user quits.
func (c *command) live(files []string) error {
	w, err := window.Open(c.viewport.Width, c.viewport.Height, c.viewport.Scale)
	if err != nil {
		return err
	}
	defer w.Close()
	device, err := c.openDevice(gpu.Options{
		InstanceExtensions: w.Extensions(),
		DeviceExtensions:   []string{vk.KHRSwapchainExtensionName},
		Suits:              w.CheckPresent,
	})
	if err != nil {
		return err
	}
	defer device.Close()
	e, err := c.start(device, files, w.Viewport(), liveQuality(device, w.Viewport()))
	if err != nil {
		return err
	}
	defer e.close()
	swapchain, err := w.NewSwapchain(device)
	if err != nil {
		return err
	}
	defer swapchain.Destroy()
	l := &loop{
		engine:    e,
		window:    w,
		swapchain: swapchain,
		opener:    &opener{engine: e, loader: c.loader, notef: c.Notef},
	}
	defer l.opener.close()
	return l.run()
}

func liveQuality(device *gpu.Device, viewport scene.Viewport) quality {
	switch {
	case device.Software:
		return quality{samples: 1, budget: 400_000}
	case viewport.Scale >= 1.5:
		return quality{samples: 1, budget: 30_000_000}
	}
	return quality{samples: 2, budget: 30_000_000}
}
