package overlay

import (
	"image/color"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/cmd/demo/internal/draw"
	"github.com/vkpick/vkpick/cmd/demo/internal/locate"
	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
	"github.com/vkpick/vkpick/scene"
)

// Widths of marks, in window units.
const (
	edgeWidth   = 2.5
	vertexWidth = 7
	// Among more than crowded marks, each is narrower, so that they do not run together.
	crowded = 500
)

func segment(a, b mgl64.Vec3, width float32, c color.NRGBA) draw.Mark {
	return draw.Mark{Corners: [3]mgl64.Vec3{a, b}, Width: width, Colour: c}
}

// SelectionMarks returns the marks of the selected faces, edges and vertices.
func SelectionMarks(v *viewer.Viewer) ([]draw.Mark, error) {
	marks, err := elementMarks(v.Selection.Elements, selected)
	if len(marks) > crowded {
		for i := range marks {
			marks[i].Width /= 2.5
		}
	}
	return marks, err
}

// passingMarks returns those that may change in any frame: of the hover, ruler and section.
func passingMarks(v *viewer.Viewer) (marks []draw.Mark, err error) {
	if lit, ok := v.Highlight(); ok {
		marks, err = elementMarks([]viewer.Element{lit}, hovered)
	}
	ends := rulerEnds(v)
	for _, end := range ends {
		marks = append(marks, segment(end, end, vertexWidth, tape))
	}
	if len(ends) == 2 {
		marks = append(marks, segment(ends[0], ends[1], edgeWidth, tape))
	}
	if v.Section.On() {
		corners := v.Section.Outline(v.Model.Focus)
		for i, corner := range corners {
			marks = append(marks, segment(corner, corners[(i+1)%4], 1.5, alarm))
		}
	}
	return marks, err
}

func elementMarks(elements []viewer.Element, c color.NRGBA) (marks []draw.Mark, err error) {
	byPart := map[viewer.Item][]viewer.Element{}
	for _, e := range elements {
		if e.Kind != scene.KindObject {
			part := viewer.Item{Path: e.Path, Mesh: e.Mesh, Part: e.Part}
			byPart[part] = append(byPart[part], e)
		}
	}
	for item, elements := range byPart {
		m := marker{marks: marks, part: &item.Mesh.Parts()[item.Part], colour: c}
		if m.world, err = item.Path.Transform(); err != nil {
			return nil, err
		}
		m.addAll(item, elements)
		marks = m.marks
	}
	return marks, nil
}

// A marker marks elements of one part of one object.
type marker struct {
	marks  []draw.Mark
	part   *scene.Part
	world  mgl64.Mat4
	colour color.NRGBA
}

// addAll looks through the part only for faces of several triangles, as a hit gives just one.
func (m *marker) addAll(item viewer.Item, elements []viewer.Element) {
	polygons := map[int]bool{}
	for _, e := range elements {
		if e.Kind == scene.KindFace && (m.part.Shape != scene.Triangles || m.part.Numbers != nil) {
			polygons[e.Index] = true
		} else {
			m.add(e.Vertices)
		}
	}
	if len(polygons) == 0 {
		return
	}
	for index, corners := range item.Mesh.Primitives(item.Part) {
		if polygons[index] {
			m.add([3]int{int(corners[0]), int(corners[1]), int(corners[2])})
		}
	}
}

func (m *marker) add(vertices [3]int) {
	at := func(i int) mgl64.Vec3 {
		return mgl64.TransformCoordinate(locate.Vertex(m.part, vertices[i]), m.world)
	}
	switch {
	case vertices[2] >= 0:
		m.marks = append(m.marks, draw.Mark{Corners: [3]mgl64.Vec3{at(0), at(1), at(2)}, Colour: faded(m.colour, 170)})
	case vertices[1] >= 0:
		m.marks = append(m.marks, segment(at(0), at(1), edgeWidth, m.colour))
	case vertices[0] >= 0:
		m.marks = append(m.marks, segment(at(0), at(0), vertexWidth, m.colour))
	}
}
