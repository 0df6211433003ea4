package itemset

import (
	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// members is a Set as stage.Members.
type members Set

func (m *members) Objects(on *stage.Stage, visit func(p *stage.Placement, first, end int)) {
	for _, g := range m.order {
		if g != nil && g.Kind == geom.Object {
			g.Objects(on, visit)
		}
	}
}

func (m *members) Elements(on *stage.Stage, visit func(p *stage.Placement, instance int, e stage.Elements)) {
	for occurrence, groups := range m.elements {
		occurrence.Placements(on, false, func(p *stage.Placement) {
			first, end := p.Copies()
			for _, g := range groups {
				if first <= g.Instance && g.Instance < end {
					e := stage.Elements{Part: g.Part, Kind: g.Kind, Cut: g.Cut, Crease: g.Crease, Label: g.Label}
					e.Indices = &g.Set
					visit(p, g.Instance, e)
				}
			}
		})
	}
}
