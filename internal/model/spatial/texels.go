package spatial

import (
	"iter"
	"math"
)

// maxTexels is the most texels that are searched on one facet.
const maxTexels = 1 << 28

// A Texturing maps a texture onto a primitive. U and V hold each corner's texture coordinates, in texels.
type Texturing struct{ U, V Vec }

// Searchable reports whether a facet covers few enough texels for Runs.
func (t Texturing) Searchable(f *Facet) bool {
	left, right := f.texelRange(t.U)
	top, bottom := f.texelRange(t.V)
	return (right-left)*(bottom-top) <= maxTexels && max(-left, right, -top, bottom) <= 1<<40
}

// Runs splits a facet into pieces that each lie on a run of texels with one value, and yields the value and the piece.
// It leaves out the runs whose value is skipped.
func (t Texturing) Runs(f *Facet, skipped uint32, value func(x, y int) uint32) iter.Seq2[uint32, *Facet] {
	return func(yield func(uint32, *Facet) bool) {
		var run Facet
		for y, bottom := f.texelRange(t.V); y < bottom; y++ {
			row := f.strip(t.V, y, y+1)
			for x, end := row.texelRange(t.U); x < end; {
				start, held := x, value(int(x), int(y))
				for x++; x < end && value(int(x), int(y)) == held; {
					x++
				}
				if held == skipped {
					continue
				}
				if run = row.strip(t.U, start, x); run.n > 0 && !yield(held, &run) {
					return
				}
			}
		}
	}
}

// texelRange returns the half-open range of texels that the facet covers along one coordinate.
func (f *Facet) texelRange(coordinate Vec) (first, end float64) {
	first, end = math.Inf(1), math.Inf(-1)
	for _, weights := range f.Points() {
		first, end = min(first, coordinate.Dot(weights)), max(end, coordinate.Dot(weights))
	}
	// A facet that only touches the next texel does not enter it.
	const touch = 1e-7
	first = math.Floor(first + touch)
	return first, max(math.Ceil(end-touch), first+1)
}

// strip returns the part of the facet where a coordinate is from lo to hi.
func (f *Facet) strip(coordinate Vec, lo, hi float64) Facet {
	part := *f
	part.CutBy(coordinate.Sub(Vec{lo, lo, lo}))
	part.CutBy(Vec{hi, hi, hi}.Sub(coordinate))
	return part
}

// Middle returns a point within a facet that is not empty.
func (f *Facet) Middle() (weights Vec) {
	for _, p := range f.Points() {
		weights = weights.Add(p)
	}
	return weights.Mul(1 / float64(f.n))
}
