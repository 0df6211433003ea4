package overlay

import (
	"image/color"
	"math"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"github.com/vkpick/vkpick/cmd/demo/internal/draw"
)

var (
	ink      = color.NRGBA{240, 244, 252, 255}
	dimInk   = color.NRGBA{164, 178, 204, 255}
	darkInk  = color.NRGBA{12, 16, 30, 255}
	panel    = color.NRGBA{9, 13, 26, 222}
	keyCap   = color.NRGBA{58, 70, 100, 255}
	hovered  = color.NRGBA{89, 224, 255, 255}
	selected = color.NRGBA{255, 148, 33, 255}
	crossing = color.NRGBA{110, 235, 150, 255}
	alarm    = color.NRGBA{255, 96, 128, 255}
	tape     = color.NRGBA{255, 232, 110, 255}
)

func faded(c color.NRGBA, alpha uint8) color.NRGBA { return color.NRGBA{c.R, c.G, c.B, alpha} }

type point = mgl64.Vec2

// A sheet collects shapes, which it takes in window units.
type sheet struct {
	*glyphCache
	size   point
	shapes []draw.Shape
}

func (s *sheet) add(form draw.Form, from, to point, radius float64, c color.NRGBA) {
	pixels := func(p point) mgl32.Vec2 { return mgl32.Vec2{float32(p[0] * s.scale), float32(p[1] * s.scale)} }
	shape := draw.Shape{Form: form, From: pixels(from), To: pixels(to), Radius: float32(radius * s.scale), Colour: c}
	s.shapes = append(s.shapes, shape)
}

func (s *sheet) box(corner, size point, radius float64, c color.NRGBA) {
	s.add(draw.Box, corner, corner.Add(size), radius, c)
}

func (s *sheet) line(from, to point, width float64, c color.NRGBA) {
	s.add(draw.Line, from, to, width/2, c)
}

// dashes draws a part of a dashed line that has gone some way already, and returns how far it has then gone.
func (s *sheet) dashes(from, to point, gone, width float64, c color.NRGBA) float64 {
	const dash, pitch = 5, 10
	length := min(to.Sub(from).Len(), 4*s.size.Len())
	at := func(t float64) point { return from.Add(to.Sub(from).Normalize().Mul(mgl64.Clamp(t, 0, length))) }
	for t := -math.Mod(gone, pitch); t < length && length > 0; t += pitch {
		if t+dash > 0 {
			s.line(at(t), at(t+dash), width, c)
		}
	}
	return gone + length
}

// text writes from a point on the baseline.
func (s *sheet) text(at point, st style, text string, c color.NRGBA) {
	x, y := at[0]*s.scale, math.Round(at[1]*s.scale)
	for _, r := range text {
		g := s.glyph(letter{st, r})
		if !g.box.Empty() {
			from := mgl32.Vec2{float32(math.Round(x)) + float32(g.box.Min.X), float32(y) + float32(g.box.Min.Y)}
			to := from.Add(mgl32.Vec2{float32(g.box.Dx()), float32(g.box.Dy())})
			shape := draw.Shape{Form: draw.Glyph, From: from, To: to, Colour: c, FirstByte: uint32(g.firstByte)}
			s.shapes = append(s.shapes, shape)
		}
		x += g.advance
	}
}

// tag writes text on a panel of its own, centred on a point.
func (s *sheet) tag(centre point, text string, c color.NRGBA) {
	text = s.fit(body, text, s.size.X()-4*margin)
	half := s.width(body, text) / 2
	s.box(centre.Sub(point{half + 10, 13}), point{2*half + 20, 26}, 7, panel)
	s.text(centre.Add(point{-half, 5}), body, text, c)
}
