package reference

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

const noElement = math.MaxUint32

// cornerUV mixes the CornerUVs of a piece's vertices. It reports false if the piece's element has none.
func (p *piece) cornerUV(weights mgl64.Vec3) (uv mgl64.Vec2, ok bool) {
	l, vertices := p.list, p.vertices[:p.list.arity]
	element := p.primitive.element
	if l.kind == scene.KindEdge || l.kind == scene.KindVertex {
		element = l.firstElementWith(vertices)
	}
	if element == noElement {
		return uv, false
	}
	first, indices := l.firstCorner(element), l.indices()
	for i, vertex := range vertices {
		at := l.CornerUVs[first+slices.Index(indices[first:], vertex)]
		uv = uv.Add(mgl64.Vec2{float64(at[0]), float64(at[1])}.Mul(weights[i]))
	}
	if math.IsNaN(uv.Len()) {
		return mgl64.Vec2{}, false
	}
	return uv, true
}

// firstElementWith returns the place of the first element that has a primitive with all of some vertices.
// The ends of a feature's edge may be in none, if they were welded from different elements.
func (p *part) firstElementWith(vertices []uint32) uint32 {
	first, drawn := uint32(noElement), p.list(p.drawnAs(), 0)
	for _, prim := range drawn.primitives {
		lacks := func(v uint32) bool { return !slices.Contains(prim.vertices[:drawn.arity], v) }
		if !slices.ContainsFunc(vertices, lacks) {
			first = min(first, prim.element)
		}
	}
	return first
}

// firstCorner returns where an element starts among the part's indices.
func (p *part) firstCorner(element uint32) (first int) {
	if p.Shape != scene.Polygons {
		return int(element) * arity(p.drawnAs())
	}
	for _, corners := range p.Corners[:element] {
		first += int(corners)
	}
	return first
}
