package world

import (
	"math"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A shear lays a ray along its longest axis, so that it is a point in the two others.
type shear struct {
	across [2]int
	along  int
	slopes [2]float64
}

func shearOf(d *spatial.Vec) shear {
	along := 0
	for i := 1; i < 3; i++ {
		if math.Abs(d[i]) > math.Abs(d[along]) {
			along = i
		}
	}
	u, v := (along+1)%3, (along+2)%3
	return shear{[2]int{u, v}, along, [2]float64{d[u] / d[along], d[v] / d[along]}}
}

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
	shear := shearOf(&r.Direction)
	var lo, hi [2]float32
	for n, i := range shear.across {
		at := r.Origin[i] - shear.slopes[n]*r.Origin[shear.along]
		pad := r.Pad[i] + r.Pad[shear.along] + radius*(r.Spread[i]+r.Spread[shear.along])
		pad += 0x1p-21*(root.Reach(i)+root.Reach(shear.along)+math.Abs(at)) + 1e-37
		lo[n], hi[n] = float32(at-pad), float32(at+pad)
	}
	*s = sideTest{
		u: uint(shear.across[0]), v: uint(shear.across[1]), w: uint(shear.along),
		slopeU: float32(shear.slopes[0]), slopeV: float32(shear.slopes[1]),
		loU: lo[0], hiU: hi[0], loV: lo[1], hiV: hi[1],
	}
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
