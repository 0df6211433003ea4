package draft

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

// tolerance is how far rounding may move a vertex, as a fraction of the size of the region that holds most vertices.
// With an origin in that region, float32 is some hundred times better.
const tolerance = 1.0 / (1 << 15)

// keepPrecision moves the origin that Narrow has given a part to where most of its vertices are, if a few outliers
// have cost the rest their precision. It warns of the vertices that are still rounded too far.
func keepPrecision(in *Input, p *scene.Part, all []mgl64.Vec3, s Subset) {
	_, worst := rounding(all, s, p.Origin, math.Inf(1))
	if worst == 0 {
		return
	}
	centre, size := robustExtent(all, s)
	if size == 0 || worst <= tolerance*size {
		return
	}
	moved, _ := rounding(all, s, p.Origin, tolerance*size)
	if fewer, less := rounding(all, s, centre, tolerance*size); fewer < moved {
		p.Origin, moved, worst = centre, fewer, less
		setOffsets(p.Positions, all, s, centre)
	}
	in.WarnOf(moved, "a vertex lies so far from the others of its part that float32 moves it, by up to %.2g", worst)
}

// rounding returns how many positions float32 moves by more than an allowance, and the furthest that it moves any.
func rounding(all []mgl64.Vec3, s Subset, origin mgl64.Vec3, allowance float64) (moved int, worst float64) {
	for i := range s.Count {
		p, beyond := &all[s.At(i)], 0
		for axis := range p {
			offset := p[axis] - origin[axis]
			by := math.Abs(float64(float32(offset)) - offset)
			if by > worst {
				worst = by
			}
			if by > allowance {
				beyond = 1
			}
		}
		moved += beyond
	}
	return moved, worst
}

// robustExtent returns the median of a sample of the positions, and the distance from it within which a quarter of
// them lie. A position counts once however often it is repeated, as scanners write 0 0 0 for each missing return. The
// median is rounded to float32, so that 0 stays exact.
func robustExtent(all []mgl64.Vec3, s Subset) (centre mgl64.Vec3, size float64) {
	const most = 63
	sample, stride := make([]mgl64.Vec3, 0, most), s.Count/most+1
	for i := 0; i < s.Count; i++ {
		if p := all[s.At(i)]; !slices.Contains(sample, p) {
			sample = append(sample, p)
			i = i - i%stride + stride - 1
		}
	}
	if len(sample) < 3 {
		return centre, 0
	}
	values := make([]float64, len(sample), most)
	rank := func(n int, value func(mgl64.Vec3) float64) float64 {
		for i, p := range sample {
			values[i] = value(p)
		}
		slices.Sort(values)
		return values[n]
	}
	for axis := range centre {
		centre[axis] = rank(len(sample)/2, func(p mgl64.Vec3) float64 { return p[axis] })
	}
	size = rank(max(1, len(sample)/4), func(p mgl64.Vec3) float64 { return p.Sub(centre).Len() })
	for axis, x := range centre {
		centre[axis] = float64(float32(x))
	}
	return centre, size
}
