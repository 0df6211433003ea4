package overlay

import (
	"github.com/vkpick/vkpick/cmd/demo/internal/draw"
	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
	"github.com/vkpick/vkpick/internal/model/text"
)

// The space outside and inside the panels, in window units.
const margin, pad = 16, 14

const headingHeight = 58

// An Overlay lays out the text and panels of each frame.
type Overlay struct {
	// Device names the device.
	Device string
	// Loading names the file that is being loaded, if any, and Loaded is the share that is done.
	Loading string
	Loaded  float64
	// Pointer draws the cursor, for a picture that has no window.
	Pointer bool

	sheet sheet
}

// Compose sets a picture's shapes, glyphs and marks. They are good until the next call.
func (o *Overlay) Compose(picture *draw.Picture, v *viewer.Viewer) (err error) {
	s := &o.sheet
	viewport := v.View.Viewport()
	if scale := viewport.Scale * float64(picture.Samples); s.glyphCache == nil || s.scale != scale {
		s.glyphCache, err = newGlyphCache(scale)
		if err != nil {
			return err
		}
	}
	s.size = point{float64(viewport.Width), float64(viewport.Height)}.Mul(1 / viewport.Scale)
	s.shapes = s.shapes[:0]
	if v.Paints() {
		s.brush(v)
	} else {
		s.region(v.Region)
	}
	s.snap(v)
	s.span(v)
	if !v.Bare {
		s.heading(v.Model, o.Device)
		s.card(v, margin+headingHeight+margin/2, s.guide(v)-margin/2)
	}
	o.status(v)
	if o.Pointer && v.Hover != nil {
		s.pointer(v.Cursor)
	}
	picture.Shapes = s.shapes
	picture.Glyphs = s.cover
	picture.Marks = toolMarks(v)
	return nil
}

func (s *sheet) heading(m *viewer.Model, device string) {
	const name = "vkpick"
	room, indent := s.size.X()-2*margin-2*pad, s.width(large, name)+12
	summary := m.Name + ": " + m.Summary
	if clip := m.Playing(); clip != "" {
		summary += ", playing " + clip
	}
	summary = s.fit(body, summary, room-indent)
	device = s.fit(small, device, room)
	width := max(indent+s.width(body, summary), s.width(small, device)) + 2*pad
	s.box(point{margin, margin}, point{width, headingHeight}, 9, panel)
	at := point{margin + pad, margin + 27}
	s.text(at, large, name, ink)
	s.text(at.Add(point{indent, 0}), body, summary, ink)
	s.text(at.Add(point{0, 20}), small, device, dimInk)
}

func (o *Overlay) status(v *viewer.Viewer) {
	const barWidth = 240
	s, at := &o.sheet, point{o.sheet.size.X() / 2, 6.5 * margin}
	if v.Notice != "" {
		s.tag(at, text.Printable(v.Notice), alarm)
		at[1] += 34
	}
	if o.Loading != "" {
		s.tag(at, "loading "+text.Printable(o.Loading), ink)
		start := at.Add(point{-barWidth / 2, 22})
		s.line(start, start.Add(point{barWidth, 0}), 6, keyCap)
		s.line(start, start.Add(point{barWidth * o.Loaded, 0}), 6, hovered)
	}
}
