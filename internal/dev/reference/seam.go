package reference

import "github.com/go-gl/mathgl/mgl64"

// A seam is a side of a triangle that passes within the band of a pixel's centre, directed so
// that the triangle lies on its left. Its zero value is no side.
type seam struct{ from, to uint32 }

// seamAt returns the side that passes within the band of a pixel's centre, if exactly one of the triangle's does.
func (p *piece) seamAt(centre mgl64.Vec2) seam {
	t, band := p.whole, p.s.band
	if len(t) != 3 || len(p.inner) == 0 || &p.inner[0] != &t[0] || t.thickness() < 2*band {
		return seam{}
	}
	var doubtful seam
	clockwise := cross(t[1].at.Sub(t[0].at), t[2].at.Sub(t[0].at)) < 0
	for from := range 3 {
		to := (from + 1) % 3
		if clockwise {
			from, to = to, from
		}
		if cross(t[to].at.Sub(t[from].at), centre.Sub(t[from].at)) > band*gap(t[from].at, t[to].at) {
			continue
		}
		if doubtful != (seam{}) {
			return seam{}
		}
		doubtful = seam{p.vertices[from], p.vertices[to]}
	}
	return doubtful
}

// weld closes the cracks between triangles that share a side: one of the two covers the centre,
// so nothing behind both is seen.
func (px pixel) weld() {
	for i := range px {
		f := &px[i]
		for j := i + 1; j < len(px) && f.seam != (seam{}); j++ {
			if g := &px[j]; g.object == f.object && g.list == f.list && g.seam == (seam{f.seam.to, f.seam.from}) {
				f.covers, g.covers = yes, yes
				f.depth.hi = max(f.depth.hi, g.depth.hi)
				g.depth.hi = f.depth.hi
			}
		}
	}
}
