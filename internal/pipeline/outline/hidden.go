package outline

import (
	"cmp"
	"image"
	"iter"
	"math"
	"math/bits"
	"slices"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/pipeline/cull"
)

// A silhouette is the whole primitives of some highlights that show through what hides them, and are drawn together. No
// two of those highlights meet on screen, so none can hide another.
type silhouette struct {
	claims  []claim
	objects []cull.Object
	pixels  image.Rectangle
}

// hiddenSubsets returns the subsets of the layer Hidden that hold whole primitives.
func hiddenSubsets(v View, highlights []Highlight, room int) (subsets []Subset) {
	var apart []silhouette
	for i := range highlights {
		if highlights[i].Hidden == 0 {
			continue
		}
		if c := wholePrimitives(v, geom.Goal{}, highlights[i:i+1], i); len(c.claims) > 0 {
			apart = append(apart, silhouette{claims: c.claims, objects: c.objects.sorted()})
		}
	}
	if len(apart) > 1 {
		for i := range apart {
			apart[i].pixels = v.Pixels(&cull.Subset{Objects: apart[i].objects, Table: tableOf(apart[i].claims)})
		}
		apart = joinDisjoint(apart, image.Pt(v.Lens.Width, v.Lens.Height))
	}
	for _, s := range apart {
		subsets = append(subsets, subsetsOf(Hidden, geom.Goal{}, s.claims, sortObjects(s.objects), room)...)
	}
	return subsets
}

// drawPixels is the fixed cost of drawing a silhouette, counted in pixels of its bounds.
const drawPixels = 1 << 17

// joinDisjoint joins silhouettes that do not meet, where that saves work, and drops those that are out of view. It is
// greedy graph colouring, largest first, with 64 colours at a time.
func joinDisjoint(left []silhouette, view image.Point) (joined []silhouette) {
	left = slices.DeleteFunc(left, func(s silhouette) bool { return s.pixels.Empty() })
	slices.SortStableFunc(left, func(a, b silhouette) int { return cmp.Compare(areaOf(b.pixels), areaOf(a.pixels)) })
	grid := newOccupancy(view)
	for len(left) > 0 {
		clear(grid.cells)
		var open []silhouette
		waiting := left[:0]
		for _, s := range left {
			colour := cheapest(open, grid.takenIn(s.pixels), s.pixels)
			if colour == colours {
				waiting = append(waiting, s)
				continue
			}
			if colour == len(open) {
				open = append(open, silhouette{})
			}
			open[colour].add(&s)
			grid.take(s.pixels, colour)
		}
		joined = append(joined, open...)
		left = waiting
	}
	return joined
}

func (s *silhouette) add(other *silhouette) {
	s.claims = append(s.claims, other.claims...)
	s.objects = append(s.objects, other.objects...)
	s.pixels = s.pixels.Union(other.pixels)
}

func areaOf(r image.Rectangle) int { return r.Dx() * r.Dy() }

// cheapest returns the index of the silhouette, among those not taken, whose bounds grow least by holding some pixels.
// It returns len(open) if it is cheaper to draw them apart.
func cheapest(open []silhouette, taken uint64, pixels image.Rectangle) int {
	best, least := len(open), areaOf(pixels)+drawPixels
	for free := ^taken & (1<<len(open) - 1); free != 0; free &= free - 1 {
		i := bits.TrailingZeros64(free)
		if growth := areaOf(open[i].pixels.Union(pixels)) - areaOf(open[i].pixels); growth < least {
			best, least = i, growth
		}
	}
	return best
}

// An occupancy has a bit for each colour, in each square cell of the view.
type occupancy struct {
	cells        []uint64
	side, across int
}

const colours = 64

func newOccupancy(view image.Point) occupancy {
	const mostAcross = 384
	side := max(view.X, view.Y)/mostAcross + 1
	across := view.X/side + 1
	return occupancy{make([]uint64, across*(view.Y/side+1)), side, across}
}

// rows yields the cells that some pixels meet, a row at a time.
func (o *occupancy) rows(pixels image.Rectangle) iter.Seq[[]uint64] {
	first, last := pixels.Min.Div(o.side), pixels.Max.Sub(image.Pt(1, 1)).Div(o.side)
	return func(yield func([]uint64) bool) {
		for y := first.Y; y <= last.Y; y++ {
			if !yield(o.cells[y*o.across:][first.X : last.X+1]) {
				return
			}
		}
	}
}

// takenIn returns a bit for each colour that has a cell among some pixels.
func (o *occupancy) takenIn(pixels image.Rectangle) (taken uint64) {
	for row := range o.rows(pixels) {
		for _, cell := range row {
			taken |= cell
		}
		if taken == math.MaxUint64 {
			break
		}
	}
	return taken
}

func (o *occupancy) take(pixels image.Rectangle, colour int) {
	for row := range o.rows(pixels) {
		for i := range row {
			row[i] |= 1 << colour
		}
	}
}
