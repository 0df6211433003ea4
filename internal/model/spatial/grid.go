package spatial

import (
	"image"
	"math"
)

// gridCells is the resolution of a grid along its longer side.
const gridCells = 256

// A grid tells in constant time whether a rectangle is inside a region, outside it or across it. It is a summed-area
// table of the cells that are wholly inside and wholly outside.
type grid struct {
	origin        Point
	size          float64
	width, height int
	totals        []cellCounts // (width+1) by (height+1)
}

type cellCounts struct{ inside, outside int32 }

// cellSize returns the side of a cell of the finest grid over some bounds.
func cellSize(bounds Rect) float64 {
	return max(bounds.X1-bounds.X0, bounds.Y1-bounds.Y0, 1) / gridCells
}

// start lays the cells over some bounds. Then sum must say where each lies.
func (g *grid) start(bounds Rect, size float64) {
	g.origin, g.size = Point{bounds.X0, bounds.Y0}, size
	g.width, g.height = int((bounds.X1-bounds.X0)/size)+1, int((bounds.Y1-bounds.Y0)/size)+1
}

func (g *grid) area() image.Rectangle { return image.Rect(0, 0, g.width, g.height) }

func (g *grid) sum(side func(x, y int) Side) {
	g.totals = append(g.totals[:0], make([]cellCounts, (g.width+1)*(g.height+1))...)
	for y := range g.height {
		var row cellCounts
		for x := range g.width {
			switch side(x, y) {
			case Inside:
				row.inside++
			case Outside:
				row.outside++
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
