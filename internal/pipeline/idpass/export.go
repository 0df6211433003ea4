package idpass

import (
	"fmt"
	"math"
	"math/bits"
	"sort"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
	"github.com/vkpick/vkpick/internal/pipeline/visibility"
)

// A Legend maps each primitive or object of a snapshot to a 32-bit ID, and back. It is immutable.
type Legend struct {
	Snapshot  stage.Snapshot
	Numbering cull.Numbering
	// Each row's values are the ID of its first primitive, and the number of IDs that each of its objects takes.
	rows cull.Table
}

// NewLegend gives every object the same number of IDs where that fits 32 bits, and otherwise each its
// primitive count rounded up to a power of two. CutSpans is Culler.CutSpans.
func NewLegend(
	s stage.Snapshot, n cull.Numbering, goal geom.Goal, cutSpans map[uint64]uint32, byObject bool,
) (*Legend, error) {
	l := &Legend{Snapshot: s, Numbering: n, rows: cull.Table{{Values: [2]uint32{1, 1}}}}
	switch {
	case s.Ordinals >= cull.MaxRowOrdinals:
		return nil, fmt.Errorf("%d objects are more than 32 bits can number", s.Ordinals)
	case byObject:
		return l, nil
	case n.Bits() <= 32:
		l.rows[0].Values[1] = 1 << min(n.PrimitiveBits, 31)
		return l, nil
	}
	for state := range s.States() {
		sources := state.Sources(goal, !state.Unpickable)
		primitives := max(sources[0].Count()+sources[1].Count(), cutSpans[state.First], 1)
		share := uint64(1) << bits.Len32(primitives-1)
		last := l.rows[len(l.rows)-1]
		id := uint64(last.Values[0]) + (state.First-last.First>>32)*uint64(last.Values[1])
		if id+share*uint64(max(state.Transforms.Len(), 1)) > math.MaxUint32 {
			return nil, fmt.Errorf("the scene's objects have more primitives than 32 bits can number: ask for IDs ByObject")
		}
		if share != uint64(last.Values[1]) {
			row := cull.Row{First: cull.RowNumber(state.First, 0), Values: [2]uint32{uint32(id), uint32(share)}}
			l.rows = append(l.rows, row)
		}
	}
	return l, nil
}

// Number returns the primitive number, under l.Numbering, that an ID stands for, or false if the ID is not valid.
func (l *Legend) Number(id uint32) (uint64, bool) {
	i := sort.Search(len(l.rows), func(i int) bool { return l.rows[i].Values[0] > id }) - 1
	if i < 0 {
		return 0, false
	}
	offset, share := id-l.rows[i].Values[0], l.rows[i].Values[1]
	ordinal := l.rows[i].First>>32 + uint64(offset/share)
	primitive := offset % share
	return l.Numbering.Number(ordinal, primitive), uint64(primitive)>>l.Numbering.PrimitiveBits == 0
}

// Append writes the legend to a script's input.
func (l *Legend) Append(s *script.Script) script.Range { return l.rows.Append(s) }

// RowLength returns the words in one row of the planes that Export writes.
func RowLength(b *visibility.Buffer) int { return script.AlignUp(b.Tile.Dx(), 4) }

// ExportWords returns the words in each of the two planes that Export writes.
func ExportWords(b *visibility.Buffer) int { return RowLength(b) * b.Tile.Dy() }

// Export writes a plane of a tile's IDs, and then one of its depths. The table is what Append returned.
func (l *Legend) Export(s *script.Script, b *visibility.Buffer, table, to script.Range) {
	const pixelsPerThread = 16
	s.Enter(script.Reducing)
	s.Dispatch(&script.Call{
		Program: script.Program{Shader: "idpass/ids", Constants: script.Constants{script.Bit(b.Wide), script.Bit(b.Layered)}},
		Buffers: [4]script.Range{b.Range, table, 3: to},
		Push: script.PushOf(&struct {
			visibility.Canvas
			cull.TablePush
		}{b.Canvas, l.Numbering.TablePush()}),
	}, script.Groups(ExportWords(b), pixelsPerThread*script.Threads), 1)
}
