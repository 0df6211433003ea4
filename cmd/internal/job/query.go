package job

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
)

// A Shape is the kind of a region.
type Shape uint8

// The shapes.
const (
	At Shape = iota
	Rect
	Circle
	Lasso
	Ray
	Nearest
	Cuboid
	Sphere
	Convex
	Batch
)

// A Region is a part of the window, or of the world.
type Region struct {
	Shape Shape
	// Points holds the point, two opposite corners, the centre, the outline or the batch.
	Points []mgl64.Vec2
	// Reach is the radius of a circle.
	Reach float64

	world renderer.Query // of a region in the world, without settings
}

// InWorld reports whether the region needs no view.
func (r Region) InWorld() bool { return r.Shape >= Ray && r.Shape <= Convex }

// Pointed reports whether the region has one hit at most, unless the query is through.
func (r Region) Pointed() bool { return r.Shape == At || r.Shape == Ray || r.Shape == Nearest }

// CountsPixels reports whether the query's hits have pixel counts.
func (q *Query) CountsPixels() bool { return !q.Pointed() && !q.InWorld() && !q.Through }

// A Query is a renderer's query with its region in a form that can be read back.
type Query struct {
	renderer.Query
	Region
}

// Over returns a query with the same settings for another region.
func (q Query) Over(region Region) Query {
	to := region.query()
	to.Radius, to.Rank, to.Target, to.ByPrimitive = q.Radius, q.Rank, q.Target, q.ByPrimitive
	to.Through, to.Window, to.Subpixel, to.Limit = q.Through, q.Window, q.Subpixel, q.Limit
	to.Cull, to.Clip, to.SkipTranslucent, to.Mask = q.Cull, q.Clip, q.SkipTranslucent, q.Mask
	to.MinDistance, to.MaxDistance, to.Reuse, to.Locate = q.MinDistance, q.MaxDistance, q.Reuse, q.Locate
	to.Crease, to.Caps, to.Snap, to.From, to.Any = q.Crease, q.Caps, q.Snap, q.From, q.Any
	to.ByFeatureID, to.FeatureLabel = q.ByFeatureID, q.FeatureLabel
	return Query{to, region}
}

func (r Region) query() renderer.Query {
	switch p := r.Points; r.Shape {
	case At:
		return renderer.At(p[0].Elem())
	case Rect:
		return renderer.Rect(p[0].X(), p[0].Y(), p[1].X(), p[1].Y())
	case Circle:
		return renderer.Circle(p[0].X(), p[0].Y(), r.Reach)
	case Lasso:
		return renderer.Lasso(p)
	case Batch:
		return renderer.Batch(p)
	default:
		return r.world
	}
}

// Point returns the region of one pixel.
func Point(x, y float64) Region { return Region{Shape: At, Points: []mgl64.Vec2{{x, y}}} }

// Box returns the region between two opposite corners.
func Box(x0, y0, x1, y1 float64) Region {
	return Region{Shape: Rect, Points: []mgl64.Vec2{{x0, y0}, {x1, y1}}}
}
