package passes

import (
	"image"
	"math"

	"github.com/vkpick/vkpick/internal/cull"
	"github.com/vkpick/vkpick/internal/spatial"
)

const (
	// maxTile is the longest side of the attachments. Larger regions take several tiles.
	maxTile = 2048
	// alignWords is a multiple of every device's alignment of bindings.
	alignWords = 64
	// cornerWords is the size of a primitive's fetched corners.
	cornerWords = 9
	// noPixel is a point that no tile holds, and no radius reaches one from.
	noPixel = math.MaxUint32
)

// A window is a range of words in a buffer.
type window struct{ at, words int }

func (v window) end() int { return v.at + v.words }

func (v window) of(words []uint32) []uint32 { return words[v.at:v.end()] }

// A plan sizes every output before anything is recorded, so that none can overflow.
//
// The answer starts with a stamp. The scratch buffer holds the through pass's verdicts, and then
// the table of the counts, which each tile uses in turn.
type plan struct {
	segmentWords, drawLanes int

	area      image.Rectangle
	tileSize  image.Point
	tiles     []image.Rectangle
	reduce    program
	questions []question
	mask      window
	stream    window // after the input
	keyWords  int

	direct bool
	slots  int
	table  window

	verdicts                  window // in the scratch buffer
	verdictsAt                int    // in the answer
	answerWords, scratchWords int
}

// A question is one dispatch's worth of a reduction, on one tile.
type question struct {
	tile          image.Rectangle
	first, points int
	given, answer window
}

func (w *Work) alignInput() int {
	w.input = pad(w.input, alignWords)
	return len(w.input)
}

func take(total *int, words int) window {
	v := window{(*total + alignWords - 1) &^ (alignWords - 1), words}
	*total = v.at + words
	return v
}

// startPlan fixes what the lists must fit.
func (w *Work) startPlan(d *Device, area image.Rectangle) {
	limits, words := &d.gpu.Limits, rangeWords(d.gpu)
	w.device = d
	w.plan = plan{
		segmentWords: words, drawLanes: min(64*limits.WorkgroupCount, words/(cornerWords+1)) - 1<<wideShift,
		area: area, tiles: w.tiles[:0], questions: w.questions[:0], answerWords: 1,
	}
	// A tile's table has four words for each pixel, and is gathered 1,024 slots to a workgroup.
	side := min(maxTile, limits.FramebufferSize, limits.ViewportSize, int(math.Sqrt(float64(min(words/4, 512*limits.WorkgroupCount)-2))), 16*limits.WorkgroupCount)
	w.tileSize = image.Pt(min(side, area.Dx()), min(side, area.Dy()))
	for y := area.Min.Y; y < area.Max.Y; y += side {
		for x := area.Min.X; x < area.Max.X; x += side {
			w.tiles = append(w.tiles, image.Rect(x, y, x+side, y+side).Intersect(area))
		}
	}
}

// planPasses lays out the answers of the encoded lists.
func (w *Work) planPasses() {
	q := w.q
	for i := range w.drawn.draws {
		w.marked = w.marked || w.drawn.draws[i].class >= firstMark
	}
	if w.marked || q.Subpixel || q.Form == cull.Spots && q.Radius >= 1 {
		w.format = deep
	}
	switch {
	case len(w.drawn.draws) == 0 && !q.Subpixel:
		w.tiles = w.tiles[:0]
	case q.Form == cull.Area:
		w.planCounts(&q.Region, w.ids())
	case q.Form == cull.Tile:
		w.reduce, w.keyWords = probeProgram, 1
		for _, tile := range w.tiles {
			n := tile.Dx() * tile.Dy()
			w.questions = append(w.questions, question{tile, 0, n, window{0, viewWords}, take(&w.answerWords, n*w.spotWords())})
		}
	default:
		w.planSpots(q.Points, q.Radius)
	}
	w.planVerdicts()
}

// ids returns one more than the highest ID that is drawn.
func (w *Work) ids() int {
	if w.objectIDs {
		return len(w.list.Records) + 1
	}
	return w.drawn.ids
}

func (w *Work) spotWords() int { return w.keyWords + cornerWords*int(bit(w.borrowed)) }

func (w *Work) planSpots(points []image.Point, radius float64) {
	w.reduce, w.keyWords = probeProgram, 1
	if radius >= 1 {
		w.reduce, w.keyWords = bestProgram, 4
	}
	most := min(w.device.gpu.Limits.WorkgroupCount, w.segmentWords/w.spotWords())
	for first := 0; first < len(points); first += most {
		given := window{w.alignInput(), min(most, len(points)-first)}
		for _, p := range points[first : first+given.words] {
			word := uint32(noPixel)
			if p.In(w.area) {
				word = packPixel(p)
			}
			w.input = append(w.input, word)
		}
		for _, tile := range w.tiles {
			w.questions = append(w.questions, question{tile, first, given.words, given, take(&w.answerWords, given.words*w.spotWords())})
		}
	}
}

func packPixel(p image.Point) uint32 { return uint32(p.Y)<<16 | uint32(p.X) }

// planCounts gives the table a slot for each of the IDs if that is smaller, or else two for each
// pixel. An answer is a word for its length, and then, aligned, a pair for each ID found.
func (w *Work) planCounts(region *spatial.Region, ids int) {
	pixels := w.tileSize.X * w.tileSize.Y
	w.reduce, w.slots, w.direct = countProgram, min(ids, 2*pixels), ids <= 2*pixels
	w.table = take(&w.scratchWords, 2+2*w.slots)
	w.mask = window{0, viewWords}
	if region.Outline != spatial.Rectangle {
		at := w.alignInput()
		w.input = region.AppendMask(w.input)
		w.mask = window{at, len(w.input) - at}
	}
	for _, tile := range w.tiles {
		take(&w.answerWords, 1)
		w.questions = append(w.questions, question{tile: tile, answer: take(&w.answerWords, 2*min(ids, tile.Dx()*tile.Dy()))})
	}
}

// lengthAt returns where the number of pairs in a count's answer is.
func (q *question) lengthAt() int { return q.answer.at - alignWords }

// planVerdicts gives each draw of the through pass its place in a binding that draws share.
func (w *Work) planVerdicts() {
	if len(w.tested.draws) == 0 {
		return
	}
	draws := w.tested.draws
	w.verdicts = take(&w.scratchWords, 0)
	for len(draws) > 0 {
		n, words := 0, 0
		for ; n < len(draws) && words+draws[n].verdictWords() <= w.segmentWords; n++ {
			draws[n].push.at = uint32(words)
			words += draws[n].verdictWords()
		}
		shared := take(&w.scratchWords, words)
		for i := range n {
			draws[i].verdicts = shared
		}
		draws = draws[n:]
	}
	w.verdicts.words = w.scratchWords - w.verdicts.at
	w.verdictsAt = take(&w.answerWords, w.verdicts.words).at
}

func (d *draw) verdictWords() int {
	lanes := int(d.push.count)
	return (lanes+7)/8 + lanes*cornerWords*int(bit(d.buffer != nil))
}
