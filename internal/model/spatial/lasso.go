package spatial

import (
	"image"
	"math"
	"slices"
)

// SetLasso makes r the inside of a closed outline, by the even-odd rule. It keeps the slice.
func (r *Region) SetLasso(points []Point, viewport Rect) {
	bounds := BoundsOf(points)
	// Cropping leaves the even-odd result unchanged in view, and keeps the numbers small enough for float32.
	points = viewport.Grown(4).Crop(points)
	r.Outline, r.Points, r.Bounds, r.viewport = Lasso, points, Rect{}, viewport
	if len(points) < 3 || collinear(points) {
		return
	}
	r.Bounds = bounds.Cut(viewport)
	if !r.Empty() {
		r.grid.build(points, r.Bounds)
	}
}

// collinear reports whether all points are on one line, and so enclose nothing.
func collinear(points []Point) bool {
	a, b := points[0], points[0]
	for _, p := range points {
		if a == b {
			b = p
		} else if float64((b.X-a.X)*(p.Y-a.Y)) != float64((b.Y-a.Y)*(p.X-a.X)) {
			return false
		}
	}
	return true
}

// Crop returns the part of a closed outline that is in r. If that is all of it, it returns the same slice.
func (r Rect) Crop(points []Point) []Point {
	for _, side := range [4]Row{{X: 1, W: -r.X0}, {X: -1, W: r.X1}, {Y: 1, W: -r.Y0}, {Y: -1, W: r.Y1}} {
		if slices.ContainsFunc(points, func(p Point) bool { return side.Of(p.X, p.Y, 0) < 0 }) {
			points = cutOutline(points, side)
		}
	}
	return points
}

func cutOutline(points []Point, side Row) (kept []Point) {
	a := points[len(points)-1]
	for _, b := range points {
		in, out := a, b
		if side.Of(a.X, a.Y, 0) < 0 {
			in, out = b, a
		}
		if u, v := side.Of(in.X, in.Y, 0), side.Of(out.X, out.Y, 0); u >= 0 && v < 0 {
			t := u / (u - v)
			kept = append(kept, Point{in.X + t*(out.X-in.X), in.Y + t*(out.Y-in.Y)})
		}
		if side.Of(b.X, b.Y, 0) >= 0 {
			kept = append(kept, b)
		}
		a = b
	}
	return kept
}

// MaskStride returns the words in a row of a mask.
func MaskStride(area image.Rectangle) int { return (area.Dx() + 31) / 32 }

// AppendMask appends a bit for each pixel of Pixels, row by row, that is set if its centre is
// in the disc or lasso.
func (r *Region) AppendMask(words []uint32) []uint32 {
	area := r.Pixels()
	m := newMask(words, area)
	if r.Outline == Lasso {
		m.outline(r.Points, Point{float64(area.Min.X), float64(area.Min.Y)}, 1)
		return m.fill()
	}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		dy := float64(y) + 0.5 - r.Centre.Y
		if square := r.Radius*r.Radius - dy*dy; square >= 0 {
			x, half := r.Centre.X-float64(area.Min.X), math.Sqrt(square)
			m.toggle(math.Ceil(x-half-0.5), y-area.Min.Y)
			m.toggle(math.Floor(x+half-0.5)+1, y-area.Min.Y)
		}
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

func (m *mask) toggle(column float64, row int) {
	column = max(column, 0)
	if column < float64(m.width) {
		x := int(column)
		m.words[m.start+row*m.stride+x/32] ^= 1 << (x % 32)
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

// gridCells is the resolution of a grid along its longer side.
const gridCells = 256

// A grid tells in constant time whether a rectangle is inside a lasso, outside it or across it. It is a summed-area
// table of the cells that are wholly inside and wholly outside.
type grid struct {
	origin        Point
	size          float64
	width, height int
	totals        []cellCounts // (width+1) by (height+1)
	crossed       []bool
	bits          []uint32
}

type cellCounts struct{ inside, outside int32 }

func (g *grid) build(points []Point, bounds Rect) {
	g.origin, g.size = Point{bounds.X0, bounds.Y0}, max(bounds.X1-bounds.X0, bounds.Y1-bounds.Y0, 1)/gridCells
	g.width, g.height = int((bounds.X1-bounds.X0)/g.size)+1, int((bounds.Y1-bounds.Y0)/g.size)+1
	g.crossed = append(g.crossed[:0], make([]bool, g.width*g.height)...)
	a := points[len(points)-1]
	for _, b := range points {
		g.cross(a, b)
		a = b
	}
	m := newMask(g.bits[:0], image.Rect(0, 0, g.width, g.height))
	m.outline(points, g.origin, g.size)
	g.bits = m.fill()
	g.totals = append(g.totals[:0], make([]cellCounts, (g.width+1)*(g.height+1))...)
	for y := range g.height {
		var row cellCounts
		for x := range g.width {
			if inside := int32(g.bits[y*m.stride+x/32] >> (x % 32) & 1); !g.crossed[y*g.width+x] {
				row.inside, row.outside = row.inside+inside, row.outside+1-inside
			}
			above := g.totals[y*(g.width+1)+x+1]
			g.totals[(y+1)*(g.width+1)+x+1] = cellCounts{above.inside + row.inside, above.outside + row.outside}
		}
	}
}

// cells returns the cells that a rectangle touches.
func (g *grid) cells(r Rect) image.Rectangle {
	cell := func(offset float64) int { return int(math.Floor(offset / g.size)) }
	return image.Rectangle{
		Min: image.Pt(max(cell(r.X0-g.origin.X), 0), max(cell(r.Y0-g.origin.Y), 0)),
		Max: image.Pt(min(cell(r.X1-g.origin.X)+1, g.width), min(cell(r.Y1-g.origin.Y)+1, g.height)),
	}
}

// cross marks the cells that a segment touches.
func (g *grid) cross(a, b Point) {
	const slack = 1e-6
	box := Around(a).With(b).Grown(slack)
	rows := g.cells(box)
	for y := rows.Min.Y; y < rows.Max.Y; y++ {
		span := box
		if top := g.origin.Y + float64(y)*g.size; math.Abs(a.Y-b.Y) > slack {
			span = Around(Point{crossing(a, b, top), a.Y}).With(Point{crossing(a, b, top+g.size), a.Y}).Grown(slack).Cut(box)
		}
		for columns := g.cells(span); columns.Min.X < columns.Max.X; columns.Min.X++ {
			g.crossed[y*g.width+columns.Min.X] = true
		}
	}
}

func (g *grid) locate(r Rect) Side {
	c := g.cells(r)
	at := func(x, y int) cellCounts { return g.totals[y*(g.width+1)+x] }
	p, q, s, t := at(c.Max.X, c.Max.Y), at(c.Min.X, c.Min.Y), at(c.Min.X, c.Max.Y), at(c.Max.X, c.Min.Y)
	switch int32(c.Dx() * c.Dy()) {
	case p.outside + q.outside - s.outside - t.outside:
		return Outside
	case p.inside + q.inside - s.inside - t.inside:
		return Inside
	}
	return Across
}
