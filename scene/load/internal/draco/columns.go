package draco

import (
	"math"
	"slices"
)

// The ways to store an attribute's values.
const (
	storedRaw        = iota // as they are
	storedIntegers          // predicted
	storedQuantised         // floats as predicted steps on a grid
	storedOctahedral        // unit vectors as predicted places on an octahedron
)

// A column is an attribute as the stream holds it: each value once, in the order of a traversal.
type column struct {
	Attribute
	isPosition bool
	storage    byte
	traversal  traversal // has no table if the values are in the order of the points
	order      *order

	raw      []byte
	integers []int32 // corrections, until predict has run
	width    int     // integers in a value
	predict  predictor
	grid     grid
}

// readAttributes reads the rest of the stream. Every attribute must be read to find the next, but
// only those that are wanted are worked out.
func (d *decoder) readAttributes() error {
	groups, err := d.readGroups()
	if err != nil {
		return err
	}
	for _, group := range groups {
		for _, c := range group {
			if err := d.readValues(c); err != nil {
				return err
			}
		}
		for _, c := range group {
			d.readGrid(c)
		}
	}
	if d.failed {
		return errDamaged
	}
	d.orders = map[traversal]*order{}
	var positions *column // the first, which others may be predicted from
	for _, c := range slices.Concat(groups...) {
		wanted, first := d.Skip == nil || !d.Skip(c.ID), c.isPosition && positions == nil
		if wanted || first {
			if err := d.restore(c, positions); err != nil {
				return err
			}
		}
		if first {
			positions = c
		}
		if wanted {
			if err := d.expand(c); err != nil {
				return err
			}
			d.mesh.Attributes = append(d.mesh.Attributes, c.Attribute)
		}
	}
	return nil
}

// readGroups reads the descriptions of the attributes. Those of one group share a traversal.
func (d *decoder) readGroups() ([][]*column, error) {
	const columnBytes, position = 1024, 0
	traversals := make([]traversal, d.byte())
	for i := 0; i < len(traversals) && d.surface != nil; i++ {
		traversals[i] = d.readTraversal()
	}
	groups := make([][]*column, len(traversals))
	for i, t := range traversals {
		count := d.count(len(d.rest))
		if err := d.spend(count, columnBytes); err != nil {
			return nil, err
		}
		for range count {
			c := &column{isPosition: d.byte() == position, traversal: t}
			c.Type = Type(d.byte())
			c.Components = int(d.byte())
			c.Normalized = d.byte() != 0
			c.ID = d.varint()
			groups[i] = append(groups[i], c)
		}
		for _, c := range groups[i] {
			c.storage = d.byte()
			if !c.valid() {
				return nil, errDamaged
			}
		}
	}
	return groups, nil
}

func (d *decoder) readTraversal() traversal {
	const perVertex, perCorner = 0, 1
	seams, kind, method := int(d.byte()), d.byte(), d.byte()
	switch {
	case kind == perVertex && method <= byPredictionDegree:
		return traversal{d.surface, method}
	case kind == perCorner && method == depthFirst && seams < len(d.seamed):
		return traversal{d.seamed[seams], method}
	}
	d.fail()
	return traversal{}
}

// valid reports whether the column's type exists, and can be stored as the column says.
func (c *column) valid() bool {
	if c.Type < Int8 || c.Type > Bool || c.Components == 0 {
		return false
	}
	switch c.storage {
	case storedRaw:
		return true
	case storedIntegers:
		return c.Type <= Uint32
	case storedQuantised:
		return c.Type == Float32
	}
	return c.storage == storedOctahedral && c.Type == Float32 && c.Components == 3
}

func (d *decoder) readValues(c *column) error {
	count := d.mesh.Points
	if t := c.traversal.table; t != nil {
		count = len(t.open)
	}
	if c.storage == storedRaw {
		c.raw = d.take(d.bounded(uint64(count)*uint64(c.Components*typeSizes[c.Type]), len(d.rest)))
		return nil
	}
	c.width = c.Components
	if c.storage == storedOctahedral {
		c.width = 2
	}
	return d.readIntegers(c, count)
}

// restore finds the order of a column's values, and turns its corrections into values.
func (d *decoder) restore(c, positions *column) error {
	if c.traversal.table != nil {
		order, err := d.order(c.traversal)
		if err != nil {
			return err
		}
		c.order = order
	}
	if c.predict == nil {
		return nil
	}
	return c.predict(c, positions)
}

// expand fills in the attribute's Data, with the value of each point in the attribute's own type.
func (d *decoder) expand(c *column) error {
	size := typeSizes[c.Type]
	stride := size * c.Components
	if err := d.spend(d.mesh.Points, stride); err != nil {
		return err
	}
	c.Data = make([]byte, d.mesh.Points*stride)
	for point := range d.mesh.Points {
		value, out := point, c.Data[point*stride:][:stride]
		if c.order != nil {
			value = int(c.order.valueAt(d.pointCorners[point]))
		}
		integers := c.integers[value*c.width:][:c.width]
		switch c.storage {
		case storedRaw:
			copy(out, c.raw[value*stride:])
		case storedIntegers:
			for i, n := range integers {
				for b := range size {
					out[i*size+b] = byte(n >> (8 * b))
				}
			}
		case storedQuantised:
			for i, n := range integers {
				le.PutUint32(out[4*i:], math.Float32bits(c.grid.coordinate(i, n)))
			}
		case storedOctahedral:
			for i, x := range c.grid.direction(integers[0], integers[1]) {
				le.PutUint32(out[4*i:], math.Float32bits(x))
			}
		}
	}
	return nil
}
