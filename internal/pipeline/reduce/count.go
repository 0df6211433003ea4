package reduce

import (
	"image"
	"math"

	"github.com/vkpick/vkpick/internal/device/gpu"
	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/pipeline/lent"
	"github.com/vkpick/vkpick/internal/pipeline/visibility"
)

const (
	// A thread of gather.comp reads slotsPerThread slots.
	slotsPerThread = 16
	// tableHeader is the words of a table before its slots.
	tableHeader = 4
	// countCost is the cost of a pixel, if each has an ID of its own.
	countCost = 16
)

// CountSide returns the longest side of a tile that can be counted. The table takes up to 1.5 slots of two
// words for each pixel.
func CountSide(g *gpu.Device) int {
	threads := g.Limits.WorkgroupCount * script.Threads
	pixels := min((script.RangeWords(g)-tableHeader)/4, threads*min(slotsPerThread, g.Tuning.CountPixels)/2)
	return min(int(math.Sqrt(float64(pixels))), g.Tuning.TileSize)
}

// CountWords returns the most words of working memory, and of answer, that counting a tile of the given size takes.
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
	// Shift is how many low bits to drop from each ID, and Top the highest ID after that shift.
	Shift int
	Top   uint64
	// Mask, unless empty, has a bit for each pixel of the View block's area. Only pixels whose bit is set count.
	Mask script.Range
	// Table is the first free word of the script's working memory, where the table of counts goes.
	Table int
	// Lent, unless nil, is asked for the primitives that own pixels.
	Lent *lent.Pass
}

// Reset forgets the last query.
func (c *Counts) Reset() { c.answers = c.answers[:0] }

// Reduce adds the dispatches that count one tile. The table is indexed by ID if that is smaller than a hash
// table with 1.5 slots for each pixel.
func (c *Counts) Reduce(s *script.Script, g *gpu.Device, q *Count) {
	if q.tile.Empty() {
		return
	}
	pixels := uint64(q.tile.Dx() * q.tile.Dy())
	slots := int(pixels + pixels/2 + 1)
	direct := q.Top < uint64(slots)
	if direct {
		slots = int(q.Top + 1)
	}
	a := counted{length: s.Answer(1), itemWords: 2 + int(script.Bit(q.source == wideBuffer))}
	a.items = s.Answer(a.itemWords * int(min(q.Top, pixels)))
	table := script.Work(q.Table, tableHeader+2*script.AlignUp(slots, 2))
	constants := script.Constants{uint32(q.source), script.Bit(direct), script.Bit(q.Mask.Words > 0)}
	constants[3] = uint32(g.Tuning.CountPixels)
	call := script.Call{
		Program: script.Program{Shader: "reduce/count", Constants: constants},
		Buffers: [4]script.Range{q.memory, q.Mask, table, a.items},
		Push: script.PushOf(&struct {
			canvas       visibility.Canvas
			area         [4]int32
			slots, shift uint32
		}{q.canvas, script.Corners(q.tile), uint32(slots), uint32(q.Shift)}),
	}
	s.Enter(script.Reducing)
	s.Fill(table, 0)
	s.Spend(countCost * int(pixels))
	early := (q.tile.Min.X - int(q.canvas.Tile[0])) % 4 // a row starts at the start of a texel
	across := script.Groups(early+q.tile.Dx(), g.Tuning.CountPixels)
	s.Dispatch(&call, script.Groups(across*q.tile.Dy(), script.Threads), 1)
	call.Shader = "reduce/gather"
	clear(call.Constants[2:]) // which it does not read, so that one pipeline serves all
	s.Dispatch(&call, script.Groups(slots, script.Threads*slotsPerThread), 1)
	s.Copy(a.length, table.Part(0, 1))
	c.answers = append(c.answers, a)
	found := lent.Findings{
		Records: a.items, Stride: a.itemWords, Low: 1, High: lent.None, Masks: lent.NoMasks, Count: table,
	}
	if q.source == wideBuffer {
		found.High = 2
	}
	q.Lent.Want(&found)
}

// Read calls take with each ID that owns pixels, in no order. An ID may come several times, with a share of its
// pixels each time. It returns how many words it read.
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
