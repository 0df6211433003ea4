package spatial

import "math"

// An Ellipsoid is the unit ball, mapped by an Affine: the columns are its half axes and its centre. It may be flat.
type Ellipsoid Affine

// Span returns the least and greatest of a linear function over the ellipsoid.
func (e *Ellipsoid) Span(f *Row) (least, most float64) {
	g := f.After((*Affine)(e))
	reach := math.Sqrt(g.X*g.X + g.Y*g.Y + g.Z*g.Z)
	return g.W - reach, g.W + reach
}

// A Chord is how a line passes an ellipsoid. Middle and Half are values of the line's parameter.
type Chord struct {
	// Gap is the squared distance from the centre to the line, in the unit ball's space. It is at most 1 where they
	// meet. It is NaN or infinite for a flat ellipsoid that is seen edge on.
	Gap float64
	// Middle is where the line is that near, which is the densest point of a Gaussian. The line is inside for Half to
	// either side of it.
	Middle, Half float64

	// In the unit ball's space: the point at Middle, and the line's direction.
	foot, along Vec
	mirrored    bool
}

// SetChord finds how a line passes the ellipsoid. It inverts no matrix, so a flat one is a disc like any other.
func (e *Ellipsoid) SetChord(c *Chord, line *Line) {
	x, y, z := &e[0], &e[1], &e[2]
	dx, dy, dz := line.Direction[0], line.Direction[1], line.Direction[2]
	gx, gy, gz := line.Origin[0]-x.W, line.Origin[1]-y.W, line.Origin[2]-z.W
	// The line's Plücker coordinates in the unit ball's space, times the determinant: its direction n and moment m.
	yz, zx, xy := cross(*y, *z), cross(*z, *x), cross(*x, *y)
	nx, ny, nz := yz.X*dx+zx.X*dy+xy.X*dz, yz.Y*dx+zx.Y*dy+xy.Y*dz, yz.Z*dx+zx.Z*dy+xy.Z*dz
	ux, uy, uz := dy*gz-dz*gy, dz*gx-dx*gz, dx*gy-dy*gx
	mx, my, mz := x.X*ux+y.X*uy+z.X*uz, x.Y*ux+y.Y*uy+z.Y*uz, x.Z*ux+y.Z*uy+z.Z*uz
	k := 1 / (nx*nx + ny*ny + nz*nz)
	fx, fy, fz := (my*nz-mz*ny)*k, (mz*nx-mx*nz)*k, (mx*ny-my*nx)*k
	c.Gap = (mx*mx + my*my + mz*mz) * k
	c.Middle = (x.X*fx+x.Y*fy+x.Z*fz-gx)*dx + (y.X*fx+y.Y*fy+y.Z*fz-gy)*dy + (z.X*fx+z.Y*fy+z.Z*fz-gz)*dz
	c.Middle /= dx*dx + dy*dy + dz*dz
	det, unit := yz.Of(x.X, x.Y, x.Z), math.Sqrt(k)
	c.Half = math.Sqrt(max(1-c.Gap, 0)) * math.Abs(det) * unit
	c.foot, c.along, c.mirrored = Vec{fx, fy, fz}, Vec{nx * unit, ny * unit, nz * unit}, det < 0
}

// Normal returns the outward normal where a chord enters the ellipsoid, with side -1, or leaves it, with side 1. With
// side 0 it is that of the plane in which parallel chords have their middles, and faces the line's origin.
func (e *Ellipsoid) Normal(c *Chord, side float64) Vec {
	normal := c.along.Mul(-1)
	if side != 0 {
		foot := c.foot
		if c.mirrored {
			foot = foot.Mul(-1)
		}
		normal = foot.Add(c.along.Mul(side * math.Sqrt(max(1-c.Gap, 0x1p-52))))
	}
	faces := (*Affine)(e).Cofactors()
	return Unit(faces.Direction(normal))
}
