package viewer

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/scene"
)

// sectionSteps is how many presses of a key move the plane as far as the eye is from its target.
const sectionSteps = 100

// A Section is a plane across an axis, which cuts away one side of the model.
type Section struct {
	Axis int
	At   float64

	keeps float64 // 1 if the greater side stays, -1 if the lesser, 0 if there is no plane
}

// On reports whether there is a plane.
func (s Section) On() bool { return s.keeps != 0 }

// Planes returns the plane, if any, as a query takes it.
func (s Section) Planes() []mgl64.Vec4 {
	if !s.On() {
		return nil
	}
	plane := mgl64.Vec4{3: -s.keeps * s.At}
	plane[s.Axis] = s.keeps
	return []mgl64.Vec4{plane}
}

// Outline returns the corners of the plane's cut through a box.
func (s Section) Outline(box scene.Box) (corners [4]mgl64.Vec3) {
	u, v := (s.Axis+1)%3, (s.Axis+2)%3
	for i, ends := range [4][2]mgl64.Vec3{{box.Min, box.Min}, {box.Max, box.Min}, {box.Max, box.Max}, {box.Min, box.Max}} {
		corners[i][s.Axis] = s.At
		corners[i][u] = ends[0][u]
		corners[i][v] = ends[1][v]
	}
	return corners
}

// Caps returns the caps that the section plane gives the model.
func (v *Viewer) Caps() *scene.Set {
	caps := new(scene.Set)
	if !v.Section.On() {
		return caps
	}
	// A scene that cannot be read has none, and its queries say why.
	sections, _ := v.Model.Scene.Root().Paths()[0].Sections(v.Section.Planes()...)
	for _, s := range sections {
		caps.Add(s.Cap)
	}
	return caps
}

// turnSection goes from no plane through x, y and z, and back. A new plane passes through the
// camera's target, and cuts away the eye's side.
func (v *Viewer) turnSection() {
	axis := 0
	if v.Section.On() {
		axis = v.Section.Axis + 1
	}
	v.Section = Section{}
	if axis < 3 {
		v.Section = Section{axis, v.camera.Target[axis], math.Copysign(1, v.sight()[axis])}
	}
}

// moveSection cuts deeper by some steps.
func (v *Viewer) moveSection(steps float64) {
	v.Section.At += steps * v.Section.keeps * v.sight().Len() / sectionSteps
}
