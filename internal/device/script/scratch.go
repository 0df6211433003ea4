package script

import (
	"errors"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/vk"
)

// shrinkAfter is how many queries in a row must find a buffer or image far too large before it shrinks. A drag
// therefore allocates only when it needs more than ever before.
const shrinkAfter = 256

// An underuse counts the consecutive queries that have used little of a buffer or image.
type underuse int

// keeps counts a query that uses need bytes out of capacity, and reports whether to keep the resource.
func (n *underuse) keeps(capacity, need int) bool {
	const spare = 1 << 20
	*n++
	if capacity <= 4*need+spare {
		*n = 0
	}
	return *n < shrinkAfter
}

// A scratch is a buffer that grows and shrinks with the needs of queries.
type scratch struct {
	*gpu.Buffer
	idle underuse
}

// fit makes the buffer at least words long. Its contents are lost if it is reallocated.
func (s *scratch) fit(g *gpu.Device, words int, usage vk.BufferUsageFlags, place gpu.Place) (err error) {
	const least = 16 << 10
	size, held := 4*AlignUp(words, 4), 0
	if s.Buffer != nil {
		held = int(s.Size)
	}
	if held >= size && s.idle.keeps(held, size) {
		return nil
	}
	s.Destroy()
	*s = scratch{}
	if size == 0 {
		return nil
	}
	headroom := 256 << 10
	if size < 2*held { // needs that creep up, as a drag's do, will go on
		headroom = max(headroom, held/4)
	}
	headroom = min(headroom, size/4, int(g.Budget()/256)) &^ 15
	s.Buffer, err = g.NewBuffer(uint64(max(size+headroom, least)), usage, place)
	if errors.Is(err, gpu.ErrNoRoom) {
		s.Buffer, err = g.NewBuffer(uint64(size), usage, place)
	}
	return err
}

// staging holds uploads on their way to the device, in buffers of a bounded size.
type staging struct {
	buffers []scratch
	copies  []stagedCopy
}

// A stagedCopy is one copy from a staging buffer to its destination. Offsets and size are in bytes.
type stagedCopy struct {
	to, from           vk.Buffer
	toAt, fromAt, size uint64
}

// load writes a script's uploads, and lists the copies that deliver them.
func (s *staging) load(g *gpu.Device, script *Script) error {
	const mostWords = 4 << 20
	each, words := min(mostWords, RangeWords(g)), script.staged
	if !g.Unified {
		words = max(words, script.partWords) // so that no later part needs more
	}
	for i := range Groups(words, each) {
		if i == len(s.buffers) {
			s.buffers = append(s.buffers, scratch{})
		}
		if err := s.buffers[i].fit(g, min(each, words-i*each), vk.BufferUsageTransferSrcBit, gpu.Upload); err != nil {
			return err
		}
	}
	s.copies = s.copies[:0]
	at := 0
	for _, u := range script.uploads {
		for len(u.words) > 0 {
			from, n := s.buffers[at/each].Buffer, min(len(u.words), each-at%each)
			copy(from.Words()[at%each:], u.words[:n])
			s.copies = append(s.copies, stagedCopy{
				to: u.to.Handle, toAt: 4 * uint64(u.at),
				from: from.Handle, fromAt: 4 * uint64(at%each),
				size: 4 * uint64(n),
			})
			u.words = u.words[n:]
			u.at += n
			at += n
		}
	}
	return nil
}

// trim frees all but the first keep buffers.
func (s *staging) trim(keep int) {
	for ; len(s.buffers) > keep; s.buffers = s.buffers[:len(s.buffers)-1] {
		s.buffers[len(s.buffers)-1].Destroy()
	}
}
