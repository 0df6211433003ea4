package solids

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// Bend returns the points of an arc in some steps, from one angle to another, in degrees.
func Bend(x, y, radius, from, to float64, steps int) []mgl64.Vec3 {
	return arc(x, y, radius, mgl64.DegToRad(from), mgl64.DegToRad(to-from)/float64(steps), steps+1)
}

// Prism extrudes along z a convex outline, which is given in pieces and runs anticlockwise.
func Prism(height float64, outline ...[]mgl64.Vec3) Solid {
	return prism(slices.Concat(outline...), height)
}

// Turned turns a profile about z. Its points have the radius as x and the height as y, and run from the axis at the
// bottom to the axis at the top.
func Turned(sides int, profile ...[]mgl64.Vec3) (s Solid) {
	var last []mgl64.Vec3
	for _, p := range slices.Concat(profile...) {
		ring := raised(arc(0, 0, math.Round(p[0]*1e12)/1e12, 0, 2*math.Pi/float64(sides), sides), p[1])
		s, last = append(s, band(last, ring)...), ring
	}
	return slices.DeleteFunc(s, func(t [3]mgl64.Vec3) bool { return t[0] == t[1] || t[1] == t[2] })
}

// Mapped returns the solid with each corner moved.
func (s Solid) Mapped(move func(mgl64.Vec3) mgl64.Vec3) Solid {
	s = slices.Clone(s)
	for i := range s {
		for j, p := range s[i] {
			s[i][j] = move(p)
		}
	}
	return s
}
