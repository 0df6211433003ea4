package draco

import "math"

// texCoords predicts the third corner of a triangle in the texture, so that the triangle has the
// same shape there as in space. That leaves a choice between the two sides of the known edge.
type texCoords struct {
	wrap
	sides []bool // from last to first
}

func (d *decoder) readTexCoords(count int) (predictor, error) {
	count = d.bounded(uint64(d.littleEndian(4)), count)
	if err := d.spend(count, 1); err != nil {
		return nil, err
	}
	t, sameSide, side := &texCoords{sides: make([]bool, count)}, d.readFlags(), true
	for i := range t.sides {
		side = side == sameSide.next()
		t.sides[i] = side
	}
	t.wrap = d.readWrap()
	return t.restore, nil
}

func (t *texCoords) restore(c, positions *column) error {
	if !positions.hasVectors() {
		return errDamaged
	}
	uv := func(i int) vector { return vector{x: int64(c.integers[2*i]), y: int64(c.integers[2*i+1])} }
	for i, corner := range c.order.corner {
		from, to := int(c.order.valueAt(next(corner))), int(c.order.valueAt(previous(corner)))
		if from >= i {
			t.fromLast(c, i)
			continue
		}
		prediction := uv(from)
		if to < i && uv(to) != prediction {
			origin := positions.vectorAt(next(corner))
			edge, tip := positions.vectorAt(previous(corner)).minus(origin), positions.vectorAt(corner).minus(origin)
			if edge.dot(edge) != 0 {
				if len(t.sides) == 0 {
					return errDamaged
				}
				last := len(t.sides) - 1
				prediction = similarTip(edge, tip, uv(from), uv(to), t.sides[last])
				t.sides = t.sides[:last]
			}
		}
		value := c.integers[2*i:][:2]
		value[0], value[1] = t.correct(int32(prediction.x), value[0]), t.correct(int32(prediction.y), value[1])
	}
	return nil
}

// similarTip returns the place that is to the line between from and to as tip is to edge, on that
// line's right or left. The order of the roundings is part of the format.
func similarTip(edge, tip, from, to vector, right bool) vector {
	// Distances along the edge and away from it are in units of 1/scale of its length.
	scale, along := edge.dot(edge), edge.dot(tip)
	height := tip.minus(edge.times(along).over(scale))
	away := squareRoot(uint64(height.dot(height) * scale))
	if !right {
		away = -away
	}
	line := to.minus(from)
	return vector{
		x: (from.x*scale + line.x*along + line.y*away) / scale,
		y: (from.y*scale + line.y*along - line.x*away) / scale,
	}
}

// squareRoot rounds down. That of a float64 is never too small, and at most one too large.
func squareRoot(n uint64) int64 {
	root := min(uint64(math.Sqrt(float64(n))), math.MaxUint32)
	if root*root > n {
		root--
	}
	return int64(root)
}
