package passes

import (
	"math"
	"math/bits"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/cull"
)

// A chunk is a run of a set's positions. It holds stride words for each primitive, then the
// vertices that they use. A primitive's words are the addresses of its corners and, with a
// cutout, three UVs and the cutout's address. A point is its position alone.

// cutoutStride is the stride of a triangle that has a cutout.
const cutoutStride = 10

func inline(p *cull.Piece) bool { return p.Set.Arity == 1 && !p.Borrowed() }

func stride(p *cull.Piece) uint32 {
	switch {
	case inline(p):
		return 3
	case p.Cutout() != nil:
		return cutoutStride
	}
	return uint32(p.Set.Arity)
}

// borrowedAlignment is a multiple of every device's alignment of storage buffers.
const borrowedAlignment = 256

// A packer lays out chunks, and keeps its memory from one to the next.
type packer struct {
	words []uint32
	seen  []seenVertex // an open hash table
}

type seenVertex struct{ vertex, address uint32 }

// pack lays out some primitives as if their chunk started at address 0.
func (k *packer) pack(p *cull.Piece, prims []uint32, cutoutAt uint32) {
	set, part, step := p.Set, p.Set.Part, int(stride(p))
	k.words = append(k.words[:0], make([]uint32, step*len(prims))...)
	k.seen = append(k.seen[:0], make([]seenVertex, 1<<bits.Len(uint(4*len(prims))))...)
	for i, prim := range prims {
		var corners [3]uint32
		corners[0], corners[1], corners[2] = set.Corners(prim)
		if inline(p) {
			appendPosition(k.words[i*step:i*step], &part.Positions[corners[0]])
			continue
		}
		for j, v := range corners[:set.Arity] {
			var address uint32
			if b := part.Buffer; b != nil {
				address = uint32(b.Offset%borrowedAlignment+int(v)*b.Stride) / 4
			} else {
				address = k.place(v, &part.Positions[v])
			}
			k.words[i*step+j] = address
			if step == cutoutStride {
				k.words[i*step+3+2*j], k.words[i*step+4+2*j] = math.Float32bits(part.UVs[v][0]), math.Float32bits(part.UVs[v][1])
				k.words[i*step+9] = cutoutAt
			}
		}
	}
}

func appendPosition(words []uint32, p *mgl32.Vec3) []uint32 {
	return append(words, math.Float32bits(p[0]), math.Float32bits(p[1]), math.Float32bits(p[2]))
}

// place returns the address of a vertex, which it appends if it is new.
func (k *packer) place(vertex uint32, position *mgl32.Vec3) uint32 {
	for i := vertex * 2654435761 >> 12; ; i++ {
		slot := &k.seen[int(i)&(len(k.seen)-1)]
		if slot.address == 0 {
			*slot = seenVertex{vertex, uint32(len(k.words))}
			k.words = appendPosition(k.words, position)
		}
		if slot.vertex == vertex {
			return slot.address
		}
	}
}

// relocate moves a packed chunk of count primitives to an address.
func (k *packer) relocate(p *cull.Piece, count int, to uint32) {
	if inline(p) || p.Borrowed() {
		return
	}
	for i, step := 0, int(stride(p)); i < count*step; i += step {
		for j := range p.Set.Arity {
			k.words[i+j] += to
		}
	}
}

// An upload is a copy from the input to a block.
type upload struct {
	block *block
	from  int
}

// needs reports whether this recording must put a block's contents in place.
func (w *Work) needs(b *block) bool { return !b.ready && b.staged != w.serial }

// fetchChunk makes sure that a chunk will be there when the passes run.
func (w *Work) fetchChunk(p *cull.Piece, r *resident, chunk int) error {
	d, b, cutoutAt := w.device, &r.chunks[chunk], uint32(0)
	k := &d.packer
	if c := r.cutout; c != nil {
		if w.needs(&c.block) {
			k.words = p.Cutout().AppendWords(k.words[:0])
			if err := w.reserve(&c.block); err != nil {
				return err
			}
			w.deliver(&c.block)
		}
		cutoutAt = c.at
	}
	if !w.needs(b) {
		return nil
	}
	prims := p.Set.Clusters().Order[chunk<<d.chunkShift : min(p.Set.Count, (chunk+1)<<d.chunkShift)]
	k.pack(p, prims, cutoutAt)
	if err := w.reserve(b); err != nil {
		return err
	}
	k.relocate(p, len(prims), b.at)
	w.deliver(b)
	return nil
}

func (w *Work) reserve(b *block) error {
	if b.page != nil {
		return nil
	}
	return w.device.allocate(b, len(w.device.packer.words))
}

// deliver writes the packer's words to a block, or stages them where the host cannot.
func (w *Work) deliver(b *block) {
	words := w.device.packer.words
	w.Stats.BytesUploaded += 4 * len(words)
	if w.device.gpu.Unified {
		copy(b.page.buffer.Words()[b.at:], words)
		b.ready = true
		return
	}
	b.staged = w.serial
	w.uploads = append(w.uploads, upload{b, len(w.staging)})
	w.staging = append(w.staging, words...)
}
