package passes

import (
	"image"

	"github.com/vkpick/vkpick/internal/cull"
	"github.com/vkpick/vkpick/internal/gpu"
)

// maxRadius keeps a squared distance within the 30 bits that best.comp has for it.
const maxRadius = 1<<15 - 1

// reduction returns the variant that reads the images, with WAY of reduce.glsl.
func (w *Work) reduction() variant {
	return variant{program: w.reduce, constant: uint8(bit(w.marked) | bit(w.mask.at > 0)<<1 | bit(w.direct)<<2)}
}

// reduce records the reductions of one tile. The push constants say where its image is.
func (s *Slot) reduce(w *Work, tile image.Rectangle, p push) {
	for i := range w.questions {
		switch q := &w.questions[i]; {
		case q.tile != tile:
		case w.reduce == countProgram:
			s.count(w, q, p)
		default:
			s.spot(w, q, p)
		}
	}
}

func (s *Slot) spot(w *Work, q *question, p push) {
	answer := binding{buffer: s.answer, window: q.answer}
	b, workgroups := bindings{0: {buffer: s.lists, window: q.given}, 3: answer}, groups(q.points, 32)
	p.count, p.flags = uint32(q.points), p.flags|bit(w.q.Form == cull.Tile)*gridFlag
	if w.reduce == bestProgram {
		radius := min(w.q.Radius, maxRadius)
		p.shift, p.stride, workgroups = uint32(w.q.Rank), uint32(radius*radius+1e-9), uint32(q.points)
	}
	s.dispatch(w.reduction(), &b, &p, workgroups, 1)
	for i := range w.drawn.draws {
		if d := &w.drawn.draws[i]; d.buffer != nil {
			b, p := s.geometry(&w.drawn, d, answer), d.push
			p.tile = [4]int32{int32(q.points), int32(w.keyWords), int32(w.keyWords / 2)}
			s.barrier(gpu.ComputeWrite, computeUse)
			s.dispatch(variant{program: fetchProgram}, &b, &p, groups(q.points, 64), 1)
		}
	}
}

func (s *Slot) count(w *Work, q *question, p push) {
	const threads, column, stretch = 64, 16, 16 // as in count.comp and gather.comp
	b := bindings{0: {buffer: s.lists, window: w.mask}, 1: {buffer: s.scratch, window: w.table}, 3: {buffer: s.answer, window: q.answer}}
	p.count = uint32(w.slots)
	s.barrier(computeUse.Or(gpu.TransferRead).Or(gpu.TransferWrite), gpu.TransferWrite)
	s.fill(s.scratch, w.table, 0)
	s.barrier(gpu.TransferWrite, computeUse)
	s.dispatch(w.reduction(), &b, &p, groups(q.tile.Dx(), threads), groups(q.tile.Dy(), column))
	s.barrier(gpu.ComputeWrite, computeUse)
	s.dispatch(variant{program: gatherProgram}, &b, &p, groups(w.slots, threads*stretch), 1)
	s.barrier(gpu.ComputeWrite, gpu.TransferRead)
	s.copy(s.answer, q.lengthAt(), s.scratch, window{w.table.at, 1})
}
