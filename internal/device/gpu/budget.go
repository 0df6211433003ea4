package gpu

import (
	"fmt"
	"unsafe"

	"github.com/vkpick/vkpick/vk"
)

// MinBudget is the least memory, in bytes, that queries can work in.
const MinBudget = 4 << 20

// bindingsPerBudget is how many of the largest buffers fit the budget. A query works in about five.
const bindingsPerBudget = 10

// Budget returns the most bytes that Allocated may reach.
func (d *Device) Budget() uint64 { return d.memory.budget.Load() }

// SetBudget sets the budget, before anything is allocated, and fits the limits to it. Zero takes three quarters of
// what the driver offers where geometry goes, and asks the driver again whenever that runs out.
func (d *Device) SetBudget(bytes int64) error {
	if bytes != 0 && bytes < MinBudget {
		return fmt.Errorf("a budget of %d bytes of device memory is too small: it must be at least %d MiB",
			bytes, MinBudget>>20)
	}
	if bytes == 0 {
		most := d.Budget() // which a Profile may have set
		d.memory.offer = func() uint64 { return min(max(d.offeredMemory()/4*3, MinBudget), most) }
		d.memory.budget.Store(d.memory.offer())
	} else {
		d.memory.budget.Store(uint64(bytes))
	}
	d.ownTexelCount = d.Limits.TexelCount
	d.FitLimitsToBudget()
	return nil
}

// FitLimitsToBudget sets the limits so that the working memory of a query fits the budget. Nothing may be allocated,
// and no other goroutine may be using the device.
func (d *Device) FitLimitsToBudget() {
	budget := d.Budget()
	d.fittedBudget.Store(budget)
	d.Limits.TexelCount = d.texelsWithin(budget)
}

func (d *Device) texelsWithin(budget uint64) int {
	return min(d.ownTexelCount, int(min(budget/bindingsPerBudget, d.memory.largest/2)/TexelSize))
}

// Outgrown reports whether the budget has grown so much that FitLimitsToBudget would double the limits.
func (d *Device) Outgrown() bool {
	fitted, budget := d.fittedBudget.Load(), d.Budget()
	return budget > fitted && d.texelsWithin(budget) >= 2*d.texelsWithin(fitted)
}

// BudgetCovers reports whether the whole budget is at least some bytes, once the driver has been asked for more.
func (d *Device) BudgetCovers(bytes uint64) bool {
	d.memory.mu.Lock()
	defer d.memory.mu.Unlock()
	return d.memory.covers(bytes)
}

// offeredMemory returns how much of the heap that geometry goes to is ours or free. That is all of it if the driver
// cannot tell. The caller holds d.memory.mu, unless nothing has been allocated yet.
func (d *Device) offeredMemory() uint64 {
	best := append(d.memory.typesFor(^uint32(0), d.memoryFor(DeviceLocal)), 0)[0]
	if !d.hasBudgetExtension {
		return d.memory.heapSize(best)
	}
	reported := &vk.PhysicalDeviceMemoryBudgetPropertiesEXT{
		SType: vk.StructureTypePhysicalDeviceMemoryBudgetPropertiesEXT,
	}
	d.Instance.GetPhysicalDeviceMemoryProperties2(d.physical(), &vk.PhysicalDeviceMemoryProperties2{
		SType: vk.StructureTypePhysicalDeviceMemoryProperties2, PNext: unsafe.Pointer(reported),
	})
	heap := d.memory.heapOf(best)
	budget, usage := reported.HeapBudget[heap], reported.HeapUsage[heap]
	usedByOthers := usage - min(usage, d.memory.heldIn(heap))
	return budget - min(budget, usedByOthers)
}

// covers is BudgetCovers. The caller holds a.mu.
func (a *allocator) covers(bytes uint64) bool {
	if bytes > a.budget.Load() && a.offer != nil {
		a.budget.Store(max(a.budget.Load(), a.offer()))
	}
	return bytes <= a.budget.Load()
}

func (a *allocator) heldIn(heap uint32) (bytes uint64) {
	for _, b := range a.blocks {
		if a.heapOf(b.pool.memoryType) == heap {
			bytes += b.ranges.Size()
		}
	}
	return bytes
}
