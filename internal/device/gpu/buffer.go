package gpu

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/vkpick/vkpick/vk"
)

// Place says who reads and writes a buffer, and so where it lives.
type Place int

// The places of a buffer.
const (
	DeviceLocal Place = iota // fast for the device; mapped and coherent only if the device is Unified
	Upload                   // mapped and coherent, for the host to write
	Readback                 // mapped, for the host to read after Invalidate
)

// Buffer is a buffer with its memory, which starts with any contents.
type Buffer struct {
	Handle vk.Buffer
	Size   uint64 // in bytes

	device   *Device
	memory   allocation
	words    []uint32
	views    map[uint64]vk.BufferView // by offset
	viewInfo vk.BufferViewCreateInfo  // kept, so that View allocates nothing
	stale    []vk.MappedMemoryRange   // what Invalidate covers; nil if the memory is coherent
}

// NewBuffer creates a buffer of size bytes.
func (d *Device) NewBuffer(size uint64, usage vk.BufferUsageFlags, place Place) (*Buffer, error) {
	if size == 0 {
		return nil, errors.New("a Vulkan buffer cannot be empty")
	}
	handle, err := d.VK.CreateBuffer(&vk.BufferCreateInfo{
		SType: vk.StructureTypeBufferCreateInfo, Size: size, Usage: usage,
	})
	if err == nil {
		b := &Buffer{Handle: handle, Size: size, device: d}
		err = b.bind(d.memoryFor(place))
		if err == nil {
			return b, nil
		}
		b.Destroy()
	}
	return nil, fmt.Errorf("buffer of %d bytes: %w", size, d.Check(err))
}

func (d *Device) memoryFor(place Place) memoryNeed {
	switch {
	case place == Upload:
		return uploadMemory
	case place == Readback:
		return readbackMemory
	case d.Unified:
		return unifiedMemory
	}
	return privateMemory
}

func (b *Buffer) bind(n memoryNeed) (err error) {
	d := b.device
	var req vk.MemoryRequirements
	d.VK.GetBufferMemoryRequirements(b.Handle, &req)
	req.Alignment = max(req.Alignment, 16) // so that Words can be viewed as any Go type
	b.memory, err = d.memory.alloc(&req, n, false)
	if err != nil {
		return err
	}
	m := b.memory
	if m.block.pool.mapped {
		b.words = unsafe.Slice((*uint32)(unsafe.Add(m.block.data, m.offset)), b.Size/4)
	}
	if d.memory.needsInvalidate(m.block.pool) {
		b.stale = []vk.MappedMemoryRange{
			{SType: vk.StructureTypeMappedMemoryRange, Memory: m.block.memory, Offset: m.offset, Size: m.size},
		}
	}
	return d.VK.BindBufferMemory(b.Handle, m.block.memory, m.offset)
}

// Words returns the mapped contents, or nil if the buffer is not mapped.
// The slice is valid until Destroy.
func (b *Buffer) Words() []uint32 { return b.words }

// Invalidate makes the device's writes visible in Words. The commands that wrote
// must have ended with a barrier to HostRead, and be done.
func (b *Buffer) Invalidate() error {
	if b.stale == nil {
		return nil
	}
	return b.device.Check(b.device.VK.InvalidateMappedMemoryRanges(b.stale))
}

// TexelSize is the size in bytes of a texel of a View: four 32-bit words.
const TexelSize = 16

// View returns a view of the buffer as texels, from an offset on and as far as the device allows.
// It lasts until DropViews or Destroy.
func (b *Buffer) View(offset uint64) (vk.BufferView, error) {
	if view, ok := b.views[offset]; ok {
		return view, nil
	}
	d := b.device
	b.viewInfo = vk.BufferViewCreateInfo{
		SType: vk.StructureTypeBufferViewCreateInfo, Buffer: b.Handle, Format: vk.FormatR32G32B32A32Uint,
		Offset: offset, Range: min((b.Size-offset)/TexelSize, uint64(d.Limits.TexelCount)) * TexelSize,
	}
	view, err := d.VK.CreateBufferView(&b.viewInfo)
	if err != nil {
		return 0, d.Check(err)
	}
	if b.views == nil {
		b.views = map[uint64]vk.BufferView{}
	}
	b.views[offset] = view
	return view, nil
}

// DropViews destroys each view for whose offset keep returns false. No commands may be using the views that go.
func (b *Buffer) DropViews(keep func(offset uint64) bool) {
	for offset, view := range b.views {
		if !keep(offset) {
			b.device.VK.DestroyBufferView(view)
			delete(b.views, offset)
		}
	}
}

// Destroy frees the buffer and its memory.
func (b *Buffer) Destroy() {
	if b == nil || b.device == nil {
		return
	}
	b.DropViews(func(uint64) bool { return false })
	b.device.VK.DestroyBuffer(b.Handle)
	b.device.memory.free(b.memory)
	*b = Buffer{}
}
