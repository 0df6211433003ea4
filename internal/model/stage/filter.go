package stage

import "github.com/vkpick/vkpick/internal/model/geom"

// A Filter says which primitives take part in a query.
type Filter struct {
	geom.Goal
	Section                            *Section // nil unless cuts have caps and outlines
	Mask                               uint64
	CullAll, CullNone, SkipTranslucent bool
}

// Picks reports whether the query may pick an instance, and whether the instance takes part at all, if only to block
// others. instance is -1 for a placement without instances.
func (f *Filter) Picks(s *State, instance int) (pickable, present bool) {
	_, mask, shown := s.Settings(instance)
	pickable = !s.Unpickable && mask&f.Mask != 0
	return pickable, shown && (pickable || s.Blocks)
}

// Ignores reports whether the query can neither pick any object of a placement nor be blocked by one.
func (f *Filter) Ignores(p *Placement) bool {
	return p.Bounds.Empty() || !p.Blocks && (p.Unpickable || p.Mask&f.Mask == 0 && len(p.Overrides) == 0)
}

// OneSided reports whether a piece's back faces are culled.
func (f *Filter) OneSided(p *Piece) bool {
	return p.Set.Arity == 3 && !f.CullNone && (f.CullAll || p.Set.Part.OneSided)
}
