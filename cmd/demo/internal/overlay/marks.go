package overlay

import (
	"image/color"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/cmd/demo/internal/draw"
	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
	"github.com/vkpick/vkpick/renderer"
)

// Widths of marks, in window units.
const (
	legWidth    = 1.5
	edgeWidth   = 2.5
	vertexWidth = 7
)

func segment(a, b mgl64.Vec3, width float32, c color.NRGBA) draw.Mark {
	return draw.Mark{Ends: [2]mgl64.Vec3{a, b}, Width: width, Colour: c}
}

// toolMarks returns the segments and points that show a measurement and the section.
func toolMarks(v *viewer.Viewer) (marks []draw.Mark) {
	marks = spanMarks(spanEnds(v))
	if v.Hover != nil && v.Hover.Snap != renderer.SnapNone {
		marks = append(marks, segment(v.Hover.Position, v.Hover.Position, vertexWidth, tape))
	}
	if v.Section.On() {
		corners := v.Section.Outline(v.Model.Focus)
		for i, corner := range corners {
			marks = append(marks, segment(corner, corners[(i+1)%4], 1.5, alarm))
		}
	}
	return marks
}
