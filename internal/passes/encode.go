package passes

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/cull"
	"github.com/vkpick/vkpick/internal/geom"
	"github.com/vkpick/vkpick/internal/spatial"
)

// A class orders the draws. Surfaces come first: faces, lines and points of the scene, then of the
// overlay. Marks follow in a pass of their own: edges and vertices of the scene, then of the overlay.
type class uint8

const (
	firstOverlay class = 3
	firstMark    class = 6
	classes      class = 10
)

func classOf(r *cull.Record) class {
	if r.Mark {
		return firstMark + class(2*bit(r.Overlay)) + class(2-r.Set.Arity)
	}
	return firstOverlay*class(bit(r.Overlay)) + class(3-r.Set.Arity)
}

// layer numbers the groups of classes that share a depth buffer.
func (c class) layer() class {
	if c < firstMark {
		return c / firstOverlay
	}
	return c
}

// wideShift gives an entry 32 lanes, for lists of whole clusters. A sifted list has one.
const wideShift = 5

// A drawList is the primitives of one role, as list.glsl reads them.
//
// It runs against the order that breaks ties, because the last drawn wins: so does the highest ID.
// It is cut into segments that each fit one binding.
type drawList struct {
	draws    []draw
	entries  []entry
	segments []window
	shift    uint32
	ids      int // one more than the highest ID of a primitive
	streamed int // vertices

	// The open segment.
	head, tail []uint32
	prefix     []uint32 // what each segment starts with
	firstDraw  int
	record     int32 // the last one in head
}

// An entry is the primitives at last, last-1 and so on.
type entry struct {
	record      int32
	last, count uint32
}

// A draw is consecutive entries that need no change of state.
type draw struct {
	state
	firstEntry  int
	firstVertex int // in the stream
	push        push
	verdicts    window // of the through pass
}

type state struct {
	page, cutouts *page
	buffer        *geom.Buffer
	segment       int
	class         class
	stride        uint32
	halfWidth     float32
	streamed      bool
	trimmed       bool // see TRIMS in face.glsl
}

func (l *drawList) reset() {
	clear(l.draws)
	*l = drawList{
		draws: l.draws[:0], entries: l.entries[:0], segments: l.segments[:0],
		head: l.head[:0], tail: l.tail[:0], prefix: l.prefix[:0], ids: 1,
	}
}

// encode appends the primitives of a role to the input, and returns how many there are.
func (w *Work) encode(l *drawList, role cull.Role) (int, error) {
	var present [classes]bool
	runs, primitives := 0, 0
	for i := range w.list.Records {
		r := &w.list.Records[i]
		for _, run := range w.list.RunsOf(r) {
			if run.Role() == role {
				present[classOf(r)], runs, primitives = true, runs+1, primitives+int(run.Count())
			}
		}
	}
	// Wide entries pay where most of their lanes are used. An idle lane is dear on a software driver.
	if waste := runs << wideShift; primitives > waste/4 && !w.device.gpu.Software || primitives > 8*waste {
		l.shift = wideShift
	}
	if len(l.prefix) > rangeWords(w.device.gpu)/2 {
		return 0, errors.New("the region is too large for the device's storage buffers")
	}
	l.prefix = pad(l.prefix, recordWords)
	if l.shift == 0 {
		l.entries = slices.Grow(l.entries, primitives)
	}
	for c := range classes {
		for i := len(w.list.Records) - 1; i >= 0 && present[c]; i-- {
			if classOf(&w.list.Records[i]) == c {
				if err := w.encodeRecord(l, role, int32(i)); err != nil {
					return 0, err
				}
			}
		}
	}
	w.closeSegment(l)
	if l.ids > math.MaxUint32 || l.streamed > math.MaxUint32 || len(w.list.Records) >= 1<<(32-flagBits) {
		return 0, fmt.Errorf("%d primitives reach the region's pixels: ask for a smaller one", primitives)
	}
	return primitives, nil
}

func pad(words []uint32, multiple int) []uint32 {
	return append(words, make([]uint32, -len(words)&(multiple-1))...)
}

func (w *Work) encodeRecord(l *drawList, role cull.Role, index int32) error {
	r, d := &w.list.Records[index], w.device
	if role == cull.Draw && w.streams(r) {
		w.encodeStreamed(l, index)
		return nil
	}
	s := state{
		buffer: r.Set.Part.Buffer, class: classOf(r), stride: stride(&r.Piece),
		halfWidth: float32(r.HalfWidth()), trimmed: role == cull.Draw && r.PassesEye,
	}
	var home *resident
	runs, chunk := w.list.RunsOf(r), -1
	for i := len(runs) - 1; i >= 0; i-- {
		for first, end := runs[i].First(), runs[i].End(); runs[i].Role() == role && end > first; {
			if home == nil {
				home = d.resident(r.Set, r.Cutout())
				home.lastUse = w.serial
			}
			if c := int(end-1) >> d.chunkShift; c != chunk {
				if err := w.enterChunk(r, home, c, &s); err != nil {
					return err
				}
				chunk = c
			}
			start := uint32(chunk) << d.chunkShift
			count := min(end-max(first, start), 1<<l.shift)
			w.addEntry(l, &s, entry{index, end - 1, count}, home.chunks[chunk].at+(end-1-start)*s.stride)
			end -= count
		}
	}
	return nil
}

