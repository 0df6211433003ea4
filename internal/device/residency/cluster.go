package residency

import (
	"math"
	"math/bits"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/device/script"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A vertex is a position, and then a UV if there is a cutout.
type vertex struct{ x, y, z, u, v uint32 }

// A Size is the box of some primitives, and a bound on the length of each.
type Size struct {
	Box     spatial.Box
	Longest float64
	Area    float64 // about the sum of what ellipsoids cover, seen from any side
}

// hashOf hashes the bits of a position.
func hashOf(x, y, z uint32) uint8 { return uint8(((x*0x9e3779b1+y)*0x85ebca6b + z) * 0xc2b2ae35 >> 24) }

// AppendCluster appends the data of at most ClusterSize primitives, given their positions in the
// set's tree, and returns their size. Words must be a multiple of 4 long, and stays so.
//
// Each line or triangle has one word, which holds the texel offset of each corner in ten bits, or 0 for a
// triangle without area. The distinct vertices follow. For points, see appendPoints and appendSizes.
func AppendCluster(words []uint32, set *geom.Set, tree *geom.Clusters, positions []uint32) ([]uint32, Size) {
	var corners [3 * ClusterSize]vertex
	size := gather(&corners, set, tree.Order, positions)
	if set.IsEllipsoids() {
		return appendSizes(appendPoints(words, corners[:len(positions)]), set, tree.Order, positions)
	}
	if set.Arity == 1 {
		return appendPoints(words, corners[:len(positions)]), size
	}
	start := len(words)
	words = append(words, make([]uint32, script.AlignUp(len(positions), 4))...)
	var firsts [256]uint8 // an open hash table of the first corner at each vertex, counted from 1
	var offsets [3 * ClusterSize]uint32
	for i := range len(positions) * set.Arity {
		v := &corners[i]
		slot := hashOf(v.x, v.y, v.z)
		for firsts[slot] != 0 && corners[firsts[slot]-1] != *v {
			slot++
		}
		if firsts[slot] != 0 {
			offsets[i] = offsets[firsts[slot]-1]
			continue
		}
		firsts[slot] = uint8(i + 1)
		offsets[i] = uint32(len(words)-start) / 4
		words = append(words, v.x, v.y, v.z, 0)
		if set.Cutout() != nil {
			words = append(words, v.u, v.v, 0, 0)
		}
	}
	for n, position := range positions {
		if own := offsets[n*set.Arity:]; len(tree.DegenerateIn(position, position+1)) == 0 {
			words[start+n] = own[0] | own[1]<<10 | own[set.Arity-1]<<20
		}
	}
	return words, size
}

// appendPoints packs points losslessly, usually in two words each, as the bits of nearby floats differ only at
// the low end. A header texel holds the least bit pattern of x, y and z, then zBits<<8 | xBits: the widths of
// the differences from those minima. A point has its x and z differences at the low ends of its two words, and
// its y difference in the remaining bits of both. If they do not fit, the header is zero and each point takes
// three words.
func appendPoints(words []uint32, points []vertex) []uint32 {
	low, high := points[0], points[0]
	for _, p := range points {
		low = vertex{x: min(low.x, p.x), y: min(low.y, p.y), z: min(low.z, p.z)}
		high = vertex{x: max(high.x, p.x), y: max(high.y, p.y), z: max(high.z, p.z)}
	}
	x, y, z := bits.Len32((high.x-low.x)|1), bits.Len32(high.y-low.y), bits.Len32((high.z-low.z)|1)
	if x+y+z > 64 || max(x, z) == 32 {
		words = append(words, 0, 0, 0, 0)
		for _, p := range points {
			words = append(words, p.x, p.y, p.z)
		}
		return script.Pad(words, 4)
	}
	words = append(words, low.x, low.y, low.z, uint32(z<<8|x))
	for _, p := range points {
		words = append(words, (p.x-low.x)|(p.y-low.y)<<x, (p.z-low.z)|(p.y-low.y)>>(32-x)<<z)
	}
	return script.Pad(words, 4)
}

// gather copies the corners of the primitives at the given positions into corners, and returns their size.
func gather(corners *[3 * ClusterSize]vertex, set *geom.Set, order, positions []uint32) Size {
	var room [3*ClusterSize + 2]uint32
	for n, position := range positions {
		i := n * set.Arity
		room[i], room[i+1], room[i+2] = set.Corners(order[position])
	}
	part, numbers := set.Part, room[:len(positions)*set.Arity]
	if set.Cutout() != nil {
		for i, n := range numbers {
			corners[i].u, corners[i].v = math.Float32bits(part.UVs[n][0]), math.Float32bits(part.UVs[n][1])
		}
	}
	var places [3 * ClusterSize]mgl32.Vec3
	for i, n := range numbers {
		p, v := &part.Positions[n], &corners[i]
		places[i] = *p
		v.x, v.y, v.z = math.Float32bits(p[0]), math.Float32bits(p[1]), math.Float32bits(p[2])
	}
	return Size{Box: spatial.BoxOf(places[:len(numbers)]), Longest: longestSide(places[:len(numbers)], set.Arity)}
}

// longestSide returns the length of the longest line, or side of a triangle, given the corners of each in turn.
func longestSide(corners []mgl32.Vec3, arity int) float64 {
	longest := 0.0 // squared
	for first := 0; first < len(corners) && arity > 1; first += arity {
		from := &corners[first+arity-1]
		for i := range arity {
			to := &corners[first+i]
			x, y, z := float64(to[0]-from[0]), float64(to[1]-from[1]), float64(to[2]-from[2])
			if squared := x*x + y*y + z*z; squared > longest {
				longest = squared
			}
			from = to
		}
	}
	return math.Sqrt(longest)
}
