package spatial

import "github.com/go-gl/mathgl/mgl64"

// A TRS is a map that scales, then rotates, and then translates.
type TRS struct {
	Translation Vec
	// Rotation is a quaternion, with w last. It need not have length 1, and zero is no turn.
	Rotation mgl64.Vec4
	Scale    Vec
}

// Affine returns the map.
func (p *TRS) Affine() Affine {
	x, y, z, w := p.Rotation.Elem()
	k, s, t := x*x+y*y+z*z+w*w, &p.Scale, &p.Translation
	if k > 1e-300 {
		k = 2 / k
	}
	return Affine{
		{s[0] * (1 - k*(y*y+z*z)), s[1] * k * (x*y - z*w), s[2] * k * (x*z + y*w), t[0]},
		{s[0] * k * (x*y + z*w), s[1] * (1 - k*(x*x+z*z)), s[2] * k * (y*z - x*w), t[1]},
		{s[0] * k * (x*z - y*w), s[1] * k * (y*z + x*w), s[2] * (1 - k*(x*x+y*y)), t[2]},
	}
}

// TRS decomposes a map that has no shear. A mirror becomes a negative scale in x, and a singular map has no rotation.
func (a *Affine) TRS() TRS {
	m := a.Mat4()
	p := TRS{Translation: m.Col(3).Vec3()}
	p.Scale[0], p.Scale[1], p.Scale[2] = mgl64.Extract3DScale(m)
	if a.Singular() {
		return p
	}
	if a.Mirrors() {
		p.Scale[0] = -p.Scale[0]
	}
	q := mgl64.Mat4ToQuat(m.Mul4(mgl64.Scale3D(1/p.Scale[0], 1/p.Scale[1], 1/p.Scale[2])))
	p.Rotation = q.V.Vec4(q.W)
	return p
}
