package residency

import (
	"math"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/geom"
)

// sizeWords is what one ellipsoid takes beside its centre.
const sizeWords = 6

// appendSizes appends what follows the centres in a cluster of balls or splats, and returns their size. A header texel
// holds the pairs of words from one ellipsoid to the next, which is 0 if all are alike, then 1.0 for balls or 0 for splats,
// and a bit for each that has any size. Each ellipsoid is its three half axes and its rotation: see gibbsVector.
func appendSizes(words []uint32, set *geom.Set, order, positions []uint32) ([]uint32, Size) {
	var room [ClusterSize]uint32
	part, vertices := set.Part, room[:len(positions)]
	for n, position := range positions {
		vertices[n], _, _ = set.Corners(order[position])
	}
	size, stride := Size{Box: part.EllipsoidBox(vertices), Longest: math.SmallestNonzeroFloat32}, uint32(sizeWords/2)
	if part.Alike() {
		vertices, stride = vertices[:1], 0
	}
	header := len(words)
	words = append(words, stride, math.Float32bits(float32(script.Bit(part.Shape == geom.Balls))), 0, 0)
	for n, v := range vertices {
		a, b, c := part.HalfAxes(v)
		x, y, z := gibbsVector(part, v)
		words = script.AppendFloats(words, a, b, c, x, y, z)
		size.Longest = max(size.Longest, 2*a, 2*b, 2*c)
		size.Area += part.Area(v)
		words[header+2] |= script.Bit(a+b+c > 0) << n
	}
	if part.Alike() {
		size.Area *= float64(len(positions))
		words[header+2] *= math.MaxUint32
	}
	return script.Pad(words, 4), size
}

// gibbsVector returns the rotation of a vertex's ellipsoid in three numbers: a quaternion's vector part over its scalar
// part. Half a turn about one of its own axes leaves an ellipsoid as it is, and so can make the scalar the largest.
func gibbsVector(part *geom.Part, vertex uint32) (x, y, z float64) {
	q := part.Rotation(vertex)
	w, i, j, k := float64(q.W), float64(q.V[0]), float64(q.V[1]), float64(q.V[2])
	best := [4]float64{w, i, j, k}
	for _, turned := range [...][4]float64{{-i, w, k, -j}, {-j, -k, w, i}, {-k, j, -i, w}} {
		if math.Abs(turned[0]) > math.Abs(best[0]) {
			best = turned
		}
	}
	return best[1] / best[0], best[2] / best[0], best[3] / best[0]
}
