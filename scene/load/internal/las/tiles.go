package las

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene/load/internal/draft"
)

const (
	// tileBits is the width of a tile, as a power of two in steps. Rounding to float32 then moves a point by at most
	// a sixteenth of a step.
	tileBits = 21
	// mostTiles bounds the parts of a file whose steps are far finer than its points are dense. Its tiles are wider.
	mostTiles = 4096
)

// An extent is a box, in steps.
type extent struct{ lo, hi [3]int32 }

func (e *extent) include(steps [3]int32) {
	for axis, x := range steps {
		e.lo[axis] = min(e.lo[axis], x)
		e.hi[axis] = max(e.hi[axis], x)
	}
}

func (e *extent) middle() (steps mgl64.Vec3) {
	for axis := range steps {
		steps[axis] = math.Floor((float64(e.lo[axis]) + float64(e.hi[axis])) / 2)
	}
	return steps
}

// cellOf returns the cell that holds a point, in a grid that starts at the extent's corner.
func (e *extent) cellOf(steps [3]int32, bits int) (cell [3]uint32) {
	for axis, x := range steps {
		cell[axis] = uint32(x-e.lo[axis]) >> bits
	}
	return cell
}

// A tile is the points that share an origin.
type tile struct {
	draft.Subset
	extent
}

// divide returns tiles that float32 can hold, in the order of their first points.
func divide(points []point) []*tile {
	if len(points) == 0 {
		return nil
	}
	all := extent{points[0].steps, points[0].steps}
	for i := range points {
		all.include(points[i].steps)
	}
	if all.cellOf(all.hi, tileBits) == [3]uint32{} {
		return []*tile{{draft.Subset{Count: len(points)}, all}}
	}
	for bits := tileBits; ; bits++ {
		if tiles := divideByGrid(points, &all, bits); tiles != nil {
			return tiles
		}
	}
}

// divideByGrid returns a tile for each cell that has points, or nil if there are too many.
func divideByGrid(points []point, all *extent, bits int) (tiles []*tile) {
	byCell := map[[3]uint32]*tile{}
	for i := range points {
		steps := points[i].steps
		cell := all.cellOf(steps, bits)
		t := byCell[cell]
		if t == nil {
			if len(tiles) == mostTiles {
				return nil
			}
			t = &tile{extent: extent{steps, steps}}
			byCell[cell] = t
			tiles = append(tiles, t)
		}
		t.include(steps)
		t.Numbers = draft.Push(t.Numbers, uint32(i))
		t.Count++
	}
	return tiles
}
