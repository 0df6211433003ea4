package draco

// readNormals returns a predictor that takes each normal to be that of the triangles round its
// vertex, weighted by their areas. A flag for each says whether it points the other way.
func (d *decoder) readNormals() predictor {
	octahedron, flipped := d.readOctahedron(), d.readFlags()
	return func(c, positions *column) error {
		if !positions.hasVectors() {
			return errDamaged
		}
		if err := d.spend(len(c.order.corner), 24); err != nil {
			return err
		}
		for i, sum := range sumNormals(c.order, positions) {
			normal := octahedron.project(sum)
			if flipped.next() {
				normal = normal.times(-1)
			}
			octahedron.correct(octahedron.unfold(normal), c.integers[2*i:])
		}
		return nil
	}
}

// sumNormals returns, for each value, the sum of the cross products of the triangles that have it.
func sumNormals(o *order, positions *column) []vector {
	sums := make([]vector, len(o.corner))
	for first := uint32(0); int(first) < len(o.vertex); first += 3 {
		origin := positions.vectorAt(first)
		normal := positions.vectorAt(first + 1).minus(origin).cross(positions.vectorAt(first + 2).minus(origin))
		for c := first; c < first+3; c++ {
			sum := &sums[o.valueAt(c)]
			*sum = sum.plus(normal)
		}
	}
	return sums
}
