package draco

import "fmt"

// The schemes, which predict a value from those before it.
const (
	predictNothing        = -2
	predictDelta          = 0
	predictParallelogram  = 1
	predictParallelograms = 4 // "constrained multi-parallelogram"
	predictTexCoords      = 5
	predictNormals        = 6
)

// The transforms, which make a value of a prediction and its correction.
const (
	transformWrap       = 1
	transformOctahedral = 3
)

// A predictor turns a column's corrections into values, in place. positions is the mesh's first
// column of positions, if it came earlier.
type predictor func(c, positions *column) error

// readIntegers reads count corrections, and what the column's predictor needs beside them.
func (d *decoder) readIntegers(c *column, count int) (err error) {
	scheme, transform := int8(d.byte()), int8(0)
	if scheme != predictNothing {
		transform = int8(d.byte())
	}
	if compressed := d.byte() != 0; compressed {
		c.integers, err = d.readSymbols(count, c.width)
	} else {
		c.integers, err = d.readPlainIntegers(count, c.width)
	}
	if err != nil {
		return err
	}
	if transform != transformOctahedral { // whose corrections are never negative
		for i, n := range c.integers {
			c.integers[i] = int32(uint32(n)>>1) ^ -(n & 1) // 0, 1, 2, 3 stand for 0, -1, 1, -2
		}
	}
	if scheme == predictNothing {
		return nil
	}
	if scheme != predictDelta && c.traversal.table == nil {
		return errDamaged // the others need triangles
	}
	c.predict, err = d.readPredictor(scheme, transform, c, count)
	return err
}

func (d *decoder) readPlainIntegers(count, width int) ([]int32, error) {
	size := d.bounded(uint64(d.byte()), 4)
	if err := d.spend(count, 4*width); err != nil {
		return nil, err
	}
	out := make([]int32, count*width)
	for i := range out {
		out[i] = int32(d.littleEndian(size))
	}
	return out, nil
}

func (d *decoder) readPredictor(scheme, transform int8, c *column, count int) (predictor, error) {
	wrapped, octahedral := transform == transformWrap, transform == transformOctahedral && c.width == 2
	switch {
	case wrapped && scheme == predictDelta:
		return d.readWrap().deltas, nil
	case wrapped && scheme == predictParallelogram:
		return d.readWrap().parallelogram, nil
	case wrapped && scheme == predictParallelograms:
		return d.readParallelograms(), nil
	case wrapped && scheme == predictTexCoords && c.width == 2:
		return d.readTexCoords(count)
	case octahedral && scheme == predictDelta:
		return d.readOctahedron().deltas, nil
	case octahedral && scheme == predictNormals:
		return d.readNormals(), nil
	}
	return nil, unsupported(fmt.Sprintf("prediction scheme %d with transform %d", scheme, transform))
}

// A wrap is the range of a column's integers. A correction may leave it at one end and come back
// in at the other, which makes large ones small.
type wrap struct{ low, high int32 }

func (c *cursor) readWrap() wrap {
	w := wrap{c.int32(), c.int32()}
	if w.low > w.high {
		c.fail()
	}
	return w
}

func (w wrap) correct(prediction, correction int32) int32 {
	value := min(max(prediction, w.low), w.high) + correction
	if value > w.high {
		return value - (w.high - w.low + 1)
	}
	if value < w.low {
		return value + (w.high - w.low + 1)
	}
	return value
}

// fromLast restores value i of a column, predicted to be the one before it. The first is
// predicted to be zero.
func (w wrap) fromLast(c *column, i int) {
	for at := i * c.width; at < (i+1)*c.width; at++ {
		var last int32
		if i > 0 {
			last = c.integers[at-c.width]
		}
		c.integers[at] = w.correct(last, c.integers[at])
	}
}

func (w wrap) deltas(c, _ *column) error {
	for i := range len(c.integers) / c.width {
		w.fromLast(c, i)
	}
	return nil
}

// A vector is a quantised position or a difference of two, with room for their products.
type vector struct{ x, y, z int64 }

func (a vector) plus(b vector) vector  { return vector{a.x + b.x, a.y + b.y, a.z + b.z} }
func (a vector) minus(b vector) vector { return vector{a.x - b.x, a.y - b.y, a.z - b.z} }
func (a vector) times(n int64) vector  { return vector{a.x * n, a.y * n, a.z * n} }
func (a vector) over(n int64) vector   { return vector{a.x / n, a.y / n, a.z / n} }
func (a vector) dot(b vector) int64    { return a.x*b.x + a.y*b.y + a.z*b.z }
func (a vector) cross(b vector) vector {
	return vector{a.y*b.z - a.z*b.y, a.z*b.x - a.x*b.z, a.x*b.y - a.y*b.x}
}

// hasVectors reports whether other columns can be predicted from c, which may be nil.
func (c *column) hasVectors() bool { return c != nil && c.width == 3 }

// vectorAt returns the value at a corner.
func (c *column) vectorAt(corner uint32) vector {
	v := c.integers[3*int(c.order.valueAt(corner)):][:3]
	return vector{int64(v[0]), int64(v[1]), int64(v[2])}
}
