package reference

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// planesOf returns the planes that may cut an element. The first two are the near and far planes.
func (s *search) planesOf(e element, l leeway) []mgl64.Vec4 {
	planes := s.planes[int(l+1)/2]
	if e.object.Unclipped || e.list.cut != nil {
		return planes[:2]
	}
	return planes
}

// clip returns what the planes leave of one of an element's primitives.
func (s *search) clip(whole polygon, e element, l leeway) polygon {
	planes := s.planesOf(e, l)
	left := s.cut(whole, planes[:2])
	for i := 2; i < len(planes); i++ {
		if slices.ContainsFunc(whole, func(c corner) bool { return s.beyond(i, c.eye, e, l) }) {
			left = s.cut(left, planes[i:i+1])
		}
	}
	return left
}

// clipStretch is clip for a point or a stretch of an element, whose primitive may reach farther beyond a plane.
func (s *search) clipStretch(stretch polygon, e element, l leeway) polygon {
	if l == strict {
		return s.cut(stretch, s.planesOf(e, l))
	}
	return s.clip(stretch, e, l)
}

// beyond reports whether a point of an element is too far beyond one of the planes to count as on it.
func (s *search) beyond(plane int, eye mgl64.Vec3, e element, l leeway) bool {
	slack := e.list.slack * longestAxis(e.object.Transform)
	if s.band > 0 { // a device rounds the slack, and adds its own rounding
		slack = slack*(1+float64(l)/32) + max(float64(l), 0)*epsilon*eye.Len()
	}
	// The true plane is halfway between the strict and the generous one.
	at := s.planes[0][plane].Add(s.planes[1][plane]).Mul(0.5)
	if l == generous {
		at = s.planes[1][plane]
	}
	return at.Dot(eye.Vec4(1)) < -slack*at.Vec3().Len()
}

func longestAxis(m mgl64.Mat4) float64 {
	return max(m.Col(0).Vec3().Len(), m.Col(1).Vec3().Len(), m.Col(2).Vec3().Len())
}

// slackOf returns how far beyond a section plane a part's positions may be and still count as on it, before any
// transform. The points are its positions, or the corners of its bounds.
func slackOf(points []mgl32.Vec3) float64 {
	var largest, longest float64
	for axis := range 3 {
		low, high := math.Inf(1), math.Inf(-1)
		for _, p := range points {
			low = min(low, float64(p[axis]))
			high = max(high, float64(p[axis]))
		}
		largest = max(largest, -low, high)
		longest = max(longest, high-low)
	}
	return min(largest/(1<<20), longest/(1<<10))
}
