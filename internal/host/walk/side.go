package walk

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A sideTest rules out, in float32, most of the primitives that a ray misses: those that lie clearly beside it.
type sideTest struct {
	u, v, w        uint
	slopeU, slopeV float32
	stretch        float32 // of a ball, when it is seen along the ray
	atU, atV       float32 // where the ray is
	padU, padV     float32 // how far from there it may still meet something
}

// set readies the test for a ray, as thick as a radius, in a tree with a root box.
func (s *sideTest) set(r *spatial.Ray, radius float64, root *spatial.Box) {
	const all = math.MaxFloat32
	if r.Flat() {
		*s = sideTest{padU: all, padV: all}
		return
	}
	var shear spatial.Shear
	shear.Set(&r.Direction)
	s.u, s.v, s.w = uint(shear.U), uint(shear.V), uint(shear.Along)
	s.slopeU, s.slopeV = float32(shear.SlopeU), float32(shear.SlopeV)
	s.stretch = float32(math.Sqrt(1 + shear.SlopeU*shear.SlopeU + shear.SlopeV*shear.SlopeV))
	padAlong := r.Pad[s.w] + radius*r.Spread[s.w] + 0x1p-21*root.Reach(int(s.w)) + 1e-37
	place := func(i uint, slope float64) (float32, float32) {
		at := r.Origin[i] - slope*r.Origin[s.w]
		pad := padAlong + r.Pad[i] + radius*r.Spread[i] + 0x1p-21*(root.Reach(int(i))+math.Abs(at))
		return float32(at), float32(pad * (1 + 0x1p-20))
	}
	s.atU, s.padU = place(s.u, shear.SlopeU)
	s.atV, s.padV = place(s.v, shear.SlopeV)
}

// passes reports whether the ray may meet a primitive with an arity.
func (s *sideTest) passes(a, b, c *mgl32.Vec3, arity int) bool {
	// The corners, as seen along the ray from the origin.
	u, v, w, bits := s.u, s.v, s.w, math.Float32bits
	au, bu, cu := a[u]-s.slopeU*a[w]-s.atU, b[u]-s.slopeU*b[w]-s.atU, c[u]-s.slopeU*c[w]-s.atU
	av, bv, cv := a[v]-s.slopeV*a[w]-s.atV, b[v]-s.slopeV*b[w]-s.atV, c[v]-s.slopeV*c[w]-s.atV
	padU, padV := s.padU, s.padV
	if arity == 3 {
		// The ray misses a triangle if it is clearly left of one edge and right of another. Twice the pads allow for
		// the rounding here. Sign bits spare the branches.
		tolerance := 2*(padU*(abs(av)+abs(bv)+abs(cv)+2*padV)+padV*(abs(au)+abs(bu)+abs(cu)+2*padU)) + 1e-37
		ab, bc, ca := au*bv-av*bu, bu*cv-bv*cu, cu*av-cv*au
		left := bits(tolerance-ab) | bits(tolerance-bc) | bits(tolerance-ca)
		right := bits(tolerance+ab) | bits(tolerance+bc) | bits(tolerance+ca)
		if (left&right)>>31 != 0 && tolerance <= math.MaxFloat32/4 {
			return false
		}
	}
	// Each term has its sign bit if all three corners are beyond one side.
	beyond := bits(padU+au)&bits(padU+bu)&bits(padU+cu) | bits(padU-au)&bits(padU-bu)&bits(padU-cu) |
		bits(padV+av)&bits(padV+bv)&bits(padV+cv) | bits(padV-av)&bits(padV-bv)&bits(padV-cv)
	return beyond>>31 == 0
}

// passesBall reports whether the ray may meet a ball.
func (s *sideTest) passesBall(centre *mgl32.Vec3, radius float32) bool {
	const rounding = 1 + 0x1p-20
	u, v := centre[s.u]-s.slopeU*centre[s.w]-s.atU, centre[s.v]-s.slopeV*centre[s.w]-s.atV
	// Seen along the ray, the ball is an ellipse whose longer half axis is the radius times the length of (1, slopes).
	reach := (radius*s.stretch + s.padU + s.padV) * rounding
	return !(u*u+v*v > reach*reach)
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
