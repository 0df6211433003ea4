package feature

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/topology"
)

// Mapped returns the shape under a transform, and false if that does not scale every direction alike. It leaves the
// Size of a face wrong.
func (s Shape) Mapped(by *spatial.Affine) (Shape, bool) {
	const rounding = 1e-5
	x, y, z := by.Direction(spatial.Vec{0: 1}), by.Direction(spatial.Vec{1: 1}), by.Direction(spatial.Vec{2: 1})
	scale := x.Len()
	uneven := math.Abs(y.Len()-scale) + math.Abs(z.Len()-scale)
	skew := math.Abs(x.Dot(y)) + math.Abs(y.Dot(z)) + math.Abs(z.Dot(x))
	s.Centre, s.Axis = by.Point(s.Centre), spatial.Unit(by.Direction(s.Axis))
	if s.Form == Arc && by.Mirrors() {
		s.Axis = s.Axis.Mul(-1)
	}
	s.Radius, s.TubeRadius, s.Size, s.Deviation = s.Radius*scale, s.TubeRadius*scale, s.Size*scale, s.Deviation*scale
	return s, uneven+skew/scale <= rounding*scale
}

// FitFace measures a face, given three corners for each triangle, and how far noise may have moved them. Known is
// its surface, or nil if that must be found.
func FitFace(corners []spatial.Vec, noise float64, known *Shape) Shape {
	flat := fitPlane(corners)
	var s Shape
	switch {
	case known != nil:
		s = *known
	case flat.Size > 0 && flat.Deviation <= 2*noise+5e-5*math.Sqrt(flat.Size):
		s.Form = Plane
	default:
		s = fitSoup(corners, noise)
	}
	s.Size = flat.Size
	switch s.Form {
	case Free:
		s.Centre = flat.Centre
	case Plane:
		return flat
	case Cylinder, Cone:
		up := flat.Centre.Sub(s.Centre).Dot(s.Axis)
		s.Centre, s.Radius = s.Centre.Add(s.Axis.Mul(up)), s.Radius+up*math.Tan(s.Angle*math.Pi/180)
	}
	return s
}

// fitPlane returns the area and the centroid of some triangles, and the plane that they are nearest to.
func fitPlane(corners []spatial.Vec) Shape {
	var centre, normals vec
	first, area, front := vecOf(corners[0]), 0.0, 0.0
	for t := range slices.Chunk(corners, 3) {
		a, b, c := vecOf(t[0]).sub(first), vecOf(t[1]).sub(first), vecOf(t[2]).sub(first)
		normal := b.sub(a).cross(c.sub(a)).times(0.5)
		size := normal.len()
		// Some triangles may be flipped. Most of the area then decides the front.
		way := math.Copysign(1, normal.dot(normals))
		normals, front = normals.add(normal.times(way)), front+way*size
		area, centre = area+size, centre.add(a.add(b).add(c).times(size/3))
	}
	centre, normals = first.add(centre.times(1/(area+tiny))), normals.unit().times(math.Copysign(1, front))
	s := Shape{Form: Plane, Centre: centre.array(), Axis: normals.array(), Size: area}
	for _, p := range corners {
		s.Deviation = max(s.Deviation, math.Abs(vecOf(p).sub(centre).dot(normals)))
	}
	return s
}

// fitSoup returns the surface that some triangles lie on, if they make one face.
func fitSoup(corners []spatial.Vec, noise float64) Shape {
	const crease = 50 // no facet bends more
	positions := make([]mgl32.Vec3, len(corners))
	for i, p := range corners {
		p = p.Sub(corners[0])
		positions[i] = mgl32.Vec3{float32(p[0]), float32(p[1]), float32(p[2])}
	}
	s := topology.NewSurface(positions, topology.NewGroups(len(positions)), topology.Noise(new(spatial.BoxOf(positions))))
	s.Mend(noise)
	_, shapes := findFaces(s, Rules{Crease: crease})
	if len(shapes) != 1 {
		return Shape{}
	}
	shapes[0].Centre = shapes[0].Centre.Add(corners[0])
	return shapes[0]
}