func (w *Work) enterChunk(r *cull.Record, home *resident, chunk int, s *state) error {
	if err := w.fetchChunk(&r.Piece, home, chunk); err != nil {
		return err
	}
	if s.page = home.chunks[chunk].page; home.cutout != nil {
		s.cutouts = home.cutout.page
	}
	w.holed = w.holed || r.OneSided || home.cutout != nil
	w.borrowed = w.borrowed || s.buffer != nil
	if s.buffer != nil && borrowedBytes(s.buffer) > 4*rangeWords(w.device.gpu) {
		return fmt.Errorf("a VertexBuffer spans %d bytes, more than the device can bind: split its part", borrowedBytes(s.buffer))
	}
	return nil
}

// borrowedBytes returns the size of the binding of an engine's buffer.
func borrowedBytes(b *geom.Buffer) int { return b.Offset%borrowedAlignment + (b.Count-1)*b.Stride + 12 }

func (w *Work) addEntry(l *drawList, s *state, e entry, address uint32) {
	if len(l.head)+len(l.tail)+recordWords+2 > w.segmentWords {
		w.closeSegment(l)
	}
	if len(l.head) == 0 {
		l.head = append(l.head, l.prefix...)
	}
	r := &w.list.Records[e.record]
	if len(l.tail) == 0 || l.record != e.record {
		l.head, l.record = appendRecord(l.head, r, objectID(e.record), w.q.Lens), e.record
	}
	s.segment = len(l.segments)
	if n := len(l.draws); n == 0 || l.draws[n-1].state != *s || int(l.draws[n-1].push.count) >= w.drawLanes {
		w.openDraw(l, s, r)
	}
	d := &l.draws[len(l.draws)-1]
	d.push.count += 1 << l.shift
	l.ids += 1 << l.shift
	l.entries = append(l.entries, e)
	l.tail = append(l.tail, uint32(len(l.head)/recordWords-1)<<6|e.count, address)
}

func (w *Work) openDraw(l *drawList, s *state, r *cull.Record) {
	p := push{
		firstEntry: uint32(len(l.tail) / 2), shift: l.shift, stride: s.stride,
		firstID: uint32(l.ids), arity: uint32(r.Set.Arity), halfWidth: s.halfWidth,
	}
	p.flags = bit(w.objectIDs)*objectIDsFlag | bit(inline(&r.Piece))*inlineFlag | bit(r.Borrowed())*fetchFlag | bit(r.Overlay)*onTopFlag
	if s.streamed {
		p.shift = 0
	}
	l.draws = append(l.draws, draw{state: *s, firstEntry: len(l.entries), firstVertex: l.streamed, push: p})
}

// objectID returns the ID of all a record's primitives, when IDs name objects.
func objectID(record int32) uint32 { return uint32(record) + 1 }

// closeSegment moves the open segment to the input: its prefix, its records, then its entries.
func (w *Work) closeSegment(l *drawList) {
	if len(l.tail) == 0 {
		return
	}
	for i := l.firstDraw; i < len(l.draws); i++ {
		l.draws[i].push.firstEntry += uint32(len(l.head) / 2)
	}
	at := w.alignInput()
	w.input = append(append(w.input, l.head...), l.tail...)
	l.segments = append(l.segments, window{at, len(w.input) - at})
	l.head, l.tail, l.firstDraw = l.head[:0], l.tail[:0], len(l.draws)
}

// encodeLists encodes what both passes read.
func (w *Work) encodeLists() (err error) {
	q := w.q
	w.objectIDs = q.ByObject()
	if w.Stats.Drawn, err = w.encode(&w.drawn, cull.Draw); err != nil || !q.Tests() {
		return err
	}
	if q.Region.Outline == spatial.Lasso {
		w.tested.prefix = appendLasso(w.tested.prefix, q.Region.Points)
	}
	if q.Subpixel && q.Region.Outline != spatial.Rectangle {
		w.tested.prefix = q.Region.AppendMask(w.tested.prefix)
	}
	w.Stats.Tested, err = w.encode(&w.tested, cull.Test)
	return err
}
