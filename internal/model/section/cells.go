package section

import (
	"cmp"
	"math"
	"slices"

	"github.com/vkpick/vkpick/internal/model/spatial"
)

// A side is one of the two directions of an edge of a graph. Sides 2i and 2i+1 are opposite.
type side struct {
	from   uint32
	next   uint32  // the side that follows it round the cell on its left
	cell   int     // counted from 1
	runs   int     // how many strokes run along it
	wall   *stroke // that of a loop which has been taken, if one runs along it
	stroke *stroke
}

// A cell is an area that a graph encloses, or the outside of one of its pieces.
type cell struct {
	sides []uint32
	area  float64
	// vote is the length of the strokes that have their solid side to the cell, less those that face it.
	vote, length float64
	filled       bool
	wall         *stroke // if a loop that had been taken is what fills it, one of that
}

// A plan is a graph with its cells.
type plan struct {
	graph
	sides []side
	cells []cell
}

// takeCells takes the loops that flaws hide: a doubled triangle, a fin, or one wall between two chambers. Each area
// that the strokes enclose is filled, unless most of its boundary faces into it. It returns the strokes that bound
// no such area.
func (l *linker) takeCells(strokes []stroke) (loose []stroke) {
	var walls []stroke // a chamber may be closed by its neighbour's wall
	for _, taken := range l.loops {
		for _, g := range taken.segments {
			walls = append(walls, stroke{segment: g, shell: taken.solid})
		}
	}
	joints := newJoints(slices.Concat(strokes, walls), l.tolerance)
	strokes = joints.split(strokes)
	all := slices.Concat(strokes, joints.split(walls))
	p := plan{graph: newGraph(all, l.tolerance)}
	along := p.listSides(all, len(strokes))
	p.traceCells()
	outsides := map[uint32]*cell{}
	pieceOf := func(c *cell) uint32 { return p.pieces.Of(p.sides[c.sides[0]].from) }
	for i := range p.cells {
		c := &p.cells[i]
		if known := outsides[pieceOf(c)]; known == nil || c.area < known.area {
			outsides[pieceOf(c)] = c
		}
	}
	for i := range p.cells {
		c := &p.cells[i]
		if outside := outsides[pieceOf(c)]; c != outside {
			c.filled = l.takeCell(&p, c, outside.vote > tie*outside.length)
		}
	}
	for i, k := range strokes {
		sameOwner := func(wall *stroke) bool { return wall != nil && l.ownerOf(wall) == l.ownerOf(&k) }
		if !k.bridge && p.ends[i][0] != p.ends[i][1] && !p.bounds(along[i], sameOwner) {
			loose = append(loose, k)
		}
	}
	return loose
}

// ownerOf returns the part that owns the caps of a stroke's solid.
func (l *linker) ownerOf(k *stroke) uint32 {
	shells := l.bodies.shells
	return shells[shells[k.shell].solid].part
}

// joints are the ends of some strokes, under a hierarchy.
type joints struct {
	points    ladder
	tree      spatial.Tree
	tolerance float64
}

func newJoints(strokes []stroke, tolerance float64) *joints {
	points, _ := weld(len(strokes), func(i int) segment { return strokes[i].segment }, tolerance)
	boxes := make([]spatial.Box, len(points))
	for i, p := range points {
		boxes[i] = boxOf(spatial.Around(p).Grown(tolerance))
	}
	return &joints{points, spatial.TreeOf(boxes, 1), tolerance}
}

// split divides strokes at the joints that lie on them.
func (j *joints) split(strokes []stroke) (pieces []stroke) {
	var on []spatial.Point
	for _, k := range strokes {
		a, b := k.from, k.to
		box, line := boxOf(spatial.Around(a).With(b)), spatial.Row{X: a.Y - b.Y, Y: b.X - a.X, W: a.X*b.Y - a.Y*b.X}
		on = on[:0]
		passes := func(near *spatial.Box) bool { return box.Overlaps(near) && line.Crosses(new(near.Bounds())) }
		for v := range j.tree.Search(passes) {
			if p := j.points[v]; min(distance(a, p), distance(p, b)) > 2*j.tolerance && k.touches(p, j.tolerance) {
				on = append(on, p)
			}
		}
		slices.SortFunc(on, func(p, q spatial.Point) int { return cmp.Compare(distance(a, p), distance(a, q)) })
		for _, k.to = range append(on, b) {
			pieces = append(pieces, k)
			k.from = k.to
		}
	}
	return pieces
}

