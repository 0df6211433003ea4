package geom

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

func checkUVs(uvs []mgl32.Vec2) error {
	for i, uv := range uvs {
		if !spatial.Usable(float64(uv[0]), float64(uv[1])) {
			return fmt.Errorf("UV %d is %v: it must be finite", i, uv)
		}
	}
	return nil
}

func (p *Part) checkCornerUVs() error {
	if p.CornerUVs != nil && (p.UVs != nil || p.Buffer != nil || layouts[p.Shape].kind == Cell) {
		return errors.New("CornerUVs do not go with UVs, a Buffer or cells")
	}
	return nil
}

// spread returns the u and the v of three corners, each as a vector.
func spread(a, b, c mgl32.Vec2) (u, v spatial.Vec) {
	u = spatial.Vec{float64(a[0]), float64(b[0]), float64(c[0])}
	v = spatial.Vec{float64(a[1]), float64(b[1]), float64(c[1])}
	return u, v
}

// VertexUVs returns each texture coordinate at three vertices, if the part has UVs.
func (p *Part) VertexUVs(i, j, k uint32) (u, v spatial.Vec, ok bool) {
	if p.UVs != nil {
		u, v = spread(p.UVs[i], p.UVs[j], p.UVs[k])
	}
	return u, v, p.UVs != nil
}

// UVs returns each texture coordinate at the three corners of a primitive, if it has them. On a seam, an edge
// or a vertex takes the UVs of the first element that it belongs to.
func (s *Set) UVs(prim uint32) (u, v spatial.Vec, ok bool) {
	p := s.Part
	i, j, k := s.Corners(prim)
	if p.CornerUVs == nil {
		return p.VertexUVs(i, j, k)
	}
	if s.Base() != p.Drawn {
		prim, ok = p.Drawn.firstWith(i, k)
		if !ok {
			return u, v, false
		}
	}
	first := p.Drawn.firstCorner(prim)
	at := func(vertex uint32) mgl32.Vec2 {
		if p.Indices == nil {
			return p.CornerUVs[vertex]
		}
		return p.CornerUVs[first+slices.Index(p.Indices[first:], vertex)]
	}
	u, v = spread(at(i), at(j), at(k))
	sum := u.Add(v).Dot(spatial.Vec{1, 1, 1})
	return u, v, !math.IsNaN(sum) && !math.IsInf(sum, 0)
}

// firstCorner returns where in the part's indices the element of a drawn primitive starts.
func (s *Set) firstCorner(prim uint32) int {
	element := s.element(prim)
	if s.Part.Shape != Polygons {
		return int(element) * s.Arity
	}
	triangles := int(element * s.each) // before it; each polygon has two corners more than triangles
	if s.elements != nil {
		triangles, _ = slices.BinarySearch(s.elements, element)
	}
	return triangles + 2*int(element)
}

// firstWith returns the lowest primitive that has both vertices a and b, which may be the same.
func (s *Set) firstWith(a, b uint32) (first uint32, ok bool) {
	place := spatial.BoxOf(s.Part.Positions[a : a+1])
	for prim := range s.Clusters().Search(place.Meets) {
		if i, j, k := s.Corners(prim); (a == i || a == j || a == k) && (b == i || b == j || b == k) && (!ok || prim < first) {
			first, ok = prim, true
		}
	}
	return first, ok
}

// HasUVs reports whether the set's part has texture coordinates.
func (s *Set) HasUVs() bool { return s.Part.UVs != nil || s.Part.CornerUVs != nil }
