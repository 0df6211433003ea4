package gputest

import (
	"cmp"
	"sync"
	"unsafe"

	"github.com/vkpick/vkpick/internal/device/ffi"
	"github.com/vkpick/vkpick/vk"
)

// A Heap is memory of one type, on a device that is imitated.
type Heap struct {
	Size  uint64
	Flags vk.MemoryPropertyFlags
	// Free is how much of it can be allocated. Zero means all.
	Free uint64
}

// A Machine is what a software driver is made to say of itself.
type Machine struct {
	Type  vk.PhysicalDeviceType
	Heaps []Heap
	// LargestAllocation, unless zero, is maxMemoryAllocationSize.
	LargestAllocation uint64
	// Twins lists each device twice.
	Twins bool
	// Busy, if set, gives the machine VK_EXT_memory_budget, and returns the bytes that others hold of each heap.
	Busy func() uint64
}

// Usage is what has been allocated of a machine.
type Usage struct {
	Peaks   []uint64 // by heap
	Total   uint64   // the peak of all together
	Largest uint64   // of the allocations that were asked for
}

type heaps struct {
	Machine
	mu    sync.Mutex
	usage Usage
	used  []uint64
	live  map[vk.DeviceMemory]vk.MemoryAllocateInfo
}

// Imitate makes devices that are opened from now on pass for a machine. All its heaps are really the
// driver's first type of memory, so that must be one that serves for everything, as a software driver's
// does. The validation layer sees the real device.
func (s *Spy) Imitate(m Machine) (usage func() Usage) {
	h := &heaps{Machine: m, used: make([]uint64, len(m.Heaps)), live: map[vk.DeviceMemory]vk.MemoryAllocateInfo{}}
	h.usage.Peaks = make([]uint64, len(m.Heaps))
	s.heaps.Store(h)
	return func() Usage { return h.usage }
}

// arg returns an argument of a call that points at a T.
func arg[T any](c *ffi.Call, i int) *T { return *(**T)(unsafe.Pointer(&c.Args()[i])) }

// run makes a call, as the machine would answer it. A nil heaps imitates nothing.
func (h *heaps) run(c *ffi.Call) uintptr {
	name := c.Proc().Name
	if h != nil && name == "vkAllocateMemory" {
		return h.allocate(c)
	}
	if h != nil && h.Twins && name == "vkEnumeratePhysicalDevices" {
		return listTwice(c)
	}
	ret := c.Run()
	if h == nil {
		return ret
	}
	switch name {
	case "vkFreeMemory":
		h.mu.Lock()
		defer h.mu.Unlock()
		freed := h.live[vk.DeviceMemory(c.Args()[1])]
		h.used[freed.MemoryTypeIndex] -= freed.AllocationSize
	case "vkGetPhysicalDeviceProperties":
		arg[vk.PhysicalDeviceProperties](c, 1).DeviceType = h.Type
	case "vkGetPhysicalDeviceProperties2":
		limits := (*vk.PhysicalDeviceMaintenance3Properties)(arg[vk.PhysicalDeviceProperties2](c, 1).PNext)
		if limits.SType == vk.StructureTypePhysicalDeviceMaintenance3Properties && h.LargestAllocation > 0 {
			limits.MaxMemoryAllocationSize = h.LargestAllocation
		}
	case "vkGetPhysicalDeviceMemoryProperties":
		p := arg[vk.PhysicalDeviceMemoryProperties](c, 1)
		p.MemoryHeapCount, p.MemoryTypeCount = uint32(len(h.Heaps)), uint32(len(h.Heaps))
		for i, heap := range h.Heaps {
			p.MemoryHeaps[i] = vk.MemoryHeap{Size: heap.Size}
			p.MemoryTypes[i] = vk.MemoryType{PropertyFlags: heap.Flags, HeapIndex: uint32(i)}
		}
	case "vkGetPhysicalDeviceMemoryProperties2":
		h.report((*vk.PhysicalDeviceMemoryBudgetPropertiesEXT)(arg[vk.PhysicalDeviceMemoryProperties2](c, 1).PNext))
	case "vkEnumerateDeviceExtensionProperties":
		// The last extension, which no test needs, makes way for the budget's.
		if first := arg[vk.ExtensionProperties](c, 3); first != nil && h.Busy != nil {
			listed := unsafe.Slice(first, *arg[uint32](c, 2))
			copy(listed[len(listed)-1].ExtensionName[:], vk.EXTMemoryBudgetExtensionName+"\x00")
		}
	case "vkGetBufferMemoryRequirements", "vkGetImageMemoryRequirements":
		arg[vk.MemoryRequirements](c, 2).MemoryTypeBits = 1<<len(h.Heaps) - 1
	}
	return ret
}

// listTwice answers vkEnumeratePhysicalDevices with the first device, twice.
func listTwice(c *ffi.Call) uintptr {
	ret := c.Run()
	*arg[uint32](c, 1) = 2
	if first := arg[vk.PhysicalDevice](c, 2); first != nil {
		unsafe.Slice(first, 2)[1] = *first
	}
	return ret
}

func (h *heaps) report(budget *vk.PhysicalDeviceMemoryBudgetPropertiesEXT) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for i, heap := range h.Heaps {
		budget.HeapBudget[i], budget.HeapUsage[i] = heap.Size, h.used[i]
		if h.Busy != nil {
			budget.HeapBudget[i] -= h.Busy()
		}
	}
}

func (h *heaps) allocate(c *ffi.Call) uintptr {
	h.mu.Lock()
	defer h.mu.Unlock()
	info := arg[vk.MemoryAllocateInfo](c, 1)
	asked, i, full := *info, info.MemoryTypeIndex, vk.ErrorOutOfDeviceMemory
	h.usage.Largest = max(h.usage.Largest, asked.AllocationSize)
	if h.used[i]+asked.AllocationSize > cmp.Or(h.Heaps[i].Free, h.Heaps[i].Size) {
		return uintptr(full)
	}
	info.MemoryTypeIndex = 0
	ret := c.Run()
	if vk.Result(ret) == vk.Success {
		h.live[*arg[vk.DeviceMemory](c, 3)], h.used[i] = asked, h.used[i]+asked.AllocationSize
		h.usage.Peaks[i] = max(h.usage.Peaks[i], h.used[i])
		total := uint64(0)
		for _, used := range h.used {
			total += used
		}
		h.usage.Total = max(h.usage.Total, total)
	}
	return ret
}
