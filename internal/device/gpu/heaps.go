package gpu

import (
	"cmp"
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

func (a *allocator) heapOf(memoryType uint32) uint32 {
	return a.properties.MemoryTypes[memoryType].HeapIndex
}

func (a *allocator) heapSize(memoryType uint32) uint64 {
	return a.properties.MemoryHeaps[a.heapOf(memoryType)].Size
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
		types = append(types, uint32(i))
		if flags&n.prefer == n.prefer {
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

// largestAllocation returns maxMemoryAllocationSize.
func (p *physical) largestAllocation(t *vk.InstanceTable) uint64 {
	limits := &vk.PhysicalDeviceMaintenance3Properties{SType: vk.StructureTypePhysicalDeviceMaintenance3Properties}
	t.GetPhysicalDeviceProperties2(p.handle, &vk.PhysicalDeviceProperties2{
		SType: vk.StructureTypePhysicalDeviceProperties2, PNext: unsafe.Pointer(limits),
	})
	return limits.MaxMemoryAllocationSize
}
