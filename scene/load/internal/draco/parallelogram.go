package draco

import "math"

// A parallelogram predicts the value at a corner from the triangle across its edge: the sum of the
// values at the edge's ends, less the value at the far corner. It holds where those values start.
type parallelogram struct{ a, b, far int }

// across returns the parallelogram for value i at a corner, if its three values all come before i.
func (c *column) across(corner uint32, i int) (parallelogram, bool) {
	o := c.order
	tip := o.opposite[corner]
	if tip == none {
		return parallelogram{}, false
	}
	a, b, far := int(o.valueAt(next(tip))), int(o.valueAt(previous(tip))), int(o.valueAt(tip))
	return parallelogram{a * c.width, b * c.width, far * c.width}, max(a, b, far) < i
}

func (p parallelogram) predict(values []int32, component int) int32 {
	return values[p.a+component] + values[p.b+component] - values[p.far+component]
}

// parallelogram predicts each value across the edge by which the traversal came to it.
func (w wrap) parallelogram(c, _ *column) error {
	for i, corner := range c.order.corner {
		p, ok := c.across(corner, i)
		if !ok {
			w.fromLast(c, i)
			continue
		}
		value := c.integers[i*c.width:][:c.width]
		for k, correction := range value {
			value[k] = w.correct(p.predict(c.integers, k), correction)
		}
	}
	return nil
}

const maxParallelograms = 4

// parallelograms predicts each value as the mean of the parallelograms round its vertex, leaving
// out those that the encoder found to lie across a crease.
type parallelograms struct {
	wrap
	creases [maxParallelograms]struct { // by the number of parallelograms at the vertex
		flagReader
		left int
	}
}

func (c *cursor) readParallelograms() predictor {
	p := new(parallelograms)
	for i := range p.creases {
		creases := &p.creases[i]
		creases.left = c.count(math.MaxInt32)
		if creases.left > 0 {
			creases.flagReader = c.readFlags()
		}
	}
	p.wrap = c.readWrap()
	return p.restore
}

func (p *parallelograms) restore(c, _ *column) error {
	var room [maxParallelograms]parallelogram
	for i, corner := range c.order.corner {
		found := c.appendAround(room[:0], corner, i)
		smooth := room[:0]
		for _, candidate := range found {
			creases := &p.creases[len(found)-1]
			creases.left--
			if creases.left < 0 {
				return errDamaged
			}
			if !creases.next() {
				smooth = append(smooth, candidate)
			}
		}
		if len(smooth) == 0 {
			p.fromLast(c, i)
			continue
		}
		value := c.integers[i*c.width:][:c.width]
		for k, correction := range value {
			var sum int32
			for _, s := range smooth {
				sum += s.predict(c.integers, k)
			}
			value[k] = p.correct(sum/int32(len(smooth)), correction)
		}
	}
	return nil
}

// appendAround appends the parallelograms for value i, from its corner first to the left, and
// then, if the fan is open, to the right.
func (c *column) appendAround(list []parallelogram, first uint32, i int) []parallelogram {
	for corner, leftwards := first, true; corner != none && len(list) < maxParallelograms; {
		if p, ok := c.across(corner, i); ok {
			list = append(list, p)
		}
		if !leftwards {
			corner = c.order.swingRight(corner)
			continue
		}
		corner = c.order.swingLeft(corner)
		if corner == first { // the fan is closed
			break
		}
		if corner == none {
			corner = c.order.swingRight(first)
			leftwards = false
		}
	}
	return list
}
