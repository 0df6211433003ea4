package spatial

import (
	"errors"
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// Vec is a point or a direction.
type Vec = mgl64.Vec3

// MaxCoordinate bounds every number in a position or a matrix, so that products of two
// stay within float32.
const MaxCoordinate = 1e18

// Usable reports whether every number is finite and within MaxCoordinate.
func Usable(numbers ...float64) bool {
	for _, x := range numbers {
		if !(x*x <= MaxCoordinate*MaxCoordinate) {
			return false
		}
	}
	return true
}

// Widen converts a float32 vector.
func Widen(v mgl32.Vec3) Vec { return Vec{float64(v[0]), float64(v[1]), float64(v[2])} }

// Unit returns v at length 1, or zero if it has no length.
func Unit(v Vec) Vec {
	x, y, z := v[0], v[1], v[2]
	if l := math.Sqrt(x*x + y*y + z*z); l > 0 {
		k := 1 / l
		return Vec{x * k, y * k, z * k}
	}
	return Vec{}
}

// UnitOfAnySize is Unit for a vector whose squared length may be too small or too large for float64.
func UnitOfAnySize(v Vec) Vec {
	size := math.Abs(v[0]) + math.Abs(v[1]) + math.Abs(v[2])
	return Unit(Vec{v[0] / size, v[1] / size, v[2] / size})
}

// Basis returns two perpendicular unit vectors whose cross product is the unit vector axis.
func Basis(axis Vec) (x, y Vec) {
	other := Vec{1, 0, 0}
	if math.Abs(axis[0]) > 0.6 {
		other = Vec{0, 1, 0}
	}
	y = Unit(axis.Cross(other))
	return y.Cross(axis), y
}

// A Row is the function Xx + Yy + Zz + W of a point: a row of a matrix, or a plane that
// keeps the side where it is not negative.
type Row struct{ X, Y, Z, W float64 }

// RowOf makes a Row of its four coefficients.
func RowOf(v mgl64.Vec4) Row { return Row{v[0], v[1], v[2], v[3]} }

// At evaluates r at p.
func (r Row) At(p Vec) float64 { return r.X*p[0] + r.Y*p[1] + r.Z*p[2] + r.W }

// Of evaluates r at (x, y, z).
func (r Row) Of(x, y, z float64) float64 { return r.X*x + r.Y*y + r.Z*z + r.W }

// Reach returns how far r strays from its value at the centre of a box of these half sizes.
func (r Row) Reach(x, y, z float64) float64 {
	return math.Abs(r.X)*x + math.Abs(r.Y)*y + math.Abs(r.Z)*z
}

// Normal returns the gradient of r.
func (r Row) Normal() Vec { return Vec{r.X, r.Y, r.Z} }

// Times returns k·r.
func (r Row) Times(k float64) Row { return Row{r.X * k, r.Y * k, r.Z * k, r.W * k} }

// Plus returns r + k·s.
func (r Row) Plus(k float64, s Row) Row {
	return Row{r.X + k*s.X, r.Y + k*s.Y, r.Z + k*s.Z, r.W + k*s.W}
}

// After returns the function that applies a and then r.
func (r Row) After(a *Affine) Row {
	return Row{W: r.W}.Plus(r.X, a[0]).Plus(r.Y, a[1]).Plus(r.Z, a[2])
}

// An Affine is an affine transform, as the top three rows of its matrix.
type Affine [3]Row

// Identity leaves points where they are.
func Identity() Affine { return Translation(Vec{}) }

// Translation moves points by v.
func Translation(v Vec) Affine { return Affine{{1, 0, 0, v[0]}, {0, 1, 0, v[1]}, {0, 0, 1, v[2]}} }

// AffineOf checks and converts a matrix. The zero matrix stands for the identity.
func AffineOf(m *mgl64.Mat4) (a Affine, err error) {
	err = CheckMatrix(m)
	if err == nil {
		a.SetMatrix(m)
	}
	return a, err
}

func isZero(m *mgl64.Mat4) bool { return m[15] == 0 && *m == mgl64.Mat4{} }

// CheckMatrix returns the error of AffineOf.
func CheckMatrix(m *mgl64.Mat4) error {
	if isZero(m) {
		return nil
	}
	if !Usable(m[:]...) {
		return fmt.Errorf("the matrix holds NaN or a number beyond %g", MaxCoordinate)
	}
	// Inverting or multiplying in float32 leaves this much error in the last row.
	const tolerance = 1e-5
	if math.Abs(m[3])+math.Abs(m[7])+math.Abs(m[11])+math.Abs(m[15]-1) > tolerance {
		return errors.New("the matrix is not affine: its last row must be 0 0 0 1 (is it transposed?)")
	}
	return nil
}

// SetMatrix converts a matrix that CheckMatrix has passed.
func (a *Affine) SetMatrix(m *mgl64.Mat4) {
	if isZero(m) {
		*a = Identity()
		return
	}
	for i := range a {
		a[i].X, a[i].Y, a[i].Z, a[i].W = m[i], m[4+i], m[8+i], m[12+i]
	}
}

// Mat4 returns the whole matrix.
func (a *Affine) Mat4() mgl64.Mat4 {
	x, y, z := a[0], a[1], a[2]
	return mgl64.Mat4{x.X, y.X, z.X, 0, x.Y, y.Y, z.Y, 0, x.Z, y.Z, z.Z, 0, x.W, y.W, z.W, 1}
}

// After returns the map that applies b and then a.
func (a *Affine) After(b *Affine) (c Affine) {
	c.SetAfter(a, b)
	return c
}

// SetAfter is *a = outer.After(inner), where a is not inner. Like Set and SetPoint, it avoids wide copies.
func (a *Affine) SetAfter(outer, inner *Affine) {
	x, y, z := &inner[0], &inner[1], &inner[2]
	for i := range a {
		r, to := outer[i], &a[i]
		to.X, to.Y, to.Z = r.X*x.X+r.Y*y.X+r.Z*z.X, r.X*x.Y+r.Y*y.Y+r.Z*z.Y, r.X*x.Z+r.Y*y.Z+r.Z*z.Z
		to.W = r.W + r.X*x.W + r.Y*y.W + r.Z*z.W
	}
}

// Set is *a = *b, a number at a time. A wide copy of what has just been computed stalls the processor.
func (a *Affine) Set(b *Affine) {
	for i := range a {
		a[i].X, a[i].Y, a[i].Z, a[i].W = b[i].X, b[i].Y, b[i].Z, b[i].W
	}
}

// Shifted returns the map that adds v and then applies a.
func (a *Affine) Shifted(v Vec) (s Affine) {
	s.SetShifted(a, &v)
	return s
}

// SetShifted is *a = b.Shifted(*v), without the copies.
func (a *Affine) SetShifted(b *Affine, v *Vec) {
	x, y, z := v[0], v[1], v[2]
	for i := range a {
		r := b[i]
		a[i].X, a[i].Y, a[i].Z, a[i].W = r.X, r.Y, r.Z, r.Of(x, y, z)
	}
}

// Point maps a point.
func (a *Affine) Point(p Vec) Vec {
	x, y, z := p[0], p[1], p[2]
	return Vec{a[0].Of(x, y, z), a[1].Of(x, y, z), a[2].Of(x, y, z)}
}

// SetPoint is *to = a.Point(*p). It is several times as fast where p has just been computed, as copying a Vec
// then stalls the processor.
func (a *Affine) SetPoint(to, p *Vec) {
	x, y, z := p[0], p[1], p[2]
	to[0], to[1], to[2] = a[0].Of(x, y, z), a[1].Of(x, y, z), a[2].Of(x, y, z)
}

// Direction maps a difference of points.
func (a *Affine) Direction(d Vec) Vec {
	x, y, z := d[0], d[1], d[2]
	return Vec{a[0].X*x + a[0].Y*y + a[0].Z*z, a[1].X*x + a[1].Y*y + a[1].Z*z, a[2].X*x + a[2].Y*y + a[2].Z*z}
}

func cross(a, b Row) Row {
	return Row{X: a.Y*b.Z - a.Z*b.Y, Y: a.Z*b.X - a.X*b.Z, Z: a.X*b.Y - a.Y*b.X}
}

// Cofactors returns the map that takes the cross product of two directions to the cross
// product of their images.
func (a *Affine) Cofactors() Affine {
	return Affine{cross(a[1], a[2]), cross(a[2], a[0]), cross(a[0], a[1])}
}

// Det returns the determinant, which is negative if a mirrors.
func (a *Affine) Det() float64 { return cross(a[1], a[2]).Of(a[0].X, a[0].Y, a[0].Z) }

// Stretch returns an upper bound on a's largest scale factor. It is exact if a scales uniformly.
func (a *Affine) Stretch() float64 {
	x, y, z := a[0].Normal(), a[1].Normal(), a[2].Normal()
	xy, yz, zx := math.Abs(x.Dot(y)), math.Abs(y.Dot(z)), math.Abs(z.Dot(x))
	return math.Sqrt(max(x.Dot(x)+xy+zx, y.Dot(y)+xy+yz, z.Dot(z)+yz+zx))
}

// LongestAxis returns the length of the longest image of a unit axis. A rotation after a does not change it.
func (a *Affine) LongestAxis() float64 {
	x, y, z := Vec{a[0].X, a[1].X, a[2].X}, Vec{a[0].Y, a[1].Y, a[2].Y}, Vec{a[0].Z, a[1].Z, a[2].Z}
	return math.Sqrt(max(x.LenSqr(), y.LenSqr(), z.LenSqr()))
}

// Shape reports whether a flattens space, whatever rounding has left of its determinant, and whether it turns space
// inside out. A singular map does not.
func (a *Affine) Shape() (singular, mirrors bool) {
	det := a.Det()
	singular = math.Abs(det) <= 1e-14*a[0].Reach(1, 1, 1)*a[1].Reach(1, 1, 1)*a[2].Reach(1, 1, 1)
	return singular, det < 0 && !singular
}

// Singular is the first result of Shape.
func (a *Affine) Singular() bool {
	singular, _ := a.Shape()
	return singular
}

// Mirrors is the second.
func (a *Affine) Mirrors() bool {
	_, mirrors := a.Shape()
	return mirrors
}

// Collapses reports whether a maps all space to one point.
func (a *Affine) Collapses() bool {
	return a[0].Reach(1, 1, 1)+a[1].Reach(1, 1, 1)+a[2].Reach(1, 1, 1) == 0
}

// Source returns the point that a maps to p, if there is just one.
func (a *Affine) Source(p Vec) (Vec, bool) {
	c, k := a.Cofactors(), 1/a.Det()
	r := c[0].Times((p[0]-a[0].W)*k).Plus((p[1]-a[1].W)*k, c[1]).Plus((p[2]-a[2].W)*k, c[2])
	return r.Normal(), Usable(r.X, r.Y, r.Z)
}

// Inverse returns the map that undoes a, if there is one that float64 can work out.
func (a *Affine) Inverse() (Affine, bool) {
	c, k := a.Cofactors(), 1/a.Det()
	back := Affine{{c[0].X, c[1].X, c[2].X, 0}, {c[0].Y, c[1].Y, c[2].Y, 0}, {c[0].Z, c[1].Z, c[2].Z, 0}}
	for i := range back {
		back[i] = back[i].Times(k)
	}
	return back.Shifted(Vec{-a[0].W, -a[1].W, -a[2].W}), !a.Singular() && !math.IsInf(k, 0)
}
