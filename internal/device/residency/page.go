package residency

import (
	"errors"
	"fmt"
	"slices"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/vk"
)

// firstPageWords is the size of the smallest page.
const firstPageWords = 1 << 17

// A Page is a buffer that fits one binding.
type Page struct {
	buffer *gpu.Buffer
	free   gpu.Ranges // in words
	// asked is the last query that asked for anything on the page, and held the last that went in flight reading it.
	asked, held uint64
}

// evicted reports whether a page that is not nil has lost its buffer, and all that was on it.
func (p *Page) evicted() bool { return p != nil && p.buffer == nil }

func (p *Page) destroy() {
	p.buffer.Destroy()
	p.buffer = nil
}

// Range returns all of the page, or the zero Range if it is nil.
func (p *Page) Range() script.Range {
	if p == nil {
		return script.Range{}
	}
	return script.Whole(p.buffer)
}

// An Extent is a run of words in a page. Page and At are set by the first Load after it is asked for.
type Extent struct {
	Page      *Page
	At, words uint32 // multiples of 4

	// ready is set once the contents are known to be there. Until then each query that needs
	// them uploads them itself, so an abandoned command buffer harms no other.
	ready bool
	asked uint64 // the last query that asked for it
}

func (e *Extent) extent() *Extent { return e }

func (e *Extent) free() {
	if e.Page != nil {
		e.Page.free.Free(uint64(e.At), uint64(e.words))
	}
}

// A pool is the pages of one kind of extent.
type pool struct {
	pages []*Page
	// expected is about how many words the whole scene would take.
	expected int
}

// allocate finds room for an extent of the given words, adding a page if it must. Coming is the total words
// about to be allocated, this extent included, and sizes a new page.
func (p *pool) allocate(g *gpu.Device, e *Extent, words, coming int) error {
	// Only a cutout can be larger than a view, and those are read as storage buffers.
	if words > script.StorageWords(g) {
		return fmt.Errorf("a cutout of %d bytes is larger than the device's storage buffers", 4*words)
	}
	held := 0
	for _, page := range p.pages {
		if at, ok := page.free.Alloc(uint64(words), 4); ok {
			e.Page, e.At, e.words = page, uint32(at), uint32(words)
			return nil
		}
		held += int(page.free.Size())
	}
	// Each page costs a query some dispatches, so they grow quickly until the scene would fit.
	size := max(min(max(coming, min(3*held, p.expected-held), held/8, firstPageWords), script.RangeWords(g))&^3, words)
	for {
		buffer, err := g.NewBuffer(4*uint64(size), vk.BufferUsageStorageBufferBit|vk.BufferUsageUniformTexelBufferBit|vk.BufferUsageTransferDstBit, gpu.DeviceLocal)
		switch {
		case err == nil:
			p.pages = append(p.pages, &Page{buffer: buffer, free: gpu.NewRanges(uint64(size))})
			return p.allocate(g, e, words, coming)
		case size == words || !errors.Is(err, gpu.ErrNoRoom):
			return err
		}
		size = max(size/4&^3, words)
	}
}

// trim frees the empty pages. With keepSmall it keeps the smallest size of page, for a mesh that is replaced each frame.
func (p *pool) trim(keepSmall bool) {
	p.pages = slices.DeleteFunc(p.pages, func(page *Page) bool {
		if page.free.Used() > 0 || keepSmall && page.free.Size() <= firstPageWords {
			return false
		}
		page.destroy()
		return true
	})
}

func (p *pool) destroy() {
	for _, page := range p.pages {
		page.destroy()
	}
	p.pages = nil
}
