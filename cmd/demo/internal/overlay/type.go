package overlay

import (
	"image"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
)

// A style is a typeface at a size.
type style int

const (
	small style = iota
	body
	strong
	large
)

var styles = [...]struct {
	file []byte
	size float64 // in window units
}{small: {goregular.TTF, 12.5}, body: {goregular.TTF, 14}, strong: {gomedium.TTF, 17}, large: {gomedium.TTF, 22}}

type letter struct {
	style
	rune
}

// A glyph is in pixels, from the pen's place on the baseline.
type glyph struct {
	box       image.Rectangle
	advance   float64
	firstByte int
}

// A glyphCache holds the glyphs that have been used, at one scale.
type glyphCache struct {
	scale  float64 // pixels to a window unit
	faces  [len(styles)]font.Face
	glyphs map[letter]glyph
	cover  []uint32 // as draw.Picture.Glyphs
}

func newGlyphCache(scale float64) (*glyphCache, error) {
	t := &glyphCache{scale: scale, glyphs: map[letter]glyph{}}
	for i, s := range styles {
		parsed, err := opentype.Parse(s.file)
		if err != nil {
			return nil, err
		}
		t.faces[i], err = opentype.NewFace(parsed, &opentype.FaceOptions{Size: s.size * scale, DPI: 72})
		if err != nil {
			return nil, err
		}
	}
	return t, nil
}

// glyph draws a letter when it is first used. One that the font lacks is a box.
func (t *glyphCache) glyph(l letter) glyph {
	if g, ok := t.glyphs[l]; ok {
		return g
	}
	box, mask, from, advance, _ := t.faces[l.style].Glyph(fixed.Point26_6{}, l.rune)
	g := glyph{box, float64(advance) / 64, 4 * len(t.cover)}
	words := make([]uint32, (box.Dx()*box.Dy()+3)/4)
	for i := range box.Dx() * box.Dy() {
		_, _, _, alpha := mask.At(from.X+i%box.Dx(), from.Y+i/box.Dx()).RGBA()
		words[i/4] |= alpha >> 8 << (i % 4 * 8)
	}
	t.glyphs[l] = g
	t.cover = append(t.cover, words...)
	return g
}

// width measures text in window units.
func (t *glyphCache) width(s style, text string) (units float64) {
	for _, r := range text {
		units += t.glyph(letter{s, r}).advance / t.scale
	}
	return units
}

// fit drops the middle of text that is wider than some units.
func (t *glyphCache) fit(s style, text string, units float64) string {
	const most = 400 // more letters than any window has room for
	runes := []rune(text)
	for kept := min(len(runes), most); kept > 0 && t.width(s, text) > units; kept -= 1 + kept/40 {
		text = string(runes[:kept/3]) + "…" + string(runes[len(runes)-kept*2/3:])
	}
	return text
}
