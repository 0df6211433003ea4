package itemset

import (
	"math"

	"github.com/vkpick/vkpick/internal/model/bitset"
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// Objects visits each placement on a stage that a group of objects has objects in, once for each half-open range of
// their instances. The only object of a placement without instances is [-1, 0). It needs the stage's lock.
func (g *Group) Objects(on *stage.Stage, visit func(p *stage.Placement, first, end int)) {
	whole := g.Has(Subtree)
	g.Occurrence.Placements(on, whole, func(p *stage.Placement) {
		least, most := p.Copies()
		if whole || !p.Instanced && g.Has(ObjectNumber(-1)) {
			visit(p, least, most)
			return
		}
		for first, count := range g.Runs() {
			if first-1 < most {
				visit(p, first-1, min(first-1+count, most))
			}
		}
	})
}

// Apart returns the object that a key of elements is in, taken apart into elements like the key's. A part that has
// none of those gives the elements that it draws.
func Apart(k Key, object *stage.State) *Set {
	s, mesh := new(Set), object.Mesh.Rest()
	for i, part := range mesh.Parts() {
		like := k
		like.Part = i
		drawn := Key{Occurrence: k.Occurrence, Instance: k.Instance, Part: i, Kind: part.Drawn.Kind}
		switch elements := part.ElementsOf(k.Kind); {
		case k.Kind == geom.FeatureID:
			ids := object.IDs(k.Instance, mesh).Part(i, k.Label)
			Add(s, k, ids.Values())
			Add(s, drawn, ids.Unnumbered(part.Drawn))
		case k.Cut || elements == nil:
			Add(s, drawn, part.Drawn.Indices(drawn.Kind))
		case k.OfFeatures() && part.HasFeatures():
			Add(s, like, part.Features(k.Crease).Elements(k.Kind, bitset.Run(0, math.MaxUint32)))
		default:
			like.Crease = 0
			Add(s, like, elements.Indices(k.Kind))
		}
	}
	return s
}
