// Package locate finds the points of boxes and parts, for the viewer and for what draws it.
package locate

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

// Nowhere is an empty box.
var Nowhere = scene.Box{Min: mgl64.Vec3{1, 1, 1}}

// Corners returns the corners of a box.
func Corners(box scene.Box) (corners [8]mgl64.Vec3) {
	ends := [2]mgl64.Vec3{box.Min, box.Max}
	for i := range corners {
		corners[i] = mgl64.Vec3{ends[i&1].X(), ends[i>>1&1].Y(), ends[i>>2].Z()}
	}
	return corners
}

// Vertex returns a vertex of a part in its mesh's space.
func Vertex(part *scene.Part, index int) mgl64.Vec3 {
	p := part.Positions[index]
	return part.Origin.Add(mgl64.Vec3{float64(p[0]), float64(p[1]), float64(p[2])})
}

// IsPoints reports whether the elements of a shape are single points, with a size or without.
func IsPoints(s scene.Shape) bool { return s == scene.Points || s == scene.Balls || s == scene.Splats }
