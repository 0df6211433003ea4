package renderer

import (
	"image"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/pick"
)

// A Region is where a query looks: a Shape, with the arguments of the function that started the query. To ask the same
// of another place, replace it:
//
//	q.Region = renderer.Rect(0, 0, 64, 64).Region
type Region = pick.Region

// A Shape is the kind of a [Region].
type Shape = pick.Shape

// The shapes. That of an [OrientedBox] is ShapeBox.
const (
	ShapeAt          = pick.At
	ShapeBatch       = pick.Batch
	ShapeRect        = pick.Rect
	ShapeCircle      = pick.Circle
	ShapeLasso       = pick.Lasso
	ShapeStroke      = pick.Stroke
	ShapeBitmap      = pick.Bitmap
	ShapeRay         = pick.Ray
	ShapeRays        = pick.Rays
	ShapeNearest     = pick.Nearest
	ShapeNearestEach = pick.NearestEach
	ShapeBox         = pick.Box
	ShapeSphere      = pick.Sphere
	ShapeConvex      = pick.Convex

	ShapePairs       = pick.Pairs
	ShapeNearestPair = pick.NearestPair
)

// At asks what is at the pixel that holds a point.
func At(x, y float64) Query {
	return Query{Region: Region{Shape: ShapeAt, Point: mgl64.Vec3{x, y}}}
}

// Batch asks what is at each of many points, in one submit. See [Hit.Point].
func Batch(points []mgl64.Vec2) Query {
	return Query{Region: Region{Shape: ShapeBatch, Points: points}}
}

// Rect asks what is in a half-open rectangle, given two opposite corners.
func Rect(x0, y0, x1, y1 float64) Query {
	return Query{Region: Region{Shape: ShapeRect, Point: mgl64.Vec3{x0, y0}, Opposite: mgl64.Vec3{x1, y1}}}
}

// Circle asks what is within a radius of a point.
func Circle(x, y, radius float64) Query {
	return Query{Region: Region{Shape: ShapeCircle, Point: mgl64.Vec3{x, y}, Radius: radius}}
}

// Lasso asks what is inside a closed outline, by the even-odd rule.
func Lasso(points []mgl64.Vec2) Query {
	return Query{Region: Region{Shape: ShapeLasso, Points: points}}
}

// Stroke asks what is within a radius of an open polyline, as under a round brush.
func Stroke(points []mgl64.Vec2, radius float64) Query {
	return Query{Region: Region{Shape: ShapeStroke, Points: points, Radius: radius}}
}

// Bitmap asks what is in the pixels of a mask that are neither black nor wholly transparent. The mask must have as
// many pixels across and down as the viewport. An [image.Gray], [image.Alpha] or [image.Paletted] is read quickest.
func Bitmap(mask image.Image) Query {
	return Query{Region: Region{Shape: ShapeBitmap, Image: mask}}
}

// Ray asks a [World] what a ray hits first. The direction may have any length.
func Ray(origin, direction mgl64.Vec3) Query {
	return Query{Region: Region{Shape: ShapeRay, Point: origin, Direction: direction}}
}

// Rays is [Ray] for many rays, cast on all cores. See [Hit.Point]. A ray misses if it has no direction, or a number
// that is NaN or out of range. Set Region.Ranges to give each ray a range of distances.
func Rays(origins, directions []mgl64.Vec3) Query {
	return Query{Region: Region{Shape: ShapeRays, Origins: origins, Directions: directions}}
}

// Nearest asks a [World] for the point of the scene that is nearest a given point, within the query's MaxDistance.
func Nearest(to mgl64.Vec3) Query {
	return Query{Region: Region{Shape: ShapeNearest, Point: to}}
}

// NearestEach is [Nearest] for many points, on all cores. See [Hit.Point]. A point misses if it has a number that is
// NaN or out of range.
func NearestEach(points []mgl64.Vec3) Query {
	return Query{Region: Region{Shape: ShapeNearestEach, Origins: points}}
}

// Box asks a [World] what is in a box along the axes, given two opposite corners.
func Box(a, b mgl64.Vec3) Query {
	return Query{Region: Region{Shape: ShapeBox, Point: a, Opposite: b}}
}

// OrientedBox is [Box] under an affine transform to the world.
func OrientedBox(a, b mgl64.Vec3, transform mgl64.Mat4) Query {
	return Query{Region: Region{Shape: ShapeBox, Point: a, Opposite: b, Transform: &transform}}
}

// Sphere asks a [World] what is within a radius of a point.
func Sphere(centre mgl64.Vec3, radius float64) Query {
	return Query{Region: Region{Shape: ShapeSphere, Point: centre, Radius: radius}}
}

// Convex asks a [World] what has ax+by+cz+d >= 0 for every plane (a, b, c, d). The volume need not be
// closed, and the world's origin stands for its centre.
func Convex(planes []mgl64.Vec4) Query {
	return Query{Region: Region{Shape: ShapeConvex, Planes: planes}}
}
