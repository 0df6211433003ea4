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
	move   *move      // nil unless the page has grown, and its old buffer is still needed
	free   gpu.Ranges // in words
	peak   uint64     // the most words that have been in use
	// oversized says that the page was made for one extent, which may be longer than a texel view, and takes no other.
	oversized bool
	// asked is the last query that asked for anything on the page, and held the last that went in flight reading it.
	asked, held uint64
	loaded      uint64 // the last query whose script may name the buffer
}

// evicted reports whether a page that is not nil has lost its buffer, and all that was on it.
func (p *Page) evicted() bool { return p != nil && p.buffer == nil }

func (p *Page) destroy() {
	p.buffer.Destroy()
	p.buffer = nil
	p.endMove()
}

// Range returns all of the page, or the zero Range if it is nil.
func (p *Page) Range() script.Range {
	if p == nil {
		return script.Range{}
	}
	if p.oversized {
		return script.Whole(p.buffer).AsStorage()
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

// allocate finds room in a pool for an extent of the given words. If it must, it grows a page, or else adds one, and
// evicts others while there is no room for that. Coming is the total words about to be allocated, this extent included.
func (s *Store) allocate(p *pool, e *Extent, words, coming int) error {
	// Only a cutout or a table can be larger than a view, and those are read as storage buffers.
	if words > script.StorageWords(s.gpu) {
		return fmt.Errorf("a cutout of %d bytes is larger than the device's storage buffers", 4*words)
	}
	for _, page := range p.pages {
		if !page.oversized && page.place(e, words) {
			return nil
		}
	}
	more := max(p.growthWords(s.gpu, coming), words)
	for _, page := range p.pages {
		if s.grow(page, words, more) && page.place(e, words) {
			return nil
		}
	}
	for {
		page, err := newPage(s.gpu, words, max(p.growthWords(s.gpu, coming), words))
		if err == nil {
			p.pages = append(p.pages, page)
			page.place(e, words)
		}
		if !errors.Is(err, gpu.ErrNoRoom) || !s.Evict() {
			return err
		}
	}
}

func newPageBuffer(g *gpu.Device, words int) (*gpu.Buffer, error) {
	const usage = vk.BufferUsageStorageBufferBit | vk.BufferUsageUniformTexelBufferBit |
		vk.BufferUsageTransferSrcBit | vk.BufferUsageTransferDstBit
	return g.NewBuffer(4*uint64(words), usage, gpu.DeviceLocal)
}

// newPage makes a page of most words, or of as few as least if memory is short.
func newPage(g *gpu.Device, least, most int) (*Page, error) {
	for size := most; ; size = max(size/4&^3, least) {
		buffer, err := newPageBuffer(g, size)
		if err == nil {
			return &Page{buffer: buffer, free: gpu.NewRanges(uint64(size)), oversized: size > script.RangeWords(g)}, nil
		}
		if size == least || !errors.Is(err, gpu.ErrNoRoom) {
			return nil, err
		}
	}
}

// place puts an extent of some words on the page, and reports whether there was room.
func (p *Page) place(e *Extent, words int) bool {
	at, ok := p.free.Alloc(uint64(words), 4)
	if ok {
		e.Page, e.At, e.words = p, uint32(at), uint32(words)
		p.peak = max(p.peak, p.free.Used())
	}
	return ok
}

// growthWords returns how much room to add to a full pool. That takes a copy or another page, so the pool grows quickly
// until the scene would fit.
func (p *pool) growthWords(g *gpu.Device, coming int) int {
	held := 0
	for _, page := range p.pages {
		held += int(page.free.Size())
	}
	growth := min(3*held, p.expected-held)
	return min(max(coming, growth, held/8, firstPageWords), script.RangeWords(g)) &^ 3
}

// trim takes out the pages that have lost most of their contents, and gives each to discard. The rest of those contents
// are uploaded again when they are needed. With keepSmall it keeps the pages of the least size, for a mesh that is
// replaced each frame.
func (p *pool) trim(keepSmall bool, discard func(*Page)) {
	p.pages = slices.DeleteFunc(p.pages, func(page *Page) bool {
		small := page.free.Size() <= firstPageWords && !page.oversized
		if page.free.Used() > page.peak/4 || keepSmall && small {
			return false
		}
		discard(page)
		return true
	})
}

func (p *pool) destroy() {
	for _, page := range p.pages {
		page.destroy()
	}
	p.pages = nil
}
