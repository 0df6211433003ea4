package spatial

import (
	"image"
	"math"
)

// A Point is a place on the screen, in pixels from the top left.
type Point struct{ X, Y float64 }

// A Rect is a rectangle of the screen, in pixels.
type Rect struct{ X0, Y0, X1, Y1 float64 }

// RectOf returns the area that some pixels cover.
func RectOf(r image.Rectangle) Rect {
	return Rect{float64(r.Min.X), float64(r.Min.Y), float64(r.Max.X), float64(r.Max.Y)}
}

// Around returns the rectangle of p alone.
func Around(p Point) Rect { return Rect{p.X, p.Y, p.X, p.Y} }

// BoundsOf returns the bounds of some points, or the zero Rect if there are none.
func BoundsOf(points []Point) (r Rect) {
	for i, p := range points {
		if i == 0 {
			r = Around(p)
		}
		r = r.With(p)
	}
	return r
}

// With returns r grown to hold p.
func (r Rect) With(p Point) Rect {
	return Rect{min(r.X0, p.X), min(r.Y0, p.Y), max(r.X1, p.X), max(r.Y1, p.Y)}
}

// Grown returns r with each side moved out by d.
func (r Rect) Grown(d float64) Rect { return Rect{r.X0 - d, r.Y0 - d, r.X1 + d, r.Y1 + d} }

// Cut returns the part of r that is in s.
func (r Rect) Cut(s Rect) Rect {
	return Rect{max(r.X0, s.X0), max(r.Y0, s.Y0), min(r.X1, s.X1), min(r.Y1, s.Y1)}
}

// Meets reports whether r and s share a point, edges included.
func (r Rect) Meets(s Rect) bool { return r.X0 <= s.X1 && s.X0 <= r.X1 && r.Y0 <= s.Y1 && s.Y0 <= r.Y1 }

// Holds reports whether all of s is in r, edges included.
func (r Rect) Holds(s Rect) bool { return r.X0 <= s.X0 && s.X1 <= r.X1 && r.Y0 <= s.Y0 && s.Y1 <= r.Y1 }

// Centres returns the pixels whose centres lie in r, taken as half-open.
func (r Rect) Centres() image.Rectangle {
	first := func(x float64) int { return int(math.Ceil(x - 0.5)) }
	return image.Rectangle{Min: image.Pt(first(r.X0), first(r.Y0)), Max: image.Pt(first(r.X1), first(r.Y1))}
}
