package scene

import (
	"errors"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/scene/control"
)

// A Light is a spot light. Its lobe is an elliptical cone with a rounded end.
//
// The light turns its node: the node's mesh and children are in a frame whose origin is Position,
// whose -z is the light's direction and whose +y is towards Up.
type Light struct {
	Position mgl64.Vec3
	// Direction is the stored vector, which Link, unless nil, drives.
	Direction mgl64.Vec3
	Link      *control.Link
	// Up is the lobe's vertical axis, +y if zero. While the light points along it, another serves.
	Up mgl64.Vec3
	// Width and Height are the lobe's full angles in degrees, each below 180.
	Width, Height float64
	// Reach is how far the light goes.
	Reach float64
}

func (l *Light) check() error {
	switch {
	case !spatial.Usable(l.Position[:]...) || !spatial.Usable(l.Direction[:]...) || !spatial.Usable(l.Up[:]...):
		return errors.New("the light's Position, Direction or Up holds NaN or an infinity")
	case l.Direction.Len() == 0:
		return errors.New("the light's Direction is zero")
	case !(min(l.Width, l.Height) > 0 && max(l.Width, l.Height) < 180):
		return fmt.Errorf("the light's Width and Height are %g and %g: they must be between 0 and 180 degrees",
			l.Width, l.Height)
	case l.Reach <= 0 || !spatial.Usable(l.Reach):
		return fmt.Errorf("the light's Reach is %g: it must be positive and finite", l.Reach)
	}
	return nil
}

// frame returns the map from the frame of the light, turned to a unit direction, to its node's space.
func (l *Light) frame(direction mgl64.Vec3) spatial.Affine {
	var right mgl64.Vec3
	for _, up := range [3]mgl64.Vec3{spatial.Unit(l.Up), {0, 1, 0}, {0, 0, 1}} {
		right = direction.Cross(up)
		if right.Len() > 1e-9 {
			break
		}
	}
	right = spatial.Unit(right)
	up := right.Cross(direction)
	var a spatial.Affine
	for i := range a {
		a[i] = spatial.Row{X: right[i], Y: up[i], Z: -direction[i], W: l.Position[i]}
	}
	return a
}

// slopes returns the half axes of the lobe's section at distance 1.
func (l *Light) slopes() (x, y float64) {
	return math.Tan(mgl64.DegToRad(l.Width) / 2), math.Tan(mgl64.DegToRad(l.Height) / 2)
}

// Lobe returns the surface of the lobe, as a mesh for the light's own node. It is translucent
// whatever the material says, so that it does not stand in the light's way.
func (l Light) Lobe(material Material) (*Mesh, error) {
	const sides, rings = 32, 4
	if err := l.check(); err != nil {
		return nil, err
	}
	material.Translucent = true
	// The apex, the middle of the end, and then rings from there out to the rim.
	part := Part{Material: material, Positions: []mgl32.Vec3{{}, {0, 0, float32(-l.Reach)}}}
	at := func(ring, side int) uint32 { return uint32(2 + ring*sides + side%sides) }
	x, y := l.slopes()
	for ring := range rings {
		for side := range sides {
			sin, cos := math.Sincos(2 * math.Pi * float64(side) / sides)
			rim := spatial.Unit(mgl64.Vec3{x * cos, y * sin, -1}).Mul(float64(ring + 1))
			p := spatial.Unit(rim.Add(mgl64.Vec3{0, 0, float64(ring + 1 - rings)})).Mul(l.Reach)
			part.Positions = append(part.Positions, mgl32.Vec3{float32(p[0]), float32(p[1]), float32(p[2])})
			a, b := at(ring, side), at(ring, side+1)
			if ring == 0 {
				part.Indices = append(part.Indices, 1, b, a)
			} else {
				part.Indices = append(part.Indices, at(ring-1, side), b, a, at(ring-1, side), at(ring-1, side+1), b)
			}
			if ring == rings-1 {
				part.Indices = append(part.Indices, 0, a, b)
			}
		}
	}
	return NewMesh(part)
}

// View returns what the light sees, in a square viewport of side pixels. The lobe fills the
// circle that touches the viewport's sides. Link is not evaluated: see [Path.Light].
func (l Light) View(side int) (View, error) {
	if err := l.check(); err != nil {
		return View{}, err
	}
	frame := l.frame(spatial.Unit(l.Direction))
	x, y := l.slopes()
	near := l.Reach * 1e-6
	projection := mgl64.Frustum(-x*near, x*near, -y*near, y*near, near, 2*l.Reach)
	return NewView(frame.Mat4().Inv(), projection, OpenGL, Viewport{Width: side, Height: side})
}

// Light returns the node's light at this occurrence as it is now: in the world, with unit vectors
// at right angles, with the scale of its transform in its angles and reach, and without a Link.
func (p Path) Light() (Light, error) {
	var l Light
	err := p.locked(func(o *occurrence, _ int) error {
		if o.driver == nil || o.driver.light == nil {
			return errors.New("the node has no Light")
		}
		world, light := o.world(), o.driver.light
		ahead := world.Direction(mgl64.Vec3{0, 0, -1})
		angle := func(edge mgl64.Vec3) float64 {
			return 2 * mgl64.RadToDeg(math.Atan2(world.Direction(edge).Len(), ahead.Len()))
		}
		x, y := light.slopes()
		l = Light{
			Position: world.Point(mgl64.Vec3{}), Direction: spatial.Unit(ahead), Reach: light.Reach * ahead.Len(),
			Width: angle(mgl64.Vec3{x, 0, 0}), Height: angle(mgl64.Vec3{0, y, 0}),
		}
		l.Up = spatial.Unit(ahead.Cross(world.Direction(mgl64.Vec3{0, 1, 0})).Cross(ahead))
		return l.check()
	})
	return l, err
}
