package gpu

import (
	"cmp"
	"fmt"
	"slices"
	"unsafe"

	"github.com/vkpick/vkpick/vk"
)

// memoryNeed is the properties that a memory type must have, should have, and should lack.
type memoryNeed struct{ must, prefer, avoid vk.MemoryPropertyFlags }

const (
	local    = vk.MemoryPropertyDeviceLocalBit
	visible  = vk.MemoryPropertyHostVisibleBit
	coherent = vk.MemoryPropertyHostCoherentBit
	cached   = vk.MemoryPropertyHostCachedBit
)

var (
	privateMemory = memoryNeed{prefer: local, avoid: visible}
	// On an integrated GPU all heaps are the same memory, and the one that is called local may be tiny.
	unifiedMemory  = memoryNeed{must: visible | coherent}
	uploadMemory   = memoryNeed{must: visible | coherent, avoid: local} // a discrete GPU has little that is both
	readbackMemory = memoryNeed{must: visible, prefer: cached, avoid: local}
)

func (a *allocator) heapSize(memoryType uint32) uint64 {
	return a.properties.MemoryHeaps[a.properties.MemoryTypes[memoryType].HeapIndex].Size
}

// typesFor returns the indices of the allowed memory types that meet n, best match first, then largest heap first.
func (a *allocator) typesFor(allowed uint32, n memoryNeed) (types []uint32) {
	var scores [len(a.properties.MemoryTypes)]int
	for i, t := range a.properties.MemoryTypes[:a.properties.MemoryTypeCount] {
		flags := t.PropertyFlags
		// Any other property is of protected, lazy or vendor memory, which needs a feature.
		if allowed&(1<<i) == 0 || flags&n.must != n.must || flags&^(local|visible|coherent|cached) != 0 {
			continue
		}
		if types = append(types, uint32(i)); flags&n.prefer == n.prefer {
			scores[i] += 2
		}
		if flags&n.avoid == 0 {
			scores[i]++
		}
	}
	slices.SortStableFunc(types, func(i, j uint32) int {
		return cmp.Or(cmp.Compare(scores[j], scores[i]), cmp.Compare(a.heapSize(j), a.heapSize(i)))
	})
	return types
}

// MinBudget is the least memory, in bytes, that queries can work in.
const MinBudget = 4 << 20

// bindingsPerBudget is how many of the largest buffers fit the budget. A query works in about five.
const bindingsPerBudget = 10

// Budget returns the most bytes that Allocated may reach.
func (d *Device) Budget() uint64 { return d.memory.budget }

// SetBudget sets the budget, before anything is allocated, and tightens the limits so that the
// working memory of a query fits it. Zero takes three quarters of what is free where geometry goes.
func (d *Device) SetBudget(bytes int64) error {
	if bytes != 0 && bytes < MinBudget {
		return fmt.Errorf("a budget of %d bytes of device memory is too small: it must be at least %d MiB", bytes, MinBudget>>20)
	}
	d.memory.budget = cmp.Or(uint64(bytes), min(max(d.freeMemory()/4*3, MinBudget), d.memory.budget))
	lower(&d.Limits.TexelCount, int(min(d.memory.budget/bindingsPerBudget, d.memory.largest/2)/TexelSize))
	return nil
}

// freeMemory returns what the driver offers of the heap that geometry goes to, or else that heap's size.
func (d *Device) freeMemory() uint64 {
	best := append(d.memory.typesFor(^uint32(0), d.memoryFor(DeviceLocal)), 0)[0]
	if !d.hasBudgetExtension {
		return d.memory.heapSize(best)
	}
	reported := &vk.PhysicalDeviceMemoryBudgetPropertiesEXT{SType: vk.StructureTypePhysicalDeviceMemoryBudgetPropertiesEXT}
	d.Instance.GetPhysicalDeviceMemoryProperties2(vk.PhysicalDevice(d.host.PhysicalDevice), &vk.PhysicalDeviceMemoryProperties2{
		SType: vk.StructureTypePhysicalDeviceMemoryProperties2, PNext: unsafe.Pointer(reported),
	})
	heap := d.memory.properties.MemoryTypes[best].HeapIndex
	return reported.HeapBudget[heap] - min(reported.HeapUsage[heap], reported.HeapBudget[heap])
}

// largestAllocation returns maxMemoryAllocationSize.
func (p *physical) largestAllocation(t *vk.InstanceTable) uint64 {
	limits := &vk.PhysicalDeviceMaintenance3Properties{SType: vk.StructureTypePhysicalDeviceMaintenance3Properties}
	t.GetPhysicalDeviceProperties2(p.handle, &vk.PhysicalDeviceProperties2{SType: vk.StructureTypePhysicalDeviceProperties2, PNext: unsafe.Pointer(limits)})
	return limits.MaxMemoryAllocationSize
}
