package pairs

import (
	"math"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A passing tests whether one surface goes through another by more than a depth, where no two triangles show it: they
// may be smaller than the depth, or the surfaces may cross just where triangles end.
type passing struct {
	surface, through *body
	depth            float64
	contact          float64 // triangles that are this near each other are joined
}

// The surface that is passed may stray from a plane by this share of the depth. The other must go that much farther.
const stray = 0.5

// at reports whether the surface passes at a point where it meets a face of the other. It must lead away from there on
// both sides of the face, and the other must be there all round, so that the surface has not slipped past its rim.
func (p passing) at(point spatial.Vec, face *primitive) bool {
	below, ok := p.climb(point, face.plane.Times(-1))
	if !ok {
		return false
	}
	above, ok := p.climb(point, face.plane)
	return ok && p.surrounds(point, face.plane) && p.surrounds(below, face.plane) && p.surrounds(above, face.plane)
}

// climb follows the surface up from a point, by the steepest way from corner to corner, until it is well over a plane.
// It returns the place where it is, and whether it got there.
func (p passing) climb(from spatial.Vec, plane spatial.Row) (spatial.Vec, bool) {
	goal := (1 + stray) * p.depth
	for plane.At(from) < goal {
		to, steepest := from, 0.0
		p.surface.near(pointAt(from), p.contact, func(t *primitive) bool {
			for _, corner := range t.corners {
				gain := plane.At(corner) - plane.At(from)
				if slope := gain / corner.Sub(from).Len(); gain > p.contact && slope > steepest {
					to, steepest = corner, slope
				}
			}
			return false
		})
		if steepest == 0 {
			return from, false
		}
		if plane.At(to) >= goal {
			return from.Add(spatial.Unit(to.Sub(from)).Mul((goal - plane.At(from)) / steepest)), true
		}
		from = to
	}
	return from, true
}

// surrounds reports whether the other surface follows a plane all round the foot of a point, for more than the depth.
func (p passing) surrounds(point spatial.Vec, plane spatial.Row) bool {
	const spokes = 8
	foot := point.Sub(plane.Normal().Mul(plane.At(point)))
	radius := (1 + stray) * p.depth / math.Cos(math.Pi/spokes)
	x, y := spatial.Basis(plane.Normal())
	for i := range spokes {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / spokes)
		if !p.through.comesWithin(foot.Add(x.Mul(radius*cos)).Add(y.Mul(radius*sin)), stray*p.depth) {
			return false
		}
	}
	return true
}
