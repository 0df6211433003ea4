package gpu

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/vkpick/vkpick/vk"
)

// Each shared block of a pool is twice the last, and so is one after each dedicatedPerDoubling dedicated blocks. So
// little stands empty, and Vulkan's 4,096 allocations cover more than 64 GiB.
const (
	firstBlock           = 1 << 20
	maxDoublings         = 6
	dedicatedPerDoubling = 16
	// A shared block is no more than this part of the budget, as it may stand nearly empty.
	blocksPerBudget = 64
)

// A pool identifies the blocks that an allocation may share. Images are kept apart from buffers so that
// bufferImageGranularity never matters.
type pool struct {
	memoryType    uint32
	image, mapped bool
}

type block struct {
	pool      pool
	memory    vk.DeviceMemory
	data      unsafe.Pointer // nil unless mapped
	ranges    Ranges
	dedicated bool // it was made to fit one allocation
}

type allocation struct {
	block        *block
	offset, size uint64
}

type allocator struct {
	vk         *vk.DeviceTable
	properties vk.PhysicalDeviceMemoryProperties
	atom       uint64
	largest    uint64        // the most bytes of any one block
	budget     atomic.Uint64 // the most bytes of all blocks together
	offer      func() uint64 // asks the driver for a budget; nil if the budget is fixed

	mu     sync.Mutex
	blocks []*block
	held   uint64
}

// Allocated returns the bytes of Vulkan memory held for buffers and images.
func (d *Device) Allocated() uint64 {
	d.memory.mu.Lock()
	defer d.memory.mu.Unlock()
	return d.memory.held
}

func (a *allocator) needsInvalidate(p pool) bool {
	return p.mapped && a.properties.MemoryTypes[p.memoryType].PropertyFlags&coherent == 0
}

// alloc tries each suitable memory type, the best first.
func (a *allocator) alloc(req *vk.MemoryRequirements, n memoryNeed, image bool) (m allocation, err error) {
	types := a.typesFor(req.MemoryTypeBits, n)
	if len(types) == 0 {
		return m, fmt.Errorf("no memory type in %#b has the properties %#b", req.MemoryTypeBits, n.must)
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	for _, index := range types {
		m, err = a.allocIn(pool{index, image, n.must&visible != 0}, req.Size, req.Alignment)
		if !errors.Is(err, ErrNoRoom) {
			break
		}
	}
	return m, err
}

func (a *allocator) allocIn(p pool, size, align uint64) (allocation, error) {
	if a.needsInvalidate(p) {
		size, align = AlignUp(size, a.atom), max(align, a.atom)
	}
	shared, dedicated := 0, 0
	for _, b := range a.blocks {
		if b.pool != p {
			continue
		}
		if offset, ok := b.ranges.Alloc(size, align); ok {
			return allocation{b, offset, size}, nil
		}
		if b.dedicated {
			dedicated++
		} else {
			shared++
		}
	}
	doublings := min(shared+dedicated/dedicatedPerDoubling, maxDoublings)
	blockSize := min(uint64(firstBlock)<<doublings, a.budget.Load()/blocksPerBudget)
	if size > blockSize/2 {
		blockSize = size // a dedicated block, which no small allocation can keep alive
	}
	b, err := a.newBlock(p, blockSize)
	if errors.Is(err, ErrNoRoom) && blockSize > size {
		b, err = a.newBlock(p, size)
	}
	if err != nil {
		return allocation{}, err
	}
	b.dedicated = b.ranges.Size() == size
	offset, _ := b.ranges.Alloc(size, align)
	return allocation{b, offset, size}, nil
}

func (a *allocator) newBlock(p pool, size uint64) (*block, error) {
	if most := min(a.heapSize(p.memoryType), a.largest); size > most {
		return nil, fmt.Errorf("%w: one allocation may have %d bytes", ErrNoRoom, most)
	}
	if !a.covers(a.held + size) {
		return nil, fmt.Errorf("%w: %d bytes of a budget of %d are in use", ErrNoRoom, a.held, a.budget.Load())
	}
	memory, err := a.vk.AllocateMemory(&vk.MemoryAllocateInfo{
		SType: vk.StructureTypeMemoryAllocateInfo, AllocationSize: size, MemoryTypeIndex: p.memoryType,
	})
	if errors.Is(err, vk.ErrorOutOfDeviceMemory) {
		return nil, fmt.Errorf("%w: %w", ErrNoRoom, err)
	}
	if err != nil {
		return nil, err
	}
	b := &block{pool: p, memory: memory, ranges: NewRanges(size)}
	if p.mapped {
		b.data, err = a.vk.MapMemory(memory, 0, vk.WholeSize, 0)
		if err != nil {
			a.vk.FreeMemory(memory)
			return nil, err
		}
	}
	a.blocks, a.held = append(a.blocks, b), a.held+size
	return b, nil
}

func (a *allocator) free(m allocation) {
	if m.block == nil {
		return
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	m.block.ranges.Free(m.offset, m.size)
	if m.block.ranges.Used() == 0 {
		a.blocks = slices.DeleteFunc(a.blocks, func(b *block) bool { return b == m.block })
		a.held -= m.block.ranges.Size()
		a.vk.FreeMemory(m.block.memory)
	}
}
