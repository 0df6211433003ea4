package spatial

import (
	"image"
	"iter"
	"math"
)

// An Outline is the shape of a region.
type Outline uint8

// The outlines.
const (
	Rectangle Outline = iota
	Disc
	Lasso
	Stroke
	Bitmap
)

// A Side says where something lies relative to a region.
type Side uint8

// The sides. Across is also the answer when in doubt.
const (
	Across Side = iota
	Inside
	Outside
)

// sideOf returns the side of something, given whether it has a point in the region and one outside it.
func sideOf(touches, leaves bool) Side {
	switch {
	case !touches:
		return Outside
	case !leaves:
		return Inside
	}
	return Across
}

// A Region is an area of the screen, cut to the viewport. Setting it again reuses its memory.
type Region struct {
	Outline Outline
	Bounds  Rect
	Centre  Point   // of a disc
	Radius  float64 // of a disc or a stroke
	Points  []Point // of a lasso or a stroke, cut to a little beyond where they matter to the viewport
	Rim     []Point // of a stroke, after TraceRim: the two ends of each side

	viewport Rect
	grid     grid
	strips   strips // of a stroke
	bitmap   mask   // over Pixels
}

// SetRect makes r a rectangle.
func (r *Region) SetRect(a, b Point, viewport Rect) {
	r.Outline, r.Bounds, r.viewport = Rectangle, Around(a).With(b).Cut(viewport), viewport
}

// SetDisc makes r a disc.
func (r *Region) SetDisc(centre Point, radius float64, viewport Rect) {
	r.Outline, r.Centre, r.Radius, r.viewport = Disc, centre, radius, viewport
	r.Bounds = Around(centre).Grown(radius).Cut(viewport)
}

// Empty reports whether the region has no area. A disc of radius 0 has none.
func (r *Region) Empty() bool { return r.Bounds.X0 >= r.Bounds.X1 || r.Bounds.Y0 >= r.Bounds.Y1 }

// Pixels returns a rectangle round the pixels whose centres are in the region.
func (r *Region) Pixels() image.Rectangle {
	if r.Outline == Disc || r.Outline == Stroke { // these include their rims
		return r.Bounds.Grown(1e-9).Cut(r.viewport).Centres()
	}
	return r.Bounds.Centres()
}

// Locate says where a rectangle lies.
func (r *Region) Locate(s Rect) Side {
	if !r.Bounds.Meets(s) {
		return Outside
	}
	side := Inside
	switch r.Outline {
	case Disc:
		c := r.Centre
		nearX, nearY := max(s.X0-c.X, c.X-s.X1, 0), max(s.Y0-c.Y, c.Y-s.Y1, 0)
		farX, farY := max(c.X-s.X0, s.X1-c.X), max(c.Y-s.Y0, s.Y1-c.Y)
		if nearX*nearX+nearY*nearY > r.Radius*r.Radius {
			return Outside
		}
		if farX*farX+farY*farY > r.Radius*r.Radius {
			return Across
		}
	case Lasso, Stroke, Bitmap:
		side = r.grid.locate(s.Cut(r.Bounds))
	}
	if side == Inside && !r.Bounds.Holds(s) {
		return Across
	}
	return side
}

// Touches reports whether a convex polygon, which lies within Bounds, shares a point with r.
func (r *Region) Touches(polygon []Point) bool {
	if side := r.Locate(BoundsOf(polygon)); side != Across || r.Outline == Rectangle {
		return side != Outside
	}
	switch r.Outline {
	case Lasso:
		return encloses(r.Points, polygon[0]) || encloses(polygon, r.Points[0]) || outlinesCross(polygon, r.Points)
	case Stroke:
		return r.touchesStroke(polygon)
	case Bitmap:
		return r.locateInBitmap(polygon) != Outside
	}
	return Gap(polygon, r.Centre) <= r.Radius
}

