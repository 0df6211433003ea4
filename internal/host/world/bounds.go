package world

import (
	"math"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A cuboid is a box of a hierarchy as its centre and its half sizes.
type cuboid struct{ x, y, z, dx, dy, dz float64 }

func cuboidOf(b *spatial.Box) cuboid {
	x := (float64(b.Min[0]) + float64(b.Max[0])) / 2
	y := (float64(b.Min[1]) + float64(b.Max[1])) / 2
	z := (float64(b.Min[2]) + float64(b.Max[2])) / 2
	return cuboid{x, y, z, float64(b.Max[0]) - x, float64(b.Max[1]) - y, float64(b.Max[2]) - z}
}

// span returns a range that holds the values of a function over the cuboid, whatever rounding does.
func (c *cuboid) span(f *spatial.Row) (least, most float64) {
	at, reach := f.Of(c.x, c.y, c.z), f.Reach(c.dx, c.dy, c.dz)
	reach += spatial.Rounding * (reach + f.Reach(math.Abs(c.x), math.Abs(c.y), math.Abs(c.z)) + math.Abs(f.W))
	return at - reach, at + reach
}

// side says where the cuboid lies among some planes, which keep what is inside.
func (c *cuboid) side(planes []spatial.Row) spatial.Side {
	side := spatial.Inside
	for i := range planes {
		switch least, most := c.span(&planes[i]); {
		case most < 0:
			return spatial.Outside
		case least < 0:
			side = spatial.Across
		}
	}
	return side
}

// relativeTo returns a map to the world with its results measured from a point.
func relativeTo(point spatial.Vec, m spatial.Affine) spatial.Affine {
	for i := range m {
		m[i].W -= point[i]
	}
	return m
}

// appendLocal appends some planes of the world as the coordinates of a frame have them.
func appendLocal(local, planes []spatial.Row, frame *spatial.Affine) []spatial.Row {
	for _, plane := range planes {
		local = append(local, plane.After(frame))
	}
	return local
}
