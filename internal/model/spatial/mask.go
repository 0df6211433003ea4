package spatial

import (
	"image"
	"math"
	"slices"
)

// MaskStride returns the words in a row of a mask.
func MaskStride(area image.Rectangle) int { return (area.Dx() + 31) / 32 }

// AppendMask appends a bit for each pixel of Pixels, row by row, that is set if its centre is
// in the region, which is no rectangle.
func (r *Region) AppendMask(words []uint32) []uint32 {
	if r.Outline == Bitmap {
		return append(words, r.bitmap.words...)
	}
	area := r.Pixels()
	m, corner := newMask(words, area), Point{float64(area.Min.X), float64(area.Min.Y)}
	switch r.Outline {
	case Lasso:
		m.outline(r.Points, corner, 1)
	case Stroke:
		r.strips.draw(&m, corner, 1, r.Radius)
	default:
		m.disc(Point{r.Centre.X - corner.X, r.Centre.Y - corner.Y}, r.Radius)
	}
	return m.fill()
}

// A mask is a bitmap of a region. It is drawn by toggling the bit at which each row enters or leaves the region, and
// then filled with a prefix XOR.
type mask struct {
	words                        []uint32
	start, width, height, stride int
}

func newMask(words []uint32, area image.Rectangle) mask {
	stride := MaskStride(area)
	return mask{append(words, make([]uint32, stride*area.Dy())...), len(words), area.Dx(), area.Dy(), stride}
}

func (m *mask) row(y int) []uint32 { return m.words[m.start+y*m.stride:][:m.stride] }

func (m *mask) has(x, y int) bool { return m.words[m.start+y*m.stride+x/32]>>(x%32)&1 != 0 }

func (m *mask) set(x, y int) { m.words[m.start+y*m.stride+x/32] |= 1 << (x % 32) }

func (m *mask) toggle(column float64, row int) {
	column = max(column, 0)
	if column < float64(m.width) {
		x := int(column)
		m.words[m.start+row*m.stride+x/32] ^= 1 << (x % 32)
	}
}

// disc toggles the cells where each row enters and leaves a disc.
func (m *mask) disc(centre Point, radius float64) {
	for y := range m.height {
		dy := float64(y) + 0.5 - centre.Y
		if square := radius*radius - dy*dy; square >= 0 {
			half := math.Sqrt(square)
			m.toggle(math.Ceil(centre.X-half-0.5), y)
			m.toggle(math.Floor(centre.X+half-0.5)+1, y)
		}
	}
}

// outline toggles the cells where an outline crosses each row. The cells are size wide, and start at origin.
func (m *mask) outline(points []Point, origin Point, size float64) {
	a := points[len(points)-1]
	for _, b := range points {
		rows := Rect{Y0: (min(a.Y, b.Y) - origin.Y) / size, Y1: (max(a.Y, b.Y) - origin.Y) / size}.Centres()
		for y := max(rows.Min.Y, 0); y < min(rows.Max.Y, m.height); y++ {
			x := crossing(a, b, origin.Y+(float64(y)+0.5)*size)
			m.toggle(math.Ceil((x-origin.X)/size-0.5), y)
		}
		a = b
	}
}

func (m *mask) fill() []uint32 {
	for row := range slices.Chunk(m.words[m.start:], max(m.stride, 1)) {
		carry := uint32(0)
		for i, w := range row {
			for shift := 1; shift < 32; shift *= 2 {
				w ^= w << shift
			}
			row[i] = w ^ carry
			carry = -(row[i] >> 31)
		}
	}
	return m.words
}
