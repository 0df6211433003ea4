// Package solids makes closed solids whose faces, edges and volumes are known, for tests and figures.
package solids

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

// A Solid is a closed surface of triangles that face outwards. Those that this package makes are centred on the origin.
type Solid [][3]mgl64.Vec3

// band joins two closed outlines that have as many points.
func band(from, to []mgl64.Vec3) (s Solid) {
	for i := range from {
		j := (i + 1) % len(from)
		s = append(s, [3]mgl64.Vec3{from[i], from[j], to[j]}, [3]mgl64.Vec3{from[i], to[j], to[i]})
	}
	return s
}

func raised(outline []mgl64.Vec3, by float64) []mgl64.Vec3 {
	outline = slices.Clone(outline)
	for i := range outline {
		outline[i][2] += by
	}
	return outline
}

// prism extrudes a convex outline that runs anticlockwise along z.
func prism(outline []mgl64.Vec3, height float64) Solid {
	low, high := raised(outline, -height/2), raised(outline, height/2)
	s := band(low, high)
	for i := 2; i < len(outline); i++ {
		s = append(s, [3]mgl64.Vec3{low[0], low[i], low[i-1]}, [3]mgl64.Vec3{high[0], high[i-1], high[i]})
	}
	return s
}

// arc returns count points, a step apart from an angle on.
func arc(x, y, radius, from, step float64, count int) (points []mgl64.Vec3) {
	for i := range count {
		sin, cos := math.Sincos(from + step*float64(i))
		points = append(points, mgl64.Vec3{x + radius*cos, y + radius*sin})
	}
	return points
}

// Box has 6 faces.
func Box(x, y, z float64) Solid {
	return prism([]mgl64.Vec3{{-x / 2, -y / 2}, {x / 2, -y / 2}, {x / 2, y / 2}, {-x / 2, y / 2}}, z)
}

// Washer has 4 faces, and its axis along z.
func Washer(outer, inner, height float64, sides int) Solid {
	ring := func(radius, z float64) []mgl64.Vec3 {
		return raised(arc(0, 0, radius, 0, 2*math.Pi/float64(sides), sides), z)
	}
	a, b, c, d := ring(outer, -height/2), ring(outer, height/2), ring(inner, height/2), ring(inner, -height/2)
	return slices.Concat(band(a, b), band(b, c), band(c, d), band(d, a))
}

// RoundedSlab has 10 faces: it is a box whose four edges along z are fillets of some facets.
func RoundedSlab(x, y, z, radius float64, facets int) Solid {
	var outline []mgl64.Vec3
	for i, side := range [4][2]float64{{1, 1}, {-1, 1}, {-1, -1}, {1, -1}} {
		start, step := float64(i)*math.Pi/2, math.Pi/2/float64(facets)
		outline = append(outline, arc(side[0]*(x/2-radius), side[1]*(y/2-radius), radius, start, step, facets+1)...)
	}
	return prism(outline, z)
}

// Moved returns the solid under a transform. One that mirrors turns it inside out, as a cavity is.
func (s Solid) Moved(m mgl64.Mat4) Solid {
	return s.Mapped(func(p mgl64.Vec3) mgl64.Vec3 { return mgl64.TransformCoordinate(p, m) })
}

// Part returns the solid as a flat-shaded export has it, with three vertices for each triangle.
func (s Solid) Part() (p scene.Part) {
	for _, t := range s {
		for _, v := range t {
			p.Positions = append(p.Positions, mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])})
		}
	}
	return p
}

// Soup is Part with the triangles in a random order, and each starting at a random corner.
func (s Solid) Soup(random *rand.Rand) scene.Part {
	var shuffled Solid
	for _, i := range random.Perm(len(s)) {
		n := random.IntN(3)
		shuffled = append(shuffled, [3]mgl64.Vec3{s[i][n], s[i][(n+1)%3], s[i][(n+2)%3]})
	}
	return shuffled.Part()
}
