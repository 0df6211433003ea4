package reduce

import (
	"image"
	"math"

	"github.com/vkpick/vkpick/internal/gpu"
	"github.com/vkpick/vkpick/internal/script"
	"github.com/vkpick/vkpick/internal/visibility"
)

const (
	// A thread of count.comp takes run pixels, and one of gather.comp stretch slots.
	run, stretch = 32, 16
	// tableHeader is the words of a table before its slots.
	tableHeader = 4
)

// CountSide returns the longest side of a tile that can be counted. Its table may have a slot and a
// half, of two words, for each pixel.
func CountSide(g *gpu.Device) int {
	pixels := min((script.RangeWords(g)-tableHeader)/4, g.Limits.WorkgroupCount*script.Threads*stretch/2)
	return min(int(math.Sqrt(float64(pixels))), g.Tuning.TileSize)
}

// CountWords returns the most working memory, and the most answer, that counting a tile takes.
func CountWords(size image.Point) (table, answer int) {
	return tableHeader + 3*size.X*size.Y + 4, 3*size.X*size.Y + 2*script.Alignment
}

// Counts counts the pixels of each ID. It keeps its memory from one query to the next.
type Counts struct{ answers []counted }

// counted is the answer for one tile.
type counted struct {
	length, items script.Range
	itemWords     int
}

// A Count says what to count, and with which memory.
type Count struct {
	Owners
	// Shift is how many low bits to drop from each ID, and Top the highest that there can then be.
	Shift int
	Top   uint64
	// Mask, unless empty, has a bit for each pixel that the view block names. Only those that are set count.
	Mask script.Range
	// Table is where the script's working memory is free.
	Table int
}

// Reset forgets the last query.
func (c *Counts) Reset() { c.answers = c.answers[:0] }

// Reduce adds the reduction of one tile. The table has a slot for each ID if that is smaller, or
// else a hashed one and a half for each pixel.
func (c *Counts) Reduce(s *script.Script, q *Count) {
	if q.tile.Empty() {
		return
	}
	pixels := uint64(q.tile.Dx() * q.tile.Dy())
	slots, direct := int(pixels+pixels/2+1), q.Top <= pixels+pixels/2
	if direct {
		slots = int(q.Top + 1)
	}
	a := counted{length: s.Answer(1), itemWords: 2 + int(script.Bit(q.source == wideBuffer))}
	a.items = s.Answer(a.itemWords * int(min(q.Top, pixels)))
	table := script.Work(q.Table, tableHeader+2*script.AlignUp(slots, 2))
	call := script.Call{
		Program: script.Program{Shader: "count", Constants: [3]uint32{uint32(q.source), script.Bit(direct), script.Bit(q.Mask.Words > 0)}},
		Buffers: [4]script.Range{q.memory, q.Mask, table, a.items},
		Push: script.PushOf(&struct {
			canvas       visibility.Canvas
			area         [4]int32
			slots, shift uint32
		}{q.canvas, script.Corners(q.tile), uint32(slots), uint32(q.Shift)}),
	}
	s.Enter(script.Reducing)
	s.Fill(table, 0)
	s.Dispatch(&call, script.Groups(script.Groups(q.tile.Dx(), run)*q.tile.Dy(), script.Threads), 1)
	call.Shader, call.Constants[2] = "gather", 0
	s.Dispatch(&call, script.Groups(slots, script.Threads*stretch), 1)
	s.Copy(a.length, table.Part(0, 1))
	c.answers = append(c.answers, a)
}

// Read calls take with each ID that owns pixels, in no order and once for each tile. It returns how
// many words it read.
func (c *Counts) Read(words []uint32, take func(id uint64, pixels uint32)) (read int, err error) {
	for _, a := range c.answers {
		n := int(a.length.Of(words)[0]) * a.itemWords
		if n > a.items.Words {
			return read, script.ErrGarbage
		}
		for all := a.items.Of(words)[:n]; len(all) > 0; all = all[a.itemWords:] {
			id := uint64(all[1])
			if a.itemWords > 2 {
				id |= uint64(all[2]) << 32
			}
			take(id, all[0])
		}
		read += 1 + n
	}
	return read, nil
}
