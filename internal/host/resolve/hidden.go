package resolve

import (
	"math"
	"slices"
	"sync"

	"github.com/vkpick/vkpick/internal/model/parallel"
	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// dropHiddenEdges drops the hidden edges and lines that own pixels only because one end touches something visible. A
// rasteriser cannot reject those pixels: they lie beside the surface, or within its depth bias.
func (a *assembler) dropHiddenEdges() {
	const grain = 1 << 10
	isEdge := func(s Span) bool {
		return a.inputRecords[s.Record].Wireframe && a.inputRecords[s.Record].Set.Arity == 2
	}
	if !slices.ContainsFunc(a.found, isEdge) {
		return
	}
	shared := sync.OnceValue(func() *occluders { return newOccluders(&a.Locator, a.q, a.inputRecords) })
	kept := make([][]Span, (len(a.found)+grain-1)/grain)
	parallel.Ranges(len(a.found), grain, func(lo, hi int) {
		surfaces := sync.OnceValue(func() *occluders { return new(*shared()) })
		for i := lo; i < hi && !a.q.Stop.Stopped(); i++ {
			s, to := a.found[i], &kept[i/grain]
			if !isEdge(s) {
				*to = append(*to, s)
				continue
			}
			visible := func(at uint32) bool { return a.edgeVisible(surfaces, &a.inputRecords[s.Record], at, s.Pixels) }
			*to = appendKept(*to, a.found[i:i+1], visible)
		}
	})
	a.found = slices.Concat(kept...)
}

// edgeVisible reports whether to keep an edge. It is kept if it is too short to judge, if it owns half the pixels that
// it could within the region's bounds, or if a point there, away from its ends, is not hidden.
func (a *assembler) edgeVisible(surfaces func() *occluders, r *stage.Record, position, pixels uint32) bool {
	const shortest, end = 2, 0.5 // pixels
	var p Place
	var f spatial.Facet
	p.Set(r, position)
	if !a.clip(&f, &p) || !a.clipToRect(&f, a.Bounds.Grown(r.HalfWidth()+shortest)) {
		return true
	}
	from, to := spatial.Blend(&p.Corners, f.Points()[0]), spatial.Blend(&p.Corners, f.Points()[len(f.Points())-1])
	x0, y0, _ := a.Lens.Pixel(from)
	x1, y1, _ := a.Lens.Pixel(to)
	length := math.Hypot(x1-x0, y1-y0)
	if !(length >= shortest) || float64(pixels) >= length*r.HalfWidth() {
		return true
	}
	inset := func(p, q spatial.Vec) spatial.Vec {
		u, v := end*a.Lens.W.At(p), (length-end)*a.Lens.W.At(q)
		return p.Add(q.Sub(p).Mul(u / (u + v)))
	}
	_, seen := surfaces().firstVisible(r, inset(from, to), inset(to, from), func(float64) bool { return true })
	return seen
}
