package draw

import (
	"image/color"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"
)

// A Mark is a segment or point in the world. It shows faintly through what hides it.
type Mark struct {
	Ends   [2]mgl64.Vec3
	Colour color.NRGBA
	Width  float32 // in window units
}

// A markBuffer holds Marks as mark.vert reads them.
type markBuffer struct {
	stream
	count int
}

func (m *markBuffer) set(k *resources, s space, list []Mark) {
	type packed struct {
		ends   [2]mgl32.Vec3
		colour color.NRGBA
		width  float32
	}
	all := make([]packed, len(list))
	for i, mark := range list {
		all[i] = packed{[2]mgl32.Vec3{s.point(mark.Ends[0]), s.point(mark.Ends[1])}, mark.Colour, mark.Width}
	}
	m.count = len(all)
	k.note(m.write(k.Device, wordsOf(all)))
}

// A Form is a kind of Shape.
type Form uint32

// The forms.
const (
	Box   Form = iota // between two corners, rounded by the radius
	Line              // all within the radius of a segment
	Glyph             // a box of whole pixels, covered as Picture.Glyphs says
)

// A Shape is a part of the overlay, in pixels of the canvas. shape.vert reads it as it is.
type Shape struct {
	From, To mgl32.Vec2
	Radius   float32
	Colour   color.NRGBA
	Form     Form
	// FirstByte is where a glyph's rows start.
	FirstByte uint32
}
