package gpu

import (
	"fmt"
	"slices"
	"sync"
	"unsafe"

	"github.com/vkpick/vkpick/vk"
)

// Each block of a pool is twice the last, so a small scene holds little, and
// Vulkan's 4,096 allocations cover more than 128 GiB.
const (
	firstBlock   = 1 << 20
	maxDoublings = 6
)

// need is the properties that a memory type must have, and those that it had better have or lack.
type need struct{ must, prefer, avoid vk.MemoryPropertyFlags }

const (
	local    = vk.MemoryPropertyDeviceLocalBit
	visible  = vk.MemoryPropertyHostVisibleBit
	coherent = vk.MemoryPropertyHostCoherentBit
	cached   = vk.MemoryPropertyHostCachedBit
)

var (
	privateMemory  = need{prefer: local, avoid: visible}
	unifiedMemory  = need{must: local | visible | coherent}
	uploadMemory   = need{must: visible | coherent, avoid: local} // a discrete GPU has little that is both
	readbackMemory = need{must: visible, prefer: cached, avoid: local}
)

// pool names the blocks that may be shared. Images are kept from buffers so
// that bufferImageGranularity never matters.
type pool struct {
	memoryType    uint32
	image, mapped bool
}

type block struct {
	pool   pool
	memory vk.DeviceMemory
	data   unsafe.Pointer // nil unless mapped
	ranges Ranges
}

type allocation struct {
	block        *block
	offset, size uint64
}

type allocator struct {
	vk         *vk.DeviceTable
	properties vk.PhysicalDeviceMemoryProperties
	atom       uint64

	mu     sync.Mutex
	blocks []*block
}

// Allocated returns the bytes of Vulkan memory held for buffers and images.
func (d *Device) Allocated() (bytes uint64) {
	d.memory.mu.Lock()
	defer d.memory.mu.Unlock()
	for _, b := range d.memory.blocks {
		bytes += b.ranges.Size()
	}
	return bytes
}

// findType returns the first of the allowed types that best meets n.
func (a *allocator) findType(allowed uint32, n need) (index uint32, ok bool) {
	best := 0
	for i, t := range a.properties.MemoryTypes[:a.properties.MemoryTypeCount] {
		flags := t.PropertyFlags
		// Any other property is of protected, lazy or vendor memory, which needs a feature.
		if allowed&(1<<i) == 0 || flags&n.must != n.must || flags&^(local|visible|coherent|cached) != 0 {
			continue
		}
		score := 1
		if flags&n.prefer == n.prefer {
			score += 2
		}
		if flags&n.avoid == 0 {
			score++
		}
		if score > best {
			best, index = score, uint32(i)
		}
	}
	return index, best > 0
}

func (a *allocator) needsInvalidate(p pool) bool {
	return p.mapped && a.properties.MemoryTypes[p.memoryType].PropertyFlags&coherent == 0
}

func (a *allocator) alloc(req *vk.MemoryRequirements, n need, image bool) (allocation, error) {
	index, ok := a.findType(req.MemoryTypeBits, n)
	if !ok {
		return allocation{}, fmt.Errorf("no memory type in %#b has the properties %#b", req.MemoryTypeBits, n.must)
	}
	if heap := a.properties.MemoryHeaps[a.properties.MemoryTypes[index].HeapIndex]; req.Size > heap.Size {
		return allocation{}, fmt.Errorf("%w: %d bytes asked of a heap of %d", ErrOutOfMemory, req.Size, heap.Size)
	}
	p := pool{memoryType: index, image: image, mapped: n.must&visible != 0}
	size, align := req.Size, req.Alignment
	if a.needsInvalidate(p) {
		size, align = AlignUp(size, a.atom), max(align, a.atom)
	}

	a.mu.Lock()
	defer a.mu.Unlock()
	siblings := 0
	for _, b := range a.blocks {
		if b.pool != p {
			continue
		}
		if offset, ok := b.ranges.Alloc(size, align); ok {
			return allocation{b, offset, size}, nil
		}
		siblings++
	}
	blockSize := uint64(firstBlock) << min(siblings, maxDoublings)
	if size > blockSize/2 {
		blockSize = size // a block to itself, which nothing small can pin
	}
	b, err := a.newBlock(p, blockSize)
	if err != nil {
		return allocation{}, err
	}
	offset, _ := b.ranges.Alloc(size, align)
	return allocation{b, offset, size}, nil
}

func (a *allocator) newBlock(p pool, size uint64) (*block, error) {
	memory, err := a.vk.AllocateMemory(&vk.MemoryAllocateInfo{
		SType: vk.StructureTypeMemoryAllocateInfo, AllocationSize: size, MemoryTypeIndex: p.memoryType,
	})
	if err != nil {
		return nil, err
	}
	b := &block{pool: p, memory: memory, ranges: NewRanges(size)}
	if p.mapped {
		if b.data, err = a.vk.MapMemory(memory, 0, vk.WholeSize, 0); err != nil {
			a.vk.FreeMemory(memory)
			return nil, err
		}
	}
	a.blocks = append(a.blocks, b)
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
		a.vk.FreeMemory(m.block.memory)
	}
}