// Holds reports whether all of a convex polygon is in r.
func (r *Region) Holds(polygon []Point) bool {
	const rounding = 1e-9
	for _, p := range polygon {
		beyondDisc := r.Outline == Disc && math.Hypot(p.X-r.Centre.X, p.Y-r.Centre.Y) > r.Radius
		if beyondDisc || !r.Bounds.Grown(rounding).Holds(Around(p)) {
			return false
		}
	}
	switch r.Outline {
	case Lasso:
		return encloses(r.Points, polygon[0]) && !encloses(polygon, r.Points[0]) && !outlinesCross(polygon, r.Points)
	case Stroke:
		return r.Touches(polygon) && !r.meetsRim(polygon)
	case Bitmap:
		return r.locateInBitmap(polygon) == Inside
	}
	return true
}

// CentresIn yields the centres of r's pixels that are in a convex polygon or on its outline.
func (r *Region) CentresIn(polygon []Point) iter.Seq[Point] {
	const rounding = 1e-9
	return func(yield func(Point) bool) {
		pixels := r.Pixels().Intersect(BoundsOf(polygon).Grown(rounding).Centres())
		for y := float64(pixels.Min.Y) + 0.5; y < float64(pixels.Max.Y); y++ {
			left, right, a := math.Inf(1), math.Inf(-1), polygon[len(polygon)-1]
			for _, b := range polygon {
				if a.Y != b.Y && min(a.Y, b.Y)-rounding <= y && y <= max(a.Y, b.Y)+rounding {
					left, right = min(left, crossing(a, b, y)), max(right, crossing(a, b, y))
				}
				a = b
			}
			first := max(math.Ceil(left-0.5-rounding), float64(pixels.Min.X)) + 0.5
			last := min(right+rounding, float64(pixels.Max.X))
			for x := first; x <= last; x++ {
				if p := [1]Point{{x, y}}; (r.Outline == Rectangle || r.Touches(p[:])) && !yield(p[0]) {
					return
				}
			}
		}
	}
}

// nearestOnSegment returns how far along ab its point nearest p is, and their distance.
func nearestOnSegment(a, b, p Point) (t, gap float64) {
	dx, dy := b.X-a.X, b.Y-a.Y
	if length := dx*dx + dy*dy; length > 1e-18 {
		t = min(max(((p.X-a.X)*dx+(p.Y-a.Y)*dy)/length, 0), 1)
	}
	return t, math.Hypot(a.X+t*dx-p.X, a.Y+t*dy-p.Y)
}

// Gap returns the distance from p to the area inside a closed outline.
func Gap(outline []Point, p Point) float64 {
	if len(outline) > 0 && encloses(outline, p) {
		return 0
	}
	least := math.Inf(1)
	for i, a := range outline {
		_, gap := nearestOnSegment(a, outline[(i+1)%len(outline)], p)
		least = min(least, gap)
	}
	return least
}

// encloses applies the even-odd rule.
func encloses(outline []Point, p Point) bool {
	inside, a := false, outline[len(outline)-1]
	for _, b := range outline {
		if (a.Y <= p.Y) != (b.Y <= p.Y) && crossing(a, b, p.Y) <= p.X {
			inside = !inside
		}
		a = b
	}
	return inside
}

// crossing returns where the line through a and b is at height y.
func crossing(a, b Point, y float64) float64 { return a.X + (y-a.Y)/(b.Y-a.Y)*(b.X-a.X) }

func outlinesCross(first, second []Point) bool {
	left := func(a, b, p Point) bool { return (b.X-a.X)*(p.Y-a.Y) > (b.Y-a.Y)*(p.X-a.X) }
	a, c := first[len(first)-1], second[len(second)-1]
	for _, b := range first {
		for _, d := range second {
			if left(a, b, c) != left(a, b, d) && left(c, d, a) != left(c, d, b) {
				return true
			}
			c = d
		}
		a = b
	}
	return false
}
