package resolve

import (
	"iter"
	"math"

	"github.com/vkpick/vkpick/internal/spatial"
)

// maxTexels is the most texels searched on one triangle. One that repeats its cutout more often
// than that counts as solid.
const maxTexels = 1 << 28

// solids yields what a primitive's cutout leaves of a facet, a run of texels at a time.
func solids(f *spatial.Facet, p *Place) iter.Seq[*spatial.Facet] {
	return func(yield func(*spatial.Facet) bool) {
		cutout := p.Record.Cutout()
		if cutout == nil {
			yield(f)
			return
		}
		width, height := cutout.Size()
		u, v, _ := p.UVs()
		u, v = u.Mul(float64(width)), v.Mul(float64(height))
		left, right := reach(f, u)
		top, bottom := reach(f, v)
		if (right-left)*(bottom-top) > maxTexels || max(-left, right, -top, bottom) > 1<<40 {
			yield(f)
			return
		}
		for y := top; y < bottom; y++ {
			row := band(f, v, y, y+1)
			x, end := reach(&row, u)
			for ; x < end; x++ {
				start := x
				for x < end && cutout.KeepsTexel(int(x), int(y)) {
					x++
				}
				if x == start {
					continue
				}
				if run := band(&row, u, start, x); len(run.Points()) > 0 && !yield(&run) {
					return
				}
			}
		}
	}
}

// reach returns the half-open range of whole numbers that a coordinate passes through on a facet.
func reach(f *spatial.Facet, coordinate spatial.Vec) (first, end float64) {
	first, end = math.Inf(1), math.Inf(-1)
	for _, weights := range f.Points() {
		first, end = min(first, coordinate.Dot(weights)), max(end, coordinate.Dot(weights))
	}
	// A facet that only touches the next texel does not enter it.
	const touch = 1e-7
	first = math.Floor(first + touch)
	return first, max(math.Ceil(end-touch), first+1)
}

// band returns the part of a facet where a coordinate is from lo to hi.
func band(f *spatial.Facet, coordinate spatial.Vec, lo, hi float64) spatial.Facet {
	part := *f
	part.CutBy(coordinate.Sub(spatial.Vec{lo, lo, lo}))
	part.CutBy(spatial.Vec{hi, hi, hi}.Sub(coordinate))
	return part
}

// solidIn reports whether a triangle has a point in the region that its cutout leaves.
func (l *Locator) solidIn(p *Place, region *spatial.Region) bool {
	var f spatial.Facet
	var outline []spatial.Point
	if !l.cut(&f, p) || !l.within(&f, l.Bounds.Grown(-1e-6)) {
		return false
	}
	for solid := range solids(&f, p) {
		if outline = solid.AppendPixels(outline[:0], l.Lens); region.Touches(outline) {
			return true
		}
	}
	return false
}
