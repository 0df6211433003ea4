package scene

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A Camera is a right-handed look-at.
type Camera struct {
	Eye, Target mgl64.Vec3
	// Up is +y if zero, or -z for a camera that then looks straight down or up.
	Up mgl64.Vec3
	// FovY is the vertical field of view in degrees, 45 if zero.
	FovY float64
	// Ortho, unless zero, makes the view orthographic and this many units high.
	Ortho float64
	// Near and Far bound what is seen, along the line of sight. In perspective, a zero Near is
	// a thousandth of the way to Target, and a zero Far is infinity. An orthographic view needs Far.
	Near, Far float64
}

func (c *Camera) up() mgl64.Vec3 {
	y := mgl64.Vec3{0, 1, 0}
	if c.Eye != c.Target && c.looksAlong(y) {
		return cmp.Or(c.Up, mgl64.Vec3{0, 0, -1})
	}
	return cmp.Or(c.Up, y)
}

func (c *Camera) looksAlong(axis mgl64.Vec3) bool {
	return spatial.Unit(c.Target.Sub(c.Eye)).Cross(spatial.Unit(axis)).Len() < 1e-12
}

func (c *Camera) tangent() float64 { return math.Tan(mgl64.DegToRad(cmp.Or(c.FovY, 45)) / 2) }

// View returns what the camera sees in a viewport.
func (c Camera) View(viewport Viewport) (View, error) {
	if err := viewport.check(); err != nil {
		return View{}, err
	}
	clip, err := c.projection(float64(viewport.Width) / float64(viewport.Height))
	if err != nil {
		return View{}, fmt.Errorf("camera: %w", err)
	}
	return viewport.view(clip, c.Eye)
}

func (c *Camera) projection(aspect float64) (spatial.Projection, error) {
	sight := c.Target.Sub(c.Eye)
	if c.Ortho == 0 {
		c.Near = cmp.Or(c.Near, sight.Len()/1000)
	}
	if err := c.check(); err != nil {
		return spatial.Projection{}, err
	}
	forward := spatial.Unit(sight)
	right := spatial.Unit(forward.Cross(c.up()))
	along := func(v mgl64.Vec3) spatial.Row { return spatial.RowOf(v.Vec4(0)) }
	one, depth := spatial.Row{W: 1}, along(forward)
	p, half := spatial.Projection{W: depth, Z: one.Times(c.Near)}, c.tangent()
	switch toFar := one.Times(c.Far).Plus(-1, depth); {
	case c.Ortho != 0:
		p.W, p.Z, half = one, toFar.Times(1/(c.Far-c.Near)), c.Ortho/2
	case c.Far != 0:
		p.Z = toFar.Times(c.Near / (c.Far - c.Near))
	}
	p.X, p.Y = along(right).Times(1/(half*aspect)), along(forward.Cross(right)).Times(1/half)
	return p, nil
}

func (c *Camera) check() error {
	sight := c.Target.Sub(c.Eye)
	switch {
	case !spatial.Usable(c.Eye[:]...) || !spatial.Usable(c.Target[:]...) || !spatial.Usable(c.Up[:]...):
		return errors.New("its Eye, Target or Up holds NaN or an infinity")
	case !spatial.Usable(c.FovY, c.Ortho, c.Near, c.Far):
		return errors.New("its FovY, Ortho, Near or Far is NaN or an infinity")
	case sight.Len() == 0:
		return fmt.Errorf("%w: Eye and Target are the same point", spatial.ErrSingular)
	case c.looksAlong(c.up()):
		return fmt.Errorf("%w: Up lies along the line of sight", spatial.ErrSingular)
	case c.FovY < 0 || c.FovY >= 180:
		return fmt.Errorf("its FovY is %g, and must be between 0 and 180 degrees", c.FovY)
	case c.Ortho < 0:
		return fmt.Errorf("its Ortho is %g, and must be a positive height", c.Ortho)
	case c.Ortho == 0 && c.Near < 0:
		return fmt.Errorf("its Near is %g, and must be positive in perspective", c.Near)
	case c.Far <= c.Near && (c.Far != 0 || c.Ortho != 0):
		return fmt.Errorf("its Far, %g, must be beyond its Near, %g", c.Far, c.Near)
	}
	return nil
}

// Framing returns the camera moved so that box is centred and just fits a viewport. It keeps its
// direction, or looks from the front, a little above and to the right, if it has none. Near and
// Far are set to hold the box from any side. An empty box is taken to be the origin.
func (c Camera) Framing(box Box, viewport Viewport) Camera {
	const margin = 1.08
	if box.Empty() {
		box = Box{}
	}
	back := spatial.Unit(cmp.Or(c.Eye.Sub(c.Target), mgl64.Vec3{0.5, 0.4, 1}))
	right := spatial.Unit(c.up().Cross(back))
	up := back.Cross(right)
	aspect := float64(max(viewport.Width, 1)) / float64(max(viewport.Height, 1))
	half := cmp.Or(box.Max.Sub(box.Min).Mul(0.5), mgl64.Vec3{1, 1, 1})
	radius := half.Len()
	distance, height := 1.1*radius, radius/1000
	for corner := range 8 {
		p := half
		for axis := range p {
			p[axis] *= float64(1 - corner>>axis&1*2)
		}
		reach := margin * max(math.Abs(p.Dot(right))/aspect, math.Abs(p.Dot(up)))
		distance, height = max(distance, p.Dot(back)+reach/c.tangent()), max(height, 2*reach)
	}
	c.Target = box.Min.Add(box.Max).Mul(0.5)
	c.Eye = c.Target.Add(back.Mul(distance))
	c.Near, c.Far = (distance-radius)/2, 2*(distance+radius)
	if c.Ortho != 0 {
		c.Ortho = height
	}
	return c
}
