package spatial

import (
	"iter"
	"math"
	"slices"
)

// A Texture is a grid of values that goes on for ever: along each axis it either repeats or keeps its edge's value.
type Texture interface {
	// Axes describes u and v.
	Axes() [2]TextureAxis
	// Texel returns the value of any texel, after wrapping.
	Texel(x, y int) uint32
	// Values lists every value that a texel may have.
	Values() []uint32
}

// A TextureAxis says how a texture goes on along u or v.
type TextureAxis struct {
	Period  int  // the texels of one tile
	Clamped bool // there is one tile, and its first and last texels have no end
}

// A Texturing maps a texture onto a primitive. U and V hold each corner's texture coordinates, in texels.
type Texturing struct{ U, V Vec }

// Patches yields pieces of a facet, each with the one value that it has. A piece is valid until the next.
type Patches = iter.Seq2[uint32, *Facet]

// A TexelGoal steers a search. Its answers may narrow as the search goes on, and the search is as quick as they do.
type TexelGoal struct {
	// Bound reports whether a piece of the facet may hold anything of use, and the least cost of what it holds, such as
	// a distance. Pieces of less cost are searched first. Nil takes every piece at no cost.
	Bound func(piece *Facet) (least float64, useful bool)
	// Wants reports whether a value is of use at a cost, which may be minus infinity.
	Wants func(value uint32, least float64) bool
}

const (
	// mostTexels is the farthest texel that float64 still places well. A texturing that goes farther is scaled down,
	// which leaves its texels far too small to tell apart.
	mostTexels = 1 << 40
	// scannedSide is the side of the largest block that is read texel by texel.
	scannedSide = 64
)

// Search splits a facet into pieces that each have one value, and yields those that the goal wants.
//
// It is a branch and bound search over blocks of the texture and ranges of tiles. So its cost follows the size of the
// texture, and not how often that is tiled. The exception is a line or a sliver that crosses the tiles askew.
func (t Texturing) Search(f Facet, texture Texture, goal TexelGoal) Patches {
	return func(yield func(uint32, *Facet) bool) {
		s := texelSearch{texture: texture, axes: texture.Axes(), goal: goal, yield: yield}
		s.coordinates = [2]Vec{withinPrecision(t.U), withinPrecision(t.V)}
		root := texelNode{piece: f, least: math.Inf(-1)}
		for i, axis := range s.axes {
			root.spans[i] = tileSpan{end: float64(axis.Period), firstTile: math.Inf(-1), lastTile: math.Inf(1)}
		}
		if s.fit(&root) {
			s.descend(&root, false)
		}
	}
}

func withinPrecision(coordinate Vec) Vec {
	farthest := max(-slices.Min(coordinate[:]), slices.Max(coordinate[:]))
	return coordinate.Mul(min(mostTexels/farthest, 1))
}

// A tileSpan is, along one axis, the texels from first to before end in each tile from firstTile to lastTile.
type tileSpan struct{ first, end, firstTile, lastTile float64 }

func (s *tileSpan) texels() float64 { return s.end - s.first }

func (s *tileSpan) tiles() float64 { return s.lastTile - s.firstTile + 1 }

// hull returns the range of coordinates that holds the span.
func (s *tileSpan) hull(axis TextureAxis) (lo, hi float64) {
	period := float64(axis.Period)
	lo, hi = s.firstTile*period+s.first, s.lastTile*period+s.end
	if axis.Clamped && s.first == 0 {
		lo = math.Inf(-1)
	}
	if axis.Clamped && s.end == period {
		hi = math.Inf(1)
	}
	return lo, hi
}

// narrow leaves the part of the span that is in a half-open range of texels, and reports whether there is any.
func (s *tileSpan) narrow(axis TextureAxis, lo, hi float64) bool {
	period := float64(axis.Period)
	if axis.Clamped {
		s.firstTile, s.lastTile = 0, 0
		lo, hi = min(lo, period-1), max(hi, 1)
	} else {
		s.firstTile = max(s.firstTile, math.Floor((lo-s.end)/period)+1)
		s.lastTile = min(s.lastTile, math.Ceil((hi-s.first)/period)-1)
	}
	if s.tiles() == 1 {
		s.first = max(s.first, lo-s.firstTile*period)
		s.end = min(s.end, hi-s.firstTile*period)
	}
	return s.tiles() > 0 && s.texels() > 0
}

