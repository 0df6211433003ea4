// Package topology finds out how triangles join, by the positions of their corners and not by their indices.
package topology

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// Noise returns how far a position in a box may be from where it was meant to be. It allows for a few
// roundings in float32, or for a file that has seven digits.
func Noise(box *spatial.Box) float64 {
	if box.Empty() {
		return 0
	}
	return 0x1p-20 * float64(max(-box.Min[0], -box.Min[1], -box.Min[2], box.Max[0], box.Max[1], box.Max[2]))
}

// WeldEqual returns, for each vertex, the first vertex with exactly the same position.
func WeldEqual(positions []mgl32.Vec3) []uint32 {
	shift := 64 - bits.Len(uint(len(positions))|1) - 1
	table, firsts := make([]uint32, 1<<(64-shift)), make([]uint32, len(positions)) // the table counts from 1
	for v, p := range positions {
		// Adding zero turns -0 into 0.
		x, y, z := uint64(math.Float32bits(p[0]+0)), uint64(math.Float32bits(p[1]+0)), uint64(math.Float32bits(p[2]+0))
		hash := (x<<32 | y) * 0x9e3779b97f4a7c15
		slot := (hash ^ hash>>29 + z) * 0xbf58476d1ce4e5b9 >> shift
		for table[slot] != 0 && positions[table[slot]-1] != p {
			slot = (slot + 1) & uint64(len(table)-1)
		}
		if table[slot] == 0 {
			table[slot] = uint32(v) + 1
		}
		firsts[v] = table[slot] - 1
	}
	return firsts
}

// WeldNear joins the groups of the listed vertices that are within tolerance of each other, and reports
// whether it joined any.
func WeldNear(groups Groups, positions []mgl32.Vec3, vertices []uint32, tolerance float64) (joined bool) {
	type keyed struct {
		along  float64
		vertex uint32
	}
	// No model is aligned with this direction, so few vertices are level along it.
	askew, sorted := spatial.Vec{0.41421356, 0.73205081, 0.54077231}, make([]keyed, len(vertices))
	for i, v := range vertices {
		sorted[i] = keyed{askew.Dot(spatial.Widen(positions[v])), v}
	}
	slices.SortFunc(sorted, func(a, b keyed) int { return cmp.Compare(a.along, b.along) })
	const mostTried = 64
	for i, a := range sorted {
		for j := i - 1; j >= max(0, i-mostTried) && a.along-sorted[j].along <= tolerance; j-- {
			if b := sorted[j]; spatial.Widen(positions[a.vertex]).Sub(spatial.Widen(positions[b.vertex])).Len() <= tolerance {
				groups.Join(a.vertex, b.vertex)
				joined = true
				break
			}
		}
	}
	return joined
}
