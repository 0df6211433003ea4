package overlay

import (
	"fmt"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/cmd/demo/internal/draw"
	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
	"github.com/vkpick/vkpick/renderer"
)

// spanEnds returns the ends of the ruler, or else of the gap between two selected things. While the ruler has one end,
// the other follows the cursor.
func spanEnds(v *viewer.Viewer) []mgl64.Vec3 {
	switch {
	case len(v.Ruler) == 1 && v.Hover != nil:
		return append(slices.Clip(v.Ruler), v.Hover.Position)
	case len(v.Ruler) == 0 && v.Gap != nil:
		return []mgl64.Vec3{v.Gap.Position, v.Gap.Other.Position}
	}
	return v.Ruler
}

// describeSpan returns the distance between two ends, or how two things that are not apart lie to each other.
func describeSpan(v *viewer.Viewer, ends []mgl64.Vec3) string {
	if len(v.Ruler) == 0 && v.Gap.Relation != renderer.RelationApart {
		return "0, " + v.Gap.Relation.String()
	}
	return fmt.Sprintf("%.6g", ends[1].Sub(ends[0]).Len())
}

// spanMarks shows the ends, and the line between them with a leg along each axis.
func spanMarks(ends []mgl64.Vec3) (marks []draw.Mark) {
	if len(ends) == 2 {
		from := ends[0]
		for axis, colour := range axisColours {
			to := from
			to[axis] = ends[1][axis]
			marks = append(marks, segment(from, to, legWidth, colour))
			from = to
		}
		marks = append(marks, segment(ends[0], ends[1], edgeWidth, tape))
	}
	for _, end := range ends {
		marks = append(marks, segment(end, end, vertexWidth, tape))
	}
	return marks
}

// span labels the distance that is being measured.
func (s *sheet) span(v *viewer.Viewer) {
	ends := spanEnds(v)
	if len(ends) < 2 {
		return
	}
	if at, ok := v.View.Project(ends[0].Add(ends[1]).Mul(0.5)); ok {
		s.tag(at.Sub(point{0, 20}), describeSpan(v, ends), tape)
	}
}