// tie is the share of a boundary's length within which a vote is a tie.
const tie = 1e-6

// takeCell takes a cell as a loop if it is solid, and reports whether a loop now fills it. The cell's piece may be
// inside out, as that of a hole is.
func (l *linker) takeCell(p *plan, c *cell, insideOut bool) bool {
	vote, flip := c.vote, uint32(0)
	if insideOut {
		vote, flip = -vote, 1
	}
	var segments []segment
	var with, against []stroke
	for _, h := range c.sides {
		own, opposite := &p.sides[h^flip], &p.sides[h^flip^1]
		switch {
		case own.cell == opposite.cell: // a fin
			continue
		case own.wall != nil:
			c.wall = own.wall
			return !insideOut
		case own.stroke != nil:
			with = append(with, *own.stroke)
		case opposite.stroke != nil && opposite.wall == nil:
			against = append(against, *opposite.stroke)
		}
		segments = append(segments, p.segment(h^flip))
	}
	if with == nil {
		with = against
	}
	return with != nil && vote >= -tie*c.length && l.addLoop(segments, with)
}

func (p *plan) segment(h uint32) segment {
	return segment{p.points[p.sides[h].from], p.points[p.sides[h^1].from]}
}

// bounds reports whether a side, or its opposite, is on a new loop, or on or in one whose walls count. Another part's
// do not: what lies in its cap keeps an outline of its own.
func (p *plan) bounds(h uint32, counts func(wall *stroke) bool) bool {
	own, opposite := &p.sides[h], &p.sides[h^1]
	covers := func(c *cell) bool { return c.filled && (c.wall == nil || counts(c.wall)) }
	beside := covers(&p.cells[own.cell-1]) || covers(&p.cells[opposite.cell-1])
	return counts(own.wall) || counts(opposite.wall) || beside && own.cell != opposite.cell
}

// listSides makes the sides, and returns the one that each stroke runs along. Strokes from free on are of loops.
func (p *plan) listSides(strokes []stroke, free int) []uint32 {
	along, firsts := make([]uint32, len(strokes)), make(map[[2]uint32]uint32, len(strokes))
	for i, ends := range p.ends {
		key := [2]uint32{min(ends[0], ends[1]), max(ends[0], ends[1])}
		if key[0] == key[1] {
			continue
		}
		h, known := firsts[key]
		if !known {
			h = uint32(len(p.sides))
			firsts[key] = h
			p.sides = append(p.sides, side{from: key[0]}, side{from: key[1]})
		}
		if key != ends {
			h++
		}
		along[i] = h
		p.sides[h].runs++
		if i < free {
			p.sides[h].stroke = &strokes[i]
		} else {
			p.sides[h].wall = &strokes[i]
		}
	}
	return along
}

// traceCells links the sides round each point, and follows the links round each cell.
func (p *plan) traceCells() {
	order := make([]uint32, len(p.sides))
	for h := range order {
		order[h] = uint32(h)
	}
	angle := func(h uint32) float64 {
		g := p.segment(h)
		return math.Atan2(g.to.Y-g.from.Y, g.to.X-g.from.X)
	}
	for leaving := range runs(order, func(h *uint32) uint64 { return uint64(p.sides[*h].from) }) {
		if len(leaving) > 2 {
			slices.SortFunc(leaving, func(g, h uint32) int { return cmp.Compare(angle(g), angle(h)) })
		}
		for i, h := range leaving {
			p.sides[leaving[(i+1)%len(leaving)]^1].next = h
		}
	}
	for first := range uint32(len(p.sides)) {
		var c cell
		for h := first; p.sides[h].cell == 0; h = p.sides[h].next {
			p.sides[h].cell = len(p.cells) + 1
			g := p.segment(h)
			c.sides = append(c.sides, h)
			c.area += turn(p.points[p.sides[first].from], g.from, g.to) / 2
			c.vote += float64(cmp.Compare(p.sides[h].runs, p.sides[h^1].runs)) * g.length()
			c.length += g.length()
		}
		if c.sides != nil {
			p.cells = append(p.cells, c)
		}
	}
}
