package renderer

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync/atomic"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/internal/model/stage"
	"github.com/vkpick/vkpick/scene"
)

// Columns are the caller's arrays for some fields of [Hit], with a row for each hit. Those that are empty cost
// nothing, and the others must be equally long.
//
// Where a row has no value, a signed integer is -1, a distance +Inf, and all else zero.
type Columns struct {
	// These only name what was hit, and are several times quicker to read without the rest.

	Objects     []int32  // the [scene.Path.Number] of the object, which for a group is its Member
	Nodes, Keys []uint64 // the [scene.Node.ID] of the Path's node, and the Key
	Instances   []int32
	Kinds       []scene.Kind
	Parts       []int32
	Indices     []int64

	Points     []int32 // which point or ray of a batch the hit answers
	Pixels     []uint32
	FeatureIDs []int64
	Vertices   [][3]int64

	// These need a hit that is Located.

	Distances                        []float64
	Positions, Normals, Barycentrics []mgl64.Vec3
	UVs                              []mgl64.Vec2

	// These are of pairs.

	OtherObjects   []int32
	OtherPositions []mgl64.Vec3
	Relations      []Relation
}

// Slice returns the hits from first up to end, in the order of [Result.Hits], or as many of those as there are. It
// costs what it holds, so a large result can be read a piece at a time.
func (r *Result) Slice(first, end int) *Result {
	if r.Len() == 0 {
		return r
	}
	end = max(0, min(end, r.Len()))
	first = max(0, min(first, end))
	return &Result{selection: r.slicer.Slice(r.selection, first, end), stats: r.stats, unseen: r.unseen}
}

// ReadColumns fills the columns with the hits from first on, and returns how many rows that made. It leaves the rest.
func (r *Result) ReadColumns(first int, c *Columns) (rows int, err error) {
	if rows, err = c.check(first); err != nil {
		return 0, err
	}
	rows = max(0, min(rows, r.Len()-first))
	w := columnWriter{Columns: c}
	if c.onlyNames() && !r.all().ByID && !r.all().ByGroup {
		w.writeElements(r.Slice(first, first+rows))
		return rows, w.err()
	}
	parallel.Ranges(rows, rowsPerJob, func(lo, hi int) {
		row := lo
		r.Slice(first+lo, first+hi).eachHit(func(h *Hit) {
			w.writeHit(row, h)
			row++
		})
	})
	return rows, w.err()
}

// ReadColumnsByPoint fills the columns with a row for each point or ray of a batch, from first on. The row holds its
// first hit, or no values for a miss. It returns how many rows hold hits.
func (r *Result) ReadColumnsByPoint(first int, c *Columns) (hits int, err error) {
	rows, err := c.check(first)
	if err != nil {
		return 0, err
	}
	w := columnWriter{Columns: c}
	var found atomic.Int64
	parallel.Ranges(rows, rowsPerJob, func(lo, hi int) {
		next, written := lo, 0
		r.Slice(r.all().ItemsBefore(first+lo), r.all().ItemsBefore(first+hi)).eachHit(func(h *Hit) {
			if row := h.Point - first; row >= next {
				w.writeMisses(next, row)
				w.writeHit(row, h)
				next = row + 1
				written++
			}
		})
		w.writeMisses(next, hi)
		found.Add(int64(written))
	})
	return int(found.Load()), w.err()
}

// rowsPerJob is how many hits are worth a goroutine.
const rowsPerJob = 4096

// eachHit is [Result.Hits] without a copy of each.
func (r *Result) eachHit(do func(*Hit)) {
	var hit Hit
	r.all().Each(func(item *resolve.Item) bool {
		hit.set(item, &r.selection.Locator)
		do(&hit)
		return true
	})
}

func (c *Columns) nameLengths() []int {
	return []int{len(c.Objects), len(c.Nodes), len(c.Keys), len(c.Instances), len(c.Kinds), len(c.Parts), len(c.Indices)}
}

func (c *Columns) otherLengths() []int {
	return []int{
		len(c.Points), len(c.Pixels), len(c.FeatureIDs), len(c.Vertices),
		len(c.Distances), len(c.Positions), len(c.Normals), len(c.Barycentrics), len(c.UVs),
		len(c.OtherObjects), len(c.OtherPositions), len(c.Relations),
	}
}

func (c *Columns) onlyNames() bool { return slices.Max(c.otherLengths()) == 0 }

