package spatial

import (
	"math"
	"slices"
)

// SetLasso makes r the inside of a closed outline, by the even-odd rule. It keeps the slice.
func (r *Region) SetLasso(points []Point, viewport Rect) {
	bounds := BoundsOf(points)
	// Cropping leaves the even-odd result unchanged in view, and keeps the numbers small enough for float32.
	points = viewport.Grown(4).Crop(points)
	r.Outline, r.Points, r.Bounds, r.viewport = Lasso, points, Rect{}, viewport
	if len(points) < 3 || collinear(points) {
		return
	}
	r.Bounds = bounds.Cut(viewport)
	if !r.Empty() {
		r.buildLassoGrid()
	}
}

// collinear reports whether all points are on one line, and so enclose nothing.
func collinear(points []Point) bool {
	a, b := points[0], points[0]
	for _, p := range points {
		if a == b {
			b = p
		} else if float64((b.X-a.X)*(p.Y-a.Y)) != float64((b.Y-a.Y)*(p.X-a.X)) {
			return false
		}
	}
	return true
}

// Crop returns the part of a closed outline that is in r. If that is all of it, it returns the same slice.
func (r Rect) Crop(points []Point) []Point { return r.crop(points, true) }

// crop is Crop for an outline that need not be closed. Where it leaves r, it is made to follow r's sides.
func (r Rect) crop(points []Point, closed bool) []Point {
	for _, side := range [4]Row{{X: 1, W: -r.X0}, {X: -1, W: r.X1}, {Y: 1, W: -r.Y0}, {Y: -1, W: r.Y1}} {
		if slices.ContainsFunc(points, func(p Point) bool { return side.Of(p.X, p.Y, 0) < 0 }) {
			points = cutOutline(points, side, closed)
		}
	}
	return points
}

func cutOutline(points []Point, side Row, closed bool) (kept []Point) {
	a := points[0]
	if closed {
		a = points[len(points)-1]
	}
	for _, b := range points {
		in, out := a, b
		if side.Of(a.X, a.Y, 0) < 0 {
			in, out = b, a
		}
		if u, v := side.Of(in.X, in.Y, 0), side.Of(out.X, out.Y, 0); u >= 0 && v < 0 {
			t := u / (u - v)
			kept = append(kept, Point{in.X + t*(out.X-in.X), in.Y + t*(out.Y-in.Y)})
		}
		if side.Of(b.X, b.Y, 0) >= 0 {
			kept = append(kept, b)
		}
		a = b
	}
	return kept
}

func (r *Region) buildLassoGrid() {
	g := &r.grid
	g.start(r.Bounds, cellSize(r.Bounds))
	inside, crossed := newMask(nil, g.area()), newMask(nil, g.area())
	a := r.Points[len(r.Points)-1]
	for _, b := range r.Points {
		g.cross(&crossed, a, b)
		a = b
	}
	inside.outline(r.Points, g.origin, g.size)
	inside.fill()
	g.sum(func(x, y int) Side {
		if crossed.has(x, y) {
			return Across
		}
		return sideOf(inside.has(x, y), !inside.has(x, y))
	})
}

// cross marks the cells that a segment touches.
func (g *grid) cross(crossed *mask, a, b Point) {
	const slack = 1e-6
	box := Around(a).With(b).Grown(slack)
	rows := g.cells(box)
	for y := rows.Min.Y; y < rows.Max.Y; y++ {
		span := box
		if top := g.origin.Y + float64(y)*g.size; math.Abs(a.Y-b.Y) > slack {
			span = Around(Point{crossing(a, b, top), a.Y}).With(Point{crossing(a, b, top+g.size), a.Y}).Grown(slack).Cut(box)
		}
		for columns := g.cells(span); columns.Min.X < columns.Max.X; columns.Min.X++ {
			crossed.set(columns.Min.X, y)
		}
	}
}
