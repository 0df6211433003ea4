package draco

// handles holds the places where a surface meets itself, round a handle or a hole. There a symbolS
// finds its second edge on an earlier triangle, and not at the gate of another patch.
type handles struct {
	pending []handle       // the next one last
	gates   map[int]uint32 // the second edge, by the triangle that needs it
}

// A handle says that the triangle split is glued to an edge of the triangle source.
type handle struct {
	source, split int
	corner        uint32 // of source, 1 or 2
}

// readHandles reads a list that numbers triangles as the encoder met them, from last to first.
func (d *decoder) readHandles(symbols int) (*handles, error) {
	const handleBytes = 96 // with its entry in the map
	count := d.count(min(symbols, len(d.rest)))
	if err := d.spend(count, handleBytes); err != nil {
		return nil, err
	}
	list, source := make([]handle, count), 0
	for i := range list {
		source += d.count(symbols - 1 - source)
		split := source - d.count(source)
		list[i] = handle{source: symbols - 1 - source, split: symbols - 1 - split}
	}
	sides := bitReader{data: d.rest}
	for i := range list {
		list[i].corner = 2 - sides.read(1)
	}
	d.skip(&sides)
	return &handles{list, make(map[int]uint32, count)}, nil
}

// note keeps those edges of a new triangle that later ones need.
func (h *handles) note(face int) {
	for last := len(h.pending) - 1; last >= 0 && h.pending[last].source == face; last-- {
		h.gates[h.pending[last].split] = 3*uint32(face) + h.pending[last].corner
		h.pending = h.pending[:last]
	}
}
