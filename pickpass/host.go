package pickpass

import (
	"sync"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/runner"
	"github.com/vkpick/vkpick/scene"
)

// Host is the raw handles of an engine's device, from any Vulkan binding. The instance must have
// been created for Vulkan 1.1 or later. No optional feature or extension is needed, except that frames and
// reductions need the feature events where the device has VK_KHR_portability_subset.
type Host struct {
	// Instance, PhysicalDevice, Device and Queue are the VkInstance and so on.
	Instance, PhysicalDevice, Device, Queue uintptr
	// QueueFamily is Queue's family. It must have graphics and compute.
	QueueFamily uint32
	// GetInstanceProcAddr is the engine's vkGetInstanceProcAddr. Zero takes the system's loader.
	GetInstanceProcAddr uintptr
	// QueueLock, if set, is held round each use of Queue.
	QueueLock sync.Locker
	// Int64Atomics says that Device was created with shaderInt64 and shaderBufferInt64Atomics, as Vulkan has no way
	// to ask. Regions are then quicker, and their answers the same.
	Int64Atomics bool
}

// newRunner returns a runner for a scene on the engine's device.
func (h Host) newRunner(s *scene.Scene, opts runner.Options) (*runner.Runner, error) {
	dev, err := gpu.Adopt(gpu.Host(h))
	if err != nil {
		return nil, err
	}
	return runner.New(stage.Of(s), dev, opts)
}
