package picture

import (
	"image"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	"golang.org/x/image/vector"

	"github.com/vkpick/vkpick/renderer"
)

// A stencil is the union of convex shapes, in window coordinates.
type stencil struct {
	canvas *canvas
	raster *vector.Rasterizer
}

func (c *canvas) stencil() stencil {
	return stencil{c, vector.NewRasterizer(c.Rect.Dx(), c.Rect.Dy())}
}

// cut returns the part of a convex outline where side is not negative.
func cut(outline []mgl64.Vec2, side func(mgl64.Vec2) float64) []mgl64.Vec2 {
	if !slices.ContainsFunc(outline, func(v mgl64.Vec2) bool { return side(v) < 0 }) {
		return outline
	}
	var kept []mgl64.Vec2
	for i, from := range outline {
		to := outline[(i+1)%len(outline)]
		a, b := side(from), side(to)
		if a >= 0 {
			kept = append(kept, from)
		}
		if (a < 0) != (b < 0) {
			kept = append(kept, from.Mul(b/(b-a)).Add(to.Mul(a/(a-b))))
		}
	}
	return kept
}

// fill adds a convex shape. All are wound one way, so that overlaps add up and never cancel.
func (s stencil) fill(outline ...mgl64.Vec2) {
	size := s.canvas.Rect.Size()
	for axis, pixels := range [2]int{size.X, size.Y} {
		outline = cut(outline, func(v mgl64.Vec2) float64 { return v[axis] })
		outline = cut(outline, func(v mgl64.Vec2) float64 { return float64(pixels)/s.canvas.scale - v[axis] })
	}
	area := 0.0
	for i, a := range outline {
		b := outline[(i+1)%len(outline)]
		area += a[0]*b[1] - a[1]*b[0]
	}
	if area < 0 {
		slices.Reverse(outline)
	} else if !(area > 0) {
		return
	}
	draw := s.raster.MoveTo
	for _, v := range outline {
		// Rounding in a cut of a vast shape may leave a corner far outside.
		v = v.Mul(s.canvas.scale)
		draw(float32(mgl64.Clamp(v[0], 0, float64(size.X))), float32(mgl64.Clamp(v[1], 0, float64(size.Y))))
		draw = s.raster.LineTo
	}
	s.raster.ClosePath()
}

// line adds a segment with square caps.
func (s stencil) line(a, b mgl64.Vec2, width float64) {
	along := mgl64.Vec2{width / 2, 0}
	if a != b {
		along = b.Sub(a).Normalize().Mul(width / 2)
	}
	across := mgl64.Vec2{-along[1], along[0]}
	a, b = a.Sub(along), b.Add(along)
	s.fill(a.Sub(across), b.Sub(across), b.Add(across), a.Add(across))
}

func (s stencil) loop(outline []mgl64.Vec2, width float64) {
	for i, from := range outline {
		s.line(from, outline[(i+1)%len(outline)], width)
	}
}

// each calls do for each pixel that the stencil touches, with the share that it covers.
func (s stencil) each(do func(x, y int, share float64)) {
	mask := image.NewAlpha(s.canvas.Rect)
	s.raster.Draw(mask, mask.Rect, image.Opaque, image.Point{})
	for i, alpha := range mask.Pix {
		if alpha != 0 {
			do(i%mask.Stride, i/mask.Stride, float64(alpha)/255)
		}
	}
}

func (s stencil) paint(colour mgl64.Vec3, opacity float64) {
	s.each(func(x, y int, share float64) { s.canvas.mix(x, y, colour, opacity*share) })
}

func circle(centre mgl64.Vec2, radius float64) []mgl64.Vec2 {
	outline := make([]mgl64.Vec2, 64)
	for i := range outline {
		y, x := math.Sincos(2 * math.Pi * float64(i) / float64(len(outline)))
		outline[i] = centre.Add(mgl64.Vec2{x, y}.Mul(radius))
	}
	return outline
}

// drawRegions outlines the queries in white, on a dark rim that shows against any colour.
func (c *canvas) drawRegions(queries []renderer.Query) {
	rim, core := c.stencil(), c.stencil()
	for _, q := range queries {
		c.veil(&q.Region)
		rim.region(q, 3.5)
		core.region(q, 1.5)
	}
	rim.paint(backdrop, 0.7)
	core.paint(white, 1)
}

// veil lightens the pixels of a stroke or a bitmap, whose outlines may be too tangled to draw.
func (c *canvas) veil(region *renderer.Region) {
	const opacity = 0.3
	switch region.Shape {
	case renderer.ShapeStroke:
		s, radius := c.stencil(), max(region.Radius, 1)
		for i, to := range region.Points {
			s.fill(circle(to, radius)...)
			if from := region.Points[max(i-1, 0)]; from != to {
				along := to.Sub(from).Normalize().Mul(radius)
				across := mgl64.Vec2{-along[1], along[0]}
				s.fill(from.Sub(across), to.Sub(across), to.Add(across), from.Add(across))
			}
		}
		s.paint(white, opacity)
	case renderer.ShapeBitmap:
		for y := range c.Rect.Dy() {
			for x := range c.Rect.Dx() {
				if red, green, blue, _ := region.Image.At(x, y).RGBA(); red|green|blue != 0 {
					c.mix(x, y, white, opacity)
				}
			}
		}
	}
}

func (s stencil) region(q renderer.Query, width float64) {
	a, b := q.Region.Point.Vec2(), q.Region.Opposite.Vec2()
	switch q.Region.Shape {
	case renderer.ShapeAt:
		centre := mgl64.Vec2{math.Floor(a[0]) + 0.5, math.Floor(a[1]) + 0.5}
		gap := max(q.Radius, 6)
		for _, arm := range []mgl64.Vec2{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
			s.line(centre.Add(arm.Mul(gap)), centre.Add(arm.Mul(gap+7)), width)
		}
		if q.Radius > 0 {
			s.loop(circle(centre, q.Radius), width)
		}
	case renderer.ShapeRect:
		s.loop([]mgl64.Vec2{a, {b[0], a[1]}, b, {a[0], b[1]}}, width)
	case renderer.ShapeCircle:
		s.loop(circle(a, q.Region.Radius), width)
	case renderer.ShapeLasso, renderer.ShapeBatch:
		s.loop(q.Region.Points, width)
	}
}

func (c *canvas) drawSpots(spots []mgl64.Vec3) {
	rim, core := c.stencil(), c.stencil()
	for _, spot := range spots {
		if at, ok := c.view.Project(spot); ok {
			rim.fill(circle(at, 3.2)...)
			core.fill(circle(at, 2)...)
		}
	}
	rim.paint(backdrop, 0.9)
	core.paint(white, 1)
}
