package resolve

import (
	"iter"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// solids yields the parts of a facet that the primitive's cutout keeps, one run of texels at a time. A facet that
// covers too many texels to search is yielded whole.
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

// solidIn reports whether a triangle has a point in the region that is not in a hole of its cutout.
func (l *Locator) solidIn(p *Place, region *spatial.Region) bool {
	var f spatial.Facet
	return l.clip(&f, p) && l.touches(&f, p, region)
}

// touches clips a facet of p to the region's bounds, and reports whether it has a point in the region that is not in a
// hole of its cutout.
func (l *Locator) touches(f *spatial.Facet, p *Place, region *spatial.Region) bool {
	if !l.clipToRect(f, l.Bounds.Grown(-1e-6)) {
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
