package channels

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/host/resolve"
)

// paintEllipsoid writes where a run's hits are on their ball or splat. A pixel that the device's rounding has put just
// outside it is resolved.
func (b *brush) paintEllipsoid(s span, p *piece, prim uint32) {
	set := p.record.Set
	fill(b.Barycentrics, s, mgl32.Vec3{1})
	if b.Vertices != nil {
		centre, _, _ := set.Corners(prim)
		fill(b.Vertices, s, [3]int32{int32(set.Part.VertexNumber(centre)), -1, -1})
	}
	if b.Depths == nil && b.Normals == nil {
		return
	}
	var sweep resolve.Sweep
	there := sweep.Start(&p.record, prim)
	for at := s.first; at < s.end; at++ {
		if !there || !sweep.Meets(&b.Locator, b.centreOf(at)) {
			b.resolveEach(span{at, at + 1}, p, prim)
			continue
		}
		if b.Depths != nil {
			_, _, depth := sweep.XYZ()
			b.Depths[at] = float32(depth)
		}
		if b.Normals != nil {
			b.Normals[at] = b.normalAt(&sweep.Place)
		}
	}
}