// A texelNode is one block of the texture in a rectangle of tiles.
type texelNode struct {
	spans [2]tileSpan
	piece Facet   // the part of the facet within the hulls of the spans
	least float64 // the bound that the goal gave the piece
	// uniform says that the whole block is known to have one value.
	uniform bool
}

func (n *texelNode) tiled() bool { return n.spans[0].tiles() > 1 || n.spans[1].tiles() > 1 }

// halveTiles returns the two halves of the node's tiles, along the axis that has more.
func (n *texelNode) halveTiles() [2]texelNode {
	halves, axis := [2]texelNode{*n, *n}, 0
	if n.spans[1].tiles() > n.spans[0].tiles() {
		axis = 1
	}
	middle := n.spans[axis].firstTile + math.Floor(n.spans[axis].tiles()/2)
	halves[0].spans[axis].lastTile, halves[1].spans[axis].firstTile = middle-1, middle
	return halves
}

// halveBlock returns the two halves of the node's block, along its longer side.
func (n *texelNode) halveBlock() [2]texelNode {
	halves, axis := [2]texelNode{*n, *n}, 0
	if n.spans[1].texels() > n.spans[0].texels() {
		axis = 1
	}
	middle := n.spans[axis].first + math.Floor(n.spans[axis].texels()/2)
	halves[0].spans[axis].end, halves[1].spans[axis].first = middle, middle
	return halves
}

// A texelSearch is one run of Search. Its methods that return a bool, but for fit and wanted, report whether to go on.
type texelSearch struct {
	texture     Texture
	axes        [2]TextureAxis
	coordinates [2]Vec
	goal        TexelGoal
	yield       func(uint32, *Facet) bool
	lent        Facet // a copy of the piece that the caller is given, which keeps the nodes on the stack
}

// fit narrows a node's piece and its spans to each other, and reports whether anything is left.
func (s *texelSearch) fit(n *texelNode) bool {
	for i := range n.spans {
		s.cut(&n.piece, i, &n.spans[i])
	}
	for i := range n.spans {
		span := &n.spans[i]
		lo, hi := n.piece.texelRange(s.coordinates[i])
		if n.piece.n == 0 || !span.narrow(s.axes[i], lo, hi) {
			return false
		}
		s.cut(&n.piece, i, span)
	}
	return n.piece.n > 0
}

// cut clips a piece to the hull of a span.
func (s *texelSearch) cut(piece *Facet, axis int, span *tileSpan) {
	lo, hi := span.hull(s.axes[axis])
	if !math.IsInf(lo, 0) {
		piece.CutBy(s.coordinates[axis].Sub(Vec{lo, lo, lo}))
	}
	if !math.IsInf(hi, 0) {
		piece.CutBy(Vec{hi, hi, hi}.Sub(s.coordinates[axis]))
	}
}

// descend searches a node. It halves the tiles, to reach the best tile soon. But a node is stubborn if it is still
// wanted after its better sibling has been searched. Then its block is halved, to tell the wanted values from the rest.
func (s *texelSearch) descend(n *texelNode, stubborn bool) bool {
	var halves [2]texelNode
	tiled := n.tiled()
	switch {
	case (tiled || n.uniform) && !s.wanted(n):
		return true
	case !tiled && n.uniform:
		s.lent = n.piece
		return s.yield(s.firstValue(n), &s.lent)
	case !tiled && max(n.spans[0].texels(), n.spans[1].texels()) <= scannedSide:
		return s.scan(n)
	case !tiled || stubborn && !n.uniform:
		halves = n.halveBlock()
	default:
		halves = n.halveTiles()
	}
	better, worse := &halves[0], &halves[1]
	s.bound(better)
	s.bound(worse)
	if worse.least < better.least {
		better, worse = worse, better
	}
	if !better.useless() && !s.descend(better, false) {
		return false
	}
	return worse.useless() || s.descend(worse, true)
}

