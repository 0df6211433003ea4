package draco

import (
	"math"
	"slices"
)

// readSequential reads connectivity that is a list of indices, in the order of the original mesh.
func (d *decoder) readSequential() error {
	const compressed, plain = 0, 1
	corners, points, method := 3*d.count(maxFaces), d.count(math.MaxInt32), d.byte()
	if method > plain || method == plain && corners > len(d.rest) {
		return errDamaged
	}
	if err := d.spend(corners, 4); err != nil {
		return err
	}
	indices := make([]uint32, corners)
	if method != compressed {
		d.readPlainIndices(indices, points)
	} else if err := d.readIndexSteps(indices); err != nil {
		return err
	}
	if corners > 0 && slices.Max(indices) >= uint32(points) {
		return errDamaged
	}
	d.mesh.Points = points
	d.mesh.Indices = indices
	return nil
}

// readPlainIndices reads indices in the shortest form that suits the number of points.
func (c *cursor) readPlainIndices(indices []uint32, points int) {
	for i := range indices {
		switch {
		case points < 1<<8:
			indices[i] = c.littleEndian(1)
		case points < 1<<16:
			indices[i] = c.littleEndian(2)
		case points < 1<<21:
			indices[i] = c.varint()
		default:
			indices[i] = c.littleEndian(4)
		}
	}
}

// readIndexSteps reads each index as its distance from the last, above a bit for the sign.
func (d *decoder) readIndexSteps(indices []uint32) error {
	steps, err := d.readSymbols(len(indices), 1)
	var index uint32
	for i, step := range steps {
		if step&1 == 0 {
			index += uint32(step) >> 1
		} else {
			index -= uint32(step) >> 1
		}
		indices[i] = index
	}
	return err
}
