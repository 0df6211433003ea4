package gputest

import (
	"slices"
	"sync"
	"testing"
	"unsafe"

	"github.com/vkpick/vkpick/internal/device/ffi"
	"github.com/vkpick/vkpick/vk"
)

// A submission is a call of vkQueueSubmit with command buffers only.
type submission struct {
	queue    vk.Queue
	commands []vk.CommandBuffer
	fence    vk.Fence
}

// HoldSubmissions makes the queue seem busy: what is submitted reaches the driver only when release
// is called, or t ends. A queue that really waited would not do, as lavapipe creates no image view
// or pipeline while its queue runs. It starts a Spy unless one is watching.
func HoldSubmissions(t testing.TB, device *vk.DeviceTable) (release func()) {
	t.Helper()
	s := watching.Load()
	if s == nil {
		s = Watch(t)
	}
	var held []submission
	s.held.Store(&held)
	release = sync.OnceFunc(func() {
		s.held.Store(nil)
		for _, h := range held {
			work := vk.SubmitInfo{
				SType: vk.StructureTypeSubmitInfo, CommandBufferCount: uint32(len(h.commands)), PCommandBuffers: &h.commands[0],
			}
			if err := device.QueueSubmit(h.queue, []vk.SubmitInfo{work}, h.fence); err != nil {
				t.Error(err)
			}
		}
	})
	t.Cleanup(release)
	return release
}

// hold keeps a call for later, and reports whether it has.
func (s *Spy) hold(c *ffi.Call) bool {
	held := s.held.Load()
	if held == nil || c.Proc().Name != "vkQueueSubmit" {
		return false
	}
	args := c.Args()
	work := arg[vk.SubmitInfo](c, 2)
	commands := slices.Clone(unsafe.Slice(work.PCommandBuffers, work.CommandBufferCount))
	*held = append(*held, submission{vk.Queue(args[0]), commands, vk.Fence(args[3])})
	return true
}
