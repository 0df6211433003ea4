package scene

import (
	"slices"

	"github.com/vkpick/vkpick/internal/geom"
)

// sharedRange lists the kinds that each target finds, in the order in which they share its names.
var sharedRange = map[Target][]Kind{
	TargetDrawn:  {KindFace, KindCell, KindLine, KindPoint},
	TargetFace:   {KindFace},
	TargetCell:   {KindCell},
	TargetEdge:   {KindLine, KindEdge},
	TargetVertex: {KindPoint, KindVertex},
	TargetAny:    {KindFace, KindCell, KindLine, KindPoint, KindEdge, KindVertex},
}

// Names returns the name stack of an element, innermost first, short of its node's id. It is
// empty if a query for the target does not find such an element. A hit's own method is easier.
//
// A [Custom] node's mesh gives the name and the pushed names that it was emitted under. Other
// meshes give one name: the kinds that the target finds share a range, in the order faces, cells,
// lines, points, edges, vertices, and each kind runs through the parts in turn.
func (m *Mesh) Names(target Target, part int, kind Kind, index int) []uint64 {
	parts := m.parts()
	if part < 0 || part >= len(parts) || index < 0 || kind == KindObject || kind == KindFeatureID {
		return nil
	}
	if pushed := (*geom.Mesh)(m).Pushed(); pushed != nil {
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
func nameCount(p *geom.Part, target Target, kind Kind) int {
	elements, vertices := p.NumberRanges()
	switch drawn := Kind(p.Drawn.Kind); {
	case kind == drawn:
		return elements
	case kind == KindEdge && p.Drawn.Arity == 3:
		return p.Edges().Count
	case kind == KindVertex && drawn != KindPoint:
		return vertices
	case target == TargetFace && p.Shape == geom.Tetrahedra:
		return 4 * elements
	case target == TargetFace && p.Shape == geom.Hexahedra:
		return 6 * elements
	}
	return 0
}