// check returns the length of the columns.
func (c *Columns) check(first int) (rows int, err error) {
	if c == nil {
		return 0, errors.New("the columns are nil")
	}
	lengths := append(c.nameLengths(), c.otherLengths()...)
	rows = slices.Max(lengths)
	for _, length := range lengths {
		if length != 0 && length != rows {
			return 0, fmt.Errorf("one column has %d rows, and another %d", rows, length)
		}
	}
	if first < 0 || first > math.MaxInt-rows {
		return 0, fmt.Errorf("there is no row %d", first)
	}
	return rows, nil
}

// A columnWriter fills rows of columns. Several goroutines may each fill their own.
type columnWriter struct {
	*Columns
	overflowed atomic.Bool
}

func (w *columnWriter) err() error {
	if w.overflowed.Load() {
		return errors.New("an object's number is past 2^31, which a column cannot hold: read its node instead")
	}
	return nil
}

func (w *columnWriter) number(object scene.Path) int32 {
	number := object.Number()
	if number > math.MaxInt32 {
		w.overflowed.Store(true)
	}
	return int32(number)
}

// put sets one row of a column, if that is wanted.
func put[T any](column []T, row int, value T) {
	if len(column) > 0 {
		column[row] = value
	}
}

// fill sets some rows of a column to one value, if that is wanted.
func fill[T any](column []T, first, end int, value T) {
	if len(column) > 0 {
		rows := column[first:end]
		for i := range rows {
			rows[i] = value
		}
	}
}

// writeObject sets the columns that all hits on an object share. named is the object itself, or its group.
func (w *columnWriter) writeObject(first, end int, object, named scene.Path, key uint64) {
	if len(w.Objects) > 0 {
		fill(w.Objects, first, end, w.number(object))
	}
	if len(w.Nodes) > 0 {
		fill(w.Nodes, first, end, named.Node().ID())
	}
	fill(w.Keys, first, end, key)
	fill(w.Instances, first, end, int32(stage.Ref(named).Instance()))
}

func (w *columnWriter) writeElements(r *Result) {
	row := 0
	for e := range r.Elements() {
		end := row + max(1, len(e.Indices))
		w.writeObject(row, end, e.Path, e.Path, e.Key)
		fill(w.Kinds, row, end, e.Kind)
		if e.Kind == scene.KindObject {
			put(w.Parts, row, -1)
			put(w.Indices, row, -1)
		} else {
			fill(w.Parts, row, end, int32(e.Part))
			w.writeIndices(row, e.Indices)
		}
		row = end
	}
}

func (w *columnWriter) writeIndices(row int, indices []int) {
	if len(w.Indices) > 0 {
		rows := w.Indices[row:][:len(indices)]
		for i, index := range indices {
			rows[i] = int64(index)
		}
	}
}

// orNone returns a value if it is there, and otherwise -1.
func orNone[T int32 | int64](value T, there bool) T {
	if there {
		return value
	}
	return -1
}

func (w *columnWriter) writeHit(row int, h *Hit) {
	object := h.Path
	if h.Member != (scene.Path{}) {
		object = h.Member
	}
	w.writeObject(row, row+1, object, h.Path, h.Key)
	put(w.Kinds, row, h.Kind)
	put(w.Parts, row, orNone(int32(h.Part), h.Kind != scene.KindObject && h.Kind != scene.KindFeatureID))
	put(w.Indices, row, orNone(int64(h.Index), h.Kind != scene.KindObject))

	put(w.Points, row, int32(h.Point))
	put(w.Pixels, row, uint32(h.Pixels))
	put(w.FeatureIDs, row, orNone(int64(h.FeatureID.ID), h.HasFeatureID))
	put(w.Vertices, row, [3]int64{int64(h.Vertices[0]), int64(h.Vertices[1]), int64(h.Vertices[2])})

	distance := math.Inf(1)
	if h.Located {
		distance = h.Distance
	}
	put(w.Distances, row, distance)
	put(w.Positions, row, h.Position)
	put(w.Normals, row, h.Normal)
	put(w.Barycentrics, row, h.Barycentric)
	put(w.UVs, row, h.UV)

	if len(w.OtherObjects) > 0 {
		w.OtherObjects[row] = w.number(cmp.Or(h.Other.Member, h.Other.Path))
	}
	put(w.OtherPositions, row, h.Other.Position)
	put(w.Relations, row, h.Relation)
}

// miss is the hit that has no values.
var miss = Hit{Point: -1, Vertices: [3]int{-1, -1, -1}}

func (w *columnWriter) writeMisses(first, end int) {
	for row := first; row < end; row++ {
		w.writeHit(row, &miss)
	}
}
