package pairs

import (
	"cmp"
	"math"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A closure says whether a body has triangles that are in closed solids, and triangles that are in none.
type closure struct{ solids, sheets bool }

// closed returns the body's closure. The first call on a mesh welds it.
func (b *body) closed() closure {
	b.measure.Do(func() {
		for _, p := range b.pieces {
			for t := 0; p.set.Arity == 3 && t < p.set.Count; t++ {
				solid := b.mesh != nil && b.mesh.Winding(p.part, uint32(t)) != 0
				b.closure.solids = b.closure.solids || solid
				b.closure.sheets = b.closure.sheets || !solid
			}
		}
	})
	return b.closure
}

// askew is a direction with which no model is aligned.
var askew = spatial.Unit(spatial.Vec{0.41421356, 0.73205081, 0.54077231})

// holds reports whether a point that is not on the body's surface is in one of its closed solids. That is so if they
// wind round it. Two rays must agree, so that a crack does not matter.
func (b *body) holds(point spatial.Vec) bool {
	at := spatial.Bounds{Min: point, Max: point}
	if b.mesh == nil || gapBetween(&b.root.Bounds, &at) > 0 {
		return false
	}
	outward, middle := askew, b.root.Centre()
	for i := range outward {
		outward[i] = math.Copysign(outward[i], point[i]-middle[i])
	}
	return b.winding(point, outward) != 0 && b.winding(point, spatial.Vec{outward[0], outward[1], outward[2] / 3}) != 0
}

// winding counts the solids that a ray leaves, less those that it enters. A ray that meets nothing welds no mesh.
func (b *body) winding(from, direction spatial.Vec) (turns int) {
	// The ray's line meets a box if each of these planes, which hold the line and an axis, does.
	var planes [3]spatial.Row
	ahead := spatial.Bounds{Min: from, Max: from}
	for i := range planes {
		var axis spatial.Vec
		axis[i] = 1
		planes[i] = planeThrough(from, direction.Cross(axis))
		far := math.Copysign(math.MaxFloat32, direction[i])
		ahead.Min[i], ahead.Max[i] = min(from[i], far), max(from[i], far)
	}
	slack := b.precision()
	keep := func(box spatial.Bounds) bool {
		return gapBetween(&box, &ahead) == 0 &&
			max(gapToPlane(&box, planes[0]), gapToPlane(&box, planes[1]), gapToPlane(&box, planes[2])) <= slack
	}
	var t primitive
	b.root.search(keep, func(leaf branch) bool {
		piece := leaf.tree.piece
		for _, item := range leaf.items() {
			piece.place(&t, item)
			x, y := t.values(planes[0]), t.values(planes[1])
			var weights spatial.Vec
			met := spatial.Cover(&weights, &x, &y)
			if met && t.arity == 3 && spatial.Blend(&t.corners, weights).Sub(from).Dot(direction) > 0 {
				facing := cmp.Compare(t.side(0).Cross(t.side(1)).Dot(direction), 0)
				turns += facing * b.mesh.Winding(piece.part, item)
			}
		}
		return false
	})
	return turns
}