func (n *texelNode) useless() bool { return math.IsInf(n.least, 1) }

// bound fits a new node, and sets its least cost, which is infinite if it is of no use.
func (s *texelSearch) bound(n *texelNode) {
	useful := s.fit(n)
	if useful && s.goal.Bound != nil {
		s.lent = n.piece
		n.least, useful = s.goal.Bound(&s.lent)
	}
	if !useful {
		n.least = math.Inf(1)
	}
}

func (s *texelSearch) firstValue(n *texelNode) uint32 {
	return s.texture.Texel(int(n.spans[0].first), int(n.spans[1].first))
}

// wanted reports whether the goal wants any value of a node's block. If so, it finds out whether the block is uniform.
func (s *texelSearch) wanted(n *texelNode) bool {
	u, v := &n.spans[0], &n.spans[1]
	wants := func(value uint32) bool { return s.goal.Wants(value, n.least) }
	last := s.firstValue(n)
	if n.uniform {
		return wants(last)
	}
	if values := s.texture.Values(); float64(len(values)) < u.texels()*v.texels() {
		whole := int(u.texels()) == s.axes[0].Period && int(v.texels()) == s.axes[1].Period
		if some := slices.ContainsFunc(values, wants); whole || !some {
			return some
		}
	}
	wanted, varies := wants(last), false
	for y := int(v.first); y < int(v.end); y++ {
		for x := int(u.first); x < int(u.end); x++ {
			value := s.texture.Texel(x, y)
			if value == last {
				continue
			}
			if wanted || wants(value) {
				return true
			}
			last, varies = value, true
		}
	}
	n.uniform = !varies
	return wanted
}

// scan yields the wanted runs of each row of a node that has one tile.
func (s *texelSearch) scan(n *texelNode) bool {
	for line := n.spans[1].first; line < n.spans[1].end; line++ {
		row, across, down := n.piece, n.spans[0], n.spans[1]
		down.first, down.end = line, line+1
		s.cut(&row, 1, &down)
		lo, hi := row.texelRange(s.coordinates[0])
		if row.n > 0 && across.narrow(s.axes[0], lo, hi) && !s.scanRow(&row, across, int(line), n.least) {
			return false
		}
	}
	return true
}

func (s *texelSearch) scanRow(row *Facet, across tileSpan, y int, least float64) bool {
	for x, end := int(across.first), int(across.end); x < end; {
		start, value := x, s.texture.Texel(x, y)
		x++
		for x < end && s.texture.Texel(x, y) == value {
			x++
		}
		if !s.goal.Wants(value, least) {
			continue
		}
		s.lent = *row
		across.first, across.end = float64(start), float64(x)
		s.cut(&s.lent, 0, &across)
		if s.lent.n > 0 && !s.yield(value, &s.lent) {
			return false
		}
	}
	return true
}

// texelRange returns the half-open range of texels that the facet covers along one coordinate.
func (f *Facet) texelRange(coordinate Vec) (first, end float64) {
	lo, hi := math.Inf(1), math.Inf(-1)
	for _, weights := range f.Points() {
		at := coordinate.Dot(weights)
		lo, hi = min(lo, at), max(hi, at)
	}
	// A facet that only touches the next texel does not enter it, and none goes beyond its corners.
	const touch = 1e-7
	least, most := min(coordinate[0], coordinate[1], coordinate[2]), max(coordinate[0], coordinate[1], coordinate[2])
	first = math.Floor(min(max(lo+touch, least), most))
	return first, max(math.Ceil(min(hi-touch, most)), first+1)
}

// Middle returns a point within a facet that is not empty.
func (f *Facet) Middle() (weights Vec) {
	for _, p := range f.Points() {
		weights = weights.Add(p)
	}
	return weights.Mul(1 / float64(f.n))
}
