package channels

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// paintTriangle writes where a run's hits are on their triangle.
func (b *brush) paintTriangle(s span, p *piece, prim uint32) {
	if b.Normals != nil {
		b.item.SetPrim(&p.record, prim)
		fill(b.Normals, s, b.normalAt(&b.item.Place))
	}
	if b.Vertices != nil {
		fill(b.Vertices, s, verticesOf(p, prim))
	}
	if b.Depths != nil || b.Barycentrics != nil {
		b.interpolate(s, p, prim)
	}
}

func verticesOf(p *piece, prim uint32) [3]int32 {
	if p.record.Cut() {
		return [3]int32{-1, -1, -1}
	}
	part := p.record.Set.Part
	i, j, k := p.record.Corners(prim)
	return [3]int32{int32(part.VertexNumber(i)), int32(part.VertexNumber(j)), int32(part.VertexNumber(k))}
}

// corner returns a vertex in homogeneous pixels, measured from a point on screen, and its depth.
func (p *piece) corner(v *mgl32.Vec3, from spatial.Point, ortho bool) (x, y, w, depth float64) {
	vx, vy, vz := float64(v[0]), float64(v[1]), float64(v[2])
	depth = p.record.ToEye[2].Of(vx, vy, vz)
	w = depth
	if ortho {
		w = 1
	}
	return p.x.Of(vx, vy, vz) - from.X*w, p.y.Of(vx, vy, vz) - from.Y*w, w, depth
}

// interpolate writes the depths and barycentrics of a run. It uses homogeneous edge functions, as Lens.Pierce does, and
// those are linear along a row. A pixel that the rasteriser's rounding has put just outside the triangle is resolved.
func (b *brush) interpolate(s span, p *piece, prim uint32) {
	set, ortho, centre := p.record.Set, b.Locator.Lens.Ortho, b.centreOf(s.first)
	var i, j, k uint32
	positions := set.Part.Positions
	if p.record.Borrowed() {
		_, corners := p.record.Fetched.Of(set).At(prim)
		positions, j, k = corners[:], 1, 2
	} else {
		i, j, k = set.Corners(prim)
	}
	x0, y0, w0, z0 := p.corner(&positions[i], centre, ortho)
	x1, y1, w1, z1 := p.corner(&positions[j], centre, ortho)
	x2, y2, w2, z2 := p.corner(&positions[k], centre, ortho)
	e0, e1, e2 := x1*y2-x2*y1, x2*y0-x0*y2, x0*y1-x1*y0
	step0, step1, step2 := w2*y1-w1*y2, w0*y2-w2*y0, w1*y0-w0*y1

	depths, barycentrics := b.Depths, b.Barycentrics
	for at := s.first; at < s.end; at++ {
		scale := 1 / (e0 + e1 + e2)
		u, v, w := e0*scale, e1*scale, e2*scale
		e0, e1, e2 = e0+step0, e1+step1, e2+step2
		if !(u >= 0 && v >= 0 && w >= 0 && u+v+w < 2) { // which also catches a triangle seen edge on
			b.resolveEach(span{at, at + 1}, p, prim)
			continue
		}
		if depths != nil {
			depths[at] = float32(u*z0 + v*z1 + w*z2)
		}
		if barycentrics != nil {
			to := &barycentrics[at]
			to[0], to[1], to[2] = float32(u), float32(v), float32(w)
		}
	}
}
