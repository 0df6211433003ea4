package pick

import (
	"fmt"
	"image"

	"github.com/go-gl/mathgl/mgl64"
)

// A Region is where a query looks: in the window, or in the world. Its Shape says which of the other fields count.
type Region struct {
	Shape Shape
	// Point is the point of At and Nearest, the centre of a Circle or Sphere, the origin of a Ray, or one corner of a
	// Rect or Box. In the window its z is 0.
	Point mgl64.Vec3
	// Opposite is the opposite corner of a Rect or Box.
	Opposite mgl64.Vec3
	// Direction is that of a Ray. It may have any length.
	Direction mgl64.Vec3
	// Radius is that of a Circle, Stroke or Sphere, or the greatest distance of Pairs.
	Radius float64
	// Points are those of a Batch or a Stroke, or the outline of a Lasso.
	Points []mgl64.Vec2
	// Image is that of a Bitmap.
	Image image.Image
	// Origins and Directions are those of Rays. Origins are also the points of NearestEach.
	Origins, Directions []mgl64.Vec3
	// Ranges, unless empty, has the least and the greatest distance of a hit for each of Rays.
	Ranges []mgl64.Vec2
	// Planes bound a Convex.
	Planes []mgl64.Vec4
	// Transform, unless nil, takes a Box to the world.
	Transform *mgl64.Mat4
	// A and B are the sets of Pairs and NearestPair.
	A, B Set
}

// A Shape is the kind of a region.
type Shape uint8

// The shapes. The zero Shape is none of them.
const (
	At Shape = iota + 1
	Batch
	Rect
	Circle
	Lasso
	Ray
	Rays
	Nearest
	Box
	Sphere
	Convex
	Stroke
	Bitmap
	NearestEach
	Pairs
	NearestPair
)

var shapeNames = [...]string{
	At: "At", Batch: "Batch", Rect: "Rect", Circle: "Circle", Lasso: "Lasso", Stroke: "Stroke", Bitmap: "Bitmap",
	Ray: "Ray", Rays: "Rays", Nearest: "Nearest", Box: "Box", Sphere: "Sphere", Convex: "Convex",
	NearestEach: "NearestEach",
	Pairs:       "Pairs", NearestPair: "NearestPair",
}

// String returns the name of the function that starts a query of this shape, such as "Rect".
func (s Shape) String() string {
	if (InView | InWorld).Has(s) {
		return shapeNames[s]
	}
	return fmt.Sprintf("Shape(%d)", uint8(s))
}

// Shapes is a set of shapes, with a bit for each.
type Shapes uint32

// The families of shapes. A shape takes the settings of its family.
const (
	Pixels   Shapes = 1<<At | 1<<Batch
	Areas    Shapes = 1<<Rect | 1<<Circle | 1<<Lasso | 1<<Stroke | 1<<Bitmap
	Casts    Shapes = 1<<Ray | 1<<Rays
	Nearests Shapes = 1<<Nearest | 1<<NearestEach
	Volumes  Shapes = 1<<Box | 1<<Sphere | 1<<Convex
	Paired   Shapes = 1<<Pairs | 1<<NearestPair

	InView  = Pixels | Areas
	InWorld = Casts | Nearests | Volumes | Paired

	// Batches holds the shapes whose hits say which point or ray they answer.
	Batches Shapes = 1<<Batch | 1<<Rays | 1<<NearestEach

	// OneHit holds the shapes that have one hit at most, unless the query is Through.
	OneHit Shapes = 1<<At | 1<<Ray | 1<<Nearest | 1<<NearestPair
)

// Has reports whether a shape is in the set.
func (set Shapes) Has(s Shape) bool { return set&(1<<s) != 0 }

// names returns the names of the shapes in the set.
func (set Shapes) names() (names []string) {
	for s, name := range shapeNames {
		if set.Has(Shape(s)) {
			names = append(names, name)
		}
	}
	return names
}
