package scene

import "github.com/vkpick/vkpick/internal/model/geom"

// Names returns the name stack of an element, innermost first, without its node's id. It is
// empty if a query for the target does not find such an element.
//
// Deprecated: Use renderer.Hit.Names, which also gives the node's id.
func (m *Mesh) Names(target Target, part int, kind Kind, index int) []uint64 {
	return (*geom.Mesh)(m).NameStack(target, part, geom.Kind(kind), index)
}
