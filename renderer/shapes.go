package renderer

import (
	"errors"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/host/resolve"
	"github.com/vkpick/vkpick/internal/model/spatial"
)

// lists holds the arguments of Rays, Convex and OrientedBox, which do not fit in Query.numbers.
type lists struct {
	origins, directions []mgl64.Vec3
	planes              []mgl64.Vec4
	transform           mgl64.Mat4
}

func pair(a, b mgl64.Vec3) [6]float64 { return [6]float64{a[0], a[1], a[2], b[0], b[1], b[2]} }

// vectors returns the query's numbers as the two vectors that its constructor stored.
func (q *Query) vectors() (a, b mgl64.Vec3) {
	return mgl64.Vec3(q.numbers[:3]), mgl64.Vec3(q.numbers[3:])
}

// Ray asks a [World] what a ray hits first. The direction may have any length.
func Ray(origin, direction mgl64.Vec3) Query {
	return Query{shape: rayShape, numbers: pair(origin, direction)}
}

// Rays is [Ray] for many rays, cast on all cores. See [Hit.Point].
func Rays(origins, directions []mgl64.Vec3) Query {
	return Query{shape: raysShape, lists: &lists{origins: origins, directions: directions}}
}

// Nearest asks a [World] for the point of the scene that is nearest a given point, within [Query.MaxDistance].
func Nearest(to mgl64.Vec3) Query { return Query{shape: nearestShape, numbers: pair(to, to)} }

// Box asks a [World] what is in a box along the axes, given two opposite corners.
func Box(a, b mgl64.Vec3) Query { return Query{shape: boxShape, numbers: pair(a, b)} }

// OrientedBox is [Box] under an affine transform to the world.
func OrientedBox(a, b mgl64.Vec3, transform mgl64.Mat4) Query {
	return Query{shape: orientedBoxShape, numbers: pair(a, b), lists: &lists{transform: transform}}
}

// Sphere asks a [World] what is within a radius of a point.
func Sphere(centre mgl64.Vec3, radius float64) Query {
	return Query{shape: sphereShape, numbers: pair(centre, mgl64.Vec3{radius})}
}

// Convex asks a [World] what has ax+by+cz+d >= 0 for every plane (a, b, c, d). The volume need not be
// closed, and the world's origin stands for its centre.
func Convex(planes []mgl64.Vec4) Query {
	return Query{shape: convexShape, lists: &lists{planes: planes}}
}

func (q *Query) inWorld() bool  { return q.shape >= rayShape }
func (q *Query) isRay() bool    { return q.shape == rayShape || q.shape == raysShape }
func (q *Query) isVolume() bool { return q.shape >= boxShape }

// checkShape checks the arguments of a World query's constructor.
func (q *Query) checkShape() error {
	switch _, b := q.vectors(); {
	case !q.inWorld():
		return errors.New("a World has no window: start the query with Ray, Rays, Box, OrientedBox, Sphere, Convex or Nearest")
	case !spatial.Usable(q.numbers[:]...):
		return fmt.Errorf("%s has a number that is NaN or beyond %g", shapeNames[q.shape], spatial.MaxCoordinate)
	case q.shape == rayShape && b == mgl64.Vec3{}:
		return errors.New("the Ray's direction is zero")
	case q.shape == sphereShape && b[0] < 0:
		return fmt.Errorf("the Sphere's radius is negative: %g", b[0])
	case q.shape == raysShape:
		return q.lists.checkRays()
	case q.shape == convexShape:
		return q.lists.checkPlanes()
	case q.shape == orientedBoxShape:
		return q.lists.checkTransform()
	}
	return nil
}

func (l *lists) checkRays() error {
	switch {
	case len(l.origins) != len(l.directions):
		return fmt.Errorf("its Rays have %d origins and %d directions", len(l.origins), len(l.directions))
	case len(l.origins) > MaxBatchPoints:
		return fmt.Errorf("it has %d Rays, and may have %d", len(l.origins), MaxBatchPoints)
	}
	for i, d := range l.directions {
		if !spatial.Usable(l.origins[i][:]...) || !spatial.Usable(d[:]...) || d == (mgl64.Vec3{}) {
			return fmt.Errorf("ray %d has no direction, or a number that is NaN or beyond %g", i, spatial.MaxCoordinate)
		}
	}
	return nil
}

func (l *lists) checkPlanes() error {
	if len(l.planes) == 0 || len(l.planes) > MaxConvexPlanes {
		return fmt.Errorf("the Convex has %d planes, and must have from 1 to %d", len(l.planes), MaxConvexPlanes)
	}
	for i, plane := range l.planes {
		if !spatial.Usable(plane[:]...) || plane.Vec3().Len() == 0 {
			return fmt.Errorf("plane %d of the Convex is %v, and must be finite and have a normal", i, plane)
		}
	}
	return nil
}

func (l *lists) checkTransform() error {
	transform, err := spatial.AffineOf(&l.transform)
	if err == nil && transform.Singular() {
		err = errors.New("the matrix flattens space")
	}
	if err != nil {
		return fmt.Errorf("the OrientedBox's transform: %w", err)
	}
	return nil
}

// volume returns the volume of a checked query. It is grown by a rounding error, so that what just touches it counts.
func (q *Query) volume() *resolve.Volume {
	const epsilon = 0x1p-48
	a, b := q.vectors()
	v := &resolve.Volume{Radius: math.Inf(1)}
	switch q.shape {
	case sphereShape:
		v.Centre, v.Radius = a, b[0]+epsilon*(b[0]+a.Len())
	case convexShape:
		for _, plane := range q.lists.planes {
			v.Planes = append(v.Planes, spatial.RowOf(plane))
		}
	default:
		toWorld := spatial.Identity()
		if q.shape == orientedBoxShape {
			toWorld, _ = spatial.AffineOf(&q.lists.transform)
		}
		toBox, _ := toWorld.Inverse()
		for i, axis := range toBox {
			v.Planes = append(v.Planes, spatial.Row{W: -min(a[i], b[i])}.Plus(1, axis), spatial.Row{W: max(a[i], b[i])}.Plus(-1, axis))
		}
		v.Centre = toWorld.Point(a.Add(b).Mul(0.5))
	}
	size := v.Centre.Len() + b.Sub(a).Len()
	for i, plane := range v.Planes {
		v.Planes[i].W += epsilon * (math.Abs(plane.W) + plane.Reach(size, size, size))
	}
	return v
}
