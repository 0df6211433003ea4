package resolve

import "github.com/vkpick/vkpick/internal/model/spatial"

// CutBy reports whether a section plane, whose normal has length 1, cuts the primitive. One that only reaches the
// plane, or lies on it, is left whole.
func (p *Place) CutBy(plane spatial.Row) bool {
	if p.Record.Unclipped {
		return false
	}
	lowest := min(plane.At(p.Corners[0]), plane.At(p.Corners[1]), plane.At(p.Corners[2]))
	return lowest < 0 && lowest < -p.Record.Set.Part.Slack(&p.Record.ToEye)
}

// Clip clips a facet of the primitive to some section planes.
func (p *Place) Clip(f *spatial.Facet, sections []spatial.Row) {
	for _, plane := range sections {
		if p.CutBy(plane) {
			f.Cut(plane)
		}
	}
}

// KeptBy reports whether some section planes leave a point of the primitive.
func (p *Place) KeptBy(sections []spatial.Row, point spatial.Vec) bool {
	for _, plane := range sections {
		if plane.At(point) < 0 && p.CutBy(plane) {
			return false
		}
	}
	return true
}
