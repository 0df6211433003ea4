package overlay

import (
	"github.com/vkpick/vkpick/cmd/demo/internal/draw"
	"github.com/vkpick/vkpick/cmd/demo/internal/viewer"
	"github.com/vkpick/vkpick/internal/text"
)

// margin is the space round the panels, in window units.
const margin = 16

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
	s, viewport := &o.sheet, v.View.Viewport()
	if scale := viewport.Scale * float64(picture.Samples); s.typeCase == nil || s.scale != scale {
		if s.typeCase, err = newTypeCase(scale); err != nil {
			return err
		}
	}
	s.size, s.shapes = point{float64(viewport.Width), float64(viewport.Height)}.Mul(1/viewport.Scale), s.shapes[:0]
	s.region(v.Region)
	s.ruler(v)
	if !v.Bare {
		s.heading(v.Model, o.Device)
		s.card(v, s.guide(v))
	}
	o.status(v)
	if o.Pointer && v.Hover != nil {
		s.pointer(v.Cursor)
	}
	picture.Shapes, picture.Glyphs = s.shapes, s.cover
	picture.Marks, err = passingMarks(v)
	return err
}

func (s *sheet) heading(m *viewer.Model, device string) {
	after := s.text(point{margin + 2, margin + 18}, large, "vkpick", ink)
	room := s.size.X() - after.X() - 2*margin
	s.text(after.Add(point{12, 0}), body, s.fit(body, m.Name+": "+m.Summary, room), ink)
	s.text(point{margin + 2, margin + 38}, small, s.fit(small, device, s.size.X()-2*margin), dimInk)
}

func (o *Overlay) status(v *viewer.Viewer) {
	const barWidth = 240
	s, at := &o.sheet, point{o.sheet.size.X() / 2, 5.5 * margin}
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
