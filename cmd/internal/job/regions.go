package job

import (
	"cmp"
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
)

var regionKeys = []key{
	{"at", "At", "pick the pixel that holds `x,y`", region(readAt)},
	{"rect", "Rect", "select in the rectangle `x0,y0,x1,y1`", region(readRect)},
	{"circle", "Circle", "select in the circle `x,y,radius`", region(readCircle)},
	{"lasso", "Lasso", "select inside the outline `x,y,x,y,...`", region(readLasso)},
	{"stroke", "Stroke", "select within a radius of the open line `x,y,x,y,...,radius`", region(readStroke)},
	{"bitmap", "Bitmap", "select in the pixels that are not black of a PNG `file` as large as the viewport", setBitmap},
	{"ray", "Ray", "cast a ray, given as its origin and direction `x,y,z,dx,dy,dz`; like all in 3D, needs no Vulkan",
		region(readRay)},
	{"nearest", "Nearest", "find the point of the model that is nearest `x,y,z`", region(readNearest)},
	{"rays", "Rays", "cast each ray of `x,y,z,dx,dy,dz,...`, on all cores", region(readRays)},
	{"nearest_each", "NearestEach", "find the nearest point for each of `x,y,z,...`", region(readNearestEach)},
	{"box", "Box", "select in the box `x0,y0,z0,x1,y1,z1`, from its least corner to its greatest", region(readBox)},
	{"sphere", "Sphere", "select in the sphere `x,y,z,radius`", region(readSphere)},
	{"planes", "Convex", "select where ax+by+cz+d >= 0 for each plane of `a,b,c,d,...`", region(readConvex)},
	{"pairs", "Pairs", "find the objects of two paths that come within a distance, given as `A,B,distance`; " +
		"without the distance, the nearest pair. Join several paths with +", setPairs},
}

// region returns a setter that takes the region of the query that read returns.
func region(read func(input) (renderer.Query, error)) setter {
	return func(q *query, in input) error {
		start, err := read(in)
		start.Region.Ranges = q.Region.Ranges // that has its own key, which may have come first
		q.Region = start.Region
		return err
	}
}

func readAt(in input) (renderer.Query, error) {
	var n [2]float64
	err := in.numbers("x,y", n[:])
	return renderer.At(n[0], n[1]), err
}

func readRect(in input) (renderer.Query, error) {
	var n [4]float64
	err := in.numbers("x0,y0,x1,y1", n[:])
	return renderer.Rect(n[0], n[1], n[2], n[3]), err
}

func readCircle(in input) (renderer.Query, error) {
	var n [3]float64
	err := in.numbers("x,y,radius", n[:])
	return renderer.Circle(n[0], n[1], n[2]), err
}

func readLasso(in input) (renderer.Query, error) {
	outline, err := readPoints(in)
	return renderer.Lasso(outline), err
}

func readPoints(in input) ([]mgl64.Vec2, error) {
	return groups(in, "point", "x,y", renderer.MaxLassoPoints, func(p *mgl64.Vec2) []float64 { return p[:] })
}

func readStroke(in input) (q renderer.Query, err error) {
	list, last, err := in.listAndLast("points", "radius")
	if err != nil {
		return q, err
	}
	line, err := readPoints(list)
	radius, radiusErr := notNegative(last)
	if err := cmp.Or(named("points", err), named("radius", radiusErr)); err != nil {
		return q, fmt.Errorf("is wrong: %w", err)
	}
	return renderer.Stroke(line, radius), nil
}

func readRay(in input) (renderer.Query, error) {
	pair, _, err := in.vectors([2]string{"origin", "direction"})
	return renderer.Ray(pair[0], pair[1]), err
}

func readNearest(in input) (renderer.Query, error) {
	var to mgl64.Vec3
	err := in.numbers("x,y,z", to[:])
	return renderer.Nearest(to), err
}

func readRays(in input) (renderer.Query, error) {
	numbersOf := func(ray *[6]float64) []float64 { return ray[:] }
	rays, err := groups(in, "ray", "x,y,z,dx,dy,dz", renderer.MaxBatchPoints, numbersOf)
	origins, directions := make([]mgl64.Vec3, len(rays)), make([]mgl64.Vec3, len(rays))
	for i, ray := range rays {
		origins[i], directions[i] = mgl64.Vec3(ray[:3]), mgl64.Vec3(ray[3:])
	}
	return renderer.Rays(origins, directions), err
}

func readRanges(in input) ([]mgl64.Vec2, error) {
	return groups(in, "range", "min,max", renderer.MaxBatchPoints, func(r *mgl64.Vec2) []float64 { return r[:] })
}

func readNearestEach(in input) (renderer.Query, error) {
	points, err := groups(in, "point", "x,y,z", renderer.MaxBatchPoints, func(p *mgl64.Vec3) []float64 { return p[:] })
	return renderer.NearestEach(points), err
}

func readBox(in input) (q renderer.Query, err error) {
	corners, rest, err := in.vectors([2]string{"min", "max"}, "matrix")
	if err != nil {
		return q, err
	}
	for axis, name := range "xyz" {
		if corners[0][axis] > corners[1][axis] {
			return q, fmt.Errorf(`has a "min" whose %c is beyond that of its "max"`, name)
		}
	}
	if len(rest) == 0 {
		return renderer.Box(corners[0], corners[1]), nil
	}
	var m mgl64.Mat4
	matrix := rest[0].value
	err = matrix.numbers("xx,xy,xz,0,yx,yy,yz,0,zx,zy,zz,0,tx,ty,tz,1", m[:])
	if err == nil && m.Row(3) != (mgl64.Vec4{3: 1}) {
		err = matrix.want("affine, and written column by column as in glTF")
	}
	if err != nil {
		return q, fmt.Errorf(`has a "matrix" that %w`, err)
	}
	return renderer.OrientedBox(corners[0], corners[1], m), nil
}

func readSphere(in input) (renderer.Query, error) {
	var n mgl64.Vec4
	err := in.numbers("x,y,z,radius", n[:])
	return renderer.Sphere(n.Vec3(), n[3]), err
}

func readConvex(in input) (renderer.Query, error) {
	sides, err := planes(in, renderer.MaxConvexPlanes)
	return renderer.Convex(sides), err
}
