package script

import (
	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/vk"
)

// An event is how a slot learns that its commands in the engine's command buffer have run. The engine's fence cannot
// serve, as the engine may reset or destroy that at any time.
type event struct {
	handle vk.Event // null until the slot first records for an engine
	armed  bool     // the last recording sets it
}

// arm readies the event for a recording that will set it.
func (e *event) arm(g *gpu.Device) error {
	if e.handle != 0 {
		e.armed = true
		return g.Check(g.VK.ResetEvent(e.handle))
	}
	handle, err := g.VK.CreateEvent(&vk.EventCreateInfo{SType: vk.StructureTypeEventCreateInfo})
	e.handle, err = gpu.Made(g, handle, err)
	e.armed = err == nil
	return err
}

// Ran reports whether the device has run the commands of the last Record. It does not wait.
func (s *Slot) Ran() (bool, error) {
	g := s.device.gpu
	status, err := g.VK.GetEventStatus(s.event.handle)
	return status == vk.EventSet, g.Check(err)
}
