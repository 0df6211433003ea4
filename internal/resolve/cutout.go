package resolve

import (
	"iter"

	"github.com/vkpick/vkpick/internal/spatial"
)

// solids yields what a primitive's cutout leaves of a facet, a run of texels at a time. A facet that repeats
// its cutout too often to search counts as solid.
func solids(f *spatial.Facet, p *Place) iter.Seq[*spatial.Facet] {
	return func(yield func(*spatial.Facet) bool) {
		cutout := p.Record.Cutout()
		if cutout == nil {
			yield(f)
			return
		}
		width, height := cutout.Size()
		u, v, _ := p.UVs()
		texels := spatial.Texturing{U: u.Mul(float64(width)), V: v.Mul(float64(height))}
		if !texels.Searchable(f) {
			yield(f)
			return
		}
		for _, run := range texels.Runs(f, 0, cutout.Bit) {
			if !yield(run) {
				return
			}
		}
	}
}

// solidIn reports whether a triangle has a point in the region that its cutout leaves.
func (l *Locator) solidIn(p *Place, region *spatial.Region) bool {
	var f spatial.Facet
	return l.cut(&f, p) && l.touches(&f, p, region)
}

// touches cuts a facet of a primitive to the region's bounds, and reports whether its cutout leaves it a point in the region.
func (l *Locator) touches(f *spatial.Facet, p *Place, region *spatial.Region) bool {
	if !l.within(f, l.Bounds.Grown(-1e-6)) {
		return false
	}
	var outline []spatial.Point
	for solid := range solids(f, p) {
		if outline = solid.AppendPixels(outline[:0], l.Lens); region.Touches(outline) {
			return true
		}
	}
	return false
}
