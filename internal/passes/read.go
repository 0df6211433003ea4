package passes

import (
	"fmt"
	"image"
	"math"
	"math/bits"
	"slices"
	"sort"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/cull"
	"github.com/vkpick/vkpick/internal/spatial"
)

// The bits of a verdict, as in region.glsl.
const (
	touches = 1 << iota
	leaves
	unhidden
)

var errGarbage = fmt.Errorf("%w: the answer names what was not drawn", ErrUnfinished)

// Read decodes the answer once the recorded commands have ended.
func (s *Slot) Read(w *Work) error {
	words, err := s.open(w)
	switch {
	case err != nil:
		return err
	case len(w.questions) == 0:
	case w.reduce == countProgram:
		err = w.readOwners(words)
	default:
		err = w.readSpots(words)
	}
	w.readVerdicts(words)
	return err
}

func (s *Slot) open(w *Work) ([]uint32, error) {
	if err := s.answer.Invalidate(); err != nil {
		return nil, err
	}
	if s.answer.Words()[0] != w.stamp() {
		return nil, ErrUnfinished
	}
	w.Stats.BytesRead = 4
	return s.answer.Words(), s.clock.read(s.device.gpu, &w.Stats)
}

// lane returns the primitive that a lane of a draw held.
func (l *drawList) lane(d *draw, lane uint32) (record int32, position uint32, ok bool) {
	if lane >= d.push.count {
		return 0, 0, false
	}
	e, within := l.entries[d.firstEntry+int(lane>>d.push.shift)], lane&(1<<d.push.shift-1)
	return e.record, e.last - within, within < e.count
}

// decode returns the primitive that an ID names.
func (l *drawList) decode(id uint32) (record int32, position uint32, ok bool) {
	i := sort.Search(len(l.draws), func(i int) bool { return l.draws[i].push.firstID > id }) - 1
	if i < 0 {
		return 0, 0, false
	}
	return l.lane(&l.draws[i], id-l.draws[i].push.firstID)
}

// bestKeys calls won for each point at which a tile has a better key than the tiles before it.
func (w *Work) bestKeys(words []uint32, points int, won func(point int, id uint32, pixel image.Point, corners []uint32)) {
	w.keys = append(w.keys[:0], make([][4]uint32, points)...)
	for i := range w.questions {
		q := &w.questions[i]
		answer := q.answer.of(words)
		w.Stats.BytesRead += 4 * len(answer)
		for j := range q.points {
			point, pixel, key := q.first+j, image.Point{}, [4]uint32{2: answer[j]}
			switch {
			case w.reduce == bestProgram:
				key = [4]uint32(answer[4*j:])
				pixel = image.Pt(int(^key[3]&0xffff), int(^key[3]>>16))
			case w.q.Form == cull.Tile:
				pixel = q.tile.Min.Add(image.Pt(j%q.tile.Dx(), j/q.tile.Dx()))
				point = (pixel.Y-w.area.Min.Y)*w.area.Dx() + pixel.X - w.area.Min.X
			default:
				pixel = w.q.Points[point]
			}
			if key[2] != 0 && slices.Compare(key[:], w.keys[point][:]) > 0 {
				w.keys[point] = key
				won(point, key[2], pixel, answer[min(len(answer), q.points*w.keyWords+cornerWords*j):])
			}
		}
	}
}

func (w *Work) readSpots(words []uint32) (err error) {
	if w.borrowed {
		w.Corners = append(w.Corners, make([]mgl32.Vec3, 3*len(w.Spots))...)
	}
	w.bestKeys(words, len(w.Spots), func(point int, id uint32, pixel image.Point, corners []uint32) {
		record, position, ok := w.drawn.decode(id)
		if !ok {
			err = errGarbage
		}
		w.Spots[point] = Spot{record, position, uint16(pixel.X), uint16(pixel.Y)}
		if w.borrowed {
			readCorners(w.Corners[3*point:], corners)
		}
	})
	return err
}

func readCorners(to []mgl32.Vec3, words []uint32) {
	for i, word := range words[:cornerWords] {
		to[i/3][i%3] = math.Float32frombits(word)
	}
}

// counts returns each ID found above its pixels, by ID.
func (w *Work) counts(words []uint32, ids int) ([]uint64, error) {
	w.sorted = w.sorted[:0]
	for i := range w.questions {
		q := &w.questions[i]
		n := int(words[q.lengthAt()])
		if 2*n > q.answer.words {
			return nil, errGarbage
		}
		w.Stats.BytesRead += 4 + 8*n
		w.sorted = slices.Grow(w.sorted, n)
		for pair := range slices.Chunk(q.answer.of(words)[:2*n], 2) {
			w.sorted = append(w.sorted, uint64(pair[0])<<32|uint64(pair[1]))
		}
	}
	w.spare = slices.Grow(w.spare[:0], len(w.sorted))[:len(w.sorted)]
	sorted := spatial.SortHigh(w.sorted, w.spare, bits.Len(uint(ids)))
	// The tiles' counts of one ID become one.
	merged := sorted[:0]
	for _, pair := range sorted {
		if n := len(merged) - 1; n >= 0 && merged[n]>>32 == pair>>32 {
			merged[n] += pair & math.MaxUint32
		} else {
			merged = append(merged, pair)
		}
	}
	return merged, nil
}

func (w *Work) readOwners(words []uint32) error {
	pairs, err := w.counts(words, w.ids())
	w.Spans = slices.Grow(w.Spans, len(pairs))
	if !w.objectIDs {
		slices.Reverse(pairs) // into the list's order, which is quickest to sort
	}
	for _, pair := range pairs {
		id, span, ok := uint32(pair>>32), Span{Count: 1, Pixels: uint32(pair)}, false
		if !w.objectIDs {
			span.Record, span.First, ok = w.drawn.decode(id)
		} else {
			span.Record, ok = int32(id-1), id > 0 && int(id) <= len(w.list.Records)
		}
		if !ok {
			return errGarbage
		}
		w.Spans = append(w.Spans, span)
	}
	return err
}

// readVerdicts turns the through pass's bits into spans.
func (w *Work) readVerdicts(words []uint32) {
	selects := uint32(unhidden)
	if w.q.Through {
		selects = touches
	}
	w.Stats.BytesRead += 4 * w.verdicts.words
	for i := len(w.tested.draws) - 1; i >= 0; i-- {
		d := &w.tested.draws[i]
		verdicts := words[w.verdictsAt+d.verdicts.at-w.verdicts.at+int(d.push.at):]
		for lane := d.push.count; lane > 0; {
			lane--
			record, position, ok := w.tested.lane(d, lane)
			if !ok {
				continue
			}
			switch verdict := verdicts[lane/8] >> (4 * (lane % 8)); {
			case verdict&leaves != 0 && w.q.Window:
				w.Leaving = Extend(w.Leaving, record, position)
			case verdict&selects != 0:
				w.Spans = Extend(w.Spans, record, position)
			}
			if r := &w.list.Records[record]; d.buffer != nil {
				if r.Fetched == nil {
					r.Fetched = make([]mgl32.Vec3, 3*r.Set.Count)
				}
				readCorners(r.Fetched[3*position:], verdicts[(d.push.count+7)/8+cornerWords*lane:])
			}
		}
	}
}

// Extend adds one position without pixels, to the last span if it follows that.
func Extend(spans []Span, record int32, position uint32) []Span {
	if n := len(spans) - 1; n >= 0 && spans[n].Record == record && spans[n].End() == position && spans[n].Pixels == 0 {
		spans[n].Count++
		return spans
	}
	return append(spans, Span{Record: record, First: position, Count: 1})
}
