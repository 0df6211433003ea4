package walk

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A sideTest rules out, in float32, most of the primitives that a ray misses: those that lie to one side of it.
type sideTest struct {
	u, v, w            uint
	slopeU, slopeV     float32
	loU, hiU, loV, hiV float32
}

// set readies the test for a ray, as thick as a radius, in a tree with a root box.
func (s *sideTest) set(r *spatial.Ray, radius float64, root *spatial.Box) {
	const all = math.MaxFloat32
	if r.Flat() {
		*s = sideTest{loU: -all, hiU: all, loV: -all, hiV: all}
		return
	}
	var shear spatial.Shear
	shear.Set(&r.Direction)
	s.u, s.v, s.w = uint(shear.U), uint(shear.V), uint(shear.Along)
	s.slopeU, s.slopeV = float32(shear.SlopeU), float32(shear.SlopeV)
	padAlong := r.Pad[s.w] + radius*r.Spread[s.w] + 0x1p-21*root.Reach(int(s.w)) + 1e-37
	span := func(i uint, slope float64) (lo, hi float32) {
		at := r.Origin[i] - slope*r.Origin[s.w]
		pad := padAlong + r.Pad[i] + radius*r.Spread[i] + 0x1p-21*(root.Reach(int(i))+math.Abs(at))
		return float32(at - pad), float32(at + pad)
	}
	s.loU, s.hiU = span(s.u, shear.SlopeU)
	s.loV, s.hiV = span(s.v, shear.SlopeV)
}

// passes reports whether the ray may meet a primitive.
func (s *sideTest) passes(a, b, c *mgl32.Vec3) bool {
	u, v, w, bits := s.u, s.v, s.w, math.Float32bits
	au, bu, cu := a[u]-s.slopeU*a[w], b[u]-s.slopeU*b[w], c[u]-s.slopeU*c[w]
	av, bv, cv := a[v]-s.slopeV*a[w], b[v]-s.slopeV*b[w], c[v]-s.slopeV*c[w]
	// Each term has its sign bit if all three corners are beyond one side.
	beyond := bits(au-s.loU)&bits(bu-s.loU)&bits(cu-s.loU) | bits(s.hiU-au)&bits(s.hiU-bu)&bits(s.hiU-cu) |
		bits(av-s.loV)&bits(bv-s.loV)&bits(cv-s.loV) | bits(s.hiV-av)&bits(s.hiV-bv)&bits(s.hiV-cv)
	if beyond>>31 != 0 {
		return false
	}
	// A slanting sliver is seldom beyond one side. The ray misses it if it is clearly left of one edge and right of
	// another.
	midU, midV := (s.loU+s.hiU)/2, (s.loV+s.hiV)/2
	au, bu, cu, av, bv, cv = au-midU, bu-midU, cu-midU, av-midV, bv-midV, cv-midV
	padU, padV := s.hiU-s.loU, s.hiV-s.loV // twice the pads, for the rounding here
	tolerance := padU*(abs(av)+abs(bv)+abs(cv)+padV) + padV*(abs(au)+abs(bu)+abs(cu)+padU) + 1e-37
	ab, bc, ca := au*bv-av*bu, bu*cv-bv*cu, cu*av-cv*au
	return !(max(ab, bc, ca) > tolerance && min(ab, bc, ca) < -tolerance)
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
