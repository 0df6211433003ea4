package draco

import "slices"

// readSeams cuts a copy of the surface along each attribute's seams. Attributes that have none
// share the surface itself, and those that have the same share one copy.
func (d *decoder) readSeams(sets []flagReader) error {
	d.seamed = make([]*cornerTable, len(sets))
	for i := range sets {
		table, err := d.cut(&sets[i])
		if err != nil {
			return err
		}
		d.seamed[i] = table
	}
	return nil
}

// cut returns the surface with borders for seams. There is a flag for each inner edge.
func (d *decoder) cut(isSeam *flagReader) (*cornerTable, error) {
	corners := len(d.surface.opposite)
	if err := d.spend(corners, 1); err != nil { // for the time to read the flags, and for open
		return nil, err
	}
	var opposite []uint32
	for c, other := range d.surface.opposite {
		if other == none || other < uint32(c) || !isSeam.next() {
			continue
		}
		if opposite == nil {
			if err := d.spend(corners, 8); err != nil {
				return nil, err
			}
			opposite = slices.Clone(d.surface.opposite)
		}
		opposite[c], opposite[other] = none, none
	}
	if opposite == nil {
		return d.surface, nil
	}
	if last := len(d.cuts) - 1; last >= 0 && slices.Equal(d.cuts[last].opposite, opposite) {
		return d.cuts[last], nil
	}
	t := &cornerTable{opposite, unset(make([]uint32, corners)), make([]bool, 0, corners)}
	for edge, other := range opposite {
		if other == none {
			t.addVertex(previous(uint32(edge))) // an open fan starts beside each edge of a border
		}
	}
	for c := range t.vertex {
		if t.vertex[c] == none {
			t.addVertex(uint32(c))
		}
	}
	d.cuts = append(d.cuts, t)
	return t, nil
}

// findPoints divides the fan of each vertex, given by its first corner, into a point for each run
// of corners that agree in every attribute.
func (d *decoder) findPoints(firsts []uint32) error {
	if len(d.cuts) == 0 {
		d.mesh.Points = len(firsts)
		d.mesh.Indices = d.surface.vertex
		d.pointCorners = firsts
		return nil
	}
	if err := d.spend(len(d.surface.vertex), 4); err != nil {
		return err
	}
	indices, points := make([]uint32, len(d.surface.vertex)), uint32(0)
	for v, first := range firsts {
		if !d.surface.open[v] {
			first = d.afterSeam(first)
		}
		indices[first] = points
		for last, c := first, d.surface.swingRight(first); c != none && c != first; last, c = c, d.surface.swingRight(c) {
			if slices.ContainsFunc(d.cuts, func(t *cornerTable) bool { return t.vertex[c] != t.vertex[last] }) {
				points++
			}
			indices[c] = points
		}
		points++
	}
	if err := d.spend(int(points), 4); err != nil {
		return err
	}
	d.mesh.Points = int(points)
	d.mesh.Indices = indices
	d.pointCorners = make([]uint32, points)
	for c, point := range indices {
		d.pointCorners[point] = uint32(c)
	}
	return nil
}

// afterSeam returns where the points of a closed fan start: where, going right from first, the
// earliest attribute that changes in the fan does so.
func (d *decoder) afterSeam(first uint32) uint32 {
	for _, t := range d.cuts {
		if !t.open[t.vertex[first]] {
			continue
		}
		for c := d.surface.swingRight(first); c != first; c = d.surface.swingRight(c) {
			if t.vertex[c] != t.vertex[first] {
				return c
			}
		}
	}
	return first
}
