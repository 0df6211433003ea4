package residency

import (
	"slices"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/script"
)

// A query culls and draws each page on its own, with a render pass. So a scene that arrives over several queries is
// kept on one page where it can be: a full page moves to a longer buffer, in which its extents keep their addresses.

// mostMovedWords is the size of the largest page that grows. It bounds the copy, and the memory that is held twice.
const mostMovedWords = 1 << 24

// A move is the copy of a page from its old buffer, where only the device can make that copy. Like an upload, it is
// repeated by each query that reads the page, until one is known to have made it.
type move struct {
	from   *gpu.Buffer
	ready  bool
	copies int    // how many queries have been given the copy
	last   uint64 // the last of them
}

// covers reports whether a move that is not nil writes over an extent.
func (m *move) covers(e *Extent) bool { return m != nil && 4*uint64(e.At) < m.from.Size }

func (p *Page) endMove() {
	if p.move != nil {
		p.move.from.Destroy()
		p.move = nil
	}
}

// grow adds from least to most words to a page, and reports whether it could.
func (s *Store) grow(p *Page, least, most int) bool {
	size := int(p.free.Size())
	more := min(most, script.RangeWords(s.gpu)-size)
	if p.oversized || size > mostMovedWords || more < least || p.move != nil || p.loaded == s.query {
		return false
	}
	if s.gpu.Allocated()+4*uint64(size+more) > s.gpu.Budget()/2 { // the query may need the room of the old buffer
		return false
	}
	buffer, err := newPageBuffer(s.gpu, size+more)
	if err != nil { // a page of its own may still fit
		return false
	}
	if s.gpu.Unified {
		copy(buffer.Words(), p.buffer.Words())
		s.retireBuffer(p.buffer, p.held)
	} else {
		p.move = &move{from: p.buffer}
	}
	p.buffer = buffer
	p.free.Grow(uint64(more))
	return true
}

// bind comes before a script uploads to a page or reads it. The page then keeps its buffer for the rest of the query.
func (s *Store) bind(to *script.Script, d *Delivery, p *Page) {
	p.loaded = s.query
	if m := p.move; m != nil && !m.ready && m.last != s.query {
		m.copies++
		m.last = s.query
		to.Move(p.buffer, m.from)
		d.Stage(&m.ready)
	}
}

// A retiredBuffer is destroyed once the query lastUser and all before it have ended.
type retiredBuffer struct {
	*gpu.Buffer
	lastUser uint64
}

func (s *Store) retireBuffer(b *gpu.Buffer, lastUser uint64) {
	if lastUser < s.oldest {
		b.Destroy()
	} else {
		s.retiredBuffers = append(s.retiredBuffers, retiredBuffer{b, lastUser})
	}
}

// discard evicts a page that queries in flight may still read.
func (s *Store) discard(p *Page) {
	s.retireBuffer(p.buffer, p.held)
	if p.move != nil {
		s.retireBuffer(p.move.from, p.held)
	}
	p.buffer, p.move = nil, nil
}

// freeOldBuffers destroys the buffers that pages have left, unless a query may still read them.
func (s *Store) freeOldBuffers() {
	for page := range s.pages {
		if m := page.move; m != nil && m.ready && m.last < s.oldest {
			page.endMove()
		}
	}
	s.retiredBuffers = slices.DeleteFunc(s.retiredBuffers, func(b retiredBuffer) bool {
		if b.lastUser >= s.oldest {
			return false
		}
		b.Destroy()
		return true
	})
}
