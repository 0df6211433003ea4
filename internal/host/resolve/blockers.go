package resolve

import (
	"slices"

	"github.com/vkpick/vkpick/internal/model/spatial"
	"github.com/vkpick/vkpick/internal/model/stage"
)

// appendBlockers appends a record for each piece of surfaces that cannot be hit, and yet may hide something in the
// region. The passes report no such piece.
func (q *Rules) appendBlockers(records []stage.Record) []stage.Record {
	sides := q.Lens.Sides(q.Region.Bounds.Grown(1))
	for state := range q.Snapshot.States() {
		if !q.mayBlock(state) {
			continue
		}
		local := state.Local()
		for instance, end := state.Copies(); instance < end; instance++ {
			world := state.Seen(instance, q.Lens)
			toEye := q.Lens.ToEye.After(&world)
			bounds := local.Mapped(&toEye)
			if !slices.ContainsFunc(sides[:], func(side spatial.Row) bool { return side.Excludes(&bounds) }) {
				records = q.appendBlockersOf(records, state, instance)
			}
		}
	}
	return records
}

// mayBlock reports whether a placement may have faces that the query sees and cannot hit.
func (q *Rules) mayBlock(s *stage.State) bool {
	if s.Mesh == nil || s.Hidden || s.LentInstances() != nil {
		return false
	}
	return s.Blocks || s.Emitted != nil || !stage.FindsAllFaces(q.Target)
}

func (q *Rules) appendBlockersOf(records []stage.Record, s *stage.State, instance int) []stage.Record {
	pickable, present := q.Picks(s, instance)
	if !present {
		return records
	}
	own := s.Sources(q.Goal, pickable)
	for _, source := range [...]stage.Source{own[0], own[1], q.Section.Source(s, instance, q.Goal, pickable)} {
		for part := range source.Mesh.Parts() {
			for pieces := source.Pieces(part); pieces.Next(); {
				seenThrough := q.SkipTranslucent && pieces.Set.Part.Translucent
				if !pieces.Blocks || pieces.Set.IsThin() || pieces.Borrowed() || seenThrough {
					continue
				}
				var r stage.Record
				r.Name(s, instance, &pieces.Piece)
				r.Place(s, instance, q.Lens)
				records = append(records, r)
			}
		}
	}
	return records
}
