package draw

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/scene"
)

const (
	maxCutoutSide = 1024
	// maxCutoutWords is half of what any device can bind. Parts beyond it are drawn without holes.
	maxCutoutWords = 1 << 24
)

// A cutout locates a square of bits, set where a part is there. Its side is 0 if there are no holes.
type cutout struct{ firstWord, side uint32 }

// addCutout samples a part's cutout over the range of its UVs, and maps its vertices into that.
func (g *geometry) addCutout(part *scene.Part, vertices []vertex) cutout {
	source := part.Material.Cutout
	if source == nil || len(part.UVs) == 0 || len(g.cutouts) > maxCutoutWords {
		return cutout{}
	}
	low, span := uvRange(part.UVs)
	for i, uv := range part.UVs {
		for axis := range uv {
			share := (uv[axis] - low[axis]) / span[axis]
			vertices[i].uv[axis] = uint16(share * math.MaxUint16)
		}
	}
	width, height := source.Size()
	side := int(mgl32.Clamp(max(span[0]*float32(width), span[1]*float32(height)), 64, maxCutoutSide))
	bits := make([]uint32, (side*side+31)/32)
	for i := range side * side {
		u, v := (float32(i%side)+0.5)/float32(side), (float32(i/side)+0.5)/float32(side)
		if source.Keeps(float64(low[0]+u*span[0]), float64(low[1]+v*span[1])) {
			bits[i/32] |= 1 << (i % 32)
		}
	}
	c := cutout{uint32(len(g.cutouts)), uint32(side)}
	g.cutouts = append(g.cutouts, bits...)
	return c
}

func uvRange(uvs []mgl32.Vec2) (low, span mgl32.Vec2) {
	low, high := uvs[0], uvs[0]
	for _, uv := range uvs {
		low = mgl32.Vec2{min(low[0], uv[0]), min(low[1], uv[1])}
		high = mgl32.Vec2{max(high[0], uv[0]), max(high[1], uv[1])}
	}
	return low, mgl32.Vec2{max(high[0]-low[0], 1e-6), max(high[1]-low[1], 1e-6)}
}
