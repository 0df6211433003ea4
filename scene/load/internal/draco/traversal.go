package draco

// The ways to walk over a surface.
const (
	depthFirst = iota
	byPredictionDegree
)

// A traversal is a walk over a surface. Values are stored as it meets their vertices.
type traversal struct {
	table  *cornerTable
	method byte
}

// An order is the outcome of a traversal.
type order struct {
	*cornerTable
	corner []uint32 // for each value, the corner at which its vertex was met
	value  []uint32 // for each vertex
}

// valueAt returns the number of the value at a corner.
func (o *order) valueAt(c uint32) uint32 { return o.value[o.vertex[c]] }

// order walks over a surface, unless another attribute has had the same walk.
func (d *decoder) order(t traversal) (*order, error) {
	if o := d.orders[t]; o != nil {
		return o, nil
	}
	const faceBytes, vertexBytes = 1, 9
	faces, vertices := len(t.table.vertex)/3, len(t.table.open)
	if err := d.spend(faces, faceBytes); err != nil {
		return nil, err
	}
	if err := d.spend(vertices, vertexBytes); err != nil {
		return nil, err
	}
	w := walk{
		order:   order{cornerTable: t.table, corner: make([]uint32, 0, vertices), value: unset(make([]uint32, vertices))},
		entered: make([]bool, faces),
	}
	from := w.depthFirst
	if t.method == byPredictionDegree {
		from = w.byPredictionDegree
		w.offered = make([]bool, vertices)
	}
	for face := range uint32(faces) {
		if !w.entered[face] {
			w.meet(3*face + 1)
			w.meet(3*face + 2)
			from(3 * face)
		}
	}
	d.orders[t] = new(w.order)
	return d.orders[t], nil
}

// A walk is a traversal under way. It enters a triangle by the edge that a corner faces.
type walk struct {
	order
	entered []bool      // for each triangle
	offered []bool      // for each vertex, whether a triangle that leads to it has been stacked
	stacks  [3][]uint32 // of corners; the first that is not empty goes first
}

// meet gives the vertex at a corner the next value, and reports whether it had none.
func (w *walk) meet(c uint32) bool {
	v := w.vertex[c]
	if w.value[v] != none {
		return false
	}
	w.value[v] = uint32(len(w.corner))
	w.corner = append(w.corner, c)
	return true
}

// fresh reports whether c is a corner of a triangle that has not been entered.
func (w *walk) fresh(c uint32) bool { return c != none && !w.entered[c/3] }

// pop returns the stacked corner that goes next, or none.
func (w *walk) pop() uint32 {
	for i := range w.stacks {
		for stack := &w.stacks[i]; len(*stack) > 0; {
			c := (*stack)[len(*stack)-1]
			*stack = (*stack)[:len(*stack)-1]
			if w.fresh(c) {
				return c
			}
		}
	}
	return none
}

// depthFirst turns right where it can, and comes back for what lay to the left.
func (w *walk) depthFirst(c uint32) {
	for c != none {
		w.entered[c/3] = true
		// Turning right round a new inner vertex leads to the left triangle anyway.
		encircled := w.meet(c) && !w.open[w.vertex[c]]
		if left := w.opposite[previous(c)]; !encircled && w.fresh(left) {
			w.stacks[0] = append(w.stacks[0], left)
		}
		c = w.opposite[next(c)]
		if !w.fresh(c) {
			c = w.pop()
		}
	}
}

// byPredictionDegree prefers a triangle that brings no new vertex, and then one whose vertex can be
// predicted from more than one side.
func (w *walk) byPredictionDegree(c uint32) {
	for ; c != none; c = w.pop() {
		w.entered[c/3] = true
		w.meet(c)
		for _, side := range [2]uint32{w.opposite[previous(c)], w.opposite[next(c)]} {
			if !w.fresh(side) {
				continue
			}
			rank, v := 2, w.vertex[side]
			if w.value[v] != none {
				rank = 0
			} else if w.offered[v] {
				rank = 1
			}
			w.offered[v] = true
			w.stacks[rank] = append(w.stacks[rank], side)
		}
	}
}
