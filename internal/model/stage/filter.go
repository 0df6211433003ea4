package stage

import (
	"cmp"
	"math"

	"github.com/vkpick/vkpick/internal/model/geom"
	"github.com/vkpick/vkpick/internal/model/pick"
)

// A Filter is what the walkers need of a query's [pick.Filter], with its defaults filled in. It can be compared.
type Filter struct {
	geom.Goal
	Section         *Section // nil unless cuts have caps and outlines
	Scope           *Scope   // nil unless there is an Only or an Except
	Mask            uint64
	Cull            pick.Cull
	SkipTranslucent bool
}

// FilterOf returns the filter of a checked query. Its Section and Scope are not yet set.
func FilterOf(q *pick.Query) Filter {
	mask := cmp.Or(q.Mask, math.MaxUint64)
	return Filter{Goal: pick.GoalOf(q), Mask: mask, Cull: q.Cull, SkipTranslucent: q.SkipTranslucent}
}

// Picks reports whether the query may pick an instance, and whether the instance takes part at all, if only to block
// others. instance is -1 for a placement without instances.
func (f *Filter) Picks(s *State, instance int) (pickable, present bool) {
	_, mask, shown := s.Settings(instance)
	pickable = !s.Unpickable && mask&f.Mask != 0
	present = shown && (pickable || s.Blocks)
	return pickable, present && (f.Scope == nil || f.Scope.shareOf(s.Tag, instance) != nothing)
}

// Ignores reports whether the query can neither pick any object of a placement nor be blocked by one.
func (f *Filter) Ignores(p *Placement) bool {
	masked := p.Unpickable || p.Mask&f.Mask == 0 && len(p.Overrides) == 0
	return p.Empty() || masked && !p.Blocks || f.Scope != nil && f.Scope.shareOfAll(p) == nothing
}

// OneSided reports whether a piece's back faces are culled.
func (f *Filter) OneSided(p *Piece) bool {
	return p.Set.Arity == 3 && f.Cull != pick.CullNone && (f.Cull == pick.CullBack || p.Set.Part.OneSided)
}
