package geom

import "slices"

// sharedRange lists the kinds that each target finds, in the order in which they share its names.
var sharedRange = map[Target][]Kind{
	TargetDrawn:  {Face, Cell, Line, Point},
	TargetFace:   {Face},
	TargetCell:   {Cell},
	TargetEdge:   {Line, Edge},
	TargetVertex: {Point, Vertex},
	TargetAny:    {Face, Cell, Line, Point, Edge, Vertex},
}

// NameStack returns the name stack of an element, innermost first, without its node's id. It is empty if a query
// for the target finds no such element. The comment of renderer.Hit.Names has the rules.
func (m *Mesh) NameStack(target Target, part int, kind Kind, index int) []uint64 {
	parts := m.Parts()
	if part < 0 || part >= len(parts) || index < 0 || kind == Object || kind == FeatureID {
		return nil
	}
	if pushed := m.Pushed(); pushed != nil {
		return append([]uint64{uint64(index)}, pushed[part]...)
	}
	rank := slices.Index(sharedRange[target], kind)
	if rank < 0 || index >= nameCount(parts[part], target, kind) {
		return nil
	}
	for _, earlier := range sharedRange[target][:rank] {
		for _, p := range parts {
			index += nameCount(p, target, earlier)
		}
	}
	for _, p := range parts[:part] {
		index += nameCount(p, target, kind)
	}
	return []uint64{uint64(index)}
}

// nameCount returns how many names a part takes for one kind.
func nameCount(p *Part, target Target, kind Kind) int {
	elements, vertices := p.NumberRanges()
	switch drawn := p.Drawn.Kind; {
	case kind == drawn:
		return elements
	case kind == Edge && p.Drawn.Arity == 3:
		return p.Edges().Count
	case kind == Vertex && drawn != Point:
		return vertices
	case target == TargetFace && p.Shape == Tetrahedra:
		return 4 * elements
	case target == TargetFace && p.Shape == Hexahedra:
		return 6 * elements
	}
	return 0
}
