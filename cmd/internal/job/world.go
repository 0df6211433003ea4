package job

import (
	"errors"
	"fmt"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/renderer"
)

// worldKeys are the regions that need no view, in the order of their shapes.
var worldKeys = []key{
	{"ray", rayObject, "cast a ray, given as its origin and direction `x,y,z,dx,dy,dz`; needs no Vulkan, like the next four", setRay},
	{"nearest", numberList, "find the point of the model that is nearest `x,y,z`", setNearest},
	{"box", boxObject, "select in the box `x0,y0,z0,x1,y1,z1`, from its least corner to its greatest", setBox},
	{"sphere", numberList, "select in the sphere `x,y,z,radius`", setSphere},
	{"planes", planeList, "select where ax+by+cz+d >= 0 for each plane of `a,b,c,d,...`", setConvex},
}

// vectors reads an object that has two named vectors, and may have some other keys.
func (v value) vectors(names [2]string, others ...string) (pair [2]mgl64.Vec3, rest []member, err error) {
	members, err := v.members(append(names[:], others...))
	if err == nil {
		err = require(members, names[:]...)
	}
	for _, m := range members {
		switch {
		case err != nil:
		case m.key == names[0]:
			err = named(m.key, m.value.numbers("x,y,z", pair[0][:]))
		case m.key == names[1]:
			err = named(m.key, m.value.numbers("x,y,z", pair[1][:]))
		default:
			rest = append(rest, m)
		}
	}
	if err != nil {
		return pair, nil, fmt.Errorf("is wrong: %w", err)
	}
	return pair, rest, nil
}

func named(key string, err error) error {
	if err != nil {
		return fmt.Errorf("%q %w", key, err)
	}
	return nil
}

// AlongRays returns the region of a renderer.Ray or renderer.Rays.
func AlongRays(q renderer.Query) Region { return Region{Shape: Ray, world: q} }

func setRay(q *Query, v value) error {
	pair, _, err := v.vectors([2]string{"origin", "direction"})
	if err == nil && pair[1] == (mgl64.Vec3{}) {
		err = errors.New("has a direction of no length")
	}
	q.Region = AlongRays(renderer.Ray(pair[0], pair[1]))
	return err
}

func setNearest(q *Query, v value) error {
	var to mgl64.Vec3
	err := v.numbers("x,y,z", to[:])
	q.Region = Region{Shape: Nearest, world: renderer.Nearest(to)}
	return err
}

func setBox(q *Query, v value) error {
	corners, rest, err := v.vectors([2]string{"min", "max"}, "matrix")
	if err != nil {
		return err
	}
	for axis, name := range "xyz" {
		if corners[0][axis] > corners[1][axis] {
			return fmt.Errorf(`has a "min" whose %c is beyond that of its "max"`, name)
		}
	}
	if q.Region = (Region{Shape: Cuboid, world: renderer.Box(corners[0], corners[1])}); len(rest) == 0 {
		return nil
	}
	var m mgl64.Mat4
	if err := rest[0].value.numbers("xx,xy,xz,0,yx,yy,yz,0,zx,zy,zz,0,tx,ty,tz,1", m[:]); err != nil {
		return fmt.Errorf(`has a "matrix" that %w`, err)
	}
	if m.Row(3) != (mgl64.Vec4{3: 1}) || m.Mat3().Det() == 0 {
		return errors.New(`has a "matrix" that flattens space, or is not affine: write it column by column, as in glTF`)
	}
	q.world = renderer.OrientedBox(corners[0], corners[1], m)
	return nil
}

func setSphere(q *Query, v value) error {
	var n mgl64.Vec4
	err := v.numbers("x,y,z,radius", n[:])
	if err == nil && n[3] < 0 {
		err = v.want("a sphere whose radius is 0 or more")
	}
	q.Region = Region{Shape: Sphere, world: renderer.Sphere(n.Vec3(), n[3])}
	return err
}

func setConvex(q *Query, v value) error {
	planes, err := v.planes(renderer.MaxConvexPlanes)
	if err == nil && len(planes) == 0 {
		err = v.want("at least one plane")
	}
	q.Region = Region{Shape: Convex, world: renderer.Convex(planes)}
	return err
}

// planes reads a list of up to most planes.
func (v value) planes(most int) ([]mgl64.Vec4, error) {
	n, err := v.length("a list of planes, [[a,b,c,d],...]")
	if err != nil {
		return nil, err
	}
	if n > most {
		return nil, fmt.Errorf("has %d planes, and the limit is %d", n, most)
	}
	planes := make([]mgl64.Vec4, n)
	for i, item := range v.items() {
		err := item.numbers("a,b,c,d", planes[i][:])
		if err == nil && planes[i].Vec3().Len() == 0 {
			err = item.want("a plane whose a, b and c are not all 0")
		}
		if err != nil {
			return nil, fmt.Errorf("plane %d %w", i+1, err)
		}
	}
	return planes, nil
}
