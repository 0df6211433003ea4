package stage

import (
	"slices"

	"github.com/vkpick/vkpick/internal/spatial"
)

// An Index is a hierarchy over placements, in world space less Origin.
type Index struct {
	Placements []*Placement // some may have empty bounds
	Tree       spatial.Tree
	Origin     spatial.Vec
	Overlay    bool // whether any placement may be in the overlay

	removed int
}

// Centre implements spatial.Items.
func (x *Index) Centre(slot uint32) (float32, float32, float32) {
	box := x.Placements[slot].Bounds.Box(x.Origin)
	return box.Centre().Elem()
}

// Box implements spatial.Items.
func (x *Index) Box(slots []uint32) spatial.Box {
	all := spatial.EmptyBounds()
	for _, slot := range slots {
		all.Join(x.Placements[slot].Bounds)
	}
	return all.Box(x.Origin)
}

func (x *Index) update(p *Placement, refit bool) {
	x.Overlay = x.Overlay || p.Overlay
	if p.removed {
		x.removed++
	}
	if refit {
		x.Tree.Update(p.slot, x)
	}
}

func (x *Index) worn() bool { return x.Tree.Worn() || x.removed > len(x.Placements)/2 }

func (x *Index) rebuild(placements []*Placement) {
	x.Placements = slices.DeleteFunc(placements, func(p *Placement) bool {
		p.index = nil
		return p.Bounds.Empty()
	})
	all := spatial.EmptyBounds()
	x.Overlay = slices.ContainsFunc(x.Placements, func(p *Placement) bool { return p.Overlay })
	for slot, p := range x.Placements {
		p.index, p.slot = x, uint32(slot)
		all.Join(p.Bounds)
	}
	x.Origin, x.removed = all.Centre(), 0
	x.Tree = spatial.Build(len(x.Placements), 1, all.Box(x.Origin), x)
}
