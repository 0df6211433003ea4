package draft

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// Usable reports whether a scene takes p as a position.
func Usable(p mgl64.Vec3) bool {
	const most = spatial.MaxCoordinate
	return math.Abs(p[0]) <= most && math.Abs(p[1]) <= most && math.Abs(p[2]) <= most
}

// An UnusableError is about a vertex that Usable refuses.
type UnusableError struct {
	Vertex   int
	Position mgl64.Vec3
}

func (e *UnusableError) Error() string {
	return fmt.Sprintf("vertex %d is at %v: coordinates must be finite and within %g",
		e.Vertex, e.Position, spatial.MaxCoordinate)
}

// Narrow returns a subset of positions as float32 offsets from an origin. On an axis where they
// lie further from 0 than they are wide, the origin is their middle; elsewhere it is 0, and they
// keep the file's own values.
func Narrow(all []mgl64.Vec3, s Subset) (positions []mgl32.Vec3, origin mgl64.Vec3, err error) {
	if s.Count == 0 {
		return nil, origin, nil
	}
	lo, hi := all[s.At(0)], all[s.At(0)]
	for i := range s.Count {
		p := &all[s.At(i)]
		if !Usable(*p) {
			return nil, origin, &UnusableError{s.At(i), *p}
		}
		for axis, x := range p {
			if x < lo[axis] {
				lo[axis] = x
			} else if x > hi[axis] {
				hi[axis] = x
			}
		}
	}
	for axis := range origin {
		if middle := (lo[axis] + hi[axis]) / 2; math.Abs(middle) > hi[axis]-lo[axis] {
			origin[axis] = middle
		}
	}
	positions = make([]mgl32.Vec3, s.Count)
	setOffsets(positions, all, s, origin)
	return positions, origin, nil
}

func setOffsets(offsets []mgl32.Vec3, all []mgl64.Vec3, s Subset, origin mgl64.Vec3) {
	for i := range offsets {
		p := &all[s.At(i)]
		offsets[i] = mgl32.Vec3{float32(p[0] - origin[0]), float32(p[1] - origin[1]), float32(p[2] - origin[2])}
	}
}

// Single rounds a vector to float32.
func Single(v mgl64.Vec3) mgl32.Vec3 { return mgl32.Vec3{float32(v[0]), float32(v[1]), float32(v[2])} }

// Byte returns a colour's channel, from 0 to 1, as a byte. NaN is 0.
func Byte(x float64) uint8 {
	if x > 0 {
		return uint8(min(x, 1)*255 + 0.5)
	}
	return 0
}
