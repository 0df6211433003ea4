package draco

import "math"

// none stands for no corner, vertex or value. It is larger than any that exists.
const none = math.MaxUint32

// A cornerTable is a surface of triangles. Triangle t has the corners 3t, 3t+1 and 3t+2, and a
// corner also names the edge that it faces. The corners at one vertex are that vertex's fan.
type cornerTable struct {
	opposite []uint32 // for each corner, the one that faces the same edge, or none at a border
	vertex   []uint32 // for each corner
	open     []bool   // for each vertex, whether its fan ends at a border
}

func next(c uint32) uint32 {
	if c%3 == 2 {
		return c - 2
	}
	return c + 1
}

func previous(c uint32) uint32 {
	if c%3 == 0 {
		return c + 2
	}
	return c - 1
}

// swingLeft returns the corner to the left of c in its fan, or none.
func (t *cornerTable) swingLeft(c uint32) uint32 {
	across := t.opposite[next(c)]
	if across == none {
		return none
	}
	return next(across)
}

// swingRight returns the corner to the right of c in its fan, or none.
func (t *cornerTable) swingRight(c uint32) uint32 {
	across := t.opposite[previous(c)]
	if across == none {
		return none
	}
	return previous(across)
}

// addVertex gives a new vertex to the corners from first to the right, as far as they have none.
func (t *cornerTable) addVertex(first uint32) {
	c, v := first, uint32(len(t.open))
	for ; c != none && t.vertex[c] == none; c = t.swingRight(c) {
		t.vertex[c] = v
	}
	t.open = append(t.open, c == none)
}

// unset fills a list with none, and returns it.
func unset(list []uint32) []uint32 {
	for i := range list {
		list[i] = none
	}
	return list
}
