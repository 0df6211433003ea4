package passes

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/vkpick/vkpick/internal/geom"
	"github.com/vkpick/vkpick/internal/gpu"
	"github.com/vkpick/vkpick/vk"
)

const (
	// maxChunkShift sets how many primitives are uploaded together. A chunk goes up when a query
	// first needs it, so a first pick does not wait for the whole mesh.
	maxChunkShift = 13
	// The first page is small, for small scenes. Later ones are large, for few draws.
	firstPageWords, pageWords = 1 << 20, 1 << 22
)

// A store keeps geometry on the device, in pages that each fit one binding.
type store struct {
	dev        *gpu.Device
	pages      []*page
	residents  map[*geom.Set]*resident
	cutouts    map[*geom.Cutout]*sharedCutout
	chunkShift int
	packer     packer
}

type page struct {
	buffer *gpu.Buffer
	free   gpu.Ranges // in words
}

// A block is a range of a page.
type block struct {
	page      *page
	at, words uint32
	// ready is set once the contents are known to be there. Until then each query that needs
	// them uploads them itself, so an abandoned command buffer harms no other.
	ready  bool
	staged uint64 // the last recording that did
}

// A resident is a set's place on the device.
type resident struct {
	chunks  []block
	cutout  *sharedCutout
	lastUse uint64
}

type sharedCutout struct {
	block
	users int
}

func newStore(dev *gpu.Device) store {
	// A primitive takes at most 19 words, with its vertices and UVs.
	shift := min(maxChunkShift, bits.Len(uint(rangeWords(dev)/32))-1)
	return store{dev: dev, chunkShift: shift, residents: map[*geom.Set]*resident{}, cutouts: map[*geom.Cutout]*sharedCutout{}}
}

func (s *store) resident(set *geom.Set, cutout *geom.Cutout) *resident {
	r := s.residents[set]
	if r == nil {
		r = &resident{chunks: make([]block, (set.Count-1)>>s.chunkShift+1)}
		s.residents[set] = r
		if cutout != nil {
			if s.cutouts[cutout] == nil {
				s.cutouts[cutout] = &sharedCutout{}
			}
			r.cutout = s.cutouts[cutout]
			r.cutout.users++
		}
	}
	return r
}

func (s *store) allocate(b *block, words int) error {
	if words > rangeWords(s.dev) {
		return fmt.Errorf("a cutout of %d bytes is larger than the device's storage buffers", 4*words)
	}
	for _, p := range s.pages {
		if at, ok := p.free.Alloc(uint64(words), 1); ok {
			*b = block{page: p, at: uint32(at), words: uint32(words)}
			return nil
		}
	}
	size := pageWords
	if len(s.pages) == 0 {
		size = firstPageWords
	}
	size = max(min(size, rangeWords(s.dev)), words)
	buffer, err := s.dev.NewBuffer(4*uint64(size), vk.BufferUsageStorageBufferBit|vk.BufferUsageTransferDstBit, gpu.DeviceLocal)
	if err != nil {
		return err
	}
	s.pages = append(s.pages, &page{buffer, gpu.NewRanges(uint64(size))})
	return s.allocate(b, words)
}

func (b *block) release() {
	if b.page != nil {
		b.page.free.Free(uint64(b.at), uint64(b.words))
	}
}

// Serial returns the number of the last recording.
func (d *Device) Serial() uint64 { return d.serial }

// Evict frees the geometry of parts that are no longer used, unless a recording from oldest on
// needs it. It reports whether any had to stay for that reason.
func (d *Device) Evict(used func(*geom.Part) bool, oldest uint64) (waiting bool) {
	for set, r := range d.residents {
		if used(set.Part) {
			continue
		}
		if r.lastUse >= oldest {
			waiting = true
			continue
		}
		for i := range r.chunks {
			r.chunks[i].release()
		}
		if c := r.cutout; c != nil {
			if c.users--; c.users == 0 {
				c.release()
				delete(d.cutouts, set.Part.Cutout)
			}
		}
		delete(d.residents, set)
	}
	d.pages = slices.DeleteFunc(d.pages, func(p *page) bool {
		// One empty page stays while anything is resident, for a mesh that is replaced each frame.
		if p.free.Used() > 0 || len(d.residents) > 0 && p.free.Size() <= firstPageWords {
			return false
		}
		p.buffer.Destroy()
		return true
	})
	return waiting
}

func (s *store) destroy() {
	for _, p := range s.pages {
		p.buffer.Destroy()
	}
	*s = store{}
}
