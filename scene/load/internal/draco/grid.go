package draco

import "math"

// A grid is how floats were quantised: as a number of equal steps from an origin.
type grid struct {
	origin []float32
	step   float32
}

// readGrid reads the grid of a column that has one.
func (d *decoder) readGrid(c *column) {
	const maxBits = 30
	var steps int32
	var extent float32
	switch c.storage {
	case storedQuantised:
		for i := 0; i < c.Components && !d.failed; i++ {
			c.grid.origin = append(c.grid.origin, d.float())
		}
		extent = d.float()
		steps = 1<<d.bounded(uint64(d.byte()), maxBits) - 1
	case storedOctahedral: // from -1 to 1, in an even number of steps so that 0 is exact
		extent = 2
		steps = 1<<d.bounded(uint64(d.byte()), maxBits) - 2
	default:
		return
	}
	if steps <= 0 {
		d.fail()
	}
	c.grid.step = extent / float32(steps)
}

// coordinate returns the float at n steps along an axis. The conversion keeps the compiler from
// fusing the product with the sum, so that every processor gives the same bits.
func (g *grid) coordinate(axis int, n int32) float32 {
	return float32(float32(n)*g.step) + g.origin[axis]
}

// direction returns the unit vector at a place on the unfolded octahedron.
func (g *grid) direction(s, t int32) [3]float32 {
	y, z := float64(s)*float64(g.step)-1, float64(t)*float64(g.step)-1
	x := 1 - math.Abs(y) - math.Abs(z)
	if x < 0 { // the back half is folded out into the square's corners
		y, z = y+x*math.Copysign(1, y), z+x*math.Copysign(1, z)
	}
	scale := 1 / math.Sqrt(x*x+y*y+z*z)
	return [3]float32{float32(x * scale), float32(y * scale), float32(z * scale)}
}
