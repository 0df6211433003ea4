package overlay

import (
	"image/color"

	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
	"github.com/vkpick/vkpick/pickpass"
	"github.com/vkpick/vkpick/scene"
)

var axisColours = [3]color.NRGBA{{244, 84, 96, 255}, {126, 214, 84, 255}, {84, 148, 255, 255}}

var capColour = color.NRGBA{196, 84, 72, 255}

// Caps returns what paints the caps of the section, which the demo does not draw itself. It is drawn before Highlights,
// and apart from them: of highlights that are drawn together, a pixel shows only the last.
func Caps(v *viewer.Viewer) pickpass.Highlight {
	return pickpass.Highlight{Set: v.Caps(), Outline: darkInk, Width: 1, Fill: capColour}
}

// Highlights returns what the library is to draw over the scene: the selection, what is about to be selected, and the
// gizmo.
func Highlights(v *viewer.Viewer) []pickpass.Highlight {
	// An outline as wide as an object's would bury small elements, and is all that an edge or a vertex has.
	width, fill := 2.0, uint8(80)
	switch {
	case v.Measuring:
	case v.Target == scene.TargetFace, v.Points:
		width, fill = 0.75, 150
	case v.Target == scene.TargetEdge:
		width = 0.75
	}
	all := []pickpass.Highlight{
		{Set: &v.Selection.Set, Outline: selected, Width: width, Fill: faded(selected, fill), Hidden: 0.45},
		{Set: v.Preview, Outline: hovered, Width: width / 2, Fill: faded(hovered, fill)},
	}
	if lit := v.Lit(); !v.Selection.Covers(lit) || lit.Kind != scene.KindObject {
		hover := pickpass.Highlight{
			Set:     scene.SetOf(lit),
			Outline: hovered,
			Width:   max(width*0.75, 1),
			Fill:    faded(hovered, fill/3*2),
		}
		if v.Model.Harbour != nil && lit.Path.Name() == "water" { // which fills most of the view
			hover.Outline, hover.Fill = faded(hovered, 50), faded(hovered, 10)
		}
		if lit.Kind == scene.KindVertex || lit.Kind == scene.KindPoint && v.Model.Thin {
			hover.Width = vertexWidth / 2
		}
		all = append(all, hover)
	}
	handles, active := v.Handles()
	for _, h := range handles {
		colour := axisColours[h.Axis]
		if h.Path == active {
			colour = tape
		} else if h.Plane {
			colour.A = 170
		}
		handle := scene.SetOf(scene.Item{Path: h.Path})
		all = append(all, pickpass.Highlight{Set: handle, Outline: darkInk, Width: 1, Fill: colour})
	}
	return all
}
