package channels

import (
	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// paintSurface writes what the hits of a run on a plain piece say beyond the name of their element.
func (b *brush) paintSurface(s span, p *piece, prim uint32) {
	set := p.record.Set
	if b.FeatureIDs != nil {
		id, single := p.ids.Of(set, prim)
		if !single {
			b.resolveEach(s, p, prim)
			return
		}
		fill(b.FeatureIDs, s, id)
	}
	if set.Arity == 3 {
		b.paintTriangle(s, p, prim)
	} else {
		b.paintEllipsoid(s, p, prim)
	}
}

// centreOf returns the centre on screen of a pixel in the brush's row.
func (b *brush) centreOf(at int) spatial.Point {
	return spatial.Point{X: float64(at-b.row) + 0.5, Y: float64(b.y) + 0.5}
}

// normalAt returns the normal at a place, in the world.
func (b *brush) normalAt(p *resolve.Place) mgl32.Vec3 {
	x, y, z := p.Normal()
	return Narrow(b.Locator.Lens.ToWorld.Direction(spatial.Vec{x, y, z}))
}

// Narrow rounds a vector to float32.
func Narrow(v spatial.Vec) mgl32.Vec3 { return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])} }
