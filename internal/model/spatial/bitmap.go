package spatial

import (
	"image"
	"image/color"
	"math"
	"math/bits"
)

// SetBitmap makes r the pixels of an image that are not black. The image's top left pixel is the viewport's. It
// is not kept.
func (r *Region) SetBitmap(img image.Image) {
	size := img.Bounds().Size()
	whole := newMask(nil, image.Rectangle{Max: size})
	whole.read(img)
	area := whole.bounds()
	r.Outline, r.Bounds, r.viewport = Bitmap, RectOf(area), RectOf(image.Rectangle{Max: size})
	r.bitmap = newMask(r.bitmap.words[:0], area)
	r.bitmap.copyFrom(&whole, area.Min)
	if !r.Empty() {
		r.buildBitmapGrid()
	}
}

// read sets the bits of the pixels that are not black. What is wholly transparent counts as black.
func (m *mask) read(img image.Image) {
	switch img := img.(type) {
	case *image.Gray:
		m.readBytes(img.Pix, img.Stride, func(v byte) color.Color { return color.Gray{Y: v} })
	case *image.Alpha:
		m.readBytes(img.Pix, img.Stride, func(v byte) color.Color { return color.Alpha{A: v} })
	case *image.Paletted:
		m.readBytes(img.Pix, img.Stride, func(v byte) color.Color {
			if int(v) >= len(img.Palette) {
				return color.Black
			}
			return img.Palette[v]
		})
	case image.RGBA64Image: // which, unlike At, does not allocate
		m.readEach(img.Bounds().Min, func(x, y int) bool {
			c := img.RGBA64At(x, y)
			return c.R|c.G|c.B != 0
		})
	default:
		m.readEach(img.Bounds().Min, func(x, y int) bool { return isLit(img.At(x, y)) })
	}
}

func isLit(c color.Color) bool {
	red, green, blue, _ := c.RGBA()
	return red|green|blue != 0
}

// readBytes is read for an image with a byte for each pixel.
func (m *mask) readBytes(pixels []byte, stride int, colourOf func(byte) color.Color) {
	var lit [256]uint32
	for v := range lit {
		if isLit(colourOf(byte(v))) {
			lit[v] = 1
		}
	}
	for y := range m.height {
		row, words := pixels[y*stride:][:m.width], m.row(y)
		for i := range words {
			var word uint32
			for x, v := range row[32*i : min(32*i+32, len(row))] {
				word |= lit[v] << (x % 32)
			}
			words[i] = word
		}
	}
}

func (m *mask) readEach(origin image.Point, lit func(x, y int) bool) {
	for y := range m.height {
		for x := range m.width {
			if lit(origin.X+x, origin.Y+y) {
				m.set(x, y)
			}
		}
	}
}

// bounds returns the rectangle round the bits that are set.
func (m *mask) bounds() (area image.Rectangle) {
	for y := range m.height {
		first, end := m.width, 0
		for i, word := range m.row(y) {
			if word != 0 {
				first, end = min(first, 32*i+bits.TrailingZeros32(word)), 32*i+bits.Len32(word)
			}
		}
		if first < end {
			area = area.Union(image.Rect(first, y, end, y+1))
		}
	}
	return area
}

// copyFrom fills m with the part of a larger mask that starts at a corner.
func (m *mask) copyFrom(whole *mask, corner image.Point) {
	for y := range m.height {
		from, to := whole.row(corner.Y + y)[corner.X/32:], m.row(y)
		for i := range to {
			to[i] = from[i] >> (corner.X % 32)
			if i+1 < len(from) {
				to[i] |= from[i+1] << (32 - corner.X%32)
			}
		}
	}
}

// buildBitmapGrid makes a grid whose cells are whole pixels.
func (r *Region) buildBitmapGrid() {
	g, m, size := &r.grid, &r.bitmap, int(math.Ceil(cellSize(r.Bounds)))
	g.start(r.Bounds, float64(size))
	// For each row of cells, these have the columns in which some pixels are set, and in which all are.
	some, all := newMask(nil, image.Rect(0, 0, m.width, g.height)), newMask(nil, image.Rect(0, 0, m.width, g.height))
	for y := range m.height {
		someRow, allRow := some.row(y/size), all.row(y/size)
		if y%size == 0 {
			copy(allRow, m.row(y))
		}
		for i, word := range m.row(y) {
			someRow[i] |= word
			allRow[i] &= word
		}
	}
	g.sum(func(x, y int) Side {
		first, end := x*size, min(x*size+size, m.width)
		return sideOf(some.count(y, first, end) > 0, all.count(y, first, end) < end-first)
	})
}

// count returns how many bits of a row are set, from first up to end.
func (m *mask) count(y, first, end int) (n int) {
	row := m.row(y)
	for x := first; x < end; x += 32 - x%32 {
		word := row[x/32] >> (x % 32)
		if end-x < 32 {
			word &= 1<<(end-x) - 1
		}
		n += bits.OnesCount32(word)
	}
	return n
}

// locateInBitmap says whether the pixels that a convex polygon reaches are all set, all clear or neither. A pixel has
// its top and left sides, and not the other two.
func (r *Region) locateInBitmap(polygon []Point) Side {
	area, box := r.Pixels(), BoundsOf(polygon)
	var touches, leaves bool
	firstRow, endRow := reachedBy(box.Y0, box.Y1, area.Min.Y, area.Max.Y)
	for y := firstRow; y < endRow && (!touches || !leaves); y++ {
		top, bottom := min(float64(y), box.Y1), max(float64(y+1), box.Y0)
		left, right := extentBetween(polygon, top, bottom)
		first, end := reachedBy(left, right, area.Min.X, area.Max.X)
		set := r.bitmap.count(y-area.Min.Y, first-area.Min.X, end-area.Min.X)
		touches, leaves = touches || set > 0, leaves || set < end-first
	}
	return sideOf(touches, leaves)
}

// reachedBy returns the rows or columns, of those from least up to most, that a range of coordinates reaches.
func reachedBy(low, high float64, least, most int) (first, end int) {
	const rounding = 1e-7
	first = min(max(int(math.Floor(low+rounding)), least), most-1)
	return first, min(max(int(math.Ceil(high-rounding)), first+1), most)
}

// extentBetween returns the least and greatest x of a polygon between two heights.
func extentBetween(polygon []Point, top, bottom float64) (left, right float64) {
	left, right = math.Inf(1), math.Inf(-1)
	a := polygon[len(polygon)-1]
	for _, b := range polygon {
		if top <= b.Y && b.Y <= bottom {
			left, right = min(left, b.X), max(right, b.X)
		}
		for _, y := range [2]float64{top, bottom} {
			if (a.Y < y) != (b.Y < y) {
				left, right = min(left, crossing(a, b, y)), max(right, crossing(a, b, y))
			}
		}
		a = b
	}
	return left, right
}
